// Cuts the text of a sequence into its entries, each with what belongs to it, and the space between them.
import { firstIndex, type Span } from "../../core/diagnostics/index.ts";
import type { Sequence } from "./sequence.ts";
import type { TextStyle } from "./text-style.ts";

/** In order, `lead`, `core`, `comma` and `tail` are its whole text. */
export interface LaidEntry {
  /** If it has its lines to itself: the comments directly above it, and its indentation. */
  readonly lead: string;
  readonly core: string;
  /** Up to and with the comma after it, if there is one. */
  readonly comma: string;
  /** If it has its lines to itself: the rest of the last, with the line break. */
  readonly tail: string;
  readonly ownsLine: boolean;
  readonly startsLine: boolean;
  readonly endsInHeredoc: boolean;
  readonly indent: string;
}

export interface Layout {
  readonly entries: readonly LaidEntry[];
  /** What stands before each entry, and after the last. */
  readonly fillers: readonly string[];
}

export function isBlank(text: string): boolean {
  return text.trim() === "";
}

export function layOut(style: TextStyle, sequence: Sequence): Layout {
  const { text, comments, heredocs } = style;
  const commentFrom = (offset: number): Span | undefined =>
    comments[firstIndex(comments, ({ start }) => start >= offset)];
  /** The first offset that is neither space nor within a comment. */
  const skip = (from: number, spaces: string): number => {
    let at = from;
    for (;;) {
      while (at < sequence.end && spaces.includes(text.charAt(at))) at++;
      const comment = commentFrom(at);
      if (comment?.start !== at) return at;
      at = comment.end;
    }
  };
  /** Where the line of an entry starts, or the comments that stand directly above it. */
  const leadOf = (start: number, limit: number): number | undefined => {
    let lead: number | undefined;
    for (let at = start; ; ) {
      while (at > limit && (text[at - 1] === " " || text[at - 1] === "\t")) at--;
      const isLineStart =
        at > limit
          ? text[at - 1] === "\n"
          : text[at - 1] === "\n" || (sequence.isFile === true && at === sequence.start);
      if (isLineStart) lead = at;
      let end = at;
      if (isLineStart) for (end = at - 1; end > limit && " \t\r".includes(text.charAt(end - 1)); ) end--;
      const comment = comments[firstIndex(comments, (each) => each.end >= end)];
      if (
        !comment ||
        comment.start < limit ||
        comment.start >= end ||
        (comment.end > end && !isBlank(text.slice(end, comment.end)))
      )
        return lead;
      at = comment.start;
    }
  };
  const [entries, fillers]: [LaidEntry[], string[]] = [[], []];
  let done = sequence.start;
  for (const { start, end } of sequence.entries) {
    const next = sequence.kind === "body" ? end : skip(end, " \t\r\n");
    const afterComma = sequence.kind !== "body" && next < sequence.end && text[next] === "," ? next + 1 : end;
    const lineEnd = skip(afterComma, " \t\r");
    const endsLine = lineEnd < sequence.end ? text[lineEnd] === "\n" : sequence.isFile === true;
    const lead = leadOf(start, done);
    const ownsLine = lead !== undefined && endsLine;
    const [from, to] = ownsLine ? [lead, Math.min(lineEnd + 1, sequence.end)] : [start, afterComma];
    fillers.push(text.slice(done, from));
    entries.push({
      lead: text.slice(from, start),
      core: text.slice(start, end),
      comma: text.slice(end, afterComma),
      tail: text.slice(afterComma, to),
      ownsLine,
      startsLine: lead !== undefined,
      endsInHeredoc: heredocs[firstIndex(heredocs, (each) => each.end >= end)]?.end === end,
      indent: style.indentAt(start),
    });
    done = to;
  }
  fillers.push(text.slice(done, sequence.end));
  return { entries, fillers };
}
