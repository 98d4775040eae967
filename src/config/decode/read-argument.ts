import type { Span } from "../../core/diagnostics/index.ts";
import {
  type Code,
  type Expression,
  embed,
  evaluate,
  hasTemplateSyntax,
  jsonExpression,
  type Problem,
  parseExpression,
  someExpression,
} from "../../core/hcl/index.ts";
import type { JsonNode } from "../../core/json/index.ts";
import type { Value } from "../../core/value/index.ts";
import type { ArgumentRule } from "../schema/index.ts";
import { foldConstant, hasComputedType, hasInexactNumber, isPlain } from "./constants.ts";
import type { Decoder } from "./decoder.ts";
import { isReference, StaticReader } from "./read-static.ts";

// Brings an argument's value, from either syntax, to the one form that the model has for its reading.

const ALIASES: ArgumentRule = { reading: "references" };

export function readNativeValue(
  decoder: Decoder,
  code: Code,
  name: string,
  rule: ArgumentRule,
  node: Expression,
): Expression {
  const result = readValue(decoder, code, name, rule, node);
  noteEngineDependence(decoder, name, rule, result, result);
  return result;
}

export function readJsonValue(decoder: Decoder, name: string, rule: ArgumentRule, node: JsonNode): Expression {
  if (rule.reading === "reference-or-template" && node.kind === "string") {
    const parsed = parseExpression(node.value);
    if (parsed.expression && isReference(parsed.expression, false, parsed.text)) return embed(node, parsed, decoder);
  }
  const expression = jsonExpression(node, isTemplate(rule), decoder);
  noteEngineDependence(decoder, name, rule, expression, node);
  return readValue(decoder, undefined, name, rule, expression);
}

export function isTemplate({ reading }: ArgumentRule): boolean {
  return reading === "template" || reading === "reference-or-template";
}

function readValue(
  decoder: Decoder,
  native: Code | undefined,
  name: string,
  rule: ArgumentRule,
  node: Expression,
): Expression {
  if (isTemplate(rule)) return node;
  if (rule.reading !== "literal" && rule.reading !== "requirement")
    return new StaticReader(decoder, native, name, rule).read(node);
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
    return {
      key,
      value: isAliases
        ? new StaticReader(decoder, native, key.value, ALIASES).read(entry.value)
        : readConstant(decoder, name, entry.value),
    };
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

function noteEngineDependence(decoder: Decoder, name: string, rule: ArgumentRule, node: Expression, span: Span): void {
  if (!rule.dependsOnEngine) return;
  const differs = (inner: Expression): boolean =>
    inner.kind === "string"
      ? hasTemplateSyntax(inner.value)
      : !["null", "bool", "number", "tuple", "object", "unary"].includes(inner.kind);
  if (someExpression(node, differs)) decoder.notes.push({ kind: "engine-dependent", at: decoder.at(span), name });
}
