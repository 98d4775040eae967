import { type Diagnostic, describeLocation, type Location } from "./diagnostic.ts";
import { inert } from "./inert.ts";
import { snippetAt } from "./snippet.ts";

/** Styles a piece of a rendered diagnostic, for instance with terminal colours. */
export type Paint = (role: "error" | "warning" | "frame", text: string) => string;

/** A diagnostic as text for people. Its snippets have line numbers, and `***` in place of what may be a secret. */
export function renderDiagnostic(diagnostic: Diagnostic, paint: Paint = (_role, text) => text): string {
  const { severity, code, summary, detail, subject, related } = diagnostic;
  const lines = [`${paint(severity, `${severity}[${code}]`)}: ${inert(summary)}`];
  for (const location of [subject, related]) {
    if (!location) continue;
    lines.push(`  ${paint("frame", "-->")} ${inert(describeLocation(location))}`);
    const snippet = snippetAt(location);
    if (!snippet) continue;
    const number = String(snippet.line).padStart(2);
    lines.push(
      `${paint("frame", `${number} |`)} ${snippet.text}`,
      `${" ".repeat(number.length)} ${paint("frame", "|")} ${paint(severity, snippet.carets)}`,
    );
  }
  if (detail) lines.push(`  ${inert(detail)}`);
  return `${lines.join("\n")}\n`;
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
