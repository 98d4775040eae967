// Keeps a file that `terraform fmt` accepts that way through edits, and leaves the layout of any other alone.
import type { Span } from "../../core/diagnostics/index.ts";
import { formatHcl, type HclFile, parseHcl } from "../../core/hcl/index.ts";
import { applyEdits, splitLines, type TextEdit } from "./text-edits.ts";

/** As `formatHcl`, with each line's end and a byte order mark as they were. */
export function formatKeepingLineEnds(text: string): string {
  const mark = text.startsWith("\ufeff") ? "\ufeff" : "";
  const formatted = formatHcl(text.slice(mark.length));
  if (!text.includes("\r\n")) return mark + formatted;
  const lines = text.split("\n");
  return (
    mark +
    formatted
      .split("\n")
      .map((line, at) => (lines[at]?.endsWith("\r") && !line.endsWith("\r") ? `${line}\r` : line))
      .join("\n")
  );
}

/** The parts of a file that are laid out apart from each other: each top-level block, and each run of top-level arguments. */
function partsOf({ body, text }: HclFile): Span[] {
  const parts: Span[] = [];
  for (const [at, item] of body.items.entries()) {
    const lineEnd = text.indexOf("\n", item.end);
    const start =
      item.kind === "attribute" && body.items[at - 1]?.kind === "attribute"
        ? (parts.pop() as Span).start
        : text.lastIndexOf("\n", item.start) + 1;
    parts.push({ start, end: lineEnd === -1 ? text.length : lineEnd + 1 });
  }
  return parts;
}

function isFormatted(text: string): boolean {
  return formatKeepingLineEnds(text) === text;
}

/** The text of a native file after some edits. Where an edited part was formatted, its `=` signs and comments line up again. */
export function applyAndRealign(file: HclFile, edits: readonly TextEdit[]): string {
  const { text } = file;
  if (edits.length === 0) return text;
  const parts = partsOf(file);
  const byPart = new Map<Span, TextEdit[]>();
  let at = 0;
  for (const edit of edits.toSorted((left, right) => left.start - right.start)) {
    while (at < parts.length && (parts[at] as Span).end < edit.end) at++;
    const part = parts[at];
    if (!part || edit.start < part.start) return realignAll(file, parts, applyEdits(text, edits));
    byPart.set(part, [...(byPart.get(part) ?? []), edit]);
  }
  const replacements = [...byPart].map(([part, own]): TextEdit => {
    const edited = applyEdits(text, own, part);
    return { ...part, text: isFormatted(text.slice(part.start, part.end)) ? formatKeepingLineEnds(edited) : edited };
  });
  return applyEdits(text, replacements);
}

/** For an edit of the top level, after which the parts are others. A changed part is left alone if it has a line that was not formatted. */
function realignAll({ text }: HclFile, parts: readonly Span[], edited: string): string {
  const { file, diagnostics } = parseHcl(edited);
  if (diagnostics.length > 0) return edited;
  const before = new Set(parts.map(({ start, end }) => text.slice(start, end)));
  const after = partsOf(file).map((part) => ({ ...part, text: edited.slice(part.start, part.end) }));
  const remaining = new Set(after.map((part) => part.text));
  const untidy = new Set([...before].filter((part) => !remaining.has(part)).flatMap(untidyLines));
  const changed = after.filter(
    (part) => !before.has(part.text) && !splitLines(part.text).some((line) => untidy.has(line)),
  );
  return applyEdits(
    edited,
    changed.map((part) => ({ ...part, text: formatKeepingLineEnds(part.text) })),
  );
}

/** The lines of a part that formatting would change, and then its first line too, by which it is known again. */
function untidyLines(part: string): string[] {
  const [lines, formatted] = [splitLines(part), splitLines(formatKeepingLineEnds(part))];
  const untidy = lines.filter((line, at) => line !== formatted[at]);
  return untidy.length > 0 ? [...lines.slice(0, 1), ...untidy] : [];
}
