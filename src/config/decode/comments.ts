import type { Span } from "../../core/diagnostics/index.ts";
import type { Code } from "../../core/hcl/index.ts";
import { type Comment, NO_COMMENT } from "./model.ts";

const NO_SPANS: readonly Span[] = [];

/** Hands out a native file's comments in order, each once. */
export class CommentCursor {
  private readonly code: Code;
  private next = 0;

  constructor(code: Code) {
    this.code = code;
  }

  /** The comments that start before `offset`. */
  spansBefore(offset: number): readonly Span[] {
    const { comments } = this.code;
    const first = this.next;
    while (this.next < comments.length && (comments[this.next] as Span).start < offset) this.next++;
    return this.next === first ? NO_SPANS : comments.slice(first, this.next);
  }

  /** The comment before `offset`, with the blank line that parts it from what starts there. */
  before(offset: number): Comment {
    return commentLines(this.code.text, this.spansBefore(offset), offset);
  }

  /** The comment from `offset` to the end of its line, as long as no code comes between. */
  restOfLine(offset: number): Comment {
    const { comments, text } = this.code;
    if (this.next === comments.length) return NO_COMMENT;
    let end = offset;
    for (let at = this.next; at < comments.length; at++) {
      const { start, end: commentEnd } = comments[at] as Span;
      while (end < start && (text[end] === " " || text[end] === "\t")) end++;
      if (end !== start) break;
      end = commentEnd;
    }
    return commentLines(text, this.spansBefore(end));
  }
}

/** The lines of some comments. A blank line between two of them, or before `until`, is kept. */
export function commentLines(text: string, spans: readonly Span[], until?: number): Comment {
  if (spans.length === 0) return NO_COMMENT;
  const lines: string[] = [];
  for (let at = 0; at < spans.length; at++) {
    const { start, end } = spans[at] as Span;
    if (text.startsWith("/*", start))
      for (const line of blockLines(text.slice(start + 2, end - 2))) lines.push(storedLine(line));
    else if (text.startsWith("##", start)) lines.push(text.slice(start, end).trimEnd());
    else lines.push(storedLine(text.slice(start + (text[start] === "#" ? 1 : 2), end)));
    const following = spans[at + 1]?.start ?? until ?? end;
    if (following - end > 1 && following < text.length && /^[ \t\r]*\n[ \t\r]*\n/.test(text.slice(end, following)))
      lines.push("");
  }
  return lines;
}

function storedLine(content: string): string {
  const line = (content.startsWith(" ") ? content.slice(1) : content).trimEnd();
  return line === "" ? "#" : line.startsWith("#") ? `# ${line}` : line;
}

function blockLines(content: string): string[] {
  const lines = content
    .replace(/^[ \t]*\*+(?=\s|$)/gm, "")
    .split("\n")
    .map((line) => line.trimEnd());
  const first = lines.findIndex((line) => line !== "");
  return first === -1 ? [] : lines.slice(first, lines.findLastIndex((line) => line !== "") + 1);
}

/** The comments of one body, which JSON holds in a single `"//"` string. */
export interface BodyComments {
  /** The block's own. */
  readonly own: string[];
  readonly closing: string[];
  /** By the name of an argument: what stands above it and what ends its line. */
  readonly above: Map<string, string[]>;
  readonly inline: Map<string, string[]>;
}

const CLOSING = "(end)";
const LABELLED = /^ *(?:\(end\)|([^\s:]+)( \(inline\))?):(?: |$)/;

/** One line of a `"//"` for each line of an argument's comment. */
export function labelComment(name: string, comment: Comment, isInline: boolean = false): string[] {
  return comment.map((line) => `${name}${isInline ? " (inline)" : ""}:${line === "" ? "" : ` ${line}`}`);
}

export function labelClosing(comment: Comment): string[] {
  return labelComment(CLOSING, comment);
}

/** A block's own comment as lines of a `"//"`. A line that looks labelled gets a space in front. */
export function labelOwn(comment: Comment, isArgument: (name: string) => boolean): string[] {
  return comment.map((line) => {
    const match = line.includes(":") ? LABELLED.exec(line) : null;
    return match && (match[1] === undefined || isArgument(match[1])) ? ` ${line}` : line;
  });
}

/** Sorts the lines of a body's `"//"` texts back to what they describe. */
export function readBodyComments(texts: readonly string[], isArgument: (name: string) => boolean): BodyComments {
  const comments: BodyComments = { own: [], closing: [], above: new Map(), inline: new Map() };
  for (const line of texts.flatMap((text) => text.split(/\r\n|[\r\n]/))) {
    const match = line.includes(":") ? LABELLED.exec(line) : null;
    const name = match?.[1];
    if (!match || (name !== undefined && !isArgument(name))) comments.own.push(line);
    else if (line.startsWith(" ")) comments.own.push(line.slice(1));
    else if (name === undefined) comments.closing.push(line.slice(match[0].length));
    else {
      const byName = match[2] ? comments.inline : comments.above;
      const lines = byName.get(name) ?? [];
      byName.set(name, lines);
      lines.push(line.slice(match[0].length));
    }
  }
  return comments;
}
