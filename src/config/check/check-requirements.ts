// The entries of `required_providers`.
import { type Diagnostic, didYouMean, error, type Location } from "../../core/diagnostics/index.ts";
import { asTraversal, type Expression, type ObjectEntry } from "../../core/hcl/index.ts";
import { type Argument, type ConfigFile, locateItem } from "../decode/index.ts";
import { parseAddress } from "../schema/index.ts";
import { settingsIn } from "./check-settings.ts";
import type { CheckContext } from "./context.ts";

const KEYS = ["source", "version", "configuration_aliases"];
const PROVIDER_NAME = /^[\p{L}\p{M}\p{N}]+(?:-[\p{L}\p{M}\p{N}]+)*$/u;

/** The entries in some files, with those of overrides last. */
export function requirementsIn(files: readonly ConfigFile[]): Argument[] {
  return settingsIn(files.toSorted((left, right) => Number(left.role.isOverride) - Number(right.role.isOverride)))
    .flatMap((item) => (item.kind === "block" && item.type === "required_providers" ? item.body.items : []))
    .filter((item) => item.kind === "argument");
}

/** Checks the name by which a module knows a provider. */
export function checkProviderName(name: string, at: Location): Diagnostic[] {
  if (PROVIDER_NAME.test(name) && name === name.toLowerCase()) return [];
  const detail = "A provider's name has only lower-case letters and digits, with single dashes between them.";
  return [error("check/invalid", `Invalid provider name ${JSON.stringify(name)}`, detail, at)];
}

export function checkRequirements({ index }: CheckContext): Diagnostic[] {
  return requirementsIn(index.files).flatMap((entry) => {
    const { name, expression } = entry;
    // What is no constant was reported as that, and left as null.
    const isRead = (node: Expression): boolean => index.isComplete || node.kind !== "null";
    const findings = checkProviderName(name, locateItem(entry));
    if (expression.kind === "object")
      return [
        ...findings,
        ...expression.entries.flatMap((field) => (isRead(field.value) ? checkField(field, entry) : [])),
      ];
    if (expression.kind === "string" || expression.kind === "number" || !isRead(expression)) return findings;
    const detail = 'It must be an object, such as { source = "hashicorp/aws", version = "~> 6.0" }.';
    return [...findings, error("check/invalid", `Invalid "${name}"`, detail, locateItem(entry, expression))];
  });
}

function checkField({ key, value }: ObjectEntry, entry: Argument): Diagnostic[] {
  if (key.kind !== "string") return [];
  const invalid = (detail: string | undefined, node: Expression = value): Diagnostic[] =>
    detail ? [error("check/invalid", `Invalid "${key.value}"`, detail, locateItem(entry, node))] : [];
  switch (key.value) {
    case "source":
      return invalid(value.kind === "string" ? faultOfSource(value.value) : "It must be a string.");
    case "version":
      return value.kind === "string" ? [] : invalid('It must be a string, such as "~> 6.0".');
    case "configuration_aliases":
      return (value.kind === "tuple" ? value.items : []).flatMap((alias) => {
        const found = asTraversal(alias);
        const isValid =
          !found || (found.root === entry.name && found.steps.every((step, at) => at === 0 && "name" in step));
        return isValid ? [] : invalid(`Each is this provider's name and an alias, as in ${entry.name}.west.`, alias);
      });
    default: {
      const detail = `A requirement has only source, version and configuration_aliases.${didYouMean(key.value, KEYS)}`;
      return [error("config/unknown-name", `Unknown name "${key.value}"`, detail, locateItem(entry, key))];
    }
  }
}

function faultOfSource(source: string): string | undefined {
  const names = source.split("/").slice(-2);
  if (parseAddress(source) === undefined || !names.every((name) => PROVIDER_NAME.test(name)))
    return 'It must be [host/]namespace/type, as in "hashicorp/aws". The last two have only letters, digits and single dashes.';
  return names.at(-1)?.toLowerCase().startsWith("terraform-")
    ? 'A type cannot start with "terraform-". Leave out the "terraform-provider-" of the name of its repository.'
    : undefined;
}
