import { DiagnosticError, error } from "../diagnostics/index.ts";
import { type Json, memberOf, printDocument } from "../json/index.ts";
import { MAX_DIGITS, parseNumber } from "../number/index.ts";
import { DYNAMIC, decodeType, type Type } from "./type.ts";
import { mappingOf, memberType, sequenceOf } from "./typed-parts.ts";
import type { Value } from "./value.ts";

/**
 * Reads a value as a state file has it: JSON, with a dynamic value wrapped as `{ "value", "type" }`. As in
 * `decodeMsgpack`, the type may be missing. Then whatever looks like such a wrapper is taken for one, unless `isObject` says that the root is none.
 */
export function decodeState(node: Json, type?: Type, isObject: boolean = false): Value {
  switch (node.kind) {
    case "null":
    case "unknown":
      return { kind: node.kind, type: type ?? DYNAMIC };
    case "bool":
      return { kind: "bool", value: node.value };
    case "string":
      return { kind: "string", value: node.value };
    case "number": {
      const value = parseNumber(node.text);
      if (value !== undefined) return { kind: "number", value };
      throw new DiagnosticError(error("value/corrupt", "Number too large", `The limit is ${MAX_DIGITS} digits.`));
    }
    case "array":
      return sequenceOf(
        node.items.map((item, index) => decodeState(item, memberType(type, index))),
        type,
      );
    case "object": {
      const mayWrap = !isObject && node.members.length === 2 && (!type || type.kind === "dynamic");
      const [inner, written] = mayWrap ? [memberOf(node, "value"), memberOf(node, "type")] : [];
      const declared = inner && written && decodeType(JSON.parse(printDocument(written)));
      if (declared) return decodeState(inner, declared);
      const entries = new Map<string, Value>();
      for (const { key, value } of node.members) entries.set(key, decodeState(value, memberType(type, key)));
      return mappingOf(entries, type);
    }
  }
}
