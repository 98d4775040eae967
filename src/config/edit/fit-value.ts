// Whether a new value suits its position.
import { type Expression, evaluate, hasTemplateSyntax } from "../../core/hcl/index.ts";
import type { Syntax } from "../decode/index.ts";
import { type Expectation, expectedWithin, readsCode } from "./places.ts";

/** Why an edit cannot be made at one place. It never leaves an operation, so it is no `Error`, whose stack takes time. */
export class Refusal {
  /** `lacking`: the schema has no such thing. `unknown`: only a schema could tell. `undeclared`: there is no such block. */
  readonly kind: "lacking" | "unknown" | "undeclared" | "unfit";
  readonly message: string;

  constructor(kind: Refusal["kind"], message: string) {
    this.message = message;
    this.kind = kind;
  }
}

/** Throws a `Refusal` if the engine would reject the value here, or would read it as something else. */
export function requireFit(value: Expression, expected: Expectation, syntax: Syntax): void {
  const { rule, type } = expected;
  if (value.kind === "embedded") {
    if (rule.reading === "literal" && evaluate(value.inner).problems.length > 0)
      throw new Refusal("unfit", "The engine takes only a constant here, with no references or functions.");
    return;
  }
  const isCollection = value.kind === "tuple" || value.kind === "object";
  if (readsCode(rule) && (!isCollection || ["reference", "keyword", "type"].includes(rule.reading)))
    throw new Refusal("unfit", "The engine reads a reference, a keyword or a type here. Give an expression (--expr).");
  if (syntax === "json" && rule.dependsOnEngine && value.kind === "string" && hasTemplateSyntax(value.value))
    throw new Refusal("unfit", "In JSON, one engine reads this text as a template here and the other does not.");
  if (type && type.kind !== "dynamic" && value.kind !== "null") requireKind(value, type);
  if (value.kind === "tuple")
    for (const [at, item] of value.items.entries()) requireFit(item, expectedWithin(expected, at), syntax);
  if (value.kind === "object")
    for (const entry of value.entries) requireFit(entry.value, expectedWithin(expected, nameOf(entry.key)), syntax);
}

/** The keys of a new value are always text. */
export function nameOf(key: Expression): string {
  return key.kind === "string" ? key.value : "";
}

function requireKind(value: Expression, type: NonNullable<Expectation["type"]>): void {
  const wanted = ["map", "object"].includes(type.kind)
    ? "object"
    : ["list", "set", "tuple"].includes(type.kind)
      ? "tuple"
      : "scalar";
  const given = value.kind === "object" || value.kind === "tuple" ? value.kind : "scalar";
  if (wanted !== given) {
    const remedy = given === "scalar" ? " Give data (--json), or address one of its parts." : "";
    throw new Refusal("lacking", `Its type is ${type.kind}.${remedy}`);
  }
  if (type.kind !== "object" || value.kind !== "object") return;
  const names = new Set(value.entries.map(({ key }) => nameOf(key)));
  if ([...names].some((name) => !type.attributes.has(name)))
    throw new Refusal("lacking", `Its only fields are: ${[...type.attributes.keys()].join(", ")}.`);
  const absent = [...type.attributes.keys()].filter((name) => !names.has(name) && !type.optional?.has(name));
  if (absent.length > 0) throw new Refusal("unfit", `The engine also needs these fields: ${absent.join(", ")}.`);
}
