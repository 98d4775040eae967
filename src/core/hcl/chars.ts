import { identifierPattern } from "./identifier-characters.ts";

export const END = -1;
export const TAB = 0x09;
export const LF = 0x0a;
export const CR = 0x0d;
export const SPACE = 0x20;
export const BANG = 0x21;
export const QUOTE = 0x22;
export const HASH = 0x23;
export const DOLLAR = 0x24;
export const PERCENT = 0x25;
export const AMPERSAND = 0x26;
export const OPEN_PAREN = 0x28;
export const CLOSE_PAREN = 0x29;
export const STAR = 0x2a;
export const PLUS = 0x2b;
export const COMMA = 0x2c;
export const MINUS = 0x2d;
export const DOT = 0x2e;
export const SLASH = 0x2f;
export const COLON = 0x3a;
export const LESS = 0x3c;
export const EQUALS = 0x3d;
export const GREATER = 0x3e;
export const QUESTION = 0x3f;
export const OPEN_BRACKET = 0x5b;
export const BACKSLASH = 0x5c;
export const CLOSE_BRACKET = 0x5d;
export const OPEN_BRACE = 0x7b;
export const PIPE = 0x7c;
export const CLOSE_BRACE = 0x7d;
export const TILDE = 0x7e;
export const BOM = 0xfeff;

const NUMBER = /\d[\d.]*(?:[eE][+-]?\d[\d.]*)*/y;

export function isDigit(char: number): boolean {
  return char >= 0x30 && char <= 0x39;
}

/** For each ASCII character: 2 if an identifier can start with it, 1 if it can only go on with it. */
const NAME_CHARACTERS = Uint8Array.from({ length: 0x80 }, (_, char) => {
  const isLetter = ((char | 0x20) >= 0x61 && (char | 0x20) <= 0x7a) || char === 0x5f;
  return isLetter ? 2 : char === MINUS || isDigit(char) ? 1 : 0;
});

/** The end of the identifier that starts at `start`, or `start` if there is none. */
export function identifierEnd(text: string, start: number): number {
  const { length } = text;
  for (let at = start, least = 2; at < length; at++, least = 1) {
    const char = text.charCodeAt(at);
    if (char >= 0x80) {
      const pattern = identifierPattern();
      pattern.lastIndex = start;
      return pattern.test(text) ? pattern.lastIndex : start;
    }
    if ((NAME_CHARACTERS[char] as number) < least) return at;
  }
  return Math.max(length, start);
}

export function isIdentifier(text: string): boolean {
  return text !== "" && identifierEnd(text, 0) === text.length;
}

/** The end of the number token at `start`. Like the engine's, it takes in every point that a digit follows. */
export function numberEnd(text: string, start: number): number {
  NUMBER.lastIndex = start;
  NUMBER.test(text);
  let end = NUMBER.lastIndex;
  while (text.charCodeAt(end - 1) === DOT) end--;
  return end;
}

/** Unicode's White_Space, which strip markers and heredocs use. JavaScript's `trim` differs on U+0085 and U+FEFF. */
function isSpace(char: number): boolean {
  if (char < 0x80) return char === SPACE || (char >= TAB && char <= CR);
  return /\p{White_Space}/u.test(String.fromCharCode(char));
}

/** The first offset from `start` that is not white space, or `end`. */
export function skipSpace(text: string, start: number, end: number): number {
  let at = start;
  while (at < end && isSpace(text.charCodeAt(at))) at++;
  return at;
}

export function trimSpaceEnd(text: string): string {
  let end = text.length;
  while (end > 0 && isSpace(text.charCodeAt(end - 1))) end--;
  return text.slice(0, end);
}

/** Where the line that starts at `start` ends, before its line break, if it holds just `marker`. Otherwise -1. */
export function heredocMarkerEnd(text: string, start: number, marker: string): number {
  let at = start;
  while (at < text.length && text.charCodeAt(at) !== LF && isSpace(text.charCodeAt(at))) at++;
  if (!text.startsWith(marker, at)) return -1;
  at += marker.length;
  while (at < text.length && text.charCodeAt(at) !== LF && isSpace(text.charCodeAt(at))) at++;
  if (at < text.length && text.charCodeAt(at) !== LF) return -1;
  return text.charCodeAt(at - 1) === CR ? at - 1 : at;
}

let segmenter: Intl.Segmenter | undefined;

/** The user-perceived characters of a text, which is how the engine counts columns. */
export function graphemes(text: string): Intl.Segments {
  segmenter ??= new Intl.Segmenter();
  return segmenter.segment(text);
}
