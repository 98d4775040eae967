// The result as JSON, in the shape of a plan's `planned_values`.

import { nonEmpty, printFields, printKey, printList, printModules } from "../../core/address/index.ts";
import { appendTo } from "../../core/collections/index.ts";
import type { Location } from "../../core/diagnostics/index.ts";
import { compareStrings, goString } from "../../core/json/index.ts";
import {
  DYNAMIC,
  isWhollyKnown,
  mapInner,
  type Path,
  printMembers,
  printSensitiveMask,
  printTypeJson,
  printUnknownMask,
  printValueJson,
  typeOf,
  type Value,
} from "../../core/value/index.ts";
import { printPointer } from "../../typejson/index.ts";
import type { ResolvedCall } from "./module-call.ts";
import type { ResolvedInstance } from "./resources.ts";

const NOTICE =
  "This is not a plan. It has what the configuration itself says. What providers supply, such as defaults, computed attributes and data sources, is unknown.";
const HIDDEN: Value = { kind: "string", value: "(sensitive)", sensitive: true };

export interface Resolution {
  readonly variables: ReadonlyMap<string, Value>;
  readonly outputs: ReadonlyMap<string, Value>;
  readonly instances: readonly ResolvedInstance[];
  readonly missingCalls: readonly ResolvedCall[];
}

/** Types go too, since that of an object has its keys. */
export function hideSensitive(value: Value): Value {
  if (value.sensitive) return "type" in value ? { ...value, type: DYNAMIC } : HIDDEN;
  const hidden = mapInner(value, hideSensitive);
  if (hidden === value) return value;
  if ("items" in hidden) return { kind: "tuple", items: hidden.items };
  return "entries" in hidden ? { kind: "object", entries: hidden.entries } : hidden;
}

/** The pointers of a value's unknown parts, by reason. */
export function unknownReasons(
  value: Value,
  path: Path = [],
  found: Map<string, string[]> = new Map(),
): Map<string, string[]> {
  const reason = value.kind === "unknown" ? (value.reason ?? "it depends on an unknown value") : undefined;
  if (reason !== undefined) appendTo(found, reason, printPointer(path));
  for (const [step, inner] of "items" in value ? value.items.entries() : "entries" in value ? value.entries : [])
    unknownReasons(inner, [...path, step], found);
  return found;
}

function unknownFields(value: Value): Record<string, string | undefined> {
  return {
    unknown_values: printUnknownMask(value),
    unknown_reasons: printMembers(unknownReasons(value), (pointers) =>
      printList(pointers.sort(compareStrings).map(goString)),
    ),
  };
}

function printSource({ source, span }: Location): string {
  const { line, column } = source.position(span?.start ?? 0);
  return printFields({ filename: goString(source.name), line: String(line), column: String(column) });
}

/** An output or a variable. As in a plan, it has a `value` only if all of it is known. */
function printNamedValue(value: Value): string {
  const sensitive = String(value.sensitive === true);
  if (isWhollyKnown(value))
    return printFields({ sensitive, type: printTypeJson(typeOf(value)), value: printValueJson(value) });
  return printFields({
    sensitive,
    partial_value: value.kind !== "unknown" && printValueJson(value),
    ...unknownFields(value),
  });
}

export function printResolution(
  { variables, outputs, instances, missingCalls }: Resolution,
  showsSensitive: boolean,
): string {
  const shown = (value: Value): Value => (showsSensitive ? value : hideSensitive(value));
  const printInstance = ({
    address,
    mode,
    type,
    name,
    key,
    provider,
    schemaVersion,
    values: all,
    at,
    unknown,
  }: ResolvedInstance): string => {
    const values = shown(all);
    return printFields({
      address: goString(address),
      reason: unknown && goString(unknown),
      mode: goString(mode),
      type: goString(type),
      name: goString(name),
      index: printKey(key),
      provider_name: goString(provider),
      schema_version: String(schemaVersion),
      values: printValueJson(values),
      sensitive_values: printSensitiveMask(values),
      ...unknownFields(values),
      source: printSource(at),
    });
  };
  const sorted = instances.toSorted((left, right) => compareStrings(left.address, right.address));
  const having = (mode: string): ResolvedInstance[] =>
    sorted.filter((each) => each.mode === mode && each.unknown === undefined);
  const named = (all: ReadonlyMap<string, Value>): string | undefined =>
    nonEmpty(printMembers(all, (value) => printNamedValue(shown(value))));
  const unresolved = [
    ...sorted.filter(({ unknown, mode }) => unknown !== undefined && mode !== "ephemeral").map(printInstance),
    ...missingCalls.map(({ address, unknown = "", at }) =>
      printFields({ address: goString(address), reason: goString(unknown), source: printSource(at) }),
    ),
  ];
  const modules = printModules(having("managed").map((each) => ({ module: each.module, text: printInstance(each) })));
  return `${printFields({
    notice: goString(NOTICE),
    variables: named(variables),
    planned_values: printFields({ outputs: named(outputs), root_module: [...modules].join("") }),
    data_sources: printList(having("data").map(printInstance)) ?? "[]",
    unresolved: printList(unresolved) ?? "[]",
  })}\n`;
}
