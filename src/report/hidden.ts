// Redaction for reports. Unlike `--redact`, it keeps apart secrets that differ, so that a change to one shows.
import { type Json, stringAt } from "../json/index.ts";
import { type Coverage, decodePlan, type Plan, redactDocuments } from "../plan/index.ts";

export interface ReportInput {
  readonly name: string;
  readonly plan: Plan;
  readonly coverage: Coverage;
}

const MARK = "\0hidden ";

export function redactForReport(inputs: readonly ReportInput[]): Plan[] {
  const documents = inputs.map(({ plan, coverage }) => ({ document: plan.document, coverage }));
  const placeholder = (number: number, verdict: string): Json => ({
    kind: "string",
    value: `${MARK}${verdict} ${number}`,
  });
  return redactDocuments(documents, placeholder, ["planned_values", "prior_state"]).map(decodePlan);
}

/** What stands for a hidden value, or `undefined` for any other. */
export function hiddenText(node: Json | undefined): string | undefined {
  const text = stringAt(node);
  return text?.startsWith(MARK) ? (text.startsWith(`${MARK}uncovered`) ? "(no schema)" : "(sensitive)") : undefined;
}
