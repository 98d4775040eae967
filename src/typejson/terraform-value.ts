import type { Json } from "../core/json/index.ts";
import { isInfinite, parseExactly, printNumber } from "../core/number/index.ts";
import { NULL, numberValue, type Path, stringValue, UNKNOWN, type Value } from "../core/value/index.ts";
import { valueError } from "./flatten.ts";

/** A Terraform value as a document. Lists, sets and tuples are arrays, and maps are objects. Throws for an infinite number. */
export function fromTerraform(value: Value, path: Path = []): Json {
  if ("items" in value)
    return { kind: "array", items: value.items.map((item, index) => fromTerraform(item, [...path, index])) };
  if ("entries" in value)
    return {
      kind: "object",
      members: [...value.entries].map(([key, inner]) => ({ key, value: fromTerraform(inner, [...path, key]) })),
    };
  if (value.kind !== "number") return "type" in value ? { kind: value.kind } : value;
  if (isInfinite(value.value)) throw valueError(path, "JSON cannot hold infinity.");
  return { kind: "number", text: printNumber(value.value) };
}

/**
 * A document as a Terraform value made of objects and tuples, with untyped nulls and unknowns. Text goes into
 * Unicode normal form C, as all of Terraform's is. Throws if that makes two keys one, or if a number would be rounded.
 */
export function toTerraform(document: Json): Value {
  const visit = (node: Json, path: Path): Value => {
    switch (node.kind) {
      case "null":
        return NULL;
      case "unknown":
        return UNKNOWN;
      case "bool":
        return { kind: "bool", value: node.value };
      case "string":
        return stringValue(node.value);
      case "number": {
        const number = parseExactly(node.text);
        if (number === undefined) throw valueError(path, "The number has more digits than Terraform keeps.");
        return numberValue(number);
      }
      case "array":
        return { kind: "tuple", items: node.items.map((item, index) => visit(item, [...path, index])) };
      case "object": {
        const entries = new Map(
          node.members.map(({ key, value }) => [key.normalize("NFC"), visit(value, [...path, key])]),
        );
        if (entries.size < node.members.length)
          throw valueError(path, "Two of its keys are the same to Terraform, which normalises Unicode.");
        return { kind: "object", entries };
      }
    }
  };
  return visit(document, []);
}
