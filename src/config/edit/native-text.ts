// New text for a file in native syntax, laid out to suit the place where it goes.
import { type Code, type Expression, formatHcl, parseHcl, printInline, printValue } from "../../core/hcl/index.ts";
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

/** Whether only space follows an offset on its line. */
export function endsLine({ text }: TextStyle, offset: number): boolean {
  let at = offset;
  while (text[at] === " " || text[at] === "\t" || text[at] === "\r") at++;
  return text[at] === "\n";
}
