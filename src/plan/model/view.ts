import { type Json, memberOf, membersOf } from "../../core/json/index.ts";

/** A value joined with its masks. All within a sensitive value is sensitive too. */
export type View = { readonly isSensitive: boolean } & (
  | Exclude<Json, { kind: "array" | "object" }>
  | { readonly kind: "array"; readonly items: readonly View[] }
  | { readonly kind: "object"; readonly members: readonly { readonly key: string; readonly value: View }[] }
);

export function isTrue(node: Json | undefined): boolean {
  return node?.kind === "bool" && node.value;
}

/** Looks up the parts of a mask, or of a value. */
export function partsOf(node: Json | undefined): (step: string | number) => Json | undefined {
  if (node?.kind === "array") return (step) => node.items[Number(step)];
  const members = membersOf(node);
  if (members.length < 8) return (step) => memberOf(node, String(step));
  const byKey = new Map(members.map(({ key, value }) => [key, value]));
  return (step) => byKey.get(String(step));
}

const TRUE: Json = { kind: "bool", value: true };

/** A view is a `Json` too, so TypeJSON's functions take it. */
export function viewOf(value: Json | undefined, unknown?: Json, sensitive?: Json): View {
  const isSensitive = isTrue(sensitive);
  if (isTrue(unknown)) return { kind: "unknown", isSensitive };
  if (value?.kind !== "array" && value?.kind !== "object") {
    if (value?.kind === "number") return { kind: "number", text: value.text, isSensitive };
    return value && "value" in value
      ? ({ kind: value.kind, value: value.value, isSensitive } as View)
      : { kind: "null", isSensitive };
  }
  const [unknownAt, sensitiveAt] = [partsOf(unknown), isSensitive ? (): Json => TRUE : partsOf(sensitive)];
  if (value.kind === "array")
    return {
      kind: "array",
      items: value.items.map((item, at) => viewOf(item, unknownAt(at), sensitiveAt(at))),
      isSensitive,
    };
  const members = value.members.map(({ key, value: inner }) => ({
    key,
    value: viewOf(inner, unknownAt(key), sensitiveAt(key)),
  }));
  // An unknown member is only in the mask.
  const knownAt = partsOf(value);
  for (const { key, value: mask } of membersOf(unknown))
    if (isTrue(mask) && !knownAt(key)) members.push({ key, value: viewOf(undefined, mask, sensitiveAt(key)) });
  return { kind: "object", members, isSensitive };
}

/** Whether a mask is true anywhere. */
export function hasMark(mask: Json | undefined): boolean {
  if (mask?.kind === "array") return mask.items.some(hasMark);
  return mask?.kind === "object" ? mask.members.some(({ value }) => hasMark(value)) : isTrue(mask);
}
