// Test and mock files.
import { type Diagnostic, didYouMean, error } from "../../core/diagnostics/index.ts";
import { rootName } from "../../core/hcl/index.ts";
import {
  type Block,
  type Body,
  blockAddress,
  type ConfigFile,
  constantOf,
  findArgument,
  findBlocks,
  locateItem,
} from "../decode/index.ts";
import { locateReference, providerAddress, referencesAt, sitesIn } from "../modules/index.ts";
import type { Engine } from "../schema/index.ts";
import { checkMap } from "./check-passed-providers.ts";
import { checkProviderForm } from "./check-providers.ts";
import { checkSource } from "./check-sources.ts";
import { readProviderReference } from "./provider-references.ts";
import { findRepeats } from "./repeats.ts";
import { describeWrongAddress, isManaged, readAddress, type StateAddress } from "./state-address.ts";

/** What each kind of override takes as its target. */
const TARGETS = new Map<string, { readonly expected: string; fits(address: StateAddress): boolean }>([
  ["override_resource", { expected: "a managed resource, such as aws_vpc.main", fits: isManaged }],
  ["override_data", { expected: "a data source, such as data.aws_ami.base", fits: ({ root }) => root === "data" }],
  ["override_module", { expected: "a module, such as module.network", fits: ({ target }) => target.kind === "call" }],
]);

export function checkTestFile({ role, body }: ConfigFile, engine: Engine): Diagnostic[] {
  if (role.kind !== "test" && role.kind !== "mock") return [];
  const [runs, mocks] = [findBlocks(body, "run"), findBlocks(body, "mock_provider")];
  const providers = new Set([...findBlocks(body, "provider"), ...mocks].map(providerAddress));
  return [
    ...[body, ...[...runs, ...mocks].map((block) => block.body)].flatMap((scope) => checkScope(scope, engine)),
    ...runs.flatMap((run) => [
      ...findBlocks(run.body, "module").flatMap(checkSource),
      ...findBlocks(run.body, "plan_options").flatMap(checkPlanOptions),
      ...checkExpectedFailures(run),
      ...checkRunProviders(run, providers, engine),
    ]),
  ];
}

/** Checks the blocks of a file, a run or a mock provider against each other. */
function checkScope({ items }: Body, engine: Engine): Diagnostic[] {
  const blocks = items.filter((item) => item.kind === "block");
  const repeats = findRepeats(blocks, (block) => identityOf(block, engine)).map(({ item, first }) => {
    const summary = `${identityOf(item, engine)} is declared twice`;
    return {
      ...error("config/duplicate", summary, "Rename or remove one.", locateItem(item)),
      related: locateItem(first),
    };
  });
  return [...repeats, ...blocks.flatMap((block) => checkTarget(block, engine))];
}

/** What no two blocks in one body may share. OpenTofu lets a file repeat runs and providers. */
function identityOf(block: Block, engine: Engine): string | undefined {
  const { type, labels } = block;
  if (TARGETS.has(type)) {
    const target = readAddress(block, "target")?.address;
    return target && `The override of ${target.text}`;
  }
  if (engine.name === "opentofu" && (type === "run" || type === "provider")) return undefined;
  if (engine.name === "terraform" && type === "mock_provider") return blockAddress({ ...block, type: "provider" });
  return labels.length > 0 ? blockAddress(block) : undefined;
}

function checkTarget(block: Block, engine: Engine): Diagnostic[] {
  const rule = TARGETS.get(block.type);
  const target = rule && readAddress(block, "target");
  if (!rule || !target) return [];
  const { address } = target;
  // OpenTofu only tells modules from all else.
  const fits =
    address &&
    (engine.name === "terraform"
      ? rule.fits(address)
      : (address.target.kind === "call") === (block.type === "override_module"));
  return fits ? [] : [describeWrongAddress(target, rule.expected)];
}

function checkPlanOptions({ body }: Block): Diagnostic[] {
  const [mode, refresh] = [findArgument(body, "mode"), findArgument(body, "refresh")];
  const value = constantOf(refresh);
  if (!mode || !refresh || rootName(mode.expression) !== "refresh-only" || value?.kind !== "bool" || value.value)
    return [];
  return [
    error("check/invalid", "A refresh-only plan must refresh", 'Remove "refresh" or "mode".', locateItem(refresh)),
  ];
}

function checkExpectedFailures({ body }: Block): Diagnostic[] {
  const expected = findArgument(body, "expect_failures");
  const detail = "Only a variable, an output, a resource, a data source or a check of the module under test can fail.";
  return sitesIn(expected ? [expected] : [])
    .flatMap(referencesAt)
    .filter(({ subject }) => subject?.kind !== "variable" && subject?.kind !== "resource")
    .map((reference) =>
      error("config/reference", 'Invalid value for "expect_failures"', detail, locateReference(reference)),
    );
}

function checkRunProviders({ body }: Block, declared: ReadonlySet<string>, engine: Engine): Diagnostic[] {
  const passed = findArgument(body, "providers");
  if (passed?.expression.kind !== "object") return [];
  const inValues = passed.expression.entries.flatMap(({ value }) => {
    const malformed = checkProviderForm(value, passed);
    const address = readProviderReference(value)?.address;
    if (malformed.length > 0 || !address || declared.has(address) || engine.name === "opentofu") return malformed;
    const detail = `This file has no such provider or mock_provider.${didYouMean(address, [...declared])}`;
    return error("check/undeclared", `Undeclared provider configuration ${address}`, detail, locateItem(passed, value));
  });
  return [...checkMap(passed), ...inValues];
}
