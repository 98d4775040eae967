import { type Diagnostic, type Location, locationData } from "../../core/diagnostics/index.ts";

/** Findings as a SARIF 2.1.0 log. `uriOf` gives the URI reference for a file's name. */
export function sarifLog(findings: readonly Diagnostic[], version: string, uriOf: (name: string) => string): object {
  const rules = [...new Set(findings.map(({ code }) => code))];
  const place = (location: Location): object => {
    const { file, line: startLine = 1, column: startColumn, endLine, endColumn } = locationData(location);
    return {
      physicalLocation: {
        artifactLocation: { uri: uriOf(file) },
        region: { startLine, startColumn, endLine, endColumn },
      },
    };
  };
  // In a message, square brackets would make a link, and braces a placeholder.
  const plain = (text: string): string => text.replace(/[[\]\\]/g, "\\$&").replace(/[{}]/g, "$&$&");
  const results = findings.map(({ code, severity, summary, detail, subject, related }) => ({
    ruleId: code,
    ruleIndex: rules.indexOf(code),
    level: severity,
    message: { text: plain(`${summary}. ${detail}`.trimEnd()) },
    locations: subject ? [place(subject)] : [],
    ...(related && { relatedLocations: [place(related)] }),
  }));
  return {
    $schema: "https://docs.oasis-open.org/sarif/sarif/v2.1.0/errata01/os/schemas/sarif-schema-2.1.0.json",
    version: "2.1.0",
    runs: [
      {
        tool: { driver: { name: "terrajson", version, rules: rules.map((id) => ({ id })) } },
        columnKind: "utf16CodeUnits",
        results,
      },
    ],
  };
}
