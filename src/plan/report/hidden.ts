// Redaction for reports. Unlike `--redact`, it keeps apart secrets that differ, so that a change to one shows.
import { type Json, stringAt } from "../../core/json/index.ts";
import { type Cause, type Coverage, decodePlan, type Gunzip, type Plan, redactDocuments } from "../model/index.ts";

export interface ReportInput {
  readonly name: string;
  readonly plan: Plan;
  readonly coverage: Coverage;
  /** It lost its secrets before it came here, so a change to one cannot be seen. */
  readonly isRedacted: boolean;
}

const SHOWN: Readonly<Record<Cause, string>> = {
  secret: "(sensitive)",
  uncovered: "(no schema)",
  copy: "(sensitive copy)",
};

let mark: string | undefined;

/** What a placeholder has after its first character. It is random, so that no value of a plan can pose as one. */
function markOf(): string {
  mark ??= `hidden ${crypto.getRandomValues(new Uint32Array(4)).join("-")} `;
  return mark;
}

export function redactForReport(inputs: readonly ReportInput[], gunzip: Gunzip): Plan[] {
  const documents = inputs.map(({ plan, coverage }) => ({ document: plan.document, coverage }));
  // What `--redact` left is all one text, which does not tell a secret from its copies.
  const isRedacted = inputs.some((input) => input.isRedacted);
  const placeholder = (number: number, cause: Cause): Json => ({
    kind: "string",
    value: `\0${markOf()}${isRedacted && cause === "copy" ? "secret" : cause} ${number}`,
  });
  const leftOut = ["planned_values", "prior_state"];
  return redactDocuments(documents, { gunzip, placeholder, keepsDocuments: true, leftOut }).map(decodePlan);
}

/** What stands for a hidden value, or `undefined` for any other. */
export function hiddenText(node: Json | undefined): string | undefined {
  const text = stringAt(node);
  return text?.startsWith("\0") && text.startsWith(markOf(), 1) ? readable(text) : undefined;
}

/** A text with its placeholders as a reader sees them, whether it is one or holds them as JSON strings. */
export function readable(text: string): string {
  if (!text.includes(markOf())) return text;
  const placeholders = new RegExp(`(?:^\0|"\\\\u0000)${markOf()}(\\w+) \\d+"?`, "g");
  return text.replace(placeholders, (_, cause: Cause) => SHOWN[cause]);
}
