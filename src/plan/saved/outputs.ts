import { nonEmpty, printFields } from "../../core/address/index.ts";
import { AS_TEXT } from "../../core/json/index.ts";
import {
  DYNAMIC,
  isWhollyKnown,
  printMembers,
  printTypeJson,
  printUnknownMask,
  printValueJson,
  typeOf,
} from "../../core/value/index.ts";
import type { OutputChange } from "../../generated/plan_pb.ts";
import { corrupt } from "./archive.ts";
import { DELETE, sidesOf, writeActions } from "./changes.ts";
import type { Saved } from "./saved.ts";

/** `output_changes`, and the outputs of `planned_values`. */
export function printOutputs(
  saved: Saved,
  outputs: readonly OutputChange[],
): { changes: string | undefined; planned: string | undefined } {
  const changes = new Map<string, string>();
  const planned = new Map<string, string>();
  for (const { name, change, sensitive } of outputs) {
    if (!change) throw corrupt(saved.name, "An output has no change.");
    const { before, after } = sidesOf(change, DYNAMIC);
    const [mark, isKnown, value] = [String(sensitive), isWhollyKnown(after), printValueJson(after)];
    changes.set(
      name,
      printFields({
        actions: writeActions(saved, change.action, AS_TEXT),
        before: printValueJson(before),
        after: after.kind !== "unknown" && value,
        after_unknown: isKnown ? "false" : printUnknownMask(after),
        before_sensitive: mark,
        after_sensitive: mark,
      }),
    );
    if (change.action !== DELETE)
      planned.set(
        name,
        printFields({ sensitive: mark, type: isKnown && printTypeJson(typeOf(after)), value: isKnown && value }),
      );
  }
  return { changes: nonEmpty(printMembers(changes, String)), planned: nonEmpty(printMembers(planned, String)) };
}
