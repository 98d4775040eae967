import assert from "node:assert/strict";
import { test } from "node:test";
import fc from "fast-check";
import { renderDiagnostic } from "../src/core/diagnostics/index.ts";
import { formatHcl, parseHcl } from "../src/core/hcl/index.ts";
import { parseJson } from "../src/core/json/index.ts";
import { add, compareNumbers, multiply, parseNumber, printNumber } from "../src/core/number/index.ts";
import { check, convert, verify } from "../src/entries/index.ts";
import { toHcl, toJsonText } from "./support/convert.ts";
import { cases, contents } from "./support/files.ts";
import { constantExpression, expression, module } from "./support/generate.ts";

const holds = (numRuns, ...args) =>
  fc.assert(fc.property(...args), { numRuns: numRuns * Number(process.env.TERRAJSON_EFFORT ?? 1), seed: 1 });

const modules = module(
  expression.filter((source) => parseHcl(`v = ${source}\n`).diagnostics.length === 0),
  constantExpression.filter(
    (source) => convert(`v = ${source}\n`, { to: "json", filename: "a.tfvars" }).text !== undefined,
  ),
);

test("a module survives both round trips", () => {
  holds(200, modules, (source) => {
    const json = toJsonText(source);
    const hcl = toHcl(json);
    for (const text of [json, hcl, toJsonText(hcl), toJsonText(json)])
      assert.equal(verify({ text: source }, { text }).verdict, "same", text);
    assert.equal(formatHcl(hcl), hcl);
    assert.equal(hcl.split("note").length, source.split("note").length);
    const hasRepeats = (node) =>
      (node.items ?? node.members?.map(({ value }) => value) ?? []).some(hasRepeats) ||
      new Set(node.members?.map(({ key }) => key)).size < (node.members?.length ?? 0);
    assert.ok(!hasRepeats(parseJson(json).root));
  });
});

test("any JSON data comes back from HCL as it was", () => {
  const data = fc.jsonValue({
    stringUnit: fc.oneof(
      fc.constantFrom(...'$%{}"\\\n\r ~a'),
      fc.string({ unit: "grapheme-composite", maxLength: 1, minLength: 1 }),
    ),
  });
  holds(500, data, (value) => {
    const json = JSON.stringify({ v: value }).normalize("NFC");
    const back = toJsonText(toHcl(json, { filename: "a.tfvars.json" }), { filename: "a.tfvars" });
    assert.deepEqual(JSON.parse(back), JSON.parse(json));
  });
});

const samples = [...cases("convert"), ...cases("reports")]
  .flatMap(({ path }) => Object.entries(contents(path)))
  .filter(([name]) => /\.(tf|tfvars|hcl)$|\.tf\w*\.json$/.test(name));
const scraps = fc.constantFrom(
  "",
  "",
  '"',
  "{",
  "}",
  "[",
  "]",
  "(",
  ")",
  "${",
  "%{",
  "~",
  "\\",
  "\n",
  "\r",
  ",",
  ".",
  "=",
  ":",
  "<<E\n",
  "/*",
  "#",
  "null",
  "[]",
  "{}",
  "\0",
  "\ud800",
  "for ",
  "dynamic",
  '"_"',
);
const damaged = fc
  .tuple(fc.constantFrom(...samples), fc.array(fc.tuple(fc.nat(), fc.nat(12), scraps), { minLength: 1, maxLength: 3 }))
  .map(([[filename, whole], edits]) => ({
    filename,
    text: edits.reduce(
      (text, [place, width, scrap]) =>
        text.slice(0, place % (text.length + 1)) + scrap + text.slice((place % (text.length + 1)) + width),
      whole,
    ),
  }));

test("a damaged file gives diagnostics or a faithful translation, and never a crash", () => {
  holds(4000, damaged, ({ filename, text }) => {
    const to = filename.endsWith(".json") ? "hcl" : "json";
    const result = convert(text, { to, filename, guess: true });
    for (const diagnostic of [...result.diagnostics, ...check([{ filename, text }]).diagnostics])
      assert.match(renderDiagnostic(diagnostic), /-->/);
    assert.equal(
      result.text === undefined,
      result.diagnostics.some(({ severity }) => severity === "error"),
    );
    if (result.diagnostics.length === 0) assert.notEqual(verify({ filename, text }, result).verdict, "different");
  });
});

test("the JSON parser accepts just what JSON.parse does", () => {
  const accepts = (text) => {
    try {
      return JSON.parse(text) !== undefined;
    } catch {
      return false;
    }
  };
  holds(
    4000,
    damaged.filter(({ filename }) => filename.endsWith(".json")),
    ({ text }) => assert.equal(parseJson(text).root !== undefined, accepts(text)),
  );
});

test("numbers print as they were written, and integer arithmetic is exact", () => {
  const integer = fc.bigInt(-(10n ** 70n), 10n ** 70n);
  holds(500, integer, integer, fc.stringMatching(/^[0-9]{0,60}[1-9]$/), (a, b, fraction) => {
    const [left, right] = [parseNumber(String(a)), parseNumber(String(b))];
    assert.equal(printNumber(parseNumber(`${a}.${fraction}`)), `${a}.${fraction}`);
    assert.equal(printNumber(add(left, right)), String(a + b));
    assert.equal(printNumber(multiply(left, right)).replace(/^-0$/, "0"), String(a * b));
    assert.equal(compareNumbers(left, right), a < b ? -1 : a > b ? 1 : 0);
  });
});
