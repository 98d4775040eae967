// JSON as Go writes it, and so as the engine and its providers do.
import type { Json } from "./document.ts";
import { jsonString } from "./print.ts";

/** Orders by code point, as Go's comparison of UTF-8 bytes does. */
export function compareStrings(left: string, right: string): number {
  if (left === right) return 0;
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

/** Compact, and by default with sorted keys, as Go writes a map. An unknown part is null. */
export function printGoJson(node: Json, isSorted: boolean = true): string {
  if (node.kind === "array") return `[${node.items.map((item) => printGoJson(item, isSorted)).join(",")}]`;
  if (node.kind === "object") {
    const members = isSorted
      ? node.members.toSorted((left, right) => compareStrings(left.key, right.key))
      : node.members;
    return `{${members.map(({ key, value }) => `${goString(key)}:${printGoJson(value, isSorted)}`).join(",")}}`;
  }
  if (node.kind === "string") return goString(node.value);
  return node.kind === "number" ? node.text : node.kind === "bool" ? String(node.value) : "null";
}
