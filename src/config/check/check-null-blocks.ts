// In JSON, `null` for a block type makes no block, where `{}` makes an empty one.
import { type Diagnostic, locate, warning } from "../../core/diagnostics/index.ts";
import { type JsonMember, type JsonNode, parseJson } from "../../core/json/index.ts";
import type { ConfigFile, Item } from "../decode/index.ts";

export function checkNullBlocks({ syntax, source, body, notes }: ConfigFile): Diagnostic[] {
  // CDKTF writes null where it means no block. The search for the word only saves parsing again.
  if (syntax !== "json" || notes.some(({ kind }) => kind === "generated") || !source.text.includes("null")) return [];
  const { root } = parseJson(source.text, { filename: source.name });
  if (!root) return [];
  const nulls = nullMembers(root);
  const visit = (item: Item): Diagnostic[] => {
    if (item.kind !== "block") return [];
    const { rule, schema } = item.body.shape;
    const own = (nulls.get(item.extent.end) ?? []).flatMap((member) => {
      // A block that is required is reported as missing.
      if (!rule.hasSchema || schema?.blocks.get(member.key)?.minItems !== 0) return [];
      const detail = "For a block without settings, write {}. For none, write [] or leave the property out.";
      return warning("config/wrong-form", `null makes no "${member.key}" block`, detail, locate(source, member));
    });
    return [...own, ...item.body.items.flatMap(visit)];
  };
  return body.items.flatMap(visit);
}

/** The properties that are null, by the offset at which their object ends. A block's extent ends there too. */
function nullMembers(root: JsonNode): Map<number, JsonMember[]> {
  const found = new Map<number, JsonMember[]>();
  const visit = (node: JsonNode): void => {
    if (node.kind === "array") for (const item of node.items) visit(item);
    if (node.kind !== "object") return;
    const nulls = node.members.filter(({ value }) => value.kind === "null");
    if (nulls.length > 0) found.set(node.end, nulls);
    for (const { value } of node.members) visit(value);
  };
  visit(root);
  return found;
}
