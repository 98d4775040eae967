import { DiagnosticError, error, MAX_DEPTH } from "../core/diagnostics/index.ts";
import type { Json } from "../core/json/index.ts";
import type { Path } from "../core/value/index.ts";
import { describePointer, printPointer } from "./pointer.ts";

const DECIMAL: unique symbol = Symbol.for("terrajson.decimal");

/** A number that neither a JavaScript number nor a bigint holds exactly. */
export class Decimal {
  readonly [DECIMAL] = true;
  /** As in JSON. */
  readonly text: string;

  constructor(text: string) {
    if (!/^-?(?:0|[1-9]\d*)(?:\.\d+)?(?:[eE][+-]?\d+)?$/.test(text))
      throw new RangeError("A Decimal is made from a JSON number.");
    this.text = text;
  }

  toString(): string {
    return this.text;
  }

  /** Arithmetic and `Number()` would round it. */
  valueOf(): never {
    throw new RangeError("A Decimal does not fit a JavaScript number. Use its text.");
  }
}

export function valueError(path: Path, detail: string): DiagnosticError {
  return new DiagnosticError(
    error("typejson/value", `Invalid value at ${describePointer(printPointer(path))}`, detail),
  );
}

/**
 * A JavaScript value as a document: the inverse of `expand`. A `Map` is an object, `toJSON` is honoured, and
 * members that are `undefined` are left out. Throws a `DiagnosticError` with the path for what JSON cannot hold.
 */
export function flatten(value: unknown): Json {
  const path: (string | number)[] = [];
  const within = (step: string | number, inner: unknown): Json => {
    if (path.push(step) > MAX_DEPTH)
      throw valueError(path.slice(0, 8), `It contains itself, or nests deeper than ${MAX_DEPTH} levels.`);
    const result = visit(inner);
    path.pop();
    return result;
  };
  const visit = (each: unknown): Json => {
    if (each === null) return { kind: "null" };
    if (typeof each === "string") return { kind: "string", value: each };
    if (typeof each === "boolean") return { kind: "bool", value: each };
    if (typeof each === "bigint" || Number.isFinite(each)) return { kind: "number", text: String(each) };
    if (typeof each !== "object")
      throw valueError(
        path,
        `JSON cannot hold ${typeof each === "number" ? "a number that is not finite" : `a value of type ${typeof each}`}.`,
      );
    if (DECIMAL in each) return { kind: "number", text: (each as Decimal).text };
    if (Array.isArray(each) || each instanceof Set)
      return { kind: "array", items: Array.from(each, (item, index) => within(index, item)) };
    if ("toJSON" in each && typeof each.toJSON === "function") return visit(each.toJSON());
    const entries: [unknown, unknown][] = each instanceof Map ? [...each] : Object.entries(each);
    if (entries.some(([key]) => typeof key !== "string")) throw valueError(path, "The keys of a Map must be strings.");
    return {
      kind: "object",
      members: entries.flatMap(([key, inner]) =>
        inner === undefined ? [] : [{ key: key as string, value: within(key as string, inner) }],
      ),
    };
  };
  return visit(value);
}
