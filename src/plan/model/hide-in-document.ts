// A JSON string with only those of its leaves and keys hidden that hold a copy of a secret.
import type { Span } from "../../core/diagnostics/index.ts";
import { type Json, type JsonNode, jsonString, parseDocument, printGoJson } from "../../core/json/index.ts";

export interface Copies {
  /** Where a text spells out secrets. It is `undefined` if hiding just those places would not be enough. */
  placesIn(text: string): readonly Span[] | undefined;
  isCopy(node: Json): boolean;
  hideLeaf(leaf: Json): Json;
  hideKey(key: string): string;
}

interface Token extends Span {
  readonly node: Json;
  readonly isKey: boolean;
}

/** The strings, numbers and keys in their order. A list or an object that is a secret itself ends the search. */
function collectTokens(node: JsonNode, copies: Copies, tokens: Token[]): boolean {
  if (node.kind === "string" || node.kind === "number")
    tokens.push({ start: node.start, end: node.end, node, isKey: false });
  if (node.kind !== "array" && node.kind !== "object") return true;
  if (copies.isCopy(node)) return false;
  if (node.kind === "array") return node.items.every((item) => collectTokens(item, copies, tokens));
  return node.members.every(({ start, end, key, value }) => {
    tokens.push({ start, end, node: { kind: "string", value: key }, isKey: true });
    return collectTokens(value, copies, tokens);
  });
}

/** Gives `undefined` where the whole must be hidden: it is no document, or a copy is not within one leaf or key. */
export function hideInDocument(text: string, copies: Copies): string | undefined {
  const places = /^\s*[[{]/.test(text) ? copies.placesIn(text)?.toSorted((a, b) => a.start - b.start) : undefined;
  const root = places && (parseDocument(text).document as JsonNode | undefined);
  const tokens: Token[] = [];
  if (!places || !root || !collectTokens(root, copies, tokens)) return undefined;
  let [result, written, next] = ["", 0, 0];
  for (const { start, end, node, isKey } of tokens) {
    const [quote, content] = node.kind === "string" ? [1, node.value] : [0, text.slice(start, end)];
    const first = next;
    for (let place = places[next]; place && place.start < end; place = places[++next])
      if (place.start < start + quote || place.end > end - quote) return undefined;
    if (next === first && !copies.isCopy(node)) continue;
    // Escapes may have kept a copy from being found in the text.
    if (!copies.placesIn(content)) return undefined;
    const hidden = isKey ? jsonString(copies.hideKey(content)) : printGoJson(copies.hideLeaf(node));
    result += text.slice(written, start) + hidden;
    written = end;
  }
  return written > 0 && next === places.length ? result + text.slice(written) : undefined;
}
