import type { Span } from "../../core/diagnostics/index.ts";
import {
  type Code,
  type Expression,
  joinExpression,
  loneInterpolation,
  type ObjectExpression,
  printBare,
  printBareText,
  repeatedKey,
  spansWithin,
} from "../../core/hcl/index.ts";

import { jsonList, jsonString } from "../../core/json/index.ts";

/** An array of scalars stays on one line up to this length. */
const INLINE_ARRAY = 80;

/** Prints the values of arguments as JSON: as JSON's own data wherever that means the same, and otherwise as `"${ }"`. */
export class JsonValuePrinter {
  /** The comments that went into strings along with their expressions. */
  readonly kept = new Set<Span>();
  private readonly code: Code;

  constructor(code: Code) {
    this.code = code;
  }

  /** `isTemplate` says that the engine will read the value's strings and keys as templates. */
  print(node: Expression, isTemplate: boolean, depth: number): string {
    switch (node.kind) {
      case "null":
        return "null";
      case "bool":
        return node.value ? "true" : "false";
      case "number":
        return jsonNumber(node.text);
      case "string":
        return jsonString(isTemplate ? printBareText(node.value) : node.value);
      case "tuple":
        return this.array(node.items, isTemplate, depth);
      case "object":
        // JSON rejects keys that collide, and the engine crashes on a sensitive one, so only fixed keys are safe.
        if (
          !isTemplate ||
          node.isJson ||
          (node.entries.every(({ key }) => key.kind === "string") && !repeatedKey(node.entries))
        )
          return this.object(node, isTemplate, depth);
        break;
      case "variable":
      case "member":
        // The commonest expression by far, and one in which nothing needs an escape.
        if (dottedLength(node) === node.end - node.start) return `"\${${this.code.text.slice(node.start, node.end)}}"`;
        break;
      case "parentheses":
        return this.print(node.inner, isTemplate, depth);
      case "unary":
        if (node.operator === "-" && node.operand.kind === "number") return `-${jsonNumber(node.operand.text)}`;
        break;
      case "template": {
        const lone = loneInterpolation(node);
        return lone
          ? this.print(lone, isTemplate, depth)
          : jsonString(printBare(node.parts, false, (inner) => this.source(inner)));
      }
      case "embedded":
        return jsonString(
          node.code.comments === this.code.comments ? this.source(node.inner) : embeddedText(node.inner, node.code),
        );
    }
    return jsonString(`\${${this.source(node)}}`);
  }

  private source(node: Expression): string {
    const text = joinExpression(node, this.code);
    if (text.includes("\n") || text.includes("/*")) {
      for (const comment of spansWithin(this.code.comments, node)) this.kept.add(comment);
    }
    return text;
  }

  private array(items: readonly Expression[], isTemplate: boolean, depth: number): string {
    if (items.length === 0) return "[]";
    const inner = depth + 1;
    let width = 0;
    const printed = items.map((item) => {
      const text = this.print(item, isTemplate, inner);
      width += item.kind === "object" || item.kind === "tuple" ? Infinity : text.length + 2;
      return text;
    });
    return width <= INLINE_ARRAY ? `[${printed.join(", ")}]` : jsonList("[", printed, depth);
  }

  private object({ entries }: ObjectExpression, isTemplate: boolean, depth: number): string {
    const inner = depth + 1;
    return jsonList(
      "{",
      entries.map(({ key, value }) => `${this.print(key, isTemplate, inner)}: ${this.print(value, isTemplate, inner)}`),
      depth,
    );
  }
}

/** A template that came from JSON is its whole text. A reference or a type may be part of one. */
function embeddedText(inner: Expression, code: Code): string {
  return inner.kind === "template" ? code.text : joinExpression(inner, code);
}

/** Native syntax also allows leading zeros, and a point with no digit after it. */
export function jsonNumber(text: string): string {
  return /^-?(?:0|[1-9]\d*)$/.test(text) ? text : text.replace(/^(-?)0+(?=\d)/, "$1").replace(/\.(?!\d)/, "");
}

/** The length of a reference such as `a.b.c` when it is written with no space, or NaN for anything else. */
function dottedLength(node: Expression): number {
  return node.kind === "member"
    ? dottedLength(node.object) + 1 + node.name.length
    : node.kind === "variable"
      ? node.name.length
      : NaN;
}
