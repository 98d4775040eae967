// The engine's one style of YAML, byte for byte, which no library here writes: quoted strings, folded past 80 columns.
import { printNumber } from "../number/index.ts";
import { sortedEntries, type Value } from "../value/index.ts";
import { toBytes } from "./bytes.ts";

const WIDTH = 80;
const LONGEST_KEY = 128;
const UNPRINTABLE = /[^\n -~\xa0-\ud7ff\ue000-\ufefe\uff00-\ufffd]/u;
const ESCAPES = new Map(
  Object.entries({
    "\0": "0",
    "\x07": "a",
    "\b": "b",
    "\t": "t",
    "\n": "n",
    "\v": "v",
    "\f": "f",
    "\r": "r",
    "\x1b": "e",
    '"': '"',
    "\\": "\\",
    "\x85": "N",
    "\u2028": "L",
    "\u2029": "P",
  }),
);

function escaped(char: string): string {
  const hex = (char.codePointAt(0) ?? 0).toString(16).toUpperCase();
  const [letter, digits] = hex.length <= 2 ? ["x", 2] : hex.length <= 4 ? ["u", 4] : ["U", 8];
  return ESCAPES.has(char)
    ? `\\${ESCAPES.get(char)}`
    : UNPRINTABLE.test(char)
      ? `\\${letter}${hex.padStart(digits, "0")}`
      : char;
}

function quoted(text: string, start: number, indent: number, folds: boolean): string {
  const chars = [...text];
  let [result, column] = ['"', start + 1];
  for (const [at, char] of chars.entries()) {
    const breaks = folds && char === " " && column > WIDTH && chars[at - 1] !== " " && at > 0 && at < chars.length - 1;
    const part = breaks ? `\n${" ".repeat(indent)}${chars[at + 1] === " " ? "\\" : ""}` : escaped(char);
    column = breaks ? part.length - 1 : column + part.length;
    result += part;
  }
  return `${result}"`;
}

function literal(text: string, indent: number): string {
  const hint = `${/^[ \n]/.test(text) ? "2" : ""}${!text.endsWith("\n") ? "-" : /(?:^|\n)\n$/.test(text) ? "+" : ""}`;
  const lines = text
    .replace(/\n$/, "")
    .split("\n")
    .map((line) => line.replace(/(?<=^|[\u2028\u2029])(?=[^\u2028\u2029])/g, " ".repeat(indent)));
  return `|${hint}\n${lines.join("\n")}`;
}

/** A value that starts at a column, without its last line break. `indent` is that of the collection that holds it, or -2. */
function print(value: Value, column: number, indent: number, isMember: boolean): string {
  const inner = isMember && "items" in value ? indent : indent + 2;
  if (value.kind === "string") {
    const isLiteral = value.value.includes("\n") && !UNPRINTABLE.test(value.value) && !/ $| \n/.test(value.value);
    return isLiteral ? literal(value.value, Math.max(inner, 2)) : quoted(value.value, column, Math.max(inner, 2), true);
  }
  if (value.kind === "number") return printNumber(value.value);
  if ("type" in value || value.kind === "bool") return value.kind === "bool" ? String(value.value) : "null";
  const lines =
    "items" in value
      ? value.items.map((item) => `- ${print(item, inner + 2, inner, false)}`)
      : sortedEntries(value.entries).map(([key, each]) => member(key, each, inner));
  if (lines.length === 0) return "items" in value ? "[]" : "{}";
  return (isMember ? ["", ...lines] : lines).join(`\n${" ".repeat(inner)}`);
}

function member(key: string, value: Value, indent: number): string {
  if (/[\n\r\x85\u2028\u2029]/.test(key) || toBytes(key).length > LONGEST_KEY)
    return `? ${print({ kind: "string", value: key }, indent + 2, indent, false)}\n${" ".repeat(indent)}: ${print(value, indent + 2, indent, false)}`;
  const name = quoted(key, indent, indent, false);
  const text = print(value, indent + [...name].length + 2, indent, true);
  return `${name}:${text.startsWith("\n") ? "" : " "}${text}`;
}

export function encodeYaml(value: Value): string {
  const text = print(value, 0, -2, false);
  // After a bare scalar, or a text that keeps its last blank lines, the end of the document is marked.
  const isOpen = value.kind === "number" || value.kind === "bool" || value.kind === "null";
  return `${text}\n${isOpen ? "...\n" : ""}`;
}
