// New items and values as text, in either syntax.
import { appendTo } from "../../core/collections/index.ts";
import { type Code, type Expression, printBareText, quote } from "../../core/hcl/index.ts";
import { type Json, jsonString, parseJson } from "../../core/json/index.ts";
import { escapeUnits, JsonValuePrinter } from "../convert/index.ts";
import { foldConstant, isTemplate, readValue } from "../decode/index.ts";
import type { ArgumentRule } from "../schema/index.ts";
import type { Draft, DraftBlock } from "./drafts.ts";
import { nameOf } from "./fit-value.ts";
import { printNativeValue } from "./native-text.ts";
import { NO_CODE } from "./new-value.ts";
import { expectedWithin } from "./places.ts";
import type { Position } from "./sequence.ts";
import type { TextStyle } from "./text-style.ts";

/** An item in native syntax. Its first line has no indentation, and its `=` signs are not lined up. */
export function printNativeDraft(draft: Draft, style: TextStyle, indent: string): string {
  if (draft.kind === "argument")
    return `${draft.name} = ${printNativeValue(draft.value, NO_CODE, style, { indent, isInline: false, endsLine: true })}`;
  const header = [draft.name, ...draft.labels.map(quote)].join(" ");
  if (draft.items.length === 0) return `${header} {}`;
  return `${header} {${style.eol}${printNativeDrafts(draft.items, style, indent + style.unit)}${indent}}`;
}

/** Whole lines, with a blank one around each block. */
export function printNativeDrafts(drafts: readonly Draft[], style: TextStyle, indent: string): string {
  const lines = drafts.map((draft, at) => {
    const isApart = at > 0 && (draft.kind === "block" || drafts[at - 1]?.kind === "block");
    return (isApart ? style.eol : "") + indent + printNativeDraft(draft, style, indent) + style.eol;
  });
  return lines.join("");
}

/** The JSON form of native code. */
export function codeAsJson(node: Expression, code: Code, rule: ArgumentRule): Json {
  const problems: Parameters<typeof foldConstant>[1] = [];
  const folded = rule.reading === "literal" ? foldConstant(node, problems) : node;
  const read = problems.length > 0 ? node : readValue(folded, rule, code);
  const text = new JsonValuePrinter(code).print(read, isTemplate(rule), 0);
  return parseJson(text, { maxSize: Infinity, maxDepth: Infinity }).root as Json;
}

/** A new value as JSON that the engine reads back as the same under this rule. */
export function valueAsJson(value: Expression, rule: ArgumentRule): Json {
  const ruleAt = (key: string | number): ArgumentRule => expectedWithin({ rule, type: undefined }, key).rule;
  switch (value.kind) {
    case "embedded":
      return codeAsJson(value.inner, value.code, rule);
    case "string":
      return { kind: "string", value: textAsJson(value.value, rule) };
    case "tuple":
      return { kind: "array", items: value.items.map((item, at) => valueAsJson(item, ruleAt(at))) };
    case "object": {
      const members = value.entries.map((entry) => {
        const name = nameOf(entry.key);
        return { key: textAsJson(name, rule), value: valueAsJson(entry.value, ruleAt(name)) };
      });
      return { kind: "object", members };
    }
    default:
      return value as Json;
  }
}

export function textAsJson(text: string, rule: ArgumentRule): string {
  return isTemplate(rule) ? printBareText(text) : text;
}

export function bodyAsJson(drafts: readonly Draft[]): Json {
  const byName = new Map<string, Draft[]>();
  for (const draft of drafts) appendTo(byName, draft.name, draft);
  const members = [...byName].map(([key, same]) => {
    const [first] = same;
    const value =
      first?.kind === "argument" ? valueAsJson(first.value, first.rule) : blocksAsJson(same as DraftBlock[], 0);
    return { key, value };
  });
  return { kind: "object", members };
}

/** Blocks of one type whose first `depth` labels are the same. */
export function blocksAsJson(blocks: readonly DraftBlock[], depth: number): Json {
  const [first] = blocks as [DraftBlock];
  if (depth === first.labels.length) {
    const items = blocks.map((block) => bodyAsJson(block.items));
    // With no schema an array is the safer form: an attribute written as blocks takes nothing else.
    return items.length === 1 && first.slot ? (items[0] as Json) : { kind: "array", items };
  }
  if (first.slot?.rule?.isOrdered && blocks.length > 1)
    return { kind: "array", items: blocks.map((block) => blocksAsJson([block], depth)) };
  const byLabel = new Map<string, DraftBlock[]>();
  for (const block of blocks) appendTo(byLabel, block.labels[depth] ?? "", block);
  return {
    kind: "object",
    members: [...byLabel].map(([key, same]) => ({ key, value: blocksAsJson(same, depth + 1) })),
  };
}

/** Invisible characters, and the scripts with letters that the engine's scanner joins to a quote after them. */
const UNSAFE_IN_JSON = /[\p{Cf}\u0d4e\u{11000}-\u{11fff}]/gu;

export function printJsonString(text: string): string {
  return jsonString(text).replace(UNSAFE_IN_JSON, escapeUnits);
}

/** A list of single values stays on one line up to this length. */
const INLINE_LIST = 80;

/** JSON with a file's indentation and line ends. */
export function printJson(node: Json, style: Pick<TextStyle, "eol" | "unit">, position: Position): string {
  if (node.kind === "string") return printJsonString(node.value);
  if (node.kind !== "array" && node.kind !== "object")
    return node.kind === "number" ? node.text : node.kind === "bool" ? String(node.value) : "null";
  const inner = { ...position, indent: position.indent + style.unit };
  const [open, close] = node.kind === "array" ? "[]" : "{}";
  const lines =
    node.kind === "array"
      ? node.items.map((item) => printJson(item, style, inner))
      : node.members.map(({ key, value }) => `${printJsonString(key)}: ${printJson(value, style, inner)}`);
  const isShort =
    node.kind === "array" &&
    node.items.every(({ kind }) => kind !== "array" && kind !== "object") &&
    lines.join(", ").length <= INLINE_LIST;
  if (position.isInline || isShort || lines.length === 0) return `${open}${lines.join(", ")}${close}`;
  const lineBreak = style.eol + inner.indent;
  return `${open}${lineBreak}${lines.join(`,${lineBreak}`)}${style.eol}${position.indent}${close}`;
}
