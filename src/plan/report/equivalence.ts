import type { Json } from "../../core/json/index.ts";
import { diff } from "../../typejson/index.ts";

const UNKNOWN: Json = { kind: "string", value: "\0unknown" };

function settled(node: Json): Json {
  if (node.kind === "array") return { kind: "array", items: node.items.map(settled) };
  if (node.kind === "object")
    return { kind: "object", members: node.members.map(({ key, value }) => ({ key, value: settled(value) })) };
  return node.kind === "unknown" ? UNKNOWN : node;
}

/** Whether two plans have the same value. Two unknowns in the same place are no difference. */
export function isEquivalent(one: Json, other: Json): boolean {
  return diff(settled(one), settled(other)).edits.length === 0;
}
