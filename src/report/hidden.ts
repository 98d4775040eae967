// Redaction for reports. Unlike `--redact`, it keeps apart secrets that differ, so that a change to one shows.
import { type Json, stringAt } from "../json/index.ts";
import { type Coverage, decodePlan, type Gunzip, type Plan, redactDocuments } from "../plan/index.ts";

export interface ReportInput {
  readonly name: string;
  readonly plan: Plan;
  readonly coverage: Coverage;
  /** It lost its secrets before it came here, so a change to one cannot be seen. */
  readonly isRedacted: boolean;
}

let mark: string | undefined;

/** What a placeholder starts with. It is random, so that no value of a plan can pose as one. */
function markOf(): string {
  mark ??= `\0hidden ${crypto.getRandomValues(new Uint32Array(4)).join("-")} `;
  return mark;
}

export function redactForReport(inputs: readonly ReportInput[], gunzip: Gunzip): Plan[] {
  const documents = inputs.map(({ plan, coverage }) => ({ document: plan.document, coverage }));
  const placeholder = (number: number, verdict: string): Json => ({
    kind: "string",
    value: `${markOf()}${verdict} ${number}`,
  });
  return redactDocuments(documents, { gunzip, placeholder, leftOut: ["planned_values", "prior_state"] }).map(
    decodePlan,
  );
}

/** What stands for a hidden value, or `undefined` for any other. */
export function hiddenText(node: Json | undefined): string | undefined {
  const text = stringAt(node);
  return text?.startsWith(markOf())
    ? text.startsWith(`${markOf()}uncovered`)
      ? "(no schema)"
      : "(sensitive)"
    : undefined;
}
