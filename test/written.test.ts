import assert from "node:assert/strict";
import { test } from "node:test";
import { decodeModule, type Module } from "../src/config/decode/index.ts";
import { indexOf, locateReference, referencesOf, spanOfName } from "../src/config/modules/index.ts";
import { Source, type Span } from "../src/core/diagnostics/index.ts";
import { check, convert } from "../src/entries/index.ts";

function decode(name: string, text: string): Module {
  return decodeModule({ files: [new Source(name, text)] }, { catalog: { given: new Map() } });
}

/** For each reference: its role, its text, and the text of each step's name. */
function places(name: string, text: string): string[][] {
  const slice = (span: Span | undefined): string => text.slice(span?.start, span?.end);
  return referencesOf(indexOf(decode(name, text))).map((reference) => [
    reference.role,
    slice(locateReference(reference).span),
    ...reference.traversal.steps.map((_, at) => slice(spanOfName(reference, at + 1))),
  ]);
}

test("a reference keeps its place when it is quoted, spaced or has a legacy index", () => {
  assert.deepEqual(places("main.tf", 'output "o" {\n  value = 1\n  depends_on = ["a.b.0", c . d, e.f.1]\n}\n'), [
    ["dependency", "a.b.0", "b", "0"],
    ["dependency", "c . d", "d"],
    ["dependency", "e.f.1", "f", "1"],
  ]);
});

test("a reference keeps its place in a JSON string, after escapes and under a repair", () => {
  const text = '{"output":{"o":{"value":"\\u00e9\\n${var.\\u0061b}","depends_on":[" a . b","${c.d}"]}}}';
  assert.deepEqual(places("main.tf.json", text), [
    ["value", "var.\\u0061b", "\\u0061b"],
    ["dependency", "a . b", "b"],
    ["dependency", "c.d", "d"],
  ]);
});

test("an ambiguous property has references, but none in its comments or to its iterators", () => {
  const dynamic = { rule: { for_each: "${var.a}", iterator: "it", content: { x: "${it.value}" } } };
  const text = JSON.stringify({ resource: { acme_a: { b: { setting: { "//": "${var.no}", dynamic } } } } });
  assert.deepEqual(places("main.tf.json", text), [["value", "var.a", "a"]]);
});

test("an argument keeps what was written beside the folded or repaired form", () => {
  const kinds = (module: Module): unknown[] => {
    const item = indexOf(module).variables.get("a")?.body.items[0];
    return item?.kind === "argument" ? [item.written.kind, item.expression.kind] : [];
  };
  assert.deepEqual(kinds(decode("main.tf", 'variable "a" { default = 1 + 2 }')), ["binary", "number"]);
  const wrapped = '{"variable":{"a":{"default":[{"k":1}],"type":"map(number)"}}}';
  assert.deepEqual(kinds(decode("main.tf.json", wrapped)), ["tuple", "object"]);
});

const BROKEN_HCL = `variable "a" { nope = 1 }
resource "terraform_data" "b" {
  count = = 2
  input = count.index
}
locals {
  c = 1
  d = )
}
output "e" { value = terraform_data.b[0].id }
`;
const BROKEN_JSON = '{"variable":{"a":{"nope":1},"b":{"default":tru}}}';

test("a file with syntax errors keeps its intact items", () => {
  const native = indexOf(decode("main.tf", BROKEN_HCL));
  assert.deepEqual(
    [native.variables, native.resources, native.locals, native.outputs].map((table) => [...table.keys()]),
    [["a"], [], ["c"], ["e"]],
  );
  assert.equal(native.isComplete, false);
  assert.deepEqual([...indexOf(decode("main.tf.json", BROKEN_JSON)).variables.keys()], ["a"]);
});

test("check reports the faults of the intact items, and nothing that follows from a syntax error", () => {
  const lines = (text: string): unknown[] =>
    check([{ text }]).diagnostics.map(({ subject }) => subject?.source.position(subject.span?.start ?? 0).line);
  assert.deepEqual(lines(BROKEN_HCL), [1, 3, 8]);
  assert.equal(lines(BROKEN_JSON).length, 2);
  for (const unbalanced of [
    '{"variable":{"a":{"default":1,"b":{}},"output":{"c":{"value":1}}}',
    '{"output":{"a":{"value":1},"description":"x"}},"variable":{"b":{}}}',
  ])
    assert.equal(lines(unbalanced).length, 1, unbalanced);
});

test("convert refuses a file with a syntax error, and reports only that", () => {
  for (const { text, diagnostics } of [convert(BROKEN_HCL, { to: "json" }), convert(BROKEN_JSON, { to: "hcl" })]) {
    assert.equal(text, undefined);
    assert.deepEqual([...new Set(diagnostics.map(({ code }) => code.split("/")[1]))], ["syntax"]);
  }
});
