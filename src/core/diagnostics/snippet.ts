import type { Location } from "./diagnostic.ts";
import { type Visibility, visibilityOf } from "./disclosure.ts";
import { inert } from "./inert.ts";
import type { Span } from "./source.ts";

/** One line of a source, ready for a terminal, and the carets that go under it. */
export interface Snippet {
  readonly line: number;
  readonly text: string;
  readonly carets: string;
}

/** Stands for hidden text of any length, since the length of a secret is a clue to it. */
const MASK = "***";

const CUT = "...";

/** A line is cut to this many characters. */
const WIDTH = 120;

/** The line on which a location starts. There is none for a whole file, or if nothing on the line may be shown. */
export function snippetAt({ source, span }: Location): Snippet | undefined {
  const visibility = span && visibilityOf(source);
  if (!span || !visibility) return undefined;
  const { line, column } = source.position(span.start);
  const lineStart = span.start - (column - 1);
  const start = column < WIDTH - 20 ? lineStart : span.start - WIDTH / 2;
  const rest = source.text.slice(start, start + WIDTH + 1);
  const [whole = ""] = rest.split("\n", 1);
  const end = start + whole.slice(0, WIDTH).trimEnd().length;
  const pieces = maskedPieces(source.text, { start, end }, visibility);
  if (pieces.every(({ text }) => text === MASK || text === " ")) return undefined;
  const join = (some: readonly Piece[]): string => some.map(({ text }) => text).join("");
  const opening = start > lineStart ? CUT : "";
  const before = opening + join(pieces.filter((piece) => piece.end <= span.start));
  const marked = join(pieces.filter((piece) => piece.end > span.start && piece.start < span.end));
  return {
    line,
    text: (opening + join(pieces) + (whole.length > WIDTH ? CUT : "")).toWellFormed(),
    carets: " ".repeat([...before].length) + "^".repeat(Math.max([...marked].length, 1)),
  };
}

/** What is printed for a span of the source: one character, or the mask for a run of hidden ones. */
interface Piece extends Span {
  readonly text: string;
}

function maskedPieces(text: string, { start, end }: Span, visibility: Visibility): Piece[] {
  const pieces: Piece[] = [];
  const isSpace = (at: number): boolean => text[at] === " " || text[at] === "\t";
  for (let at = start; at < end; ) {
    let next = at + 1;
    const isHidden = !isSpace(at) && !visibility.isShown(at);
    // The spaces between hidden words are hidden with them.
    for (let ahead = next; isHidden && ahead < end && (isSpace(ahead) || !visibility.isShown(ahead)); ahead++)
      if (!isSpace(ahead)) next = ahead + 1;
    pieces.push({ start: at, end: next, text: isHidden ? MASK : isSpace(at) ? " " : inert(text.charAt(at)) });
    at = next;
  }
  return pieces;
}
