import assert from "node:assert/strict";
import { test } from "node:test";
import fc from "fast-check";
import { fromDouble, parseNumber } from "../src/core/number/index.ts";
import {
  DYNAMIC,
  decodeMsgpack,
  encodeMsgpack,
  NULL,
  NUMBER,
  STRING,
  typeOf,
  UNKNOWN,
  valueKey,
} from "../src/core/value/index.ts";

const text = fc.oneof(fc.string({ unit: "grapheme" }), fc.constantFrom("__proto__", "\ufeffa", "x".repeat(70_000)));
const string = text.map((value) => ({ kind: "string", value }));
const number = fc
  .oneof(
    fc.double({ noNaN: true }).map(fromDouble),
    fc.bigInt().map(String).map(parseNumber),
    fc.nat().map((n) => parseNumber(`0.${n}`)),
  )
  .map((value) => ({ kind: "number", value }));
const { value } = fc.letrec((tie) => ({
  value: fc.oneof(
    { depthSize: "small" },
    fc.oneof(
      string,
      number,
      fc.constantFrom(
        NULL,
        UNKNOWN,
        { kind: "null", type: STRING },
        { kind: "unknown", type: NUMBER },
        { kind: "bool", value: true },
      ),
    ),
    fc.array(tie("value"), { maxLength: 4 }).map((items) => ({ kind: "tuple", items })),
    fc.array(number, { maxLength: 4 }).map((items) => ({ kind: "list", element: NUMBER, items })),
    fc
      .array(fc.tuple(text, tie("value")), { maxLength: 4 })
      .map((entries) => ({ kind: "object", entries: new Map(entries) })),
    fc
      .array(fc.tuple(text, string), { maxLength: 4 })
      .map((entries) => ({ kind: "map", element: STRING, entries: new Map(entries) })),
  ),
}));

test("every value comes back with its type, as a typed and as a dynamic one", () => {
  fc.assert(
    fc.property(value, (each) => {
      for (const type of [typeOf(each), DYNAMIC])
        assert.equal(valueKey(decodeMsgpack(encodeMsgpack(each, type), type)), valueKey(each));
    }),
    { seed: 1, numRuns: 400 },
  );
});

test("it reads the short forms that the engine writes", () => {
  const read = (hex, type) => valueKey(decodeMsgpack(Buffer.from(hex, "hex"), type));
  assert.equal(
    read("98 7f e0 ccff d080 d18000 ce ffffffff cf ffffffffffffffff ca3f000000".replaceAll(" ", "")),
    "[127,-32,255,-128,-32768,4294967295,18446744073709551615,0.5]",
  );
  assert.deepEqual([read("a3302e31"), read("a3302e31", NUMBER), read("a178", NUMBER)], ['"0.1"', "0.1", '"x"']);
  assert.equal(read("c7030c8101c2", STRING), "unknown(string)");
});

test("bytes that are cut short or altered give a value or a diagnostic", () => {
  fc.assert(
    fc.property(value, fc.nat(), fc.nat(255), (each, at, byte) => {
      const bytes = encodeMsgpack(each, DYNAMIC);
      assert.throws(() => decodeMsgpack(bytes.subarray(0, at % bytes.length)), { name: "DiagnosticError" });
      bytes[at % bytes.length] = byte;
      try {
        decodeMsgpack(bytes);
      } catch (thrown) {
        assert.equal(thrown.name, "DiagnosticError");
      }
    }),
    { seed: 1, numRuns: 400 },
  );
  assert.throws(() => decodeMsgpack(new Uint8Array(100_000).fill(0x91)), /nests deeper/);
});
