import type { Code, Expression } from "./ast.ts";
import { printKey, printQuoted, quote } from "./print-template.ts";
import { printValue } from "./print-value.ts";
import { joinExpression } from "./reprint.ts";
import { loneInterpolation } from "./walk.ts";

/** A value on one line, unless its source holds a comment or a heredoc. */
export function printInline(node: Expression, code: Code): string {
  switch (node.kind) {
    case "string":
      return quote(node.value);
    case "null":
    case "bool":
    case "number":
      return printValue(node, code, "", 0);
    case "embedded":
      return printInline(node.inner, node.code);
    case "tuple":
      return `[${node.items.map((item) => printInline(item, code)).join(", ")}]`;
    case "object": {
      const entries = node.entries.map(
        ({ key, value }) => `${printNativeKey(key, code)} = ${printInline(value, code)}`,
      );
      return entries.length === 0 ? "{}" : `{ ${entries.join(", ")} }`;
    }
    case "template": {
      const lone = loneInterpolation(node);
      return lone ? printInline(lone, code) : printQuoted(node.parts, false, (inner) => joinExpression(inner, code));
    }
    default: {
      const text = joinExpression(node, code);
      return text.includes("\n") && node.kind !== "call" && node.kind !== "for" && node.kind !== "parentheses"
        ? `(${text})`
        : text;
    }
  }
}

export function printNativeKey(key: Expression, code: Code): string {
  if (key.kind === "string") return printKey(key.value);
  const text = printInline(key, code);
  const inner = key.kind === "embedded" ? key.inner : key;
  return inner.kind === "parentheses" || (inner.kind === "template" && !inner.unwraps) ? text : `(${text})`;
}
