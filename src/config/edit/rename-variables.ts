// Renames within a variables file. Only its place says which module it is for, since any file can go to `-var-file`.
import { warning } from "../../core/diagnostics/index.ts";
import { type ConfigFile, locateItem } from "../decode/index.ts";
import { placeOfItem, type RenameEdits } from "./rename-edits.ts";
import type { Folder } from "./rename-project.ts";

/** `folder` holds the file. */
export function renameInVariables({ body }: ConfigFile, folder: Folder, edits: RenameEdits): void {
  const { home } = folder;
  for (const item of body.items) {
    if (item.kind !== "argument") continue;
    const address = `var.${item.name}`;
    const warn = (summary: string, detail: string): void => {
      edits.diagnostics.push(warning("edit/follow-up", summary, detail, locateItem(item)));
    };
    if (home === edits.target) edits.use(address, () => placeOfItem(item));
    if (folder === edits.target || !edits.byOld.has(address)) continue;
    if (home === edits.target)
      warn(
        "This file is taken to be for the module above it",
        "If another module is given it too, set the old name as well.",
      );
    else if (!home?.indexes.some(({ variables }) => variables.has(item.name)))
      warn(
        `This file may set ${address}`,
        "It is outside the module's directory. If the module is given it with -var-file, edit it by hand.",
      );
  }
}
