// Finds the `terrajson-ignore` comments of a file, and the text that each one covers.
import type { Span } from "../../core/diagnostics/index.ts";
import { type Code, children, type Expression, spanInFile } from "../../core/hcl/index.ts";
import { type JsonNode, parseJson } from "../../core/json/index.ts";
import {
  type Argument,
  type Block,
  type Body,
  type Comment,
  type ConfigFile,
  commentLines,
  type Item,
  readBodyComments,
} from "../decode/index.ts";

export const MARKER = "terrajson-ignore";

export interface IgnoreComment {
  /** As written, so they may be no codes at all. */
  readonly codes: readonly string[];
  /** Where a mistake in the comment is reported. */
  readonly at: Span;
  /** It silences the findings that start within one of these. */
  readonly covers: readonly Span[];
  /** It stands at the top of the file, and silences the findings on the file as a whole. */
  readonly coversFile?: boolean;
}

export function ignoreComments(file: ConfigFile): IgnoreComment[] {
  if (!file.isParsed || !file.source.text.includes(MARKER)) return [];
  const items = itemsWithin(file.body);
  return file.syntax === "json" ? inJson(file, items) : inNative(file, items);
}

/** A comment's line is the marker, a colon, codes with commas between them, and then any reason. */
const LINE = new RegExp(`^#*\\s*${MARKER}(?![\\w-]):?\\s*([^\\s,]*(?:\\s*,\\s*[^\\s,]+)*)`);

function read(comment: Comment, at: Span, covers: readonly Span[]): IgnoreComment[] {
  return comment.flatMap((line) => {
    const list = LINE.exec(line)?.[1];
    return list === undefined ? [] : [{ codes: list.split(",").map((code) => code.trim()), at, covers }];
  });
}

function itemsWithin({ items }: Body): Item[] {
  return items.flatMap((item) => (item.kind === "block" ? [item, ...itemsWithin(item.body)] : [item]));
}

function header(block: Block): Span[] {
  return [block, ...block.labelSpans];
}

/** A comment at the end of a block is about its header, and about the argument of one that could stand on one line. */
function closedBy(block: Block): Span[] {
  const [only, second] = block.body.items;
  return [...header(block), ...(only?.kind === "argument" && !second ? [only.extent] : [])];
}

function lineAt(text: string, offset: number): Span {
  const end = text.indexOf("\n", offset);
  return { start: offset === 0 ? 0 : text.lastIndexOf("\n", offset - 1) + 1, end: end === -1 ? text.length : end };
}

/** What a comment stands beside: its own line if code comes before it there, or else the code that follows. */
interface Neighbour {
  readonly line: Span;
  /** Where the code after a comment that stands by itself starts. */
  readonly next?: number;
}

/** A comment that a blank line parts from the code below has no neighbour. */
function neighbourOf({ text, comments }: Code, position: number): Neighbour | undefined {
  const { start, end } = comments[position] as Span;
  const line = lineAt(text, start);
  if (text.slice(line.start, start).trim() !== "") return { line };
  let next = end;
  for (let following = position + 1; ; following++) {
    let lineBreaks = 0;
    for (; next < text.length && (text[next] as string).trim() === ""; next++) if (text[next] === "\n") lineBreaks++;
    if (lineBreaks > 1) return undefined;
    const comment = comments[following];
    if (comment?.start !== next) return { line: lineAt(text, next), next };
    next = comment.end;
  }
}

/** The comments in a text of native syntax. `coverOf` says what one covers beside a neighbour. */
function inCode(code: Code, coverOf: (neighbour: Neighbour, comment: Span) => Span[]): IgnoreComment[] {
  return code.comments.flatMap((comment, position) => {
    if (!code.text.slice(comment.start, comment.end).includes(MARKER)) return [];
    const neighbour = neighbourOf(code, position);
    return read(commentLines(code.text, [comment]), comment, neighbour ? coverOf(neighbour, comment) : []);
  });
}

/** This goes by position, since the model leaves out an item that the language does not have, and moves its comment. */
function inNative({ code, header: top, body }: ConfigFile, items: readonly Item[]): IgnoreComment[] {
  const comments = inCode(code, ({ line, next }, comment) => {
    if (items.some((item) => item.kind === "argument" && item.innerComments.includes(comment))) return [line];
    const ending = items.filter(({ extent: { end } }) =>
      next === undefined ? end > line.start && end <= comment.start : end === next + 1,
    );
    const starting = items.find(({ start }) => start === next);
    if (starting) return starting.kind === "block" ? header(starting) : [starting.extent];
    return [line, ...ending.flatMap((item) => (item.kind === "block" ? closedBy(item) : [item.extent]))];
  });
  const first = body.items[0]?.start ?? code.text.length;
  return comments.map((each) => ({
    ...each,
    coversFile: top.length > 0 && each.at.start < first && (each.covers.length === 0 || body.items.length === 0),
  }));
}

/** As in native syntax, only the lines after the last blank one are about the item below. */
function above(comment: Comment, at: Span, covers: readonly Span[]): IgnoreComment[] {
  const first = comment.lastIndexOf("") + 1;
  return [...read(comment.slice(0, first), at, []), ...read(comment.slice(first), at, covers)];
}

function inJson(file: ConfigFile, items: readonly Item[]): IgnoreComment[] {
  const inItems = items.flatMap((item) =>
    item.kind === "block"
      ? [...above(item.comment, item, header(item)), ...above(item.body.closing, item, closedBy(item))]
      : [
          ...above(item.comment, item, [item.extent]),
          ...read(item.trailing, item, [item.extent]),
          ...inStrings(item.written, item),
        ],
  );
  const start = { start: 0, end: 1 };
  return [
    ...read(file.header, start, []).map((each) => ({ ...each, coversFile: true })),
    ...read(file.body.closing, start, []),
    ...inItems,
    ...onLeftOut(file, items),
  ];
}

/** The comments within the expressions that an argument's JSON strings hold. */
function inStrings(node: Expression, argument: Argument): IgnoreComment[] {
  if (node.kind !== "embedded") return children(node).flatMap((child) => inStrings(child, argument));
  const place = (span: Span): Span => spanInFile(span, node, argument.source.text);
  // In native syntax the name is on the value's first line.
  const coverOf = ({ line }: Neighbour): Span[] =>
    line.start === 0 && node === argument.written ? [argument, place(line)] : [place(line)];
  return inCode(node.code, coverOf).map((each) => ({ ...each, at: place(each.at) }));
}

/** The comments on properties that the model leaves out, or has as something else than an argument or a block. */
function onLeftOut({ source, notes }: ConfigFile, items: readonly Item[]): IgnoreComment[] {
  const starts = new Set(notes.flatMap(({ kind, at }) => (kind === "unknown" && at.span ? [at.span.start] : [])));
  for (const { start } of items) starts.delete(start);
  const visit = (node: JsonNode | undefined): IgnoreComment[] => {
    if (node?.kind === "array") return node.items.flatMap(visit);
    if (node?.kind !== "object") return [];
    return node.members.flatMap((member) => {
      if (!starts.has(member.start)) return visit(member.value);
      const texts = node.members
        .flatMap(({ key, value }) => (key !== "//" ? [] : value.kind === "array" ? value.items : [value]))
        .flatMap((line) => (line.kind === "string" ? [line.value] : []));
      const comments = readBodyComments(texts, (name) => name === member.key);
      return [
        ...above(comments.above.get(member.key) ?? [], member, [member]),
        ...read(comments.inline.get(member.key) ?? [], member, [member]),
      ];
    });
  };
  return starts.size === 0 ? [] : visit(parseJson(source.text).root);
}
