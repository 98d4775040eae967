// The `terraform` blocks of a module, taken together.
import { type Diagnostic, didYouMean, error, warning } from "../../core/diagnostics/index.ts";
import {
  type Block,
  type ConfigFile,
  findArgument,
  findBlocks,
  type Item,
  itemName,
  locateItem,
} from "../decode/index.ts";
import { describeDuplicate } from "../modules/index.ts";
import { type Engine, isSatisfiable } from "../schema/index.ts";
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
    ...checkEngineVersions(files, module.engine),
    ...settingsIn(files).flatMap(checkExperiments),
    ...files.flatMap(({ body }) => findBlocks(body, "language")).flatMap(checkLanguageExperiments),
  ];
}

function checkBackendType(backend: Block, engine: Engine): Diagnostic[] {
  const [type = ""] = backend.labels;
  const known = [...(backend.slot.rule?.variants?.keys() ?? [])];
  // Terraform 1.3 removed several backends, which the language table does not list.
  if (known.includes(type) || (engine.name === "terraform" && engine.minor < 3)) return [];
  const detail = `The engine has no such backend, so init fails.${didYouMean(type, known)}`;
  // OpenTofu validates such a module after `init -backend=false`.
  const describe = engine.name === "terraform" ? error : warning;
  return [describe("check/invalid", `Unknown backend "${type}"`, detail, locateItem(backend, backend.labelSpans[0]))];
}

/** The engine's exact release is not known, so a constraint is only wrong if no release can meet it. */
function checkEngineVersions(files: readonly ConfigFile[], engine: Engine): Diagnostic[] {
  // From 1.12 on, OpenTofu takes the required_version in a .tf file to be Terraform's.
  const read = files.filter(({ role }) => engine.name === "terraform" || engine.minor < 12 || role.hides);
  const required = (some: readonly ConfigFile[]): Item[] =>
    settingsIn(some).filter((item) => itemName(item) === "required_version");
  const overriding = required(read.filter(({ role }) => role.isOverride)).slice(-1);
  const compatible = files
    .flatMap(({ body }) => findBlocks(body, "language"))
    .flatMap(({ body }) => findBlocks(body, "compatible_with"))
    .flatMap(({ body }) => findArgument(body, "opentofu") ?? []);
  return [...(overriding.length > 0 ? overriding : required(read)), ...compatible].flatMap((item) => {
    if (item.kind !== "argument" || item.expression.kind !== "string") return [];
    if (isSatisfiable([item.expression.value, "< 2.0.0"])) return [];
    const detail = "No release of the engine meets this constraint.";
    return error("check/invalid", `Invalid "${item.name}"`, detail, locateItem(item, item.expression));
  });
}

/** OpenTofu's `language` block may list experiments, and no release has any. */
function checkLanguageExperiments({ body }: Block): Diagnostic[] {
  const list = findArgument(body, "experiments");
  if (list?.expression.kind !== "tuple" || list.expression.items.length === 0) return [];
  return [
    error(
      "check/invalid",
      "Experiments are not available",
      "No release has any. Remove this argument.",
      locateItem(list),
    ),
  ];
}

function checkExperiments(item: Item): Diagnostic[] {
  if (item.kind !== "argument" || item.name !== "experiments" || item.expression.kind !== "tuple") return [];
  const detail = "Only alpha builds of the engine accept this argument, even if its list is empty. Remove it.";
  return [error("check/invalid", "Experiments are not available", detail, locateItem(item))];
}
