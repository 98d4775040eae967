import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { readFileSync, rmSync, symlinkSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { describe, test } from "node:test";
import { ModuleTree } from "../src/config/modules/index.ts";
import { Source } from "../src/core/diagnostics/index.ts";
import { convert, convertOnto } from "../src/entries/index.ts";
import { DISK } from "../src/files/index.ts";
import { decodeOptions, engineEntries, walk } from "../src/files/trees/index.ts";
import { needsEngine, run } from "./support/engine.ts";
import { cli, codes, contents, directory, ROOT } from "./support/files.ts";
import { assertUnchanged, checkRandomEdit, prepare, seeded } from "./support/json-edits.ts";

const { catalog } = decodeOptions({});

/** The text after `change` has edited its JSON. */
function edited(text, change, filename = "main.tf") {
  const json = JSON.parse(convert(text, { to: "json", filename }).text);
  change(json);
  const result = convertOnto({ text: JSON.stringify(json) }, { text, filename }, { verify: true });
  return result.text ?? codes(result);
}

const local = (value) => `locals {\n  v = ${value}\n}\n`;
const LIST = '[\n    "a", # REMOVE after audit\n    # About b.\n    "b",\n    "c",\n  ]';

describe("a value", () => {
  for (const [what, before, change, after] of [
    ["loses an item with its comments", LIST, (v) => ["a", v[2]], '[\n    "a", # REMOVE after audit\n    "c",\n  ]'],
    [
      "moves an item with its comments",
      LIST,
      ([a, b, c]) => [b, c, a],
      '[\n    # About b.\n    "b",\n    "c",\n    "a", # REMOVE after audit\n  ]',
    ],
    [
      "gains an item above a comment",
      LIST,
      (v) => v.toSpliced(1, 0, "x"),
      LIST.replace("    # About", '    "x",\n    # About'),
    ],
    ["keeps the comment of an item that changes", LIST, (v) => v.with(0, "z"), LIST.replace('"a"', '"z"')],
    ["gains a comma before the comment", '[\n    "a" # A.\n  ]', (v) => [...v, "b"], '[\n    "a", # A.\n    "b"\n  ]'],
    ["stays on one line", "[1, 2, 3]", () => [0, 1, 3, 4], "[0, 1, 3, 4]"],
    ["loses its first and last", "{ a = 1, b = 2, c = 3 }", () => ({ b: 2 }), "{ b = 2 }"],
    ["is emptied", "{ a = 1 }", () => ({}), "{}"],
    ["is filled", "{}", () => ({ "a/b": "$${x}", c: [] }), '{\n    "a/b" = "$${x}"\n    c     = []\n  }'],
    [
      "realigns its neighbours",
      "{\n    a  = 1\n    bb = 2\n\n    c = 3\n  }",
      ({ a, c }) => ({ c, a }),
      "{\n    a = 1\n\n    c = 3\n  }",
    ],
    [
      "keeps its layout around a changed part",
      'merge(\n    var.a, # A.\n    { b = "old" },\n  )',
      (v) => v.replace("old", "new"),
      'merge(\n    var.a, # A.\n    { b = "new" },\n  )',
    ],
    [
      "gains an argument",
      "concat(\n    var.a,\n  )",
      (v) => v.replace("var.a", "var.a, var.b"),
      "concat(\n    var.a,\n    var.b,\n  )",
    ],
    ["gains the brackets that it needs", "var.a * var.b", () => "${var.a * (var.b + 1)}", "var.a * (var.b + 1)"],
    [
      "stays the heredoc that it was",
      "<<-POLICY\n      a\n        ${var.b}\n  POLICY",
      (v) => v.replace("a\n", "c\nd\n"),
      "<<-POLICY\n      c\n      d\n        ${var.b}\n  POLICY",
    ],
    ["is no heredoc before a comment", '"a" # A.', () => "b\nc\n", '"b\\nc\\n" # A.'],
    [
      "pairs objects by what they share",
      "[\n    # A.\n    { n = 1, p = 1 },\n    # B.\n    { n = 2, p = 2 },\n  ]",
      () => [{ n: 2, p: 3 }],
      "[\n    # B.\n    { n = 2, p = 3 },\n  ]",
    ],
  ]) {
    test(what, () =>
      assert.equal(
        edited(local(before), (json) => (json.locals.v = change(json.locals.v))),
        local(after),
      ),
    );
  }
});

describe("a body", () => {
  const thing =
    'resource "acme_a" "a" {\n  map = { a = 1 }\n\n  # First.\n  rule {\n    port = 1\n  }\n\n  rule {\n    port = 2\n  }\n}\n';
  const own = (change) => (json) => change(json.resource.acme_a.a);

  test("needs no schema for the names that it has", () => {
    assert.equal(
      edited(
        thing,
        own((body) =>
          Object.assign(body, { rule: [...body.rule.reverse(), { port: 3 }], map: { a: 1, b: 2 }, name: "n" }),
        ),
      ),
      'resource "acme_a" "a" {\n  map  = { a = 1, b = 2 }\n  name = "n"\n\n  rule {\n    port = 2\n  }\n\n  # First.\n  rule {\n    port = 1\n  }\n\n  rule {\n    port = 3\n  }\n}\n',
    );
  });

  test("needs one for a new name that may be a block", () => {
    assert.deepEqual(
      edited(
        thing,
        own((body) => (body.other = { a: 1 })),
      ),
      ["error convert/schema-needed"],
    );
  });

  test("keeps its text under a new name, and leaves with its comment", () => {
    const text = `# Thing.\n${thing}\n# Output.\noutput "o" { value = 1 }\n`;
    assert.equal(
      edited(text, (json) => (json.resource.acme_a = { b: json.resource.acme_a.a })),
      text.replace('"acme_a" "a"', '"acme_a" "b"'),
    );
    assert.equal(
      edited(text, (json) => delete json.resource),
      '# Output.\noutput "o" { value = 1 }\n',
    );
    assert.equal(
      edited(text, (json) => delete json.output),
      `# Thing.\n${thing}`,
    );
  });

  test("keeps blocks that stand for an attribute", () => {
    const text =
      'resource "aws_security_group" "a" {\n  ingress {\n    to_port = 1 # One.\n    self    = null\n  }\n}\n';
    assert.equal(
      edited(text, (json) => (json.resource.aws_security_group.a.ingress[0].to_port = 2)),
      text.replace("1 #", "2 #"),
    );
  });

  test("keeps CRLF, a byte order mark, tabs and odd spacing", () => {
    const text = "\ufefflocals {\r\n\ta=1\r\n}\r\n";
    assert.equal(
      edited(text, (json) => (json.locals.b = { c: "d\ne\n" })),
      '\ufefflocals {\r\n\ta=1\r\n\tb = { c = "d\\ne\\n" }\r\n}\r\n',
    );
    assert.equal(
      edited("a = 1\r\n", (json) => (json.long = { b: 2 }), "a.tfvars"),
      "a = 1\r\nlong = {\r\n  b = 2\r\n}\r\n",
    );
  });

  test("keeps a constant that JSON had as its value", () => {
    const text = 'variable "a" {\n  default = { ttl = 60 * 60, b = 1 }\n}\n';
    assert.equal(
      edited(text, (json) => (json.variable.a.default.b = "${x}")),
      text.replace("b = 1", () => 'b = "$${x}"'),
    );
  });
});

describe("seeded edits", () => {
  const layouts = ["layouts.tf", "values.tfvars"].flatMap((name) => {
    const text = readFileSync(join(ROOT, "test/cases/onto", name), "utf8");
    return [
      text,
      text.replaceAll("\n", "\r\n"),
      text.replace(/^(?: {2})+(?!.*(?:one|two|text|EOT)$)/gm, (spaces) => "\t".repeat(spaces.length / 2)),
    ].map((each) => ({ files: [new Source(name, each)] }));
  });
  const others = walk(join(ROOT, "test/cases/convert"), { ignore: false })
    .flatMap(engineEntries)
    .filter(({ name }) => !name.endsWith(".json"))
    .map(({ path }) => new ModuleTree(DISK).readFile(path));
  const formatted = [];

  test("verify, and change nothing else", () => {
    const [random, kinds] = [seeded(1), new Set()];
    for (const input of [...layouts, ...others]) {
      const file = prepare(input, catalog);
      if (!file) continue;
      assertUnchanged(file);
      for (let draw = 0; draw < (layouts.includes(input) ? 400 : 10); draw++) {
        const result = checkRandomEdit(file, random);
        if (result) kinds.add(result.kind);
        if (result && input === layouts[0]) formatted.push(result.text);
      }
    }
    assert.equal(kinds.size, 9);
  });

  test("leave a file as terraform fmt does", needsEngine, async () => {
    const root = directory(Object.fromEntries(formatted.map((text, at) => [`f${at}.tf`, text])));
    assert.ok(formatted.length > 200);
    assert.deepEqual(await run("terraform", root, ["fmt", "-check"]), { ok: true, stdout: "", stderr: "" });
  });
});

describe("the command", () => {
  const main = 'module "vpc" {\n  source  = "a/b/c" # Pinned.\n  version = "5.0.0"\n}\n';
  const onto = (cwd, ...args) => cli(["convert", ...args, "--to", "hcl"], { cwd });

  test("takes a pipe, and writes only when asked", () => {
    const cwd = directory({ "main.tf": main, "a.tfvars": 'a = "$${x}"\n' });
    const pipe = (name, from, to, ...more) =>
      cli(["convert", "-", "--to", "hcl", "--onto", name, ...more], {
        cwd,
        input: cli(["convert", name, "--to", "json"], { cwd }).stdout.replace(from, to),
      });
    assert.deepEqual(
      [pipe("main.tf", "5.0", "6.0").stdout, contents(cwd)["main.tf"]],
      [main.replace("5.0", "6.0"), main],
    );
    assert.deepEqual([pipe("a.tfvars", "x", "y", "--write").status, contents(cwd)["a.tfvars"]], [0, 'a = "$${y}"\n']);
    for (const broken of ["", "null", '{"module": {"vpc": 1}}'])
      assert.deepEqual([pipe("main.tf", /.*/s, broken, "--write").status, contents(cwd)["main.tf"]], [2, main]);
  });

  test("writes a tree back, or prints a diff that git applies", () => {
    const files = {
      "a/main.tf": main,
      "a/m/b.tf": local("1"),
      "a/m/b.tf.json": '{"output":{"o":{"value":1}}}',
      "a/run.sh": "",
    };
    const cwd = directory(files);
    assert.equal(cli(["convert", "a", "--to", "json", "--out", "j"], { cwd }).status, 0);
    assert.deepEqual(
      [onto(cwd, "j", "--onto", "a").stdout, onto(cwd, "j", "--onto", "a").stderr],
      ["", "Would change 0 files.\n"],
    );
    const change = (name, from, to) =>
      writeFileSync(join(cwd, name), readFileSync(join(cwd, name), "utf8").replace(from, to));
    change("j/main.tf.json", "5.0", "6.0");
    change("j/m/b_converted.tf.json", "1", '1, "w": 2');
    writeFileSync(join(cwd, "j/new.tf.json"), '{"locals": {"v": 3}}');
    const expected = {
      ...files,
      "a/main.tf": main.replace("5.0", "6.0"),
      "a/m/b.tf": local("1\n  w = 2"),
      "a/new.tf": local("3"),
    };
    const patched = directory(files);
    assert.equal(spawnSync("git", ["apply"], { cwd: patched, input: onto(cwd, "j", "--onto", "a").stdout }).status, 0);
    assert.deepEqual(contents(patched), contents(directory(expected)));
    assert.equal(onto(cwd, "j", "--onto", "a", "--write").status, 0);
    assert.deepEqual(contents(join(cwd, "a")), contents(join(patched, "a")));
  });

  test("removes no file, and replaces no link", () => {
    const cwd = directory({ "a/a.tf": local("1"), "a/b.tf": main, "j/a.tf.json": { locals: { v: 2 } } });
    const before = contents(cwd);
    assert.match(onto(cwd, "j", "--onto", "a", "--write").stderr, /lacks this file\n.*b\.tf/);
    assert.deepEqual(contents(cwd), before);
    rmSync(join(cwd, "a/b.tf"));
    symlinkSync("a/a.tf", join(cwd, "link.tf"));
    assert.match(onto(cwd, "j/a.tf.json", "--onto", "link.tf", "--write").stderr, /convert\/symlink/);
  });
});
