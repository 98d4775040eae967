// The step after reading: derives the one form that the model has for an argument from what is written.
import {
  type Code,
  type Expression,
  evaluate,
  hasTemplateSyntax,
  type Problem,
  someExpression,
} from "../../core/hcl/index.ts";
import type { Value } from "../../core/value/index.ts";
import type { ArgumentRule } from "../schema/index.ts";
import { foldConstant, hasComputedType, hasInexactNumber, isPlain } from "./constants.ts";
import type { Decoder } from "./decoder.ts";
import { StaticDeriver } from "./derive-static.ts";
import { ALIASES, isTemplate, readValue } from "./read-written.ts";

/**
 * Folds constants, gives references their one spelling, and reports what the rule does not allow.
 * `native` is the file's code, or `undefined` in JSON.
 */
export function deriveExpression(
  decoder: Decoder,
  native: Code | undefined,
  name: string,
  rule: ArgumentRule,
  written: Expression,
): Expression {
  const expression = derive(decoder, native, name, rule, written);
  if (rule.dependsOnEngine) noteEngineDependence(decoder, name, expression);
  return expression;
}

function derive(
  decoder: Decoder,
  native: Code | undefined,
  name: string,
  rule: ArgumentRule,
  node: Expression,
): Expression {
  if (isTemplate(rule)) return node;
  if (rule.reading !== "literal" && rule.reading !== "requirement")
    return new StaticDeriver(decoder, native, name, rule).derive(node);
  if (rule.reading === "literal" || node.kind !== "object") return native ? readConstant(decoder, name, node) : node;
  const entries = node.entries.map((entry) => {
    const key = readConstant(decoder, name, entry.key);
    if (key.kind !== "string")
      decoder.fail(
        "config/not-constant",
        `Invalid key in "${name}"`,
        "The engine expects a name, such as source.",
        entry.key,
      );
    const isAliases = key.kind === "string" && key.value === "configuration_aliases";
    if (!isAliases) return { key, value: readConstant(decoder, name, entry.value) };
    // Under a key that had to be folded first, the references have not been read yet.
    const aliases = key === entry.key ? entry.value : readValue(entry.value, ALIASES, native);
    return { key, value: new StaticDeriver(decoder, native, key.value, ALIASES).derive(aliases) };
  });
  return { ...node, entries };
}

function readConstant(decoder: Decoder, name: string, node: Expression): Expression {
  if (isPlain(node)) return node;
  const problems: Problem[] = [];
  const plain = foldConstant(node, problems);
  for (const problem of problems.slice(0, 1)) {
    decoder.fail("config/not-constant", `"${name}" must be a constant`, `${problem.message}.`, problem);
  }
  return plain;
}

/** The value of a native constant, where the plain data that it was folded to stands for another. */
export function typedValue(rule: ArgumentRule, written: Expression, folded: Expression): Value | undefined {
  if (written === folded || rule.reading !== "literal") return undefined;
  const { value, problems } = evaluate(written);
  return problems.length === 0 && ((rule.keepsType && hasComputedType(value)) || hasInexactNumber(value))
    ? value
    : undefined;
}

function noteEngineDependence(decoder: Decoder, name: string, node: Expression): void {
  const differs = (inner: Expression): boolean =>
    inner.kind === "string"
      ? hasTemplateSyntax(inner.value)
      : !["null", "bool", "number", "tuple", "object", "unary"].includes(inner.kind);
  if (someExpression(node, differs)) decoder.notes.push({ kind: "engine-dependent", at: decoder.at(node), name });
}
