// What a renaming changes outside the files that it can see.
import { type Diagnostic, warning } from "../../core/diagnostics/index.ts";
import { findString } from "../decode/index.ts";
import { isLocalSource } from "../modules/index.ts";
import type { Renaming } from "./rename-names.ts";
import type { Folder } from "./rename-project.ts";

export function describeOutsideUses({ kind, from, oldName }: Renaming, target: Folder): Diagnostic[] {
  const notice = (summary: string, detail: string): Diagnostic[] => [warning("edit/address", summary, detail)];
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
