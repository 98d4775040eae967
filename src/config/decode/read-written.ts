// An argument's value as it is written, in either syntax. Nothing is repaired, folded or spelled anew.
import {
  type Code,
  type Expression,
  hasTemplateSyntax,
  type JsonContext,
  jsonExpression,
  loneInterpolation,
  parseExpression,
  parseTemplate,
} from "../../core/hcl/index.ts";
import type { JsonNode } from "../../core/json/index.ts";
import type { ArgumentRule } from "../schema/index.ts";

/** The rule for `configuration_aliases` within a provider requirement. */
export const ALIASES: ArgumentRule = { reading: "references" };

export function isTemplate({ reading }: ArgumentRule): boolean {
  return reading === "template" || reading === "reference-or-template";
}

/** Whether an expression is a name followed by attributes and indexes. Given its `text`, every index must be in brackets. */
export function isReference(node: Expression, anyIndex: boolean, text?: string): boolean {
  if (node.kind === "member") return isReference(node.object, anyIndex, text);
  if (node.kind !== "index") return node.kind === "variable";
  const hasValidKey = anyIndex || node.key.kind === "string" || node.key.kind === "number";
  return hasValidKey && (text === undefined || text[node.end - 1] === "]") && isReference(node.object, anyIndex, text);
}

/** In a reference, `null` is a name like any other, and that of a provider. */
export function withNamedRoot(node: Expression): Expression {
  if (node.kind === "member" || node.kind === "index") return { ...node, object: withNamedRoot(node.object) };
  return node.kind === "null" ? { ...node, kind: "variable", name: "null" } : node;
}

/** A JSON value under a rule. Errors in its templates go to `context`. */
export function readJsonValue(node: JsonNode, rule: ArgumentRule, context: JsonContext): Expression {
  if (rule.reading === "reference-or-template" && node.kind === "string") {
    const code = parseExpression(node.value);
    if (code.expression && isReference(code.expression, false, code.text))
      return { kind: "embedded", start: node.start, end: node.end, code, inner: code.expression };
  }
  const isPlainText = rule.mayBePlainText && node.kind === "string" && !parseTemplate(node.value).expression;
  return readValue(jsonExpression(node, isTemplate(rule) && !isPlainText, context), rule, undefined);
}

/**
 * Puts each reference, keyword and type that a rule expects into an `embedded` node. What cannot be one stays as it is.
 * `native` is the file's code. It is `undefined` in JSON, where `node` is plain data.
 */
export function readValue(node: Expression, rule: ArgumentRule, native: Code | undefined): Expression {
  switch (rule.reading) {
    case "template":
    case "reference-or-template":
    case "literal":
      return node;
    case "requirement": {
      if (node.kind !== "object") return node;
      const entries = node.entries.map(({ key, value }) => {
        const isAliases = key.kind === "string" && key.value === "configuration_aliases";
        return { key, value: isAliases ? readValue(value, ALIASES, native) : value };
      });
      return { ...node, entries };
    }
    case "references":
    case "keywords":
    case "all-or-references": {
      if (node.kind === "tuple") return { ...node, items: node.items.map((item) => readCode(item, rule, native)) };
      const isAll = native
        ? node.kind === "variable" && node.name === "all"
        : node.kind === "string" && /^\s*all\s*$|^\$\{all\}$/.test(node.value);
      return isAll && rule.reading === "all-or-references" ? readCode(node, rule, native) : node;
    }
    case "reference-map": {
      if (node.kind !== "object") return node;
      const entries = node.entries.map(({ key, value }) => ({
        key: readCode(key, rule, native),
        value: readCode(value, rule, native),
      }));
      return { ...node, entries };
    }
    default:
      return readCode(node, rule, native);
  }
}

/** The native code that a value stands for, or the value itself if it stands for none. */
function readCode(node: Expression, rule: ArgumentRule, native: Code | undefined): Expression {
  const embedded = (code: Code, inner: Expression): Expression => ({
    kind: "embedded",
    start: node.start,
    end: node.end,
    code,
    inner: rule.reading === "type" ? inner : withNamedRoot(inner),
  });
  if (node.kind !== "string") return native ? embedded(native, node) : node;
  if (native && !rule.mayBeQuoted) return node;
  const template = !native && hasTemplateSyntax(node.value) ? parseTemplate(node.value) : undefined;
  if (template?.expression && loneInterpolation(template.expression)) return embedded(template, template.expression);
  const parsed = parseExpression(node.value);
  return parsed.expression && parsed.expression.kind !== "string" ? embedded(parsed, parsed.expression) : node;
}
