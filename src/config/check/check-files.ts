// The structure of a module: all that can be found wrong without evaluating an expression.
import { type Diagnostic, warning } from "../../core/diagnostics/index.ts";
import { baseName, blockAddress, type ConfigFile } from "../decode/index.ts";
import { checkItem } from "./check-block.ts";
import { checkConditions } from "./check-conditions.ts";
import { checkImports } from "./check-imports.ts";
import { referableNames } from "./check-json-text.ts";
import { checkLifecycles } from "./check-lifecycles.ts";
import { checkMoves } from "./check-moves.ts";
import { checkNotes } from "./check-notes.ts";
import { checkNullBlocks } from "./check-null-blocks.ts";
import { checkPassedProviders } from "./check-passed-providers.ts";
import { checkProviders } from "./check-providers.ts";
import { checkProvisioners } from "./check-provisioners.ts";
import { checkQueryFiles } from "./check-query-files.ts";
import { checkRemovals } from "./check-removals.ts";
import { checkSingleBlocks } from "./check-repetition.ts";
import { checkRequirements } from "./check-requirements.ts";
import { checkSettings } from "./check-settings.ts";
import { checkSources } from "./check-sources.ts";
import { checkTestFile } from "./check-test-files.ts";
import { checkVariableBlocks } from "./check-variable-blocks.ts";
import type { CheckContext } from "./context.ts";

/** The rules that look at a module as a whole, with its overrides applied. */
const MODULE_RULES: readonly ((context: CheckContext) => Diagnostic[])[] = [
  checkSettings,
  checkRequirements,
  checkProviders,
  checkPassedProviders,
  checkSources,
  checkLifecycles,
  checkProvisioners,
  checkVariableBlocks,
  checkMoves,
  checkRemovals,
  checkImports,
  checkQueryFiles,
];

export function checkFiles(context: CheckContext): Diagnostic[] {
  const { module, isComplete } = context.index;
  // What failed to decode is left out of the model, and must not be reported as missing too.
  const isNoAbsence = ({ code }: Diagnostic): boolean => code !== "check/missing" && code !== "check/undeclared";
  const inModule = MODULE_RULES.flatMap((rule) => rule(context));
  const referable = referableNames(module);
  return [
    ...checkTwins(module.files),
    ...(isComplete ? inModule : inModule.filter(isNoAbsence)),
    ...module.files.flatMap((file) => {
      const { isOverride } = file.role;
      const inItems = file.body.items.flatMap((item) => {
        const isPartial = isOverride || (item.kind === "block" && module.overridden.has(blockAddress(item)));
        return checkItem(item, { file, parent: file.body, isPartial, isOverride, referable });
      });
      const inFile = [
        ...inItems,
        ...checkSingleBlocks(file.body),
        ...checkConditions(file),
        ...checkTestFile(file, module.engine),
        ...checkNullBlocks(file),
      ];
      const sure = isComplete && file.diagnostics.length === 0 ? inFile : inFile.filter(isNoAbsence);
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
