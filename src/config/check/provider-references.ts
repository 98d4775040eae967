// References to provider configurations, and the configurations that a module has.
import { type Expression, unwrap } from "../../core/hcl/index.ts";
import type { ModuleIndex } from "../modules/index.ts";
import { requirementsIn } from "./check-requirements.ts";

export interface ProviderReference {
  /** The provider's local name. */
  readonly name: string;
  /** As `providerAddress` spells it: `aws` or `aws.west`. */
  readonly address: string;
  readonly hasAlias: boolean;
  /** It picks one instance, as OpenTofu's `aws.regions[each.key]` does. */
  readonly hasKey: boolean;
}

/** Gives `undefined` for what has another form than `name`, `name.alias` or `name.alias[key]`. */
export function readProviderReference(written: Expression): ProviderReference | undefined {
  const node = unwrap(written);
  if (node.kind === "variable") return { name: node.name, address: node.name, hasAlias: false, hasKey: false };
  if (node.kind !== "member" && node.kind !== "index") return undefined;
  const start = readProviderReference(node.object);
  if (!start || start.hasKey) return undefined;
  if (start.hasAlias) return node.kind === "index" ? { ...start, hasKey: true } : undefined;
  return node.kind === "member" ? { ...start, address: `${start.name}.${node.name}`, hasAlias: true } : undefined;
}

const aliasesByIndex = new WeakMap<ModuleIndex, ReadonlySet<string>>();

/** The addresses in `configuration_aliases`, which the module's caller supplies. */
export function configurationAliases(index: ModuleIndex): ReadonlySet<string> {
  const known = aliasesByIndex.get(index);
  if (known) return known;
  const inForce = new Map(requirementsIn(index.files).map(({ name, expression }) => [name, expression]));
  const aliases = new Set(
    [...inForce.values()]
      .flatMap((expression) => (expression.kind === "object" ? expression.entries : []))
      .filter(({ key }) => key.kind === "string" && key.value === "configuration_aliases")
      .flatMap(({ value }) => (value.kind === "tuple" ? value.items : []))
      .flatMap((item) => readProviderReference(item)?.address ?? []),
  );
  aliasesByIndex.set(index, aliases);
  return aliases;
}
