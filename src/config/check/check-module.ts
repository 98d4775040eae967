import type { Diagnostic, Source } from "../../core/diagnostics/index.ts";
import { checkCycles } from "./check-cycles.ts";
import { checkExpressions } from "./check-expressions.ts";
import { checkFiles } from "./check-files.ts";
import { checkInputs } from "./check-inputs.ts";
import { checkValidations } from "./check-validations.ts";
import type { CheckContext } from "./context.ts";

/** What the engine would reject or silently misread in the `wanted` files of a module: each finding once, in order of place. */
export function checkModule(context: CheckContext, wanted: readonly Source[]): Diagnostic[] {
  const { index } = context;
  const order = new Map(wanted.map((source, at) => [source, at]));
  const fileOf = ({ subject, related }: Diagnostic): number =>
    (subject && order.get(subject.source)) ?? (related && order.get(related.source)) ?? -1;
  const findings = [
    ...index.diagnostics,
    ...checkFiles(context),
    ...checkInputs(context),
    ...checkExpressions(context),
    ...checkValidations(context),
    ...checkCycles(context),
  ]
    .filter(firstOfItsKind())
    .filter(
      (finding) =>
        fileOf(finding) !== -1 || !index.module.files.some(({ source }) => source === finding.subject?.source),
    )
    .sort(
      (left, right) =>
        fileOf(left) - fileOf(right) || (left.subject?.span?.start ?? 0) - (right.subject?.span?.start ?? 0),
    );
  return [...index.module.diagnostics, ...findings];
}

/** A fault in a constant is found both as it is written and by evaluating it. */
function firstOfItsKind(): (finding: Diagnostic) => boolean {
  const seen = new Set<string>();
  return ({ code, summary, subject }) => {
    const key = JSON.stringify([code, summary, subject?.source.name, subject?.span?.start]);
    const isFirst = !seen.has(key);
    seen.add(key);
    return isFirst;
  };
}
