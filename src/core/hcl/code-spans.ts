import type { Span } from "../diagnostics/index.ts";
import { identifierEnd } from "./chars.ts";
import { type TokenKind, Tokens } from "./tokens.ts";

// Which tokens of an expression are code, and so may be shown even where its value is a secret.
// A word is not code just because it parses: a password without its quotes is a valid variable.

interface Token extends Span {
  readonly head: TokenKind;
  readonly tail: TokenKind;
  readonly text: string;
}

const KEYWORDS = ["for", "in", "if", "else", "endif", "endfor", "null"];

/** The names that a reference to anything but a resource starts with. */
const ROOTS = "var local module data ephemeral each count path self terraform action caller run".split(" ");

const RESOURCE_TYPE = /^[a-z][a-z\d]*_[a-z\d_]+$/;

/** How functions, arguments and block types are spelled by convention, and few secrets are. */
export function isConventionalName(name: string): boolean {
  return /^[a-z_][a-z\d_-]*$/.test(name);
}

/**
 * The punctuation, references and function names within a span of native syntax. Text, numbers, keys, comments and
 * lone words are left out. With `isCut`, the span ends at a syntax error.
 */
export function codeSpans(text: string, span: Span, isCut: boolean = false): Span[] {
  const tokens = tokensIn(text, span);
  const iterators = new Set<string>();
  const spans: Span[] = [];
  let inReference = false;
  for (const [at, token] of tokens.entries()) {
    const previous = tokens[at - 1];
    if (token.head === "number") {
      const isIndex = previous?.head === "." || previous?.head === "[";
      if (inReference && isIndex) spans.push(token);
    } else if (token.head !== "name") {
      spans.push(...delimiters(token));
      inReference &&= [".", "[", ")"].includes(token.head) || token.text === "*";
    } else if (previous?.head === ".") {
      // In "${var.a}text", a lost brace makes the text part of the name.
      const next = tokens[at + 1];
      const runsOn = isCut && (next ? next.head === "other" && next.start === token.end : token.end === span.end);
      if (inReference && !runsOn) spans.push(token);
    } else {
      if (declaresIterator(tokens, at)) iterators.add(token.text);
      inReference = iterators.has(token.text) || startsReference(tokens, at);
      if (inReference || KEYWORDS.includes(token.text) || namesFunction(tokens, at, isCut)) spans.push(token);
    }
  }
  return spans;
}

/** The tokens of a span that the parser has accepted, with their offsets in the whole text. */
export function tokensIn(text: string, { start, end }: Span): Token[] {
  const code = text.slice(start, end);
  const reader = new Tokens(code);
  const tokens: Token[] = [];
  // The reader is made for valid syntax. On anything else it may fail to advance.
  while (reader.next() !== "end" && reader.end > reader.start) {
    const { head, tail } = reader;
    const span = { start: start + reader.start, end: Math.min(start + reader.end, end) };
    tokens.push({ ...span, head, tail, text: code.slice(reader.start, reader.end) });
  }
  return tokens;
}

/** All of a punctuation token, or the marks around a comment or a stretch of template text. */
function delimiters(token: Token): Span[] {
  const { start, end, head, tail, text } = token;
  const first = (width: number): Span => ({ start, end: start + width });
  if (head === "line-comment") return [first(text.startsWith("#") ? 1 : 2)];
  if ((head !== "other" && head !== "sequence-end") || text === "=>") return [token];
  if (text.startsWith("/*")) return [first(2), { start: end - 2, end }];
  const opening = text.startsWith("<<")
    ? identifierEnd(text, text.startsWith("<<-") ? 3 : 2)
    : text.startsWith("~")
      ? 2
      : 1;
  const closing = tail === "${" ? (text.endsWith("~") ? 3 : 2) : text.endsWith('"') ? 1 : 0;
  return [first(opening), { start: end - closing, end }];
}

function declaresIterator(tokens: readonly Token[], at: number): boolean {
  return tokens[at - 1]?.text === "for" || (tokens[at - 1]?.head === "," && tokens[at - 3]?.text === "for");
}

function startsReference(tokens: readonly Token[], at: number): boolean {
  const [root, dot, name, step] = tokens.slice(at, at + 4);
  if (!root || dot?.head !== ".") return false;
  if (ROOTS.includes(root.text)) return true;
  // A dynamic block's iterator has the name of its block.
  if (name?.text === "key" || name?.text === "value") return isConventionalName(root.text);
  return RESOURCE_TYPE.test(root.text) && name?.head === "name" && (step?.head === "." || step?.head === "[");
}

function namesFunction(tokens: readonly Token[], at: number, isCut: boolean): boolean {
  const [name, next, argument] = tokens.slice(at, at + 3);
  if (!name || !isConventionalName(name.text) || (next?.head !== "(" && next?.head !== "::")) return false;
  if (!isCut || next.head === "::") return true;
  // The call may never close, so its first argument has to look like code too.
  if (argument?.head === "name") return startsReference(tokens, at + 2) || tokens[at + 3]?.head === "(";
  return argument !== undefined && ["other", "[", "{", "newline"].includes(argument.head);
}
