import type { Span } from "../../core/diagnostics/index.ts";

/** Indentation is looked for no further than this from a place, so that a file on one line stays quick. */
const LONGEST_LINE = 2000;

/** A file's text, and the habits that new text in it follows. */
export class TextStyle {
  readonly text: string;
  readonly comments: readonly Span[];
  readonly heredocs: readonly Span[];
  /** That of the first line. */
  readonly eol: string;
  /** One level of indentation: that of the first line which has any. */
  readonly unit: string;

  /** A JSON file has neither comments nor heredocs. */
  constructor({
    text,
    comments = [],
    heredocs = [],
  }: { text: string; comments?: readonly Span[]; heredocs?: readonly Span[] }) {
    this.text = text;
    this.comments = comments;
    this.heredocs = heredocs;
    this.eol = text[text.indexOf("\n") - 1] === "\r" ? "\r\n" : "\n";
    this.unit = /^([ \t]+)[\w"[{]/m.exec(text)?.[1] ?? "  ";
  }

  /** The indentation of the line that an offset is on. */
  indentAt(offset: number): string {
    const before = this.text.slice(Math.max(offset - LONGEST_LINE, 0), offset);
    const lineStart = before.lastIndexOf("\n") + 1;
    return lineStart === 0 && offset > LONGEST_LINE ? "" : (/^[ \t]*/.exec(before.slice(lineStart))?.[0] ?? "");
  }
}
