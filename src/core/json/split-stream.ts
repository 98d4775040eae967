import { DiagnosticError, error, locatePath, MAX_DEPTH, MAX_SIZE } from "../diagnostics/index.ts";

/** A string that is a member of the document's root, or the text of one item of a chosen list there. */
export interface Piece {
  readonly key: string;
  readonly text: string;
}

/** Text up to the next bracket, with the strings that end in it. The bounds keep the matcher's stack small. */
const BETWEEN_BRACKETS = /[^"[\]{}]*(?:"[^"\\]*(?:\\.[^"\\]*){0,256}"[^"[\]{}]*){0,256}/sy;

/**
 * Cuts a JSON object of any size into pieces as its text arrives. It follows only strings and brackets,
 * so each piece is for a parser to check, and what lies between the pieces is not checked further.
 */
export class JsonSplitter {
  /** Every key of the root so far. */
  readonly keys: string[] = [];
  private readonly lists: readonly string[];
  private readonly name: string;
  /** The closing bracket for each that is open. */
  private readonly closers = new Uint8Array(MAX_DEPTH * 2);
  private depth = 0;
  private isInString = false;
  /** The last chunk ended on a backslash that escapes the first character of the next. */
  private isEscaped = false;
  private isAfterColon = false;
  private isChosen = false;
  private isDone = false;
  /** The piece so far, from earlier chunks. Absent between pieces. */
  private held: string | undefined;

  constructor(lists: readonly string[], name: string) {
    this.lists = lists;
    this.name = name;
  }

  /** Gives the pieces that end in this chunk. Throws a `DiagnosticError` for text that cannot be one JSON object. */
  push(chunk: string): Piece[] {
    const pieces: Piece[] = [];
    const { closers } = this;
    const { length } = chunk;
    let { depth } = this;
    let start = 0;
    let at = this.isInString ? this.endOfString(chunk, 0) : 0;
    if (depth === 1 && !this.isInString && this.held !== undefined)
      this.rootString(this.finish(chunk.slice(start, at)), pieces);
    while (at < length) {
      if (depth > 1) {
        BETWEEN_BRACKETS.lastIndex = at;
        BETWEEN_BRACKETS.test(chunk);
        at = BETWEEN_BRACKETS.lastIndex;
        if (at === length) break;
      }
      const char = chunk.charCodeAt(at++);
      if (char <= 0x20) continue;
      if (char === 0x22) {
        if (depth > 1) {
          at = this.endOfString(chunk, at);
          continue;
        }
        if (depth === 0) this.fail("It is not one JSON object.");
        [start, this.held] = [at - 1, ""];
        at = this.endOfString(chunk, at);
        if (!this.isInString) this.rootString(this.finish(chunk.slice(start, at)), pieces);
      } else if (char === 0x7b || char === 0x5b) {
        if (depth === 0 && (this.isDone || char === 0x5b)) this.fail("It is not one JSON object.");
        if (depth === closers.length) this.fail(`It nests deeper than ${closers.length} levels.`);
        if (depth === 2 && this.isChosen) [start, this.held] = [at - 1, ""];
        closers[depth++] = char + 2;
      } else if (char === 0x7d || char === 0x5d) {
        if (closers[--depth] !== char) this.fail("Its brackets do not match.");
        if (depth === 2 && this.isChosen)
          pieces.push({ key: this.keys.at(-1) ?? "", text: this.finish(chunk.slice(start, at)) });
        this.isDone = depth === 0;
      } else if (depth < 2) {
        if (depth === 0) this.fail("It is not one JSON object.");
        this.isAfterColon = char === 0x3a;
      }
    }
    this.depth = depth;
    if (this.held !== undefined) this.held += chunk.slice(start);
    if ((this.held?.length ?? 0) > MAX_SIZE) this.fail(`One item is larger than ${MAX_SIZE / 2 ** 20} MiB.`);
    return pieces;
  }

  end(): void {
    if (!this.isDone) this.fail("It is cut short.");
  }

  private finish(rest: string): string {
    const text = this.held + rest;
    this.held = undefined;
    return text;
  }

  /** The offset after the string's closing quote, or the end of the chunk. */
  private endOfString(chunk: string, from: number): number {
    const first = this.isEscaped && chunk.length > from ? from + 1 : from;
    if (first > from) this.isEscaped = false;
    for (let at = first; ; at++) {
      const quote = chunk.indexOf('"', at);
      at = quote === -1 ? chunk.length : quote;
      let slashes = 0;
      while (at - slashes > first && chunk.charCodeAt(at - slashes - 1) === 0x5c) slashes++;
      if (quote !== -1 && slashes % 2 === 1) continue;
      this.isInString = quote === -1;
      if (quote !== -1) return at + 1;
      this.isEscaped ||= slashes % 2 === 1;
      return at;
    }
  }

  private rootString(text: string, pieces: Piece[]): void {
    if (this.isAfterColon) pieces.push({ key: this.keys.at(-1) ?? "", text });
    else this.isChosen = this.lists.includes(this.keys[this.keys.push(text.slice(1, -1)) - 1] ?? "");
  }

  private fail(detail: string): never {
    throw new DiagnosticError(error("json/syntax", "Invalid JSON", detail, locatePath(this.name)));
  }
}
