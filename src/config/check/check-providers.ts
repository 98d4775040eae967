// Provider blocks, and the references to them.
import { type Diagnostic, didYouMean, error, type Location, warning } from "../../core/diagnostics/index.ts";
import type { Expression } from "../../core/hcl/index.ts";
import { type Argument, type Block, findArgument, locateItem } from "../decode/index.ts";
import { checkProviderName } from "./check-requirements.ts";
import { settingsIn } from "./check-settings.ts";
import type { CheckContext } from "./context.ts";
import { configurationAliases, type ProviderReference, readProviderReference } from "./provider-references.ts";

export function checkProviders(context: CheckContext): Diagnostic[] {
  const { index } = context;
  const metadata = settingsIn(index.files).filter(
    (item): item is Block => item.kind === "block" && item.type === "provider_meta",
  );
  const users = [...index.resources.values(), ...index.blocks("import")];
  // In JSON, the blocks in one array share their label.
  const labelled = new Map(
    [...index.blocks("provider"), ...metadata].map((block) => [
      `${block.labelSpans[0]?.start} ${block.source.name}`,
      block,
    ]),
  );
  return [
    ...[...labelled.values()].flatMap((block) =>
      checkProviderName(block.labels[0] ?? "", locateItem(block, block.labelSpans[0])),
    ),
    ...index.blocks("provider").flatMap(checkInstances),
    ...users.flatMap(({ body }) => {
      const argument = findArgument(body, "provider");
      return argument ? checkProviderUse(argument.expression, argument, context) : [];
    }),
  ];
}

function instancesOf({ body }: Block): Argument | undefined {
  return body.shape.rule.arguments.has("for_each") ? findArgument(body, "for_each") : undefined;
}

function checkInstances(provider: Block): Diagnostic[] {
  const instances = instancesOf(provider);
  if (!instances || findArgument(provider.body, "alias")) return [];
  const detail = "A provider's default configuration has one instance. Give this one an alias.";
  return [error("check/invalid", '"for_each" needs an alias', detail, locateItem(instances))];
}

/** Checks how a reference within `argument` is written. */
export function checkProviderForm(node: Expression, argument: Argument): Diagnostic[] {
  // Decoding has reported what is no reference at all.
  if (node.kind !== "embedded") return [];
  const at = locateItem(argument, node);
  const reference = readProviderReference(node);
  if (reference && (!reference.hasKey || argument.rule.anyIndex)) return checkProviderName(reference.name, at);
  const detail = "The engine expects a provider's name and at most one alias, as in aws.west.";
  return [error("config/reference", `Invalid value for "${argument.name}"`, detail, at)];
}

/** Checks a reference within `argument` to one of the module's own provider configurations. */
export function checkProviderUse(
  node: Expression,
  argument: Argument,
  { index, isCalled }: CheckContext,
): Diagnostic[] {
  const malformed = checkProviderForm(node, argument);
  const reference = readProviderReference(node);
  if (malformed.length > 0 || !reference?.hasAlias) return malformed;
  const at = locateItem(argument, node);
  const { address } = reference;
  const provider = index.providers.get(address);
  const supplied = configurationAliases(index);
  if (provider || supplied.has(address)) return checkKey(reference, provider, at);
  const suggestion = didYouMean(address, [...index.providers.keys(), ...supplied]);
  const detail = `No provider block has that alias, and configuration_aliases does not list it.${suggestion}`;
  // A caller may pass it all the same, of which the engine only warns.
  return [(isCalled ? warning : error)("check/undeclared", `Undeclared provider configuration ${address}`, detail, at)];
}

function checkKey({ address, hasKey }: ProviderReference, provider: Block | undefined, at: Location): Diagnostic[] {
  if (hasKey === (provider !== undefined && instancesOf(provider) !== undefined)) return [];
  return [
    hasKey
      ? error("check/invalid", `${address} has no instances`, "It has no for_each, so leave out the key.", at)
      : error(
          "check/invalid",
          `${address} needs a key`,
          `It has for_each. Pick one instance, as in ${address}[each.key].`,
          at,
        ),
  ];
}
