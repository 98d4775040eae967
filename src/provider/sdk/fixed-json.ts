// For an author who gives users a fixed schema, and whose API wants JSON.
import { type Json, memberOf, parseDocument, printDocument } from "../../core/json/index.ts";
import { flatten, toPlain } from "../../typejson/index.ts";
import type { Fields, Result, Shape } from "./fields.ts";
import { ProviderError } from "./provider-error.ts";

/** Attributes as JSON text with exact numbers. Keys are each field's `jsonName` or name, and null attributes are left out. */
export function flattenFields<S extends Fields>(fields: S, values: Result<S>): string {
  return printDocument(rename({ kind: "object", fields }, flatten(values), true));
}

/** The inverse of `flattenFields`. Keys that no field names are dropped, and absent ones are null. */
export function expandFields<S extends Fields>(fields: S, text: string): Result<S> {
  return toPlain(rename({ kind: "object", fields }, parseAnswer(text), false)) as Result<S>;
}

/** Parses a server's answer. The error does not quote it. */
export function parseAnswer(text: string): Json {
  const { document, diagnostics } = parseDocument(text);
  if (!document)
    throw new ProviderError("The server's answer is not JSON", `${diagnostics[0]?.summary}. ${diagnostics[0]?.detail}`);
  return document;
}

function rename(shape: Shape, node: Json, isOutward: boolean): Json {
  if ("element" in shape && node.kind === "array")
    return { kind: "array", items: node.items.map((item) => rename(shape.element.shape, item, isOutward)) };
  if ("element" in shape && node.kind === "object")
    return {
      kind: "object",
      members: node.members.map(({ key, value }) => ({ key, value: rename(shape.element.shape, value, isOutward) })),
    };
  if (shape.kind !== "object" || node.kind !== "object") return node;
  const members = Object.entries(shape.fields).flatMap(([name, { shape: inner, flags }]) => {
    const { jsonName = name } = flags;
    const value = memberOf(node, isOutward ? name : jsonName) ?? { kind: "null" };
    return isOutward && value.kind === "null"
      ? []
      : [{ key: isOutward ? jsonName : name, value: rename(inner, value, isOutward) }];
  });
  return { kind: "object", members };
}
