// The `terraform` blocks of a module, taken together.
import { type Diagnostic, didYouMean, error, warning } from "../../core/diagnostics/index.ts";
import { type Block, type ConfigFile, findBlocks, type Item, locateItem } from "../decode/index.ts";
import { describeDuplicate } from "../modules/index.ts";
import type { Engine } from "../schema/index.ts";
import type { CheckContext } from "./context.ts";
import { describeConflict, describeExtraBlock, findRepeats } from "./repeats.ts";

/** Each says where the state is kept, so a module has only one of them. */
const STATE_BLOCKS = ["backend", "cloud", "state_store"];
const ONCE_IN_A_MODULE = ["required_providers", "encryption"];
const ONLY_ONE = "A module may have only one, in all of its files together.";

/** What the `terraform` blocks of some files hold. */
export function settingsIn(files: readonly ConfigFile[]): Item[] {
  return files.flatMap(({ body }) => findBlocks(body, "terraform")).flatMap(({ body }) => body.items);
}

function blocksIn(files: readonly ConfigFile[], types: readonly string[]): Block[] {
  return settingsIn(files).filter((item): item is Block => item.kind === "block" && types.includes(item.type));
}

export function checkSettings({ index: { files, module } }: CheckContext): Diagnostic[] {
  const primary = files.filter(({ role }) => !role.isOverride);
  const overrides = files.filter(({ role }) => role.isOverride);
  const repeats = [
    ...findRepeats(blocksIn(primary, STATE_BLOCKS), () => "state"),
    ...findRepeats(blocksIn(primary, ONCE_IN_A_MODULE), ({ type }) => type),
    // An override replaces what came before it, and only has to agree with itself.
    ...overrides.flatMap((file) => findRepeats(blocksIn([file], STATE_BLOCKS), ({ type }) => type)),
  ];
  const inUse = blocksIn([...primary, ...overrides], STATE_BLOCKS).at(-1);
  return [
    ...repeats.map(({ item, first }) =>
      item.type === first.type ? describeExtraBlock(item, first, ONLY_ONE) : describeConflict(first, item),
    ),
    ...findRepeats(blocksIn(primary, ["provider_meta"]), ({ labels }) => labels[0]).map(({ item, first }) =>
      describeDuplicate(item, first),
    ),
    ...(inUse?.type === "backend" ? checkBackendType(inUse, module.engine) : []),
    ...settingsIn(files).flatMap(checkExperiments),
  ];
}

function checkBackendType(backend: Block, engine: Engine): Diagnostic[] {
  const [type = ""] = backend.labels;
  const known = [...(backend.slot.rule?.variants?.keys() ?? [])];
  // Terraform 1.3 removed several backends, which the language table does not list.
  if (known.includes(type) || (engine.name === "terraform" && engine.minor < 3)) return [];
  const detail = `The engine has no such backend, so init fails unless it is given -backend=false.${didYouMean(type, known)}`;
  return [warning("check/invalid", `Unknown backend "${type}"`, detail, locateItem(backend, backend.labelSpans[0]))];
}

function checkExperiments(item: Item): Diagnostic[] {
  if (item.kind !== "argument" || item.name !== "experiments" || item.expression.kind !== "tuple") return [];
  const detail = "Only alpha builds of the engine accept this argument, even if its list is empty. Remove it.";
  return [error("check/invalid", "Experiments are not available", detail, locateItem(item))];
}
