// Drops the findings that `terrajson-ignore` comments name. docs/check-in-ci.md has the rules.
import { CODES, type Diagnostic, didYouMean, locate, type Source, warning } from "../../core/diagnostics/index.ts";
import type { Module } from "../decode/index.ts";
import { type IgnoreComment, ignoreComments, MARKER } from "./ignore-comments.ts";

export interface Silenced {
  /** The findings that no comment silences, and then what is wrong with the comments. */
  readonly remaining: Diagnostic[];
  /** How many findings were silenced. */
  readonly count: number;
}

const NEVER_SILENCED = ["hcl/syntax", "hcl/duplicate-argument", "json/syntax", "check/ignore-comment"];

/** Whether a comment may name this code. */
export function canBeSilenced(code: string): boolean {
  return !NEVER_SILENCED.includes(code) && !code.startsWith("input/");
}

/** Applies a module's comments to its findings. Mistakes in comments are reported for the `wanted` files. */
export function silence(findings: readonly Diagnostic[], { files }: Module, wanted: readonly Source[]): Silenced {
  const comments = new Map(files.map((file) => [file.source, ignoreComments(file)]));
  // These keep other checks from running, so without them a module would pass that was never checked.
  const undecodable = new Set(files.flatMap(({ diagnostics }) => diagnostics));
  const remaining = findings.filter(
    (finding) =>
      !finding.subject ||
      undecodable.has(finding) ||
      !comments.get(finding.subject.source)?.some((comment) => silences(comment, finding)),
  );
  const mistakes = wanted.flatMap((source) => comments.get(source)?.flatMap((each) => mistakesIn(each, source)) ?? []);
  return { remaining: [...remaining, ...mistakes], count: findings.length - remaining.length };
}

function silences({ codes, covers, coversFile = false }: IgnoreComment, { code, subject }: Diagnostic): boolean {
  if (!codes.includes(code) || !canBeSilenced(code)) return false;
  const at = subject?.span?.start;
  return at === undefined ? coversFile : covers.some(({ start, end }) => start <= at && at < end);
}

function mistakesIn({ codes, at }: IgnoreComment, source: Source): Diagnostic[] {
  const mistake = (summary: string, detail: string): Diagnostic[] => [
    warning("check/ignore-comment", summary, detail, locate(source, at)),
  ];
  return codes.flatMap((code) => {
    if (CODES.some((known) => known === code))
      return canBeSilenced(code) ? [] : mistake(`"${code}" cannot be silenced`, "Correct what it reports.");
    const form = `Write "${MARKER}: CODE", with the code that the finding shows.`;
    // Other text of a comment is not quoted, since it may be a secret.
    return /^[a-z]+\/[a-z\d-]+$/.test(code)
      ? mistake(`Unknown code "${code}"`, `${form}${didYouMean(code, CODES)}`)
      : mistake(`This "${MARKER}" comment names no code`, form);
  });
}
