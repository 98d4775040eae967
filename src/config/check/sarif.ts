import { type Code, type Diagnostic, type Location, locationData } from "../../core/diagnostics/index.ts";
import { MARKER } from "./ignore-comments.ts";
import { canBeSilenced } from "./silence.ts";

/** What there is to say of a code, whatever the finding. */
export interface Explanation {
  /** One sentence. */
  readonly meaning: string;
  /** What to do about it. */
  readonly remedy: string;
}

export interface SarifOptions {
  readonly version: string;
  readonly explanations: Readonly<Record<Code, Explanation>>;
  /** The URI reference for a file's name. */
  uriOf(name: string): string;
}

/** GitHub's code scanning refuses a run with more results. */
export const MAX_RESULTS = 25_000;

/** Findings as a SARIF 2.1.0 log, with all that GitHub's code scanning requires. */
export function sarifLog(findings: readonly Diagnostic[], { version, explanations, uriOf }: SarifOptions): object {
  const placed = findings.filter(({ subject }) => subject);
  const shown = placed.length > MAX_RESULTS ? errorsFirst(placed).slice(0, MAX_RESULTS) : placed;
  const codes = [...new Set(shown.map(({ code }) => code))];
  const place = (location: Location): object => {
    const { file, line = 1, column = 1, endLine = line, endColumn = column } = locationData(location);
    const region = { startLine: line, startColumn: column, endLine, endColumn };
    return { physicalLocation: { artifactLocation: { uri: uriOf(file) }, region } };
  };
  const results = shown.map((finding) => ({
    ruleId: finding.code,
    ruleIndex: codes.indexOf(finding.code),
    ...describe(finding),
    locations: finding.subject ? [place(finding.subject)] : [],
    ...(finding.related && { relatedLocations: [{ id: 1, ...place(finding.related) }] }),
  }));
  // Code scanning refuses a result with no location, so such a finding is a notification about the run.
  const notifications = findings.filter(({ subject }) => !subject).map(describe);
  const isSuccessful = notifications.every(({ level }) => level !== "error");
  if (shown.length < placed.length) {
    const text = `Only ${shown.length} of ${placed.length} findings are listed, errors first.`;
    notifications.push({ level: "warning", message: { text } });
  }
  const rules = codes.map((code) => ruleOf(code, explanations[code]));
  return {
    $schema: "https://docs.oasis-open.org/sarif/sarif/v2.1.0/errata01/os/schemas/sarif-schema-2.1.0.json",
    version: "2.1.0",
    runs: [
      {
        tool: { driver: { name: "terrajson", version, rules } },
        ...(notifications.length > 0 && {
          invocations: [{ executionSuccessful: isSuccessful, toolExecutionNotifications: notifications }],
        }),
        columnKind: "utf16CodeUnits",
        results,
      },
    ],
  };
}

function errorsFirst(findings: readonly Diagnostic[]): Diagnostic[] {
  return findings.toSorted((left, right) => Number(right.severity === "error") - Number(left.severity === "error"));
}

function describe({ severity, summary, detail }: Diagnostic): { level: string; message: { text: string } } {
  // In a message, square brackets would make a link, and braces a placeholder.
  const text = `${summary}. ${detail}`
    .trimEnd()
    .replace(/[[\]\\]/g, "\\$&")
    .replace(/[{}]/g, "$&$&");
  return { level: severity, message: { text } };
}

function ruleOf(code: Code, { meaning, remedy }: Explanation): object {
  const silencing = canBeSilenced(code) ? ` To silence one finding, put the comment "${MARKER}: ${code}" at it.` : "";
  return {
    id: code,
    shortDescription: { text: meaning },
    fullDescription: { text: `${meaning} ${remedy}` },
    help: { text: `${remedy}${silencing}` },
  };
}
