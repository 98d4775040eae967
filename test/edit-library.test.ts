import assert from "node:assert/strict";
import { join } from "node:path";
import { test } from "node:test";
import { runInNewContext } from "node:vm";
import { buildSync } from "esbuild";
import { verify } from "terrajson";
import { block, build, edit, expression, format } from "terrajson/edit";
import { codes, ROOT } from "./support/files.ts";

const file = { filename: "main.tf", text: "locals {\n  a = 1\n}\n" };

test("operations see each other, and give edits of the first text", () => {
  const { files } = edit(file, [
    { kind: "set", address: "locals.b", value: [1n] },
    { kind: "append", address: "locals.b", value: expression("var.x") },
    { kind: "unset", address: "locals.a" },
  ]);
  const text = "locals {\n  b = [1, var.x]\n}\n";
  assert.deepEqual(files, [{ filename: "main.tf", text, edits: [{ start: 9, end: 17, text: "  b = [1, var.x]\n" }] }]);
});

test("a one-line block opens up although its argument has line breaks", () => {
  const text = 'locals { z = [\n  "a",\n  "b"\n] }\n';
  const { files } = edit({ ...file, text }, [{ kind: "set", address: "locals.y", value: 1 }]);
  assert.equal(format(files[0].text).text, 'locals {\n  z = [\n    "a",\n    "b"\n  ]\n  y = 1\n}\n');
});

test("one refusal undoes all operations", () => {
  const cyclic = [];
  cyclic.push(cyclic);
  for (const [address, value] of [
    ["locals.a.b", 1],
    ["module.absent.version", "1"],
    ["locals..", 1],
    ...[Number.NaN, new Date(0), undefined, cyclic, expression("1 +")].map((each) => ["locals.a", each]),
  ]) {
    const result = edit(file, [
      { kind: "set", address: "locals.b", value: 2 },
      { kind: "set", address, value },
    ]);
    assert.deepEqual([result.files, result.diagnostics.map(({ severity }) => severity)], [[], ["error"]], address);
  }
});

test("in an array, a star is a key", () => {
  const { files } = edit({ filename: "a.tfvars", text: "a = { b = 1 }\n" }, [
    { kind: "set", address: ["a", "*"], value: 2 },
  ]);
  assert.equal(files[0].text, 'a = { b = 1, "*" = 2 }\n');
});

test("both syntaxes of a built module mean the same, and no data becomes code", () => {
  const hostile = '${file("secret")} %{ if true }x%{ endif } $${ \r${1} "\n';
  const forged = JSON.parse(
    `{"kind":"embedded","text":"file(1)","__proto__":${JSON.stringify(expression("file(1)"))}}`,
  );
  const content = [
    block("variable", ["a"], { type: expression("any"), default: { [hostile]: hostile } }),
    block(
      "resource",
      ["terraform_data", "a"],
      { input: [hostile, forged, new Map([[hostile, 2n ** 70n]]), expression("var.a")], count: undefined },
      block("lifecycle", [], { ignore_changes: [expression("input")] }),
      block("provisioner", ["local-exec"], { command: hostile }),
      block("provisioner", ["file"], { content: "a", destination: "b" }),
      block("provisioner", ["local-exec"], { command: "c" }),
    ),
  ];
  const [native, json] = ["a.tf", "a.tf.json"].map((filename) => ({ filename, text: build(filename, content).text }));
  assert.equal(verify(native, json).verdict, "same");
  assert.match(native.text, /1180591620717411303424/);
  assert.doesNotMatch(native.text, /[^$]\$\{file|= file\(/);
});

test("names and labels stay names", () => {
  const resource = (...content) => block("resource", ["x_y", "a"], ...content);
  for (const content of [
    [block("resource", ["x_y", 'a" {}\n#'])],
    [block("resource", ["x_y"])],
    [resource({ "a = 1\nb": 1 })],
    [resource({ "//": "a" })],
    [resource({ provisioner: { "local-exec": { command: "id" } } })],
    [resource({ depends_on: ["a.b"] })],
    [resource({ a: 1 }, { a: 2 })],
    [resource(), resource()],
    [{ resource: { x_y: { a: {} } } }],
  ])
    for (const filename of ["a.tf", "a.tf.json"])
      assert.deepEqual(codes(build(filename, content)), ["error edit/refused"]);
});

test("a variables file is literal in both syntaxes", () => {
  assert.equal(build("a.tfvars", [{ a: "${b}" }]).text, 'a = "$${b}"\n');
  assert.equal(build("a.tfvars.json", [{ a: "${b}" }]).text, '{\n  "a": "${b}"\n}\n');
});

test("the formatter keeps line ends, and refuses what does not parse", () => {
  assert.equal(format("a=1\r\nbb=2\r\n").text, "a  = 1\r\nbb = 2\r\n");
  assert.deepEqual(codes(format("a = ")), ["error hcl/syntax"]);
});

test("it runs with nothing but a browser's globals", () => {
  const entryPoints = [join(ROOT, "dist/lib/edit.js")];
  const [{ text }] = buildSync({
    entryPoints,
    bundle: true,
    write: false,
    format: "iife",
    globalName: "lib",
  }).outputFiles;
  const call = 'lib.edit({ filename: "a.tfvars", text: "" }, [{ kind: "set", address: "a", value: 1 }]).files[0].text';
  assert.equal(runInNewContext(`${text}; ${call}`, { TextEncoder, TextDecoder }), "a = 1\n");
});
