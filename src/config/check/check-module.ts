import type { Diagnostic, Source } from "../../core/diagnostics/index.ts";
import { checkFiles } from "./check-files.ts";
import { checkInputs } from "./check-inputs.ts";
import type { CheckContext } from "./context.ts";

/** What the engine would reject or silently misread in the `wanted` files of a module: each finding once, in order of place. */
export function checkModule(context: CheckContext, wanted: readonly Source[]): Diagnostic[] {
  const { index } = context;
  const order = new Map(wanted.map((source, at) => [source, at]));
  const fileOf = ({ subject, related }: Diagnostic): number =>
    (subject && order.get(subject.source)) ?? (related && order.get(related.source)) ?? -1;
  const findings = [...index.diagnostics, ...checkFiles(context), ...checkInputs(context)]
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
