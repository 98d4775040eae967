import assert from "node:assert/strict";
import { join } from "node:path";
import { test } from "node:test";
import fc from "fast-check";
import { liftPaths } from "../src/commands/lift/index.ts";
import { decodeModule, type ModuleInput } from "../src/config/decode/index.ts";
import { error, locate, renderDiagnostic, Source } from "../src/core/diagnostics/index.ts";
import { parseExpression, parseHcl, parseTemplate } from "../src/core/hcl/index.ts";
import { parseJson } from "../src/core/json/index.ts";
import { parse } from "../src/entries/hcl2json.ts";
import { check, convert, verify } from "../src/entries/index.ts";
import { decodeOptions } from "../src/files/trees/index.ts";
import { parsePlan } from "../src/plan/model/index.ts";
import { cli, directory } from "./support/files.ts";

const options = decodeOptions({});

const rendered = (diagnostics) => diagnostics.map((each) => renderDiagnostic(each)).join("");

function snippetAt(source: Source, start: number): string {
  const text = renderDiagnostic(error("check/invalid", "", "", locate(source, { start, end: start + 1 })));
  return /^ *\d+ \| (.*)$/m.exec(text)?.[1] ?? "";
}

/** Each line of a file as a snippet would show it. */
function shown(name: string, text: string, more: Partial<ModuleInput> = {}): string {
  const source = new Source(name, text);
  decodeModule({ ...more, files: [source] }, options);
  const starts = [0, ...[...text.matchAll(/\n/g)].map(({ index }) => index + 1)];
  return starts.map((start) => snippetAt(source, start)).join("\n");
}

/** In these cases, `«x»` is text that a snippet must mask, and all else must be shown. */
const CASES: [what: string, name: string, marked: string][] = [
  ["types, defaults and comments", "main.tf", 'variable "a" { # why\n  type = "string"\n  default = "eu" # near\n}'],
  ["module sources and inputs", "main.tf", 'module "m" {\n  source = "git::ssh://git@host/m.git"\n  size = 2048\n}'],
  ["paths in locals", "main.tf", 'locals {\n  a = file("${path.module}/x.tpl")\n}'],
  ["requirements", "main.tf", 'terraform {\n  required_providers {\n    aws = { version = "~> 6.0" }\n  }\n}'],
  ["a variables file", "a.tfvars", 'a = "«x y»" # «why»\nb = [«12», { «k» = «true» }]\nc = «word»\nd = uper(var.a)'],
  ["a variables file in JSON", "a.tfvars.json", '{"a": "«x»", "b": [«12», {"«k»": null}], "//": "«why»"}'],
  ["a provider", "main.tf", 'provider "aws" { # «why»\n  alias = "b"\n  region = "«eu-»${var.nope}"\n}'],
  ["a backend", "main.tf", 'terraform {\n  backend "s3" {\n    bucket = "«b»" /*«why»*/\n  }\n}'],
  ["cloud settings", "main.tf", 'terraform {\n  cloud {\n    organization = "«o»"\n  }\n}'],
  [
    "encryption",
    "main.tofu",
    'terraform {\n  encryption {\n    key_provider "external" "a" {\n      command = ["«c»"]\n    }\n  }\n}',
  ],
  [
    "a connection, and not its provisioner",
    "main.tf",
    'resource "null_resource" "a" {\n  provisioner "file" {\n    source = "a"\n    connection {\n      host = "«h»"\n    }\n  }\n}',
  ],
  [
    "what a schema marks, and names that it lacks",
    "main.tf",
    'resource "aws_ssm_parameter" "a" {\n  name = "n"\n  value = "«v»"\n  value_wo = «5»\n  valeu = "«v»"\n}',
  ],
  [
    "a provider's values with no schema",
    "main.tf",
    'resource "acme_a" "a" {\n  count = 2\n  a = uper("«a»", aws_vpc.main.id, «b».«c»)\n  b {\n    c = [for k in var.d[0] : k.id]\n  }\n}',
  ],
  [
    "what a dynamic block feeds to a sensitive attribute",
    "main.tf",
    'resource "aws_mq_broker" "a" {\n  dynamic "user" {\n    for_each = ["«p»"]\n  }\n  dynamic "logs" {\n    for_each = ["l"]\n  }\n}',
  ],
  [
    "a sensitive variable",
    "main.tf",
    'variable "a" {\n  default = <<-E\n‹one two›\n«x»${"«y»"}\n‹E›\n  description = "d"\n  sensitive = true\n}',
  ],
  ["a misspelt flag", "main.tf", 'variable "a" {\n  default = "«d»"\n  sensitve = «true»\n}'],
  ["a map written as a block", "main.tf", 'variable "a" {\n  default { «k» = "«v»" }\n}'],
  ["an ephemeral output", "main.tf", 'output "a" {\n  value = "«v»"\n  ephemeral = true\n}'],
  ["remote state", "main.tf", 'data "terraform_remote_state" "a" {\n  backend = "pg"\n  config = { «c» = "«s»" }\n}'],
  [
    "values that look like secrets",
    "main.tf",
    'locals {\n  db_password = "«p»"\n  a = { user = "u", api_key = "«k»" }\n  b = sensitive("«s»")\n  c = "«https://u:p@h/»"\n}',
  ],
  ["a test's variables", "a.tftest.hcl", 'run "a" {\n  command = plan\n  variables {\n    a = "«v»"\n  }\n}'],
  [
    "minified JSON",
    "main.tf.json",
    '{"provider":{"aws":{"region":"«\\u00e9\\"»${f(var.a,\\"«x»\\")}"}},"locals":{"a":"b","token":"«t»"}}',
  ],
  ["an unknown block in JSON", "main.tf.json", '{"providr": {"«aws»": {"«k»": "«v»"}}}'],
  ["a broken public line", "main.tf", 'locals {\n  a = max(1, "text" 3)\n‹}›'],
  ["a broken line of a local value", "main.tf", 'locals {\n  a = {\n    b = "c" "«d"»\n‹}›\n‹}›'],
  ["a broken secret line", "main.tf", 'provider "aws" {\n  region = f("«a»" «3)»\n‹}›'],
  ["a sequence that lost its brace", "main.tf", 'provider "aws" {\n  region = "«a»${var.«bc»"\n‹}›'],
  ["a broken header", "main.tf", 'resource "aws_vpc" "a"\n‹}›'],
  ["an unclosed block", "main.tf", 'resource "aws_vpc" "a" {\n‹cidr_block = "x"›'],
  ["a second error in a later block", "main.tf", "locals {\n  a = 1 1\n‹}›\nlocals {\n  b = 2 2\n‹}›"],
  ["a lost line break", "main.tf", 'resource "aws_ssm_parameter" "a" {\n  name = "n" «value = "v"»\n‹}›'],
  ["broken JSON", "main.tf.json", '{"variable": {"a": {"default": "«d»", "type": "string",«}}}»'],
  ["JSON that lost a brace", "main.tf.json", '{"locals": {"a": 1, "provider": {"«aws»": {"«k»": "«v»"}}}'],
  ["a bad escape in JSON", "main.tf.json", '{"provider": {"aws": {"region": «"ab\\qc"}}}»'],
];

for (const [what, name, marked] of CASES) {
  test(`snippets of ${what}`, () => {
    // A line in ‹ › has nothing to show, and so gets no snippet.
    const expected = marked.replace(/«[^»]*»/g, "***").replace(/‹[^›]*›/g, "");
    assert.equal(shown(name, marked.replace(/[«»‹›]/g, "")), expected);
  });
}

test("a diagnostic has its line number, its text and carets", () => {
  const text = `${"\n".repeat(99)}variable "a" {\n  type = "string"\n}\n`;
  assert.match(rendered(check([{ text }]).diagnostics), /\n101 \| {3}type = "string"\n {4}\| {10}\^{8}\n/);
});

test("an override and the block that it overrides share the sensitive flag", () => {
  const [flag, value] = ['variable "a" { sensitive = true }', 'variable "a" { default = "x" }'];
  const masked = value.replace("x", "***");
  assert.equal(shown("main.tf", value, { neighbours: [new Source("override.tf", flag)] }), masked);
  assert.equal(shown("override.tf", value, { neighbours: [new Source("main.tf", flag)] }), masked);
  assert.equal(shown("main.tf", value, { neighbours: [new Source("override.tf", "variable {{")] }), masked);
});

test("a call's input is masked if the called module, local or installed, declares it sensitive", () => {
  const variables = 'variable "a" {\n  type = number\n  sensitive = true\n}\nvariable "b" {\n  type = number\n}\n';
  const calls = (suffix: string): string =>
    ["./m", "acme/m/aws"]
      .map((source, at) => `module "m${at}" {\n  source = "${source}"\n  a = "FAKE${suffix}"\n  b = "b${suffix}"\n}\n`)
      .join("");
  const module = (suffix: string): string =>
    directory({
      "main.tf": calls(suffix),
      "m/main.tf": variables,
      ".terraform/modules/modules.json": '{"Modules": [{"Key": "m1", "Dir": ".terraform/modules/m1"}]}',
      ".terraform/modules/m1/main.tf": variables,
    });
  const [first, second] = [module("1"), module("2")];
  const text = rendered(verify(join(first, "main.tf"), join(second, "main.tf")).differences);
  assert.equal(text.match(/a = "\*\*\*"/g)?.length, 4);
  assert.equal(text.match(/b = "b[12]"/g)?.length, 4);
  assert.match(rendered(check([first]).diagnostics), /a = "\*\*\*".*b = "b1"/s);
});

test("resolve shows no value of a variable, however it is supplied", () => {
  const cwd = directory({
    "main.tf": `module "m" {\n  source = "./m"\n  a = "FAKE"\n}\n${[..."bcd"].map((name) => `variable "${name}" { type = number }\n`).join("")}`,
    "m/main.tf": 'variable "a" {\n  type = number\n  sensitive = true\n}\n',
    "terraform.tfvars": 'b = "FAKE" # FAKE\n',
    "other.vars": 'c = "FAKE"\n',
  });
  const { stdout, stderr } = cli(["resolve", ".", "--var-file", "other.vars", "--var", "d=FAKE"], { cwd });
  assert.equal(stderr.match(/Invalid value for/g)?.length, 4);
  assert.match(stderr, /b = "\*\*\*" # \*\*\*\n/);
  assert.doesNotMatch(stdout + stderr, /FAKE/);
});

test("a source that no reader has vouched for gets no snippet", () => {
  assert.equal(snippetAt(new Source("main.tf", 'a = "b"'), 0), "");
  assert.doesNotMatch(rendered(parseJson('{"a": "b",}').diagnostics), /\|/);
});

test("nothing is looked up for masking until a snippet is rendered", () => {
  let calls = 0;
  const called = (): Source[] => {
    calls++;
    return [];
  };
  const source = new Source("main.tf", 'module "m" {\n  source = "./m"\n  a = 1\n}\n');
  decodeModule({ files: [source], called }, options);
  assert.equal(calls, 0);
  snippetAt(source, 0);
  snippetAt(source, 20);
  assert.equal(calls, 1);
});

test("a snippet of a broken file never pulls a schema", () => {
  const source = new Source("main.tf", 'resource "acme_a" "a" {\n  a = "b" 1\n}\n');
  const pull = (): never => assert.fail("It pulled");
  const { files } = decodeModule({ files: [source] }, { catalog: { ...options.catalog, pull } });
  assert.match(rendered(files[0].diagnostics), /a = "\*\*\*"/);
});

// Each secret is written with one letter that nothing else uses, so that any part of it is seen.
const MODULE = `locals {
  name = "app"
  zones = { a = 1, b = [2, 3] }
}
provider "aws" {
  profile = "QQQQ QQ" # QQQQ
  assume_role {
    external_id = "QQ\${var.a}QQ"
  }
}
resource "aws_ssm_parameter" "a" {
  name = "plain"
  tags = { a = "b" }
  description = upper("plain")
  value = <<-EOT
    QQQQ = QQQQ
    QQ "QQ" QQQQ=
  EOT
}
variable "a" {
  type = map(string)
  default = { QQ = "QQ\\"QQ" }
  sensitive = true
}
resource "acme_a" "a" {
  b = ["QQQQ", /* QQ */ f("QQ")]
}
`;
const VARIABLES = 'a = "QQ QQ"\nb = {\n  QQ = ["QQ", QQ]\n}\nc = <<E\nQQ = QQ\nQQ\nE\n';
const asJson = (text: string, filename: string): string =>
  convert(text.replace(", QQ]", "]"), { to: "json", filename }).text ?? assert.fail("It does not convert");

const edits = fc.record({
  at: fc.nat(),
  removed: fc.constantFrom(0, 1, 1, 2, Infinity),
  inserted: fc.constantFrom("", "", ...'"{}[](),:=#\\\n$x', "${", "/*", "<<E\n"),
});

for (const [name, make] of [
  ["main.tf", () => MODULE],
  ["a.tfvars", () => VARIABLES],
  ["main.tf.json", () => asJson(MODULE, "main.tf")],
  ["minified.tf.json", () => JSON.stringify(JSON.parse(asJson(MODULE, "main.tf")))],
  ["a.tfvars.json", () => asJson(VARIABLES, "a.tfvars")],
] as const) {
  test(`no snippet of ${name} shows a planted secret, wherever the file is cut or broken`, () => {
    const original = make();
    let snippets = 0;
    const property = fc.property(edits, ({ at, removed, inserted }) => {
      const start = at % original.length;
      const text = original.slice(0, start) + inserted + original.slice(start + removed);
      const found = [
        ...check([{ text, filename: name }]).diagnostics,
        ...(name.endsWith(".json") ? [] : parseHcl(text).diagnostics),
      ];
      // A name that a message quotes is no more hidden in its snippet.
      const unquoted = found.filter(({ summary }) => !summary.includes("Q"));
      const lines = rendered(unquoted).match(/^ *\d+ \| .*$/gm) ?? [];
      snippets += lines.length;
      assert.doesNotMatch(lines.join("\n"), /Q/, text);
    });
    fc.assert(property, { seed: 13, numRuns: Number(process.env.RUNS ?? 400) });
    assert.ok(snippets > 100);
  });
}

for (const [filename, language] of [
  ["live/terragrunt.hcl", "Terragrunt"],
  ["root.hcl", "Terragrunt"],
  ["terragrunt.stack.hcl", "Terragrunt"],
  ["terragrunt.hcl.json", "Terragrunt"],
  ["a.tfcomponent.hcl", "Stacks"],
  ["a.tfdeploy.hcl", "Stacks"],
  ["a.tfstack.hcl", "Stacks"],
]) {
  test(`every command says that ${filename} is for ${language}`, () => {
    const input = { filename, text: filename.endsWith(".json") ? '{"locals": {"a": 1}}' : "locals {\n  a = 1\n}\n" };
    const compared = verify(input, input);
    assert.notEqual(compared.verdict, "same");
    for (const diagnostics of [
      convert(input.text, { filename, to: "json" }).diagnostics,
      convert(input.text, { filename, to: "hcl" }).diagnostics,
      check([input]).diagnostics,
      liftPaths([input], {}).diagnostics,
      [...compared.diagnostics, ...compared.differences],
    ])
      assert.match(rendered(diagnostics), new RegExp(`input/other-language.*${language}.*--generic`, "s"));
  });
}

for (const given of [Buffer.from("FAKE"), undefined, null, { a: "FAKE" }, 1] as never[]) {
  test(`${Object.prototype.toString.call(given)} in place of text is a diagnostic`, async () => {
    const isNotText = ({ diagnostic }): boolean => diagnostic.code === "input/not-text";
    for (const { diagnostics } of [
      convert(given, { to: "json" }),
      check([{ text: given }]),
      check([given]),
      liftPaths([{ text: given }], {}),
      parseHcl(given),
      parseExpression(given),
      parseTemplate(given),
      parsePlan(given),
    ]) {
      assert.match(rendered(diagnostics), /^error\[input\/not-text\]/);
      assert.doesNotMatch(rendered(diagnostics), /FAKE/);
    }
    assert.throws(() => verify({ text: given }, { text: "" }), isNotText);
    await assert.rejects(parse("main.tf", given), isNotText);
  });
}
