// A value and its masks as the engine writes them in JSON.
import { DiagnosticError, error } from "../diagnostics/index.ts";
import { compareStrings, goString } from "../json/index.ts";
import { isInfinite, printNumber } from "../number/index.ts";
import { isCollectionType, type Type } from "./type.ts";
import { sortedEntries, type Value } from "./value.ts";

/** The members for which `print` gives a text, in the order of their keys. */
export function printMembers<T>(
  entries: ReadonlyMap<string, T>,
  print: (value: T, key: string) => string | undefined,
): string {
  let previous: string | undefined;
  let text = "";
  for (const key of entries.keys()) {
    // What comes from the engine is in order already.
    if (previous !== undefined && compareStrings(previous, key) > 0)
      return printMembers(new Map(sortedEntries(entries)), print);
    previous = key;
  }
  for (const [key, value] of entries) {
    const printed = print(value, key);
    if (printed !== undefined) text += `${text ? "," : ""}${goString(key)}:${printed}`;
  }
  return `{${text}}`;
}

/** An unknown member is left out, and any other unknown is null. Throws a `DiagnosticError` for infinity. */
export function printValueJson(value: Value): string {
  switch (value.kind) {
    case "null":
    case "unknown":
      return "null";
    case "string":
      return goString(value.value);
    case "bool":
      return String(value.value);
    case "number":
      if (!isInfinite(value.value)) return printNumber(value.value);
      throw new DiagnosticError(error("value/corrupt", "A number is infinite", "JSON cannot hold it."));
    case "object":
    case "map":
      return printMembers(value.entries, knownMember);
    default:
      return `[${value.items.map(printValueJson).join(",")}]`;
  }
}

function knownMember(value: Value): string | undefined {
  return value.kind === "unknown" ? undefined : printValueJson(value);
}

function printMask(value: Value, verdict: (value: Value) => string | undefined): string {
  const own = verdict(value);
  if (own !== undefined) return own;
  if ("items" in value) return `[${value.items.map((item) => printMask(item, verdict)).join(",")}]`;
  if (!("entries" in value)) return "false";
  return printMembers(value.entries, (inner) => {
    const mask = printMask(inner, verdict);
    return mask === "false" ? undefined : mask;
  });
}

export function printUnknownMask(value: Value): string {
  return printMask(value, ({ kind }) => (kind === "unknown" ? "true" : undefined));
}

const UNKNOWN_SHAPES: Partial<Record<Type["kind"], string>> = {
  list: "[]",
  set: "[]",
  tuple: "[]",
  map: "{}",
  object: "{}",
};

export function printSensitiveMask(value: Value): string {
  return printMask(value, (each) =>
    each.sensitive ? "true" : each.kind === "unknown" ? UNKNOWN_SHAPES[each.type.kind] : undefined,
  );
}

/** As `encodeType`, with the attributes in the engine's order. */
export function printTypeJson(type: Type): string {
  if (isCollectionType(type)) return `["${type.kind}",${printTypeJson(type.element)}]`;
  if (type.kind === "tuple") return `["tuple",[${type.elements.map(printTypeJson).join(",")}]]`;
  if (type.kind !== "object") return `"${type.kind}"`;
  const optional = type.optional?.size ? `,[${[...type.optional].sort(compareStrings).map(goString).join(",")}]` : "";
  return `["object",${printMembers(type.attributes, printTypeJson)}${optional}]`;
}
