// The new text of one file: its names replaced, and its new `moved` blocks at the end.
import { parseHcl } from "../../core/hcl/index.ts";
import { type JsonNode, parseJson } from "../../core/json/index.ts";
import type { ConfigFile } from "../decode/index.ts";
import { applyAndRealign } from "./realign.ts";
import type { Renaming } from "./rename-names.ts";
import { keptSlots, type Position, rewriteSequence, type Slot } from "./sequence.ts";
import { jsonSequence } from "./sequences.ts";
import { applyEdits, type TextEdit } from "./text-edits.ts";
import { TextStyle } from "./text-style.ts";

/** Gives `undefined` if the result would not parse, as with a first key named `for`. */
export function renamedText(
  file: ConfigFile,
  edits: readonly TextEdit[],
  moves: readonly Renaming[],
): string | undefined {
  const { text } = file.source;
  if (file.syntax === "json") return withJsonMoves(applyEdits(text, edits), moves);
  const renamed = withNativeMoves(applyAndRealign(parseHcl(text).file, edits), moves);
  return parseHcl(renamed).diagnostics.length === 0 ? renamed : undefined;
}

function withNativeMoves(text: string, moves: readonly Renaming[]): string {
  if (moves.length === 0) return text;
  const { eol, unit } = new TextStyle({ text });
  const blocks = moves.map(({ from, to }) =>
    ["moved {", `${unit}from = ${from}`, `${unit}to   = ${to}`, "}", ""].join(eol),
  );
  const gap = text.endsWith(eol + eol) ? "" : text.endsWith("\n") ? eol : eol + eol;
  return text + gap + blocks.join(eol);
}

function withJsonMoves(text: string, moves: readonly Renaming[]): string | undefined {
  const { root } = parseJson(text);
  // A body may be written as an array of objects.
  const body = root?.kind === "array" ? root.items.at(-1) : root;
  if (body?.kind !== "object") return undefined;
  if (moves.length === 0) return text;
  const style = new TextStyle({ text });
  const lines = (open: string, items: readonly string[], close: string, { indent, isInline }: Position): string => {
    const start = style.eol + indent + style.unit;
    return isInline
      ? open + items.join(", ") + close
      : open + start + items.join(`,${start}`) + style.eol + indent + close;
  };
  const printMove = ({ from, to }: Renaming, position: Position): string =>
    lines("{", [`"from": ${JSON.stringify(from)}`, `"to": ${JSON.stringify(to)}`], "}", position);
  const printList = (position: Position, first: readonly string[]): string => {
    const inner = { ...position, indent: position.indent + style.unit };
    return lines("[", [...first, ...moves.map((move) => printMove(move, inner))], "]", position);
  };
  const append = (node: JsonNode & { kind: "array" | "object" }, slots: readonly Slot[]): string => {
    const sequence = jsonSequence(node);
    return applyEdits(text, [rewriteSequence(style, sequence, [...keptSlots(sequence), ...slots])]);
  };
  const existing = body.members.findLast(({ key }) => key === "moved")?.value;
  if (!existing) return append(body, [{ print: (position) => `"moved": ${printList(position, [])}` }]);
  if (existing.kind === "array")
    return append(
      existing,
      moves.map((move) => ({ print: (position) => printMove(move, position) })),
    );
  const { start, end } = existing;
  const written = text.slice(start, end);
  const first = existing.kind === "null" ? [] : [written.replaceAll("\n", `\n${style.unit}`)];
  const position = { indent: style.indentAt(start), isInline: !written.includes("\n") };
  return applyEdits(text, [{ start, end, text: printList(position, first) }]);
}
