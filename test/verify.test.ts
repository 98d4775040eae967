import assert from "node:assert/strict";
import { join } from "node:path";
import { describe, test } from "node:test";
import { convert, verify } from "../src/entries/index.ts";
import { converted } from "./support/convert.ts";
import { cases, cli, contents, directory } from "./support/files.ts";

const input = (value) => ({ text: typeof value === "string" ? value : JSON.stringify(value) });
const local = (source) => `locals {\n  v = ${source}\n}\n`;
const within = (header, body) => `${header} {\n${body}\n}\n`;
const group = (body) => within('resource "aws_security_group" "a"', body);
const policy = (body) => within('data "aws_iam_policy_document" "a"', body);
const acme = (body) => within('resource "acme_a" "a"', body);
const acmeJson = (a) => ({ resource: { acme_a: { a } } });
const data = (body) => within('resource "terraform_data" "a"', body);
const keyed = (flags, v) => ({ variable: { k: flags }, locals: { v } });

function table(expected, pairs, toInput = input) {
  describe(expected, () => {
    for (const [name, first, second] of pairs) {
      test(name, () => {
        assert.equal(verify(toInput(first), toInput(second)).verdict, expected);
        assert.equal(verify(toInput(second), toInput(first)).verdict, expected);
      });
    }
  });
}

for (const { name, path } of cases("convert")) {
  test(`the two forms of ${name} and their translations are the same`, async () => {
    const [native, json] = [join(path, "native"), join(path, "json")];
    for (const other of [
      json,
      await converted(native, "json", { verify: true }),
      await converted(json, "hcl", { verify: true }),
    ]) {
      assert.equal(verify(native, other).verdict, "same");
    }
  });
}

table("same", [
  ["layout, comments and wrappers", local("a+(b) # c"), { locals: { v: "${ a + b }" } }],
  ["the spelling of numbers and text", local('[1.50, -007, "e\\u0301"]'), '{"locals": {"v": [15e-1, -7, "é"]}}'],
  ["the order of fixed keys", local("{ a = 1, b = 2 }"), local('{ "b": 2, a = 1 }')],
  ["the spelling of references", data("depends_on = [a.b, c.d[0]]"), data('depends_on = ["a.b", c.d.0]')],
  [
    "the order of blocks in a set",
    group("ingress { to_port = 1 }\ningress { to_port = 2 }"),
    group("ingress { to_port = 2 }\ningress { to_port = 1 }"),
  ],
  ["locals in one block or two", "locals { a = 1 }\nlocals { b = 2 }\n", { locals: { b: 2, a: 1 } }],
  [
    "a type's spelling",
    'variable "a" { type = object({ b = optional(number, "2"), a = list(any) }) }',
    { variable: { a: { type: "object({a=list(any),b=optional(number,1+1)})" } } },
  ],
  ["the same JSON with no schema", acmeJson({ x: { a: 1 } }), acmeJson({ x: { a: 1 } })],
  ["scalars with no schema", acme("x = [1]"), acmeJson({ x: [1] })],
  [
    "computed keys that cannot collide",
    `variable "k" {}\n${local('{ "a-${var.k}" = 1, b = 2 }')}`,
    keyed({}, { "a-${var.k}": 1, b: 2 }),
  ],
]);

table("different", [
  ["a number and its text", local("1"), local('"1"')],
  ["the last digit of a long number", local("9007199254740993"), local("9007199254740992")],
  ["a value and the text of it", local("a"), local('"${""}${a}"')],
  ["an escape kept in a literal", 'variable "a" { default = "$${x}" }', { variable: { a: { default: "$${x}" } } }],
  ["a template in a literal", 'variable "a" { default = 60 * 60 }', { variable: { a: { default: "${60 * 60}" } } }],
  ["a list and a tuple", 'variable "a" { default = true ? ["a"] : [] }', { variable: { a: { default: ["a"] } } }],
  [
    "an optional attribute's default",
    'variable "a" { type = list(object({ b = optional(number, 1) })) }',
    'variable "a" { type = list(object({ b = optional(number, 2) })) }',
  ],
  ["grouping", local("(a + b) * c"), local("a + b * c")],
  ["the two splats", local("a[*].b[0]"), local("a.*.b[0]")],
  ["the order of repeated keys", local("{ a = 1, a = 2 }"), local("{ a = 2, a = 1 }")],
  ["a name and a reference as a key", local("{ a = 1 }"), local("{ (a) = 1 }")],
  [
    "the order of blocks in a list",
    policy('statement { sid = "a" }\nstatement { sid = "b" }'),
    policy('statement { sid = "b" }\nstatement { sid = "a" }'),
  ],
  [
    "the order of provisioners",
    data('provisioner "file" {}\nprovisioner "local-exec" {}'),
    data('provisioner "local-exec" {}\nprovisioner "file" {}'),
  ],
  ["an empty list and none", group("ingress = []"), group("")],
  [
    "a dynamic block that uses its iterator",
    policy("statement { sid = statement.key }"),
    policy('dynamic "statement" {\nfor_each = [0]\ncontent { sid = statement.key }\n}'),
  ],
  ["ignore_changes", data("lifecycle { ignore_changes = all }"), data("lifecycle { ignore_changes = [all] }")],
  ["a block given twice", data(""), data("") + data("")],
  ["a sure difference beside a doubt", acme("n = 1\nx {}"), acmeJson({ n: 2, x: {} })],
]);

table("unknown", [
  ["a block against JSON with no schema", acme("x {}"), acmeJson({ x: {} })],
  ["an object against JSON with no schema", acme("x = {}"), acmeJson({ x: {} })],
  ["reordered blocks with no schema", acme("x { a = 1 }\nx { a = 2 }"), acme("x { a = 2 }\nx { a = 1 }")],
  [
    "computed keys that may collide",
    `variable "k" {}\n${local("{ a = 1, (var.k) = 2 }")}`,
    keyed({}, { a: 1, "${var.k}": 2 }),
  ],
  [
    "a sensitive key",
    `variable "k" { sensitive = true }\n${local("{ (var.k) = 1 }")}`,
    keyed({ sensitive: true }, { "${var.k}": 1 }),
  ],
  [
    "JSON that the engine rejects",
    data("depends_on = [a.b]"),
    { resource: { terraform_data: { a: { depends_on: ["${a.b}"] } } } },
  ],
  ["a syntax error", "a {", "a {"],
]);

describe("modules", () => {
  const call = { "main.tf": 'module "m" { source = "./m" }' };
  const template = { "main.tf": local('file("${path.module}/a.txt")') };
  const base = { "main.tf": data("input = 1") };
  table(
    "same",
    [
      ["another split into files", { "a.tf": local("1"), "b.tf": data("") }, { "all.tf": data("") + local("1") }],
      ["an override, applied", { ...base, "override.tf": data("input = 2") }, { "main.tf": data("input = 2") }],
      [
        "variable files by precedence",
        { ...base, "terraform.tfvars": "a = 1\nb = 1", "a.auto.tfvars": "a = 2" },
        { ...base, "terraform.tfvars.json": { a: 2, b: 1 } },
      ],
      ["a file that nothing reads", { ...base, "notes.txt": "a" }, { ...base, "notes.txt": "b" }],
    ],
    directory,
  );
  table(
    "different",
    [
      ["a child module", { ...call, "m/a.tf": local("1") }, { ...call, "m/a.tf": local("2") }],
      [
        "an ignored child module",
        { ...call, ".gitignore": "m/", "m/a.tf": local("1") },
        { ...call, ".gitignore": "m/", "m/a.tf": local("2") },
      ],
      [
        "the order of overrides",
        { ...base, "a_override.tf": data("input = 2"), "b_override.tf": data("input = 3") },
        { ...base, "a_override.tf": data("input = 3"), "b_override.tf": data("input = 2") },
      ],
      [
        "a variable file that is not read by itself",
        { ...base, "terraform.tfvars": "a = 1" },
        { ...base, "prod.tfvars": "a = 1" },
      ],
      ["a file that only Terraform reads", { "a.tofu": "", "a.tf": local("1") }, { "a.tofu": "", "a.tf": local("2") }],
      [
        "the order of runs",
        { ...base, "a.tftest.hcl": 'run "a" {}\nrun "b" {}' },
        { ...base, "a.tftest.hcl": 'run "b" {}\nrun "a" {}' },
      ],
      [
        "what a .tofu file hides",
        { "a.tofu": local("1"), "a.tf": data("") },
        { "a.tofu": local("1"), "a.tf.json": { resource: { terraform_data: { a: {} } } } },
      ],
    ],
    directory,
  );
  table(
    "unknown",
    [
      [
        "an ignored file that one side lacks",
        { ...template, ".gitignore": "*.txt", "a.txt": "a" },
        { ...template, ".gitignore": "*.txt" },
      ],
      [
        "a required argument that only an override has",
        { "a.tf": 'output "o" {}', "override.tf": 'output "o" { value = 1 }' },
        { "a.tf": 'output "o" { value = 1 }' },
      ],
      ["a file that the configuration reads", { ...template, "a.txt": "a" }, { ...template, "a.txt": "b" }],
      [
        "an override with rules of its own",
        {
          "main.tf": data("lifecycle { ignore_changes = [input] }"),
          "override.tf": data("lifecycle { ignore_changes = [] }"),
        },
        { "main.tf": data("lifecycle { ignore_changes = [] }") },
      ],
    ],
    directory,
  );
});

test("the command gives each difference with both positions and both lines", () => {
  const root = directory({
    "a.tf": data('input = "hunter2"'),
    "b.tf.json": '{"resource": {"terraform_data": {"a": {\n\n "input": "hunter3"}}}}',
    "c.tf": acme("x {}"),
    "c.tf.json": acmeJson({ x: {} }),
  });
  const run = (...args) => cli(["verify", ...args], { cwd: root });
  const { status, stdout } = run("a.tf", "b.tf.json");
  assert.equal(status, 1);
  assert.match(
    stdout,
    /resource\.terraform_data\.a\.input has another value\n {2}--> a\.tf:2:1\n.*--> b\.tf\.json:3:2\n/s,
  );
  assert.match(stdout, / 2 \| input = "hunter2"\n.* 3 \| {2}"input": "hunter3"/s);
  const [{ line, related }] = JSON.parse(run("a.tf", "b.tf.json", "--format", "json").stdout).differences;
  assert.deepEqual([line, related.line], [2, 3]);
  assert.deepEqual(
    [run("a.tf", "a.tf"), run("c.tf", "c.tf.json")].map((each) => [each.status, each.stdout]),
    [
      [0, "same\n"],
      [2, "cannot tell\n"],
    ],
  );
});

test("--write goes on only when the translation is provably the same", () => {
  for (const [files, ...args] of [
    [{ "a.tf": acme("x {}") }, "--to", "json"],
    [{ "a.tf.json": acmeJson({ x: {} }) }, "--to", "hcl", "--guess"],
  ]) {
    const root = directory(files);
    const before = contents(root);
    for (const mode of [["--write"], ["--verify", "--out", directory()]])
      assert.match(cli(["convert", root, ...args, ...mode]).stderr, /error\[convert\/unverified\]/);
    assert.deepEqual(contents(root), before);
    assert.equal(cli(["convert", root, ...args, "--out", directory()]).status, 0);
  }
});

for (const [text, verdict] of [
  ['module "m" { source = "../other" }', "different"],
  ['module "m" { source = "../${local.name}" }', "unknown"],
  [local('file("${path.module}/../other/a.txt")'), "unknown"],
  [local("1"), "same"],
]) {
  test(`what lies outside the two modules counts if they name it: ${JSON.stringify(text)}`, () => {
    const [first, second] = ["1", "2"].map((value) =>
      join(directory({ "root/a.tf": text, "other/a.tf": local(value), "other/a.txt": value }), "root"),
    );
    assert.equal(verify(first, second).verdict, verdict);
  });
}

for (const [filename, text] of [
  ["a.tf", local('"a\ud800"')],
  ["a.tf", local("<<E\n\ud800 ${1}\nE")],
  ["a.tf", local('upper("\ud800")')],
  ["a.tf", local('{ "\ud800" = 1 }')],
  ["a.tf.json", JSON.stringify({ output: { a: { value: 1, depends_on: ['a.b["\ud800"]'] } } })],
  ["a.tf.json", JSON.stringify({ variable: { a: { type: 'object({ a = optional(string, "\ud800") })' } } })],
]) {
  test(`half of a surrogate pair converts as the character that a file would hold: ${JSON.stringify(text)}`, () => {
    const to = filename === "a.tf" ? "json" : "hcl";
    const result = convert(text, { to, filename });
    assert.equal(result.text, convert(text.replace(/\ud800|\\ud800/, "\ufffd"), { to, filename }).text);
    assert.equal(verify({ filename, text }, result).verdict, "same");
  });
}
