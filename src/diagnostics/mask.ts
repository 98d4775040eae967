import { firstIndex, type Source, type Span } from "./source.ts";

// A snippet comes from a file that may not parse, so nothing says which of its values are secret.
// All text is therefore masked, and only names, labels, punctuation and code stay readable.

const SECRET_NAME = /(?:pass|pwd|secret|token|credential|private|key|pin)[\w-]*"?\s*[=:]/i;
const ASSIGNMENT = /[\w"](?:\s+=|=["[{ ]|\s*:)/;
const LABELS = /^\s*[a-z_]+(?:\s+"[\w-]*")+(?=\s*\{)/;
const WORD = /[\p{L}\p{N}_][\p{L}\p{N}_.-]*/uy;
/** A name that is set or called, a block's type, a reference, a keyword, or a small number. Any other word may be a value without its quotes. */
const CODE_WORD =
  /[\p{L}_][\p{L}\p{N}_-]*(?=\s+=(?!=)|=["[{( ]|\(|::)|(?<=^\s*)[a-z_]+(?=\s*\{|\s+")|(?:var|local|module|data|each|count|path|self|terraform|[a-z\d]+_[a-z\d_]+)(?:\.[\w-]+)+|(?:for|in|if|else|endif|endfor|true|false|null|string|number|bool|any|\d{1,3})(?![\p{L}\p{N}_.-])/uy;
const KEY = /"(?:[^"\\$%]|\\.){0,120}"\s*(?::|=(?!=))/y;
const MULTILINE_TEXT = /<<-?([\p{ID_Continue}-]+)\r?\n|\/\*/gu;

const multilineTexts = new WeakMap<Source, Span[]>();

/** One line of a source with the same length, in which `*` stands for every character of text. */
export function maskLine(source: Source, start: number, end: number): string {
  const line = source.text.slice(start, end);
  const isJson = /^\s*[[{]/.test(source.text.slice(0, 200));
  if (!isJson && isInMultilineText(source, start)) return maskText(line, 0, true, false);
  // A value typed without its quotes looks like code.
  const isVariables = /\.tfvars(?:\.json)?$/.test(source.name);
  const secret = (isVariables ? ASSIGNMENT : SECRET_NAME).exec(line);
  const masked = maskText(line, LABELS.exec(line)?.[0].length ?? 0, false, isJson);
  if (!secret && !isVariables) return masked;
  const from = secret ? secret.index + secret[0].length : 0;
  const hidden = isJson && !isVariables ? endOfJsonValue(line, from) : line.length;
  const value = line.slice(from, hidden).replace(/[^\s"]/g, "*");
  return masked.slice(0, from) + value + masked.slice(hidden);
}

function endOfJsonValue(line: string, from: number): number {
  const opening = /^\s*"/.exec(line.slice(from, from + 80));
  if (!opening) return line.length;
  for (let at = from + opening[0].length; at < line.length; at++) {
    if (line[at] === "\\") at++;
    else if (line[at] === '"') return /^\s*(?:[,}]|$)/.test(line.slice(at + 1, at + 80)) ? at : line.length;
  }
  return line.length;
}

function maskText(line: string, from: number, startsInText: boolean, isJson: boolean): string {
  const pieces = [line.slice(0, from)];
  /** What each open construct is: a quoted string, heredoc text, or code within `${ }`. */
  const open: ("string" | "heredoc" | "code")[] = startsInText ? ["heredoc"] : [];
  let afterString = false;
  for (let at = from; at < line.length; ) {
    const inside = open.at(-1);
    const pair = line.slice(at, at + 2);
    const char = pair.charAt(0);
    const isQuote = char === '"' || (isJson && pair === '\\"' && (inside === "code" || open.length > 1));
    let shown = isQuote && char !== '"' ? pair : char;
    if (inside === "string" || inside === "heredoc") {
      if (pair === "${" || pair === "%{") {
        open.push("code");
        shown = pair;
      } else if (isQuote && inside === "string") {
        open.pop();
        afterString = true;
      } else if (char === "\\") shown = "*".repeat(pair.length);
      else if (char !== " ") shown = "*";
    } else if (afterString && /[^\s,:=)\]}"]/.test(char)) {
      // Text right after a closing quote means that the quote was meant as part of the string.
      return pieces.join("") + line.slice(at).replace(/[^\s"]/g, "*");
    } else if (char === "#" || pair === "//" || pair === "/*" || char === "'") {
      return pieces.join("") + char + line.slice(at + 1).replace(/\S/g, "*");
    } else {
      afterString = false;
      KEY.lastIndex = at;
      const startsItem = !inside && isQuote && /(?:^|[{,])\s*$/.test(line.slice(Math.max(at - 40, 0), at));
      if (startsItem && KEY.test(line)) shown = line.slice(at, KEY.lastIndex);
      else if (isQuote) open.push("string");
      else if (/[\p{L}\p{N}_]/u.test(char)) shown = word(line, at);
      else if (inside && char === "{") open.push("code");
      else if (inside && char === "}") open.pop();
    }
    pieces.push(shown);
    at += shown.length;
  }
  return pieces.join("");
}

function word(line: string, at: number): string {
  CODE_WORD.lastIndex = WORD.lastIndex = at;
  return CODE_WORD.exec(line)?.[0] ?? "*".repeat(WORD.exec(line)?.[0].length ?? 1);
}

function isInMultilineText(source: Source, offset: number): boolean {
  let spans = multilineTexts.get(source);
  if (!spans) {
    spans = findMultilineTexts(source.text);
    multilineTexts.set(source, spans);
  }
  const span = spans[firstIndex(spans, ({ end }) => end > offset)];
  return span !== undefined && span.start <= offset;
}

function findMultilineTexts(text: string): Span[] {
  const spans: Span[] = [];
  MULTILINE_TEXT.lastIndex = 0;
  for (let match = MULTILINE_TEXT.exec(text); match; match = MULTILINE_TEXT.exec(text)) {
    // "/*" ends many an ARN, and opens no comment there.
    if (!match[1] && /\S/.test(text.charAt(match.index - 1))) continue;
    const start = MULTILINE_TEXT.lastIndex;
    const closing = match[1] ? new RegExp(`^[ \\t]*${match[1]}[ \\t]*$`, "gm") : /\*\//g;
    closing.lastIndex = start;
    const end = closing.exec(text)?.index ?? text.length;
    spans.push({ start, end });
    MULTILINE_TEXT.lastIndex = end;
  }
  return spans;
}
