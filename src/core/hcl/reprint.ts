import { firstIndex, type Span } from "../diagnostics/index.ts";
import type { Binary, Code, Conditional, Expression, ForExpression } from "./ast.ts";
import { children } from "./walk.ts";

// Expressions are printed from their source text, so that nothing but their line breaks changes.
// The results have no indentation or alignment; `formatHcl` adds those.

/** The spans that end within `span`, from a list in order of their ends. */
export function spansWithin(spans: readonly Span[], span: Span): readonly Span[] {
  if (spans.length === 0) return spans;
  return spans.slice(
    firstIndex(spans, ({ end }) => end > span.start),
    firstIndex(spans, ({ end }) => end > span.end),
  );
}

/** An expression as written, with LF for CRLF except in heredocs, where it is text. A closing heredoc marker gets the line break that it needs. */
export function copyExpression(node: Expression, code: Code): string {
  const heredocs = spansWithin(code.heredocs, node);
  const text = code.text.slice(node.start, node.end).replace(/\r\n/g, (lineEnd, offset: number) => {
    const at = node.start + offset;
    return heredocs.some(({ start, end }) => start <= at && at < end) ? lineEnd : "\n";
  });
  return heredocs.at(-1)?.end === node.end ? `${text}\n` : text;
}

/** An expression on one line. One that holds a comment or a heredoc stays as written. */
export function joinExpression(node: Expression, code: Code): string {
  const text = code.text.slice(node.start, node.end);
  if (!text.includes("\n")) return text;
  return isPinned(node, code) ? copyExpression(node, code) : join(node, code.text);
}

function isPinned(node: Expression, code: Code): boolean {
  return spansWithin(code.comments, node).length > 0 || spansWithin(code.heredocs, node).length > 0;
}

function join(node: Expression, source: string): string {
  const text = source.slice(node.start, node.end);
  if (!text.includes("\n")) return text;
  const inner = (child: Expression): string => join(child, source);
  switch (node.kind) {
    case "tuple":
      return `[${node.items.map(inner).join(", ")}]`;
    case "object":
      return node.entries.length === 0
        ? "{}"
        : `{ ${node.entries.map(({ key, value }) => `${inner(key)} = ${inner(value)}`).join(", ")} }`;
    case "call":
      return `${node.name}(${node.args.map(inner).join(", ")}${node.expands ? "..." : ""})`;
    case "for":
      return node.key ? `{ ${forClauses(node, inner).join(" ")} }` : `[${forClauses(node, inner).join(" ")}]`;
    case "binary":
      return `${inner(node.left)} ${node.operator} ${inner(node.right)}`;
    case "conditional":
      return `${inner(node.condition)} ? ${inner(node.whenTrue)} : ${inner(node.whenFalse)}`;
    default:
      return splice(node, source, inner);
  }
}

/** A node's own text around its reprinted children. Line breaks in that text are only ever white space. */
function splice(node: Expression, source: string, inner: (child: Expression) => string): string {
  const own = (from: number, to: number): string => {
    const gap = source.slice(from, to);
    if (!gap.includes("\n")) return gap;
    const lines = gap.split("\n");
    const last = lines.length - 1;
    const trimmed = lines.map((line, at) => (at === 0 ? line.trimEnd() : at === last ? line.trimStart() : line.trim()));
    return trimmed.reduce((left, right) => left + (/[\p{ID_Continue},-]$/u.test(left.slice(-2)) ? " " : "") + right);
  };
  let out = "";
  let at = node.start;
  for (const child of children(node)) {
    out += own(at, child.start) + inner(child);
    at = child.end;
  }
  return out + own(at, node.end);
}

function forClauses(node: ForExpression, inner: (child: Expression) => string): string[] {
  return [
    `for ${node.keyName ? `${node.keyName}, ` : ""}${node.valueName} in ${inner(node.collection)} :`,
    `${node.key ? `${inner(node.key)} => ` : ""}${inner(node.value)}${node.groups ? "..." : ""}`,
    ...(node.condition ? [`if ${inner(node.condition)}`] : []),
  ];
}

/**
 * An expression as the value of an argument, with `room` columns left on its line. A long line is
 * broken. An expression that already has line breaks keeps them.
 */
export function breakExpression(node: Expression, code: Code, room: number): string {
  const text = code.text.slice(node.start, node.end);
  if (text.includes("\n")) return hasLooseBreak(node, code) ? `(${copyExpression(node, code)})` : text;
  return text.length <= room || isPinned(node, code) ? text : split(node, code.text, room, false);
}

/** Whether the expression has a line break outside all brackets, where it would end an argument. */
function hasLooseBreak(node: Expression, code: Code): boolean {
  const { text } = code;
  if (node.kind === "call")
    return /^[^(]*(?:\n|\/[/*]|#)/.test(text.slice(node.start, node.args[0]?.start ?? node.end));
  if (!["binary", "conditional", "unary", "member", "index", "splat"].includes(node.kind)) return false;
  let at = node.start;
  for (const child of children(node)) {
    if (text.slice(at, child.start).includes("\n") || hasLooseBreak(child, code)) return true;
    at = child.end;
  }
  return text.slice(at, node.end).includes("\n");
}

/** A type with each attribute of its objects on a line of its own. One that already has line breaks keeps them. */
export function breakType(node: Expression, code: Code): string {
  const { text } = code;
  const visit = (type: Expression): string => {
    if (type.kind === "object" && type.entries.length > 0) {
      return `{\n${type.entries.map(({ key, value }) => `${text.slice(key.start, key.end)} = ${visit(value)}\n`).join("")}}`;
    }
    const fallback = type.kind === "call" ? type.args[1] : undefined;
    return splice(type, text, (child) => (child === fallback ? split(child, text, 0, true) : visit(child)));
  };
  return text.slice(node.start, node.end).includes("\n") || isPinned(node, code)
    ? text.slice(node.start, node.end)
    : visit(node);
}

/** However deep the nesting, a line gets this many columns before it is broken. */
const LEAST_ROOM = 40;

/** `isEnclosed` says that the node stands within parentheses or brackets, where line breaks are free. */
function split(node: Expression, source: string, room: number, isEnclosed: boolean): string {
  if (node.end - node.start <= Math.max(room, LEAST_ROOM)) return source.slice(node.start, node.end);
  const nested = (child: Expression): string => split(child, source, room - 2, true);
  const beside = (child: Expression): string => split(child, source, room - (child.start - node.start), isEnclosed);
  switch (node.kind) {
    case "tuple":
      return `[\n${node.items.map((item) => `${nested(item)},\n`).join("")}]`;
    case "object": {
      const entries = node.entries.map(({ key, value }) => {
        const name = source.slice(key.start, key.end);
        return `${name} = ${split(value, source, room - name.length - 5, false)}\n`;
      });
      return `{\n${entries.join("")}}`;
    }
    case "for": {
      const [head, result = "", ...filter] = forClauses(node, nested);
      const opensOnHead = !node.key && /^[[{]\n/.test(result);
      return `${node.key ? "{" : "["}\n${[`${head}${opensOnHead ? " " : "\n"}${result}`, ...filter].join("\n")}\n${node.key ? "}" : "]"}`;
    }
    case "call": {
      const last = node.args.at(-1);
      const ending = node.expands ? "..." : "";
      if (last && isBracketed(last) && last.start - node.start < LEAST_ROOM) {
        return `${source.slice(node.start, last.start)}${split(last, source, room - (last.start - node.start), true)}${ending})`;
      }
      return `${node.name}(\n${node.args.map(nested).join(",\n")}${ending}\n)`;
    }
    case "parentheses":
      return isBracketed(node.inner) ? `(${nested(node.inner)})` : `(\n${nested(node.inner)}\n)`;
    case "conditional":
      return splitConditional(node, source, room, isEnclosed);
    case "binary": {
      if (node.operator !== "&&" && node.operator !== "||") return splice(node, source, beside);
      const lines = operands(node, node.operator)
        .map((operand) => split(operand, source, room - 5, false))
        .join(` ${node.operator}\n`);
      return isEnclosed ? lines : `(\n${lines}\n)`;
    }
    case "unary":
    case "member":
    case "index":
    case "splat":
      return splice(node, source, (child) =>
        child.start === node.start || node.kind === "unary" ? beside(child) : source.slice(child.start, child.end),
      );
    default:
      return source.slice(node.start, node.end);
  }
}

/** Whether the expression can be broken within its own brackets, as `{ }`, `[ ]` and `f({ })` can. */
function isBracketed(node: Expression): boolean {
  if (node.kind === "call") return node.args.length === 1 && node.args.every(isBracketed);
  return node.kind === "tuple" || node.kind === "object" || node.kind === "for";
}

function operands(node: Expression, operator: Binary["operator"]): Expression[] {
  return node.kind === "binary" && node.operator === operator ? [...operands(node.left, operator), node.right] : [node];
}

function splitConditional(node: Conditional, source: string, room: number, isEnclosed: boolean): string {
  const { condition, whenTrue, whenFalse } = node;
  const size = (span: Span): number => span.end - span.start;
  const longer = size(whenTrue) > size(whenFalse) ? whenTrue : whenFalse;
  if (isBracketed(longer) && size(longer) > LEAST_ROOM && size(node) - size(longer) < room) {
    return splice(node, source, (child) =>
      child === longer
        ? split(child, source, room - (size(node) - size(longer)), isEnclosed)
        : source.slice(child.start, child.end),
    );
  }
  const [test, yes, no] = [condition, whenTrue, whenFalse].map((child) =>
    split(child, source, room - 4, child !== whenTrue),
  );
  return isEnclosed ? `${test}\n? ${yes}\n: ${no}` : `(\n${test}\n? ${yes}\n: ${no}\n)`;
}
