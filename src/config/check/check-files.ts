// What can be found in each file as it is written.
import { type Diagnostic, warning } from "../../core/diagnostics/index.ts";
import { baseName, blockAddress, type ConfigFile } from "../decode/index.ts";
import { checkItem } from "./check-block.ts";
import { referableNames } from "./check-json-text.ts";
import { checkNotes } from "./check-notes.ts";
import type { CheckContext } from "./context.ts";

export function checkFiles({ index: { module } }: CheckContext): Diagnostic[] {
  const referable = referableNames(module);
  return [
    ...checkTwins(module.files),
    ...module.files.flatMap((file) => {
      const { isOverride } = file.role;
      const inItems = file.body.items.flatMap((item) => {
        const isPartial = isOverride || (item.kind === "block" && module.overridden.has(blockAddress(item)));
        return checkItem(item, { file, parent: file.body, isPartial, isOverride, iterators: [], referable });
      });
      // What failed to decode is left out of the model, and must not be reported as missing too.
      const sure = inItems.filter(({ code }) => code !== "check/missing" || file.diagnostics.length === 0);
      return [...file.diagnostics, ...checkNotes(file, module), ...sure];
    }),
  ];
}

function checkTwins(files: readonly ConfigFile[]): Diagnostic[] {
  const byName = new Map(files.map(({ source }) => [source.name, source]));
  return files.flatMap(({ source, role }) => {
    const twin = role.syntax === "json" ? byName.get(role.names.hcl) : undefined;
    if (!twin) return [];
    const effect =
      role.kind === "variables"
        ? "and the values in the JSON file win"
        : "so a translation beside its source declares everything twice";
    const summary = `${baseName(source.name)} stands beside ${baseName(twin.name)}`;
    return {
      ...warning("check/twin-files", summary, `The engine reads both, ${effect}.`, { source }),
      related: { source: twin },
    };
  });
}
