// Findings as GitHub Actions' workflow commands, which it shows beside the lines of a pull request.
import { type Diagnostic, inert, locationData } from "../core/diagnostics/index.ts";

function escapeMessage(text: string): string {
  return inert(text.replace(/[%\r\n]/g, encodeURIComponent));
}

function escapeProperty(text: string): string {
  return escapeMessage(text).replace(/[:,]/g, encodeURIComponent);
}

/** One line. `pathOf` gives a file's path from the root of the repository. */
export function annotation(finding: Diagnostic, pathOf: (name: string) => string): string {
  const { severity, code, summary, detail, subject, related } = finding;
  const at = subject && locationData(subject);
  // GitHub takes columns only within one line.
  const columns = at?.line === at?.endLine && { col: at?.column, endColumn: at?.endColumn };
  const properties = { file: at && pathOf(at.file), line: at?.line, endLine: at?.endLine, ...columns, title: code };
  const written = Object.entries(properties).flatMap(([name, value]) =>
    value === undefined ? [] : [`${name}=${escapeProperty(String(value))}`],
  );
  const other = related && locationData(related);
  const seeAlso = other ? `\nSee also ${pathOf(other.file)}${other.line ? `:${other.line}` : ""}.` : "";
  return `::${severity} ${written.join(",")}::${escapeMessage(`${summary}. ${detail}`.trimEnd() + seeAlso)}\n`;
}
