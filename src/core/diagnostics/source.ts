/** A half-open range of UTF-16 offsets into a text. */
export interface Span {
  readonly start: number;
  readonly end: number;
}

/** A line and a column, both counted from 1. Columns count UTF-16 code units. */
export interface Position {
  readonly line: number;
  readonly column: number;
}

/** A named text. The text is private state, so logging a diagnostic does not log the file. */
export class Source {
  readonly name: string;
  readonly #text: string;
  #lineStarts: number[] | undefined;

  constructor(name: string, text: string) {
    this.name = name;
    this.#text = text;
  }

  get text(): string {
    return this.#text;
  }

  /** The position of an offset. Lines are indexed on first use. */
  position(offset: number): Position {
    this.#lineStarts ??= findLineStarts(this.#text);
    const line = firstIndex(this.#lineStarts, (start) => start > offset);
    return { line, column: Math.max(offset - (this.#lineStarts[line - 1] ?? offset), 0) + 1 };
  }
}

function findLineStarts(text: string): number[] {
  const starts = [text.charCodeAt(0) === 0xfeff ? 1 : 0];
  for (let at = text.indexOf("\n"); at !== -1; at = text.indexOf("\n", at + 1)) starts.push(at + 1);
  return starts;
}

/** Binary search: the first index at which `reached` holds, or the length if it never does. */
export function firstIndex<T>(sorted: readonly T[], reached: (item: T) => boolean): number {
  let low = 0;
  let high = sorted.length;
  while (low < high) {
    const middle = (low + high) >>> 1;
    if (reached(sorted[middle] as T)) high = middle;
    else low = middle + 1;
  }
  return low;
}
