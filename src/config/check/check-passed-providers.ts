// The providers that a call passes, against those of both modules.
import { type Diagnostic, didYouMean, error, warning } from "../../core/diagnostics/index.ts";
import type { ObjectEntry } from "../../core/hcl/index.ts";
import {
  type Argument,
  type Block,
  type Declaration,
  declaredProviders,
  findArgument,
  itemName,
  locateItem,
} from "../decode/index.ts";
import type { ModuleIndex } from "../modules/index.ts";
import { impliedAddress, parseAddress } from "../schema/index.ts";
import { checkProviderForm, checkProviderUse } from "./check-providers.ts";
import { repetitionOf } from "./check-repetition.ts";
import type { CheckContext } from "./context.ts";
import { configurationAliases, readProviderReference } from "./provider-references.ts";
import { findRepeats } from "./repeats.ts";

/** For each module that was searched, by the name of its first file: a provider that it or one below it configures. */
type Searched = Map<string, Block | undefined>;

export function checkPassedProviders(context: CheckContext): Diagnostic[] {
  const { index } = context;
  const searched: Searched = new Map();
  return [...index.calls.values()].flatMap((call) => {
    const passed = findArgument(call.body, "providers");
    const entries = passed?.expression.kind === "object" ? passed.expression.entries : [];
    const own = passed ? [...checkMap(passed), ...entries.flatMap((entry) => checkGiven(entry, passed, context))] : [];
    const called = context.called(call);
    if (typeof called !== "object") return own;
    const repeated = checkRepeatedCall(call, called, searched);
    if (!called.index.isComplete || called.index.files.length === 0) return [...own, ...repeated];
    const missing = checkNeeded(call, entries, called.index);
    const taken =
      passed && own.length === 0 ? entries.flatMap((entry) => checkTaken(entry, passed, index, called.index)) : [];
    // A misspelled key is both unknown and missing, and the error on what is missing names it.
    return [
      ...own,
      ...repeated,
      ...missing,
      ...taken.filter(({ code }) => code !== "check/undeclared" || missing.length === 0),
    ];
  });
}

/** Checks the keys of a `providers` map, in a call or in a test's run. */
export function checkMap(passed: Argument): Diagnostic[] {
  const keys = passed.expression.kind === "object" ? passed.expression.entries.map(({ key }) => key) : [];
  return [
    ...keys.flatMap((key) => checkProviderForm(key, passed)),
    ...findRepeats(keys, (key) => readProviderReference(key)?.address).map(({ item, first }) => ({
      ...error(
        "config/duplicate",
        `${readProviderReference(item)?.address} is passed twice`,
        "Remove one.",
        locateItem(passed, item),
      ),
      related: locateItem(passed, first),
    })),
  ];
}

const declarationsByIndex = new WeakMap<ModuleIndex, ReadonlyMap<string, Declaration>>();

function declarationsOf(index: ModuleIndex): ReadonlyMap<string, Declaration> {
  const declared = declarationsByIndex.get(index) ?? declaredProviders(index.files);
  declarationsByIndex.set(index, declared);
  return declared;
}

/** The source address of a local name, unless that is itself wrong. */
function sourceOf(name: string, index: ModuleIndex): string | undefined {
  const address = declarationsOf(index).get(name)?.address ?? impliedAddress(name);
  return parseAddress(address) === address ? address : undefined;
}

function checkGiven({ value }: ObjectEntry, passed: Argument, context: CheckContext): Diagnostic[] {
  const { index } = context;
  const findings = checkProviderUse(value, passed, context);
  const given = readProviderReference(value);
  if (findings.length > 0 || !given || given.hasAlias) return findings;
  if (index.providers.has(given.name) || declarationsOf(index).has(given.name)) return [];
  const suggestion = didYouMean(given.name, [...index.providers.keys(), ...declarationsOf(index).keys()]);
  const detail = `The engine refuses this unless a calling module supplies it. Add it to required_providers.${suggestion}`;
  return [warning("check/undeclared", `Undeclared provider ${given.name}`, detail, locateItem(passed, value))];
}

function checkTaken(
  { key, value }: ObjectEntry,
  passed: Argument,
  index: ModuleIndex,
  called: ModuleIndex,
): Diagnostic[] {
  const [taken, given] = [readProviderReference(key), readProviderReference(value)];
  if (!taken || !given) return [];
  const block = called.providers.get(taken.address);
  if (block && isConfigured(block)) {
    const detail = "A module cannot be passed a provider for which it has settings of its own.";
    const problem = error(
      "check/invalid",
      `The called module configures ${taken.address}`,
      detail,
      locateItem(passed, key),
    );
    return [{ ...problem, related: locateItem(block) }];
  }
  const [wanted, actual] = [sourceOf(taken.name, called), sourceOf(given.name, index)];
  if (index.isComplete && wanted && actual && wanted !== actual) {
    const detail = `Here ${given.name} is ${actual}, and in the called module ${taken.name} is ${wanted}. Compare their required_providers.`;
    return [error("check/invalid", "The wrong provider is passed", detail, locateItem(passed, value))];
  }
  const aliases = configurationAliases(called);
  if (!taken.hasAlias || block || aliases.has(taken.address)) return [];
  const detail = `Its configuration_aliases do not list it.${didYouMean(taken.address, [...aliases])}`;
  return [
    warning("check/undeclared", `The called module does not declare ${taken.address}`, detail, locateItem(passed, key)),
  ];
}

function checkNeeded(call: Block, entries: readonly ObjectEntry[], called: ModuleIndex): Diagnostic[] {
  const needed = configurationAliases(called);
  const given = new Set(entries.flatMap(({ key }) => readProviderReference(key)?.address ?? []));
  const spare = [...given].filter((address) => !needed.has(address) && address.includes("."));
  return [...needed].flatMap((address) => {
    const block = called.providers.get(address);
    if (given.has(address) || (block && isConfigured(block))) return [];
    const misspelled = spare.find((other) => didYouMean(other, [address]) !== "");
    const hint = misspelled ? ` The call passes ${misspelled}.${didYouMean(misspelled, [address])}` : "";
    const detail = `The called module lists it in configuration_aliases, so "providers" must pass it.${hint}`;
    return [error("check/missing", `Missing provider configuration ${address}`, detail, locateItem(call))];
  });
}

/** A block with nothing but an alias only says that the module expects to be passed a provider. */
function isConfigured({ body }: Block): boolean {
  return body.items.some((item) => itemName(item) !== "alias" && itemName(item) !== "for_each");
}

function checkRepeatedCall(call: Block, called: CheckContext, searched: Searched): Diagnostic[] {
  const order = findArgument(call.body, "depends_on");
  const isOrdered = order?.expression.kind === "tuple" && order.expression.items.length > 0;
  const argument = repetitionOf(call)[0] ?? (isOrdered ? order : undefined);
  const provider = argument && findConfigured(called, searched);
  if (!argument || !provider) return [];
  const detail =
    "The called module, or one that it calls, configures a provider. Move that block here and pass the provider in.";
  const problem = error("check/invalid", `This call cannot have "${argument.name}"`, detail, locateItem(argument));
  return [{ ...problem, related: locateItem(provider) }];
}

function findConfigured(context: CheckContext, searched: Searched): Block | undefined {
  const { files, providers, calls } = context.index;
  const name = files[0]?.source.name ?? "";
  if (searched.has(name)) return searched.get(name);
  // This also ends the search in a module that calls itself.
  searched.set(name, undefined);
  let found = [...providers.values()].find(isConfigured);
  for (const call of calls.values()) {
    const called = found ? undefined : context.called(call);
    if (typeof called === "object") found = findConfigured(called, searched);
  }
  searched.set(name, found);
  return found;
}
