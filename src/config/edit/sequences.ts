// The sequences that syntax trees have.
import type { Body, Call, Expression, HclFile } from "../../core/hcl/index.ts";
import type { JsonNode } from "../../core/json/index.ts";
import type { Sequence } from "./sequence.ts";

export function bodySequence(body: Body, file: HclFile): Sequence {
  const { start, end, items: entries } = body;
  if (body !== file.body) return { kind: "body", start: start + 1, end: end - 1, entries };
  return { kind: "body", start: file.text.startsWith("\ufeff") ? 1 : 0, end: file.text.length, entries, isFile: true };
}

/** For a tuple or an object in native syntax. An entry of an object runs from its key to the end of its value. */
export function valueSequence(node: Expression & { kind: "tuple" | "object" }): Sequence {
  const inside = { start: node.start + 1, end: node.end - 1 };
  if (node.kind === "tuple") return { kind: "list", ...inside, entries: node.items, startsInline: true };
  return {
    kind: "object",
    ...inside,
    entries: node.entries.map(({ key, value }) => ({ start: key.start, end: value.end })),
  };
}

/** For a call whose last argument is not spread, and whose bracket follows its name directly. */
export function argumentSequence(node: Call, text: string): Sequence | undefined {
  const open = node.start + node.name.length;
  if (node.expands || text[open] !== "(") return undefined;
  return { kind: "list", start: open + 1, end: node.end - 1, entries: node.args, startsInline: true };
}

export function jsonSequence(node: JsonNode & { kind: "array" | "object" }): Sequence {
  const entries =
    node.kind === "array" ? node.items : node.members.map(({ start, value }) => ({ start, end: value.end }));
  return { kind: "json", start: node.start + 1, end: node.end - 1, entries, startsInline: node.kind === "array" };
}
