import { diffArrays } from "diff";
import type { Source, Span } from "../../core/diagnostics/index.ts";

/** Text that takes the place of a span. The offsets count UTF-16 code units in the text before any edit. */
export interface TextEdit extends Span {
  readonly text: string;
}

/** The edits of one file, in order and apart from each other. */
export interface FileEdits {
  readonly source: Source;
  readonly edits: readonly TextEdit[];
  /** The file is not there yet, and its source has no text. */
  readonly isNew?: boolean;
}

/** Past this many changed lines, one edit covers all from the first change to the last. */
const MOST_CHANGED_LINES = 2000;

/** Applies edits, in any order, to a text or to one span of it. Edits that overlap are a fault of the caller. */
export function applyEdits(
  text: string,
  edits: readonly TextEdit[],
  span: Span = { start: 0, end: text.length },
): string {
  let [result, at] = ["", span.start];
  for (const edit of edits.toSorted((left, right) => left.start - right.start || left.end - right.end)) {
    if (edit.start < at || edit.end < edit.start || edit.end > span.end)
      throw new RangeError("The edits overlap, or lie outside the text.");
    result += text.slice(at, edit.start) + edit.text;
    at = edit.end;
  }
  return result + text.slice(at, span.end);
}

export function splitLines(text: string): string[] {
  return text === "" ? [] : text.split(/(?<=\n)/);
}

/** The edits, each of whole lines, that turn one text into another. */
export function editsBetween(before: string, after: string): TextEdit[] {
  if (before === after) return [];
  const [old, fresh] = [splitLines(before), splitLines(after)];
  let [head, tail, at] = [0, 0, 0];
  for (; head < old.length && old[head] === fresh[head]; head++) at += (old[head] as string).length;
  while (tail < Math.min(old.length, fresh.length) - head && old.at(-1 - tail) === fresh.at(-1 - tail)) tail++;
  const [removed, added] = [old.slice(head, old.length - tail), fresh.slice(head, fresh.length - tail)];
  const isPlain = removed.length <= 1 && added.length <= 1;
  const changes = isPlain ? undefined : diffArrays(removed, added, { maxEditLength: MOST_CHANGED_LINES });
  if (!changes) return [{ start: at, end: at + removed.join("").length, text: added.join("") }];
  const edits: TextEdit[] = [];
  for (const change of changes) {
    const text = change.value.join("");
    const end = change.added ? at : at + text.length;
    if (change.added || change.removed) {
      const previous = edits.at(-1)?.end === at ? edits.pop() : undefined;
      edits.push({ start: previous?.start ?? at, end, text: (previous?.text ?? "") + (change.added ? text : "") });
    }
    at = end;
  }
  return edits;
}
