import type { Expression } from "./ast.ts";
import {
  BACKSLASH,
  BOM,
  CLOSE_BRACE,
  CR,
  DOLLAR,
  heredocMarkerEnd,
  identifierEnd,
  LF,
  MINUS,
  OPEN_BRACE,
  PERCENT,
  QUOTE,
  TILDE,
} from "./chars.ts";
import { readExpression } from "./parse-operators.ts";
import { readIteration } from "./parse-term.ts";
import type { Scanner } from "./scanner.ts";
import { type Directive, TemplateBuilder } from "./template-builder.ts";

const SIMPLE_ESCAPES = new Map([
  ["n", "\n"],
  ["r", "\r"],
  ["t", "\t"],
  ['"', '"'],
  ["\\", "\\"],
]);

/** The three places where a template stands. A bare one is a whole JSON string. */
type Form = "quoted" | "heredoc" | "bare";

export function readQuoted(scanner: Scanner): Expression {
  const { text, at: start } = scanner;
  // Most strings are plain text, and need no builder.
  for (let at = start + 1; at < text.length; at++) {
    const char = text.charCodeAt(at);
    if (char === QUOTE) {
      scanner.moveTo(at + 1);
      return { kind: "string", start, end: at + 1, value: text.slice(start + 1, at) };
    }
    if (char === BACKSLASH || char === OPEN_BRACE || char === LF || char === CR) break;
  }
  const builder = new TemplateBuilder(scanner);
  const stop = readLine(scanner, builder, start + 1, "quoted");
  if (text.charCodeAt(stop) !== QUOTE) {
    scanner.at = stop;
    scanner.fail(
      "Unterminated string",
      "Close it on the same line. Write a line break as \\n, or use a heredoc.",
      start,
    );
  }
  const result = builder.finish(start, stop + 1);
  scanner.moveTo(stop + 1);
  return result;
}

export function readHeredoc(scanner: Scanner): Expression {
  const { text, at: start } = scanner;
  const isIndented = text.charCodeAt(start + 2) === MINUS;
  const markerStart = start + (isIndented ? 3 : 2);
  let at = identifierEnd(text, markerStart);
  const marker = text.slice(markerStart, at);
  if (text.charCodeAt(at) === CR) at++;
  if (marker === "" || text.charCodeAt(at) !== LF) {
    scanner.fail(
      "Invalid heredoc start",
      "Write <<NAME or <<-NAME, with nothing after it on the line, not even a space.",
      start,
      at,
    );
  }
  const builder = new TemplateBuilder(scanner);
  let end = heredocMarkerEnd(text, ++at, marker);
  while (end === -1 && at < text.length) {
    at = readLine(scanner, builder, at, "heredoc");
    end = heredocMarkerEnd(text, at, marker);
  }
  if (end === -1 || end === text.length) {
    scanner.at = text.length;
    const detail =
      end === -1 ? "No line holds just its closing marker." : "Its closing marker needs a line break after it.";
    scanner.fail("Unterminated heredoc", detail, start, markerStart + marker.length);
  }
  if (isIndented) builder.removeIndent();
  scanner.heredocs.push({ start, end });
  const result = builder.finish(start, end);
  scanner.moveTo(end);
  return result;
}

/** The whole text as a template, as the engine reads a JSON string. */
export function readBareTemplate(scanner: Scanner): Expression {
  const { text } = scanner;
  const builder = new TemplateBuilder(scanner);
  for (let at = text.charCodeAt(0) === BOM ? 1 : 0; at < text.length; ) at = readLine(scanner, builder, at, "bare");
  return builder.finish(0, text.length);
}

/**
 * Reads text and sequences through the next line break, or up to what ends a quoted string, and
 * gives the offset there. Strip markers reach only as far as the text of one call.
 */
function readLine(scanner: Scanner, builder: TemplateBuilder, from: number, form: Form): number {
  const { text } = scanner;
  let value = "";
  let copied = from;
  let at = from;
  for (; at < text.length; at++) {
    const char = text.charCodeAt(at);
    if (char > PERCENT && char !== BACKSLASH) continue;
    if (char === DOLLAR || char === PERCENT) {
      const next = text.charCodeAt(at + 1);
      if (next === OPEN_BRACE) {
        builder.text(value + text.slice(copied, at));
        value = "";
        copied = readSequence(scanner, builder, at);
        at = copied - 1;
      } else if (next === char && text.charCodeAt(at + 2) === OPEN_BRACE) {
        value += text.slice(copied, at);
        copied = ++at;
      }
    } else if (form === "quoted") {
      if (char === QUOTE || char === LF || char === CR) break;
      if (char !== BACKSLASH) continue;
      const width = text[at + 1] === "u" ? 6 : text[at + 1] === "U" ? 10 : 2;
      value += text.slice(copied, at) + decodeEscape(scanner, at, width);
      copied = at + width;
      at = copied - 1;
    } else if (char === LF) {
      at++;
      break;
    } else if (char === CR && text.charCodeAt(at + 1) !== LF) {
      if (form === "heredoc")
        scanner.fail("Carriage return in a heredoc", 'Without a line feed, write it as ${"\\r"}.', at);
      // The engine stops looking for sequences here, and takes escapes by pairs.
      value +=
        text.slice(copied, at) +
        text.slice(at).replace(/\$\$\{?|%%\{?/g, (run) => (run.length === 3 ? run.slice(1) : run));
      copied = at = text.length;
      break;
    }
  }
  builder.text(value + text.slice(copied, at));
  return at;
}

function decodeEscape(scanner: Scanner, at: number, width: number): string {
  const sequence = scanner.text.slice(at + 1, at + width);
  const simple = SIMPLE_ESCAPES.get(sequence);
  if (simple) return simple;
  const point = /^(?:u[\da-fA-F]{4}|U[\da-fA-F]{8})$/.test(sequence) ? Number.parseInt(sequence.slice(1), 16) : -1;
  if (point >= 0 && point <= 0x10ffff && (point < 0xd800 || point > 0xdfff)) return String.fromCodePoint(point);
  const detail =
    'The escapes are \\n, \\r, \\t, \\", \\\\, \\uNNNN and \\UNNNNNNNN, with no surrogates. Write a backslash as \\\\.';
  return scanner.fail("Invalid escape sequence", detail, at, at + 2);
}

/** Reads the `${ }` or `%{ }` at `start`, and gives the offset after it. */
function readSequence(scanner: Scanner, builder: TemplateBuilder, start: number): number {
  const { text } = scanner;
  const stripsBefore = text.charCodeAt(start + 2) === TILDE;
  scanner.at = start;
  const outer = scanner.open(stripsBefore ? 3 : 2, true);
  const piece =
    text.charCodeAt(start) === DOLLAR
      ? ({ kind: "interpolation", value: readExpression(scanner) } as const)
      : readDirective(scanner, start);
  const stripsAfter = scanner.char === TILDE && scanner.peek() === CLOSE_BRACE;
  if (!stripsAfter && scanner.char !== CLOSE_BRACE) {
    scanner.fail("Expected a closing brace", "To write ${ or %{ as text, double its first character: $${ or %%{.");
  }
  scanner.multiline = outer;
  builder.sequence(piece, stripsBefore, stripsAfter);
  return scanner.at + (stripsAfter ? 2 : 1);
}

function readDirective(scanner: Scanner, start: number): Directive {
  if (scanner.keyword("if")) return { kind: "if", start, condition: readExpression(scanner) };
  if (scanner.keyword("for")) return { kind: "for", start, iteration: readIteration(scanner) };
  for (const kind of ["else", "endif", "endfor"] as const) if (scanner.keyword(kind)) return { kind, start };
  return scanner.fail(
    "Invalid template directive",
    "Expected if, else, endif, for or endfor. To write %{ as text, write %%{.",
  );
}
