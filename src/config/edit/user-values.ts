// A program's values, as the values that an edit writes. Only `expression` makes code.
import { DiagnosticError, error, MAX_DEPTH } from "../../core/diagnostics/index.ts";
import type { Expression } from "../../core/hcl/index.ts";
import { dataValue, expressionValue, listValue, mapValue, textValue } from "./new-value.ts";

/** Code in native syntax. No data can pass for one, since its field is private. */
export class CodeValue {
  readonly #text: string;

  constructor(text: string) {
    this.#text = text;
  }

  static textOf(value: object): string | undefined {
    return #text in value ? value.#text : undefined;
  }
}

/** Plain data, which is written literally whatever it holds, with code only where `expression` made it. */
export type Value = null | boolean | number | bigint | string | CodeValue | readonly Value[] | Values;

/** A member that is `undefined` is left out. */
export type Values = ReadonlyMap<string, Value | undefined> | { readonly [key: string]: Value | undefined };

/** Marks a text as one expression in native syntax, such as `var.region` or `0.10000000000000000001`. Never give it a user's text. */
export function expression(text: string): CodeValue {
  return new CodeValue(String(text));
}

function notData(detail: string): DiagnosticError {
  return new DiagnosticError(error("edit/refused", "A value cannot be written", detail));
}

/** Throws a `DiagnosticError` for what is not data, and for an expression that does not parse. */
export function readUserValue(value: unknown, depth: number = 0): Expression {
  if (depth > MAX_DEPTH) throw notData(`It holds itself, or is nested more than ${MAX_DEPTH} deep.`);
  if (value === null) return dataValue({ kind: "null" });
  if (typeof value === "string") return textValue(value);
  if (typeof value === "boolean") return dataValue({ kind: "bool", value });
  if (typeof value === "bigint" || Number.isFinite(value)) return dataValue({ kind: "number", text: String(value) });
  if (Array.isArray(value)) return listValue(Array.from(value, (item) => readUserValue(item, depth + 1)));
  const code = typeof value === "object" ? CodeValue.textOf(value) : undefined;
  return code === undefined ? mapValue(readUserMembers(value, depth)) : expressionValue(code);
}

export function readUserMembers(value: unknown, depth: number = 0): [string, Expression][] {
  const prototype = typeof value === "object" && value !== null ? Object.getPrototypeOf(value) : undefined;
  // A plain object of another realm has another `Object.prototype`.
  const isPlain = prototype === null || (prototype !== undefined && Object.getPrototypeOf(prototype) === null);
  const members = value instanceof Map ? [...value] : isPlain ? Object.entries(value as object) : undefined;
  if (!members || members.some(([key]) => typeof key !== "string"))
    throw notData("Give null, a boolean, a finite number, a bigint, a string, an array, a plain object or a Map.");
  return members.flatMap(([key, inner]) => (inner === undefined ? [] : [[key, readUserValue(inner, depth + 1)]]));
}
