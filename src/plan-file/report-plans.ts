// Reports and comparisons of plans in files.
import type { Diagnostic } from "../diagnostics/index.ts";
import {
  type BuildOptions,
  buildReports,
  compareInputs,
  type Difference,
  type Paint,
  printHtml,
  printMarkdown,
  printText,
  type ReportInput,
  type Summary,
  summarize,
} from "../report/index.ts";
import { asResult, modelOf, openPlan, type PlanInput, type PlanOptions } from "./read-plan.ts";

export type ComparePlansOptions = Omit<PlanOptions, "redact">;

export interface ReportOptions extends ComparePlansOptions, BuildOptions {
  /** Default `text`. */
  readonly format?: "text" | "markdown" | "html" | undefined;
  /** The most bytes of Markdown. Default 65,536, which fits a comment on GitHub. */
  readonly maxSize?: number | undefined;
  /** Colours the text. */
  readonly paint?: Paint | undefined;
}

export interface ReportResult {
  /** These two are absent when there is an error. */
  readonly text?: string;
  readonly summary?: Summary;
  readonly diagnostics: readonly Diagnostic[];
}

export interface ComparePlansResult {
  /** Empty if the two would do the same, and absent when there is an error. */
  readonly differences?: readonly Difference[];
  readonly diagnostics: readonly Diagnostic[];
}

async function readAll(
  inputs: readonly PlanInput[],
  options: PlanOptions,
): Promise<{ plans: ReportInput[]; diagnostics: Diagnostic[] }> {
  const [plans, diagnostics]: [ReportInput[], Diagnostic[]] = [[], []];
  for (const input of inputs) {
    const opened = await openPlan(input, typeof input === "string" ? { ...options, filename: input } : options, true);
    plans.push({ name: opened.name, plan: modelOf(opened), coverage: opened.coverage });
    diagnostics.push(...opened.diagnostics);
  }
  return { plans, diagnostics };
}

/** One redacted report on one or more plans. */
export function reportPlans(inputs: readonly PlanInput[], options: ReportOptions = {}): Promise<ReportResult> {
  if (inputs.length === 0) throw new TypeError("A report needs a plan.");
  return asResult(async () => {
    const { plans, diagnostics } = await readAll(inputs, options);
    const reports = buildReports(plans, options);
    const text =
      options.format === "html"
        ? printHtml(reports)
        : options.format === "markdown"
          ? printMarkdown(reports, options.maxSize)
          : printText(reports, options.paint);
    return { text, summary: summarize(reports), diagnostics };
  });
}

/** What two plans would do differently. No secret is in the result. */
export function comparePlans(
  first: PlanInput,
  second: PlanInput,
  options: ComparePlansOptions = {},
): Promise<ComparePlansResult> {
  return asResult(async () => {
    const { plans, diagnostics } = await readAll([first, second], options);
    return { differences: compareInputs(plans[0] as ReportInput, plans[1] as ReportInput), diagnostics };
  });
}
