// New text for a file in native syntax, laid out to suit the place where it goes.
import {
  type Code,
  type Expression,
  formatHcl,
  joinExpression,
  loneInterpolation,
  parseHcl,
  printKey,
  printQuoted,
  printValue,
  quote,
} from "../../core/hcl/index.ts";
import type { Position } from "./sequence.ts";
import { splitLines } from "./text-edits.ts";
import type { TextStyle } from "./text-style.ts";

/** Where a new value will stand. */
export interface ValuePosition extends Position {
  /** Nothing follows it on its line, so it may be a heredoc. */
  readonly endsLine?: boolean;
}

/** A value in native syntax. Offsets count in `code`; plain data and `embedded` nodes need none. */
export function printNativeValue(node: Expression, code: Code, style: TextStyle, position: ValuePosition): string {
  if (position.isInline) return printInline(node, code);
  const prefix = "a = ";
  const text = printValue(node, code, position.indent, prefix.length);
  if (!text.includes("\n")) return text;
  const heredocs = text.includes("<<") ? parseHcl(`${prefix}${text}\n`).file.heredocs : [];
  const endsInHeredoc = heredocs.at(-1)?.end === prefix.length + text.length;
  // A heredoc holds its own line ends, so in a file with CRLF it would either change the text or mix the two.
  if ((endsInHeredoc && !position.endsLine) || (heredocs.length > 0 && style.eol !== "\n"))
    return printInline(node, code);
  return placeLines(prefix + text, style, position.indent).slice(prefix.length);
}

/** Formats whole arguments or blocks, and gives their lines after the first a file's indentation and line ends. */
export function placeLines(items: string, { eol, unit }: TextStyle, indent: string): string {
  const text = formatHcl(`${items}\n`);
  const heredocs = text.includes("<<") ? parseHcl(text).file.heredocs : [];
  let offset = 0;
  const lines = splitLines(text).map((line, at) => {
    const start = offset;
    offset += line.length;
    const isText = (where: number): boolean => heredocs.some((each) => each.start < where && where < each.end);
    const depth = (line.length - line.trimStart().length) >> 1;
    const placed =
      at === 0 || line === "\n" || isText(start) ? line : indent + unit.repeat(depth) + line.slice(depth * 2);
    return isText(offset - 1) ? placed : placed.slice(0, -1) + eol;
  });
  return lines.join("").slice(0, -eol.length);
}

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

/** Whether only space follows an offset on its line. */
export function endsLine({ text }: TextStyle, offset: number): boolean {
  let at = offset;
  while (text[at] === " " || text[at] === "\t" || text[at] === "\r") at++;
  return text[at] === "\n";
}
