// What a renaming changes outside the files that it can see.
import { type Diagnostic, warning } from "../../core/diagnostics/index.ts";
import { findArgument, findString } from "../decode/index.ts";
import { isLocalSource } from "../modules/index.ts";
import type { Renaming } from "./rename-names.ts";
import type { Folder } from "./rename-project.ts";

export function describeOutsideUses({ kind, from, oldName }: Renaming, target: Folder): Diagnostic[] {
  const notice = (summary: string, detail: string): Diagnostic[] => [warning("edit/follow-up", summary, detail)];
  switch (kind) {
    case "variable":
      return notice(
        `${from} may also be set from outside`,
        `Rename it in TF_VAR_${oldName}, -var, workspace variables, Terragrunt inputs and other repositories. The engine ignores a TF_VAR_ of an unknown name, and uses the default.`,
      );
    case "output":
      return notice(
        `${from} may also be read from outside`,
        'Rename it in readers of the remote state, scripts that run "terraform output", and other repositories.',
      );
    case "resource": {
      const blocks = target.indexes.flatMap(({ resources }) => resources.get(from) ?? []);
      if (!blocks.some(({ body }) => findArgument(body, "count"))) return [];
      return notice(
        `A state from before ${from} had count would lose it`,
        `The engine moves a resource to [0] by itself only if no moved block names it. If such a state exists, apply it before renaming, or add a move from ${from} to ${from}[0].`,
      );
    }
    case "call": {
      const isLocal = target.calls(oldName).every(({ body }) => isLocalSource(findString(body, "source") ?? ""));
      const installed = isLocal
        ? ""
        : " That installs the newest version that the call allows, and gives it another path.module, so read the plan.";
      return notice(
        `Run "init" after renaming ${from}`,
        `The engine installs a module by its call's name.${installed}`,
      );
    }
    default:
      return [];
  }
}
