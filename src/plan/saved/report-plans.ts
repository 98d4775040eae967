// Reports and comparisons of plans in files.
import { type Diagnostic, DiagnosticError, error, locatePath } from "../../core/diagnostics/index.ts";
import { REDACTED } from "../model/index.ts";
import {
  type BuildOptions,
  buildReports,
  type CompareInput,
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
import { gunzip } from "./gunzip.ts";
import type { SavedModule } from "./modules.ts";
import { asResult, modelOf, openPlan, type PlanInput, type PlanOptions } from "./read-plan.ts";
import { sourceDefinitions } from "./source-definitions.ts";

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
  /** Both are saved plans, so their local values and the text of their expressions were compared too. */
  readonly hasSource?: boolean;
  readonly diagnostics: readonly Diagnostic[];
}

interface ReadPlan extends ReportInput {
  readonly root: SavedModule | undefined;
}

async function readAll(
  inputs: readonly PlanInput[],
  options: PlanOptions,
): Promise<{ plans: ReadPlan[]; diagnostics: Diagnostic[] }> {
  const [plans, diagnostics]: [ReadPlan[], Diagnostic[]] = [[], []];
  for (const input of inputs) {
    const opened = await openPlan(input, typeof input === "string" ? { ...options, filename: input } : options, true);
    const { name, coverage, root, isSaved, pieces } = opened;
    const isRedacted = !isSaved && pieces.some((piece) => piece.includes(`"${REDACTED}"`));
    plans.push({ name, plan: modelOf(opened), coverage, isRedacted, root });
    diagnostics.push(...opened.diagnostics);
  }
  return { plans, diagnostics };
}

/** One redacted report on one or more plans. */
export function reportPlans(inputs: readonly PlanInput[], options: ReportOptions = {}): Promise<ReportResult> {
  if (inputs.length === 0) throw new TypeError("A report needs a plan.");
  return asResult(async () => {
    const { plans, diagnostics } = await readAll(inputs, options);
    const reports = buildReports(plans, gunzip, options);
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
    const hasSource = plans.every(({ root }) => root);
    const [one, other] = plans.map(
      (plan): CompareInput => ({ ...plan, source: hasSource && plan.root ? sourceDefinitions(plan.root) : undefined }),
    ) as [CompareInput, CompareInput];
    const differences = compareInputs(one, other, gunzip);
    const redacted = plans.find(({ isRedacted }) => isRedacted);
    if (redacted && differences.length === 0)
      throw new DiagnosticError(
        error(
          "plan/redacted",
          "Cannot tell whether redacted plans do the same",
          "Nothing that is left differs, but a hidden value may. Compare the plans as they were before --redact.",
          locatePath(redacted.name),
        ),
      );
    return { differences, hasSource, diagnostics };
  });
}
