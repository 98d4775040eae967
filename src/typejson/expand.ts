import type { StandardSchemaV1 } from "@standard-schema/spec";
import type { Diagnostic } from "../core/diagnostics/index.ts";
import type { Json } from "../core/json/index.ts";
import { canonicalDecimal } from "../core/number/index.ts";
import type { Path } from "../core/value/index.ts";
import { complete } from "./complete.ts";
import { Decimal, valueError } from "./flatten.ts";
import { type Input, type RulesInput, readInput, toPlace } from "./input.ts";
import type { Place } from "./place.ts";

/** A document as JavaScript values. An integer past 2^53 is a bigint, and any other number that a double would change is a `Decimal`. */
export type Plain = null | boolean | string | number | bigint | Decimal | Plain[] | { [key: string]: Plain };

/** A diagnostic with the path of its value in the document. */
export interface ValueProblem extends Diagnostic {
  readonly path?: Path;
}

export type Expanded<T> =
  { readonly ok: true; readonly value: T } | { readonly ok: false; readonly diagnostics: readonly ValueProblem[] };

export interface ExpandOptions {
  /** Their defaults are filled in, and their sensitive values kept out of messages. */
  readonly rules?: RulesInput | undefined;
}

/** A document as a JavaScript value. With a Standard Schema, which must be synchronous, the value is checked and has its type. */
export function expand<Schema extends StandardSchemaV1>(
  input: Input,
  options: ExpandOptions & { readonly schema: Schema },
): Expanded<StandardSchemaV1.InferOutput<Schema>>;
export function expand(input: Input, options?: ExpandOptions): Expanded<Plain>;
export function expand(
  input: Input,
  { rules, schema }: ExpandOptions & { readonly schema?: StandardSchemaV1 } = {},
): Expanded<unknown> {
  const place = toPlace(rules);
  const { document, diagnostics } = readInput(input);
  if (!document) return { ok: false, diagnostics };
  const unknowns: Path[] = [];
  const value = toPlain(complete(document, undefined, place, { fillsDefaults: true }), unknowns);
  if (unknowns.length > 0)
    return { ok: false, diagnostics: unknowns.map((path) => problem(path, "It is unknown until apply.", place)) };
  const result = schema?.["~standard"].validate(value) ?? { value };
  if (result instanceof Promise) throw new TypeError("expand needs a schema that validates synchronously.");
  if (!result.issues) return { ok: true, value: result.value };
  const stepOf = (step: PropertyKey | StandardSchemaV1.PathSegment): string | number => {
    const key = typeof step === "object" ? step.key : step;
    return typeof key === "number" ? key : String(key);
  };
  return {
    ok: false,
    diagnostics: Array.from(result.issues, ({ path = [], message }) =>
      problem(Array.from(path, stepOf), message, place),
    ),
  };
}

/** A schema's message may quote the value, so it is withheld wherever a secret may be in it. */
function problem(path: Path, message: string, root: Place): ValueProblem {
  const shown: (string | number)[] = [];
  let place = root;
  for (const step of path) {
    if (place.rule.sensitive) break;
    shown.push(step);
    const holder = place.rule.wrap && typeof step === "string" ? place.item(0) : place;
    place = typeof step === "number" ? holder.item(step) : holder.member(step);
  }
  const detail = place.reaches("sensitive")
    ? "It does not fit the schema. The reason is withheld, since it may quote a sensitive value."
    : message;
  return { ...valueError(shown, detail).diagnostic, path: shown };
}

/** Each unknown part becomes null, and its path goes into `unknowns`. */
export function toPlain(document: Json, unknowns: Path[] = []): Plain {
  const path: (string | number)[] = [];
  const within = (step: string | number, node: Json): Plain => {
    path.push(step);
    const result = visit(node);
    path.pop();
    return result;
  };
  const visit = (node: Json): Plain => {
    if (node.kind === "array") return node.items.map((item, index) => within(index, item));
    // Unlike assignment, this makes `__proto__` an ordinary key.
    if (node.kind === "object")
      return Object.fromEntries(node.members.map(({ key, value }) => [key, within(key, value)]));
    if (node.kind === "number") return plainNumber(node.text);
    if (node.kind === "unknown") unknowns.push([...path]);
    return "value" in node ? node.value : null;
  };
  return visit(document);
}

function plainNumber(text: string): number | bigint | Decimal {
  const [number, canonical] = [Number(text), canonicalDecimal(text)];
  if (/^-?\d+$/.test(canonical)) return Number.isSafeInteger(number) ? number : BigInt(canonical);
  return Number.isFinite(number) && canonicalDecimal(String(number)) === canonical ? number : new Decimal(text);
}
