// JSON as Go writes it, and so as the engine and its providers do.
import type { Json } from "./document.ts";
import { jsonString } from "./print.ts";

/** Orders by code point, as Go's comparison of UTF-8 bytes does. */
export function compareStrings(left: string, right: string): number {
  const length = Math.min(left.length, right.length);
  for (let at = 0; at < length; at++) {
    if (left.charCodeAt(at) !== right.charCodeAt(at)) return (left.codePointAt(at) ?? 0) - (right.codePointAt(at) ?? 0);
  }
  return left.length - right.length;
}

/** A string with the characters escaped that HTML and JavaScript would obey. */
export function goString(text: string): string {
  const quoted = jsonString(text);
  return /[<>&\u2028\u2029]/.test(text)
    ? quoted.replace(/[<>&\u2028\u2029]/g, (char) => `\\u${char.charCodeAt(0).toString(16).padStart(4, "0")}`)
    : quoted;
}

/** Compact, with sorted keys. An unknown part is null. */
export function printGoJson(node: Json): string {
  if (node.kind === "array") return `[${node.items.map(printGoJson).join(",")}]`;
  if (node.kind === "object") {
    const members = node.members.toSorted((left, right) => compareStrings(left.key, right.key));
    return `{${members.map(({ key, value }) => `${goString(key)}:${printGoJson(value)}`).join(",")}}`;
  }
  if (node.kind === "string") return goString(node.value);
  return node.kind === "number" ? node.text : node.kind === "bool" ? String(node.value) : "null";
}
