import { type Diagnostic, describeLocation, type Location } from "./diagnostic.ts";
import { maskLine } from "./mask.ts";
import type { Source } from "./source.ts";

/** Styles a piece of a rendered diagnostic, for instance with terminal colours. */
export type Paint = (role: "error" | "warning" | "frame", text: string) => string;

const SNIPPET_WIDTH = 100;

/** A line is masked from its start, so a longer one gets no snippet. */
const LONGEST_LINE = 50_000;

/** Minified JSON puts every diagnostic on one long line, which is masked only once. */
const lastLines = new WeakMap<Source, { start: number; masked: string }>();

/** Spells out control and bidirectional characters, so that a terminal shows them and obeys none. */
export function inert(text: string): string {
  return text.replace(
    /[\p{Cc}\p{Bidi_Control}\u2028\u2029]/gu,
    (char) => `\\u${char.charCodeAt(0).toString(16).padStart(4, "0")}`,
  );
}

/** A diagnostic as text for people, with a source snippet in which the text of values is masked. */
export function renderDiagnostic(diagnostic: Diagnostic, paint: Paint = (_role, text) => text): string {
  const { severity, code, summary, detail, subject, related } = diagnostic;
  const lines = [`${paint(severity, `${severity}[${code}]`)}: ${inert(summary)}`];
  for (const location of [subject, related]) {
    if (!location) continue;
    lines.push(`  ${paint("frame", "-->")} ${inert(describeLocation(location))}`);
    const [text, carets] = snippet(location);
    if (text && carets)
      lines.push(`   ${paint("frame", "|")} ${text}`, `   ${paint("frame", "|")} ${paint(severity, carets)}`);
  }
  if (detail) lines.push(`  ${inert(detail)}`);
  return `${lines.join("\n")}\n`;
}

function snippet({ source, span }: Location): string[] {
  if (!span) return [];
  const column = source.position(span.start).column - 1;
  const start = span.start - column;
  let line = lastLines.get(source);
  if (line?.start !== start) {
    const newline = source.text.indexOf("\n", start);
    const end = newline === -1 ? source.text.length : newline;
    line = { start, masked: end - start > LONGEST_LINE ? "" : maskLine(source, start, end).trimEnd() };
    lastLines.set(source, line);
  }
  const from = column < SNIPPET_WIDTH - 20 ? 0 : column - SNIPPET_WIDTH / 2;
  const shown = line.masked.slice(from, from + SNIPPET_WIDTH).replaceAll("\t", " ");
  const before = inert(shown.slice(0, column - from)).length;
  const width = Math.max(Math.min(span.end - span.start, shown.length - (column - from)), 1);
  return [inert(shown), " ".repeat(before) + "^".repeat(width)];
}

/** A location as plain data. Lines and columns count from 1, and the end is exclusive. */
export interface LocationData {
  readonly file: string;
  readonly line?: number;
  readonly column?: number;
  readonly endLine?: number;
  readonly endColumn?: number;
}

export function locationData({ source, span }: Location): LocationData {
  if (!span) return { file: source.name };
  const end = source.position(span.end);
  return { file: source.name, ...source.position(span.start), endLine: end.line, endColumn: end.column };
}

/** A diagnostic as plain data, which is what `--format json` prints. */
export type DiagnosticData = Omit<Diagnostic, "subject" | "related"> &
  Partial<LocationData> & { readonly related?: LocationData };

export function diagnosticData({ subject, related, ...rest }: Diagnostic): DiagnosticData {
  return { ...rest, ...(subject && locationData(subject)), ...(related && { related: locationData(related) }) };
}
