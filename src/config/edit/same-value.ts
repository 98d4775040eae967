import { type Expression, type ObjectEntry, type TemplatePart, unwrap } from "../../core/hcl/index.ts";

/** Whether two values are written alike, apart from syntax, layout, quoting and the order of fixed keys. */
export function sameValue(left: Expression, right: Expression): boolean {
  return spell(left) === spell(right);
}

/** The name that a key has, unless it is computed. The engine compares names in normal form C. */
export function keyName(key: Expression): string | undefined {
  const node = simplify(key);
  if (node.kind === "string") return node.value.normalize("NFC");
  return node.kind === "number" ? node.text : node.kind === "bool" ? String(node.value) : undefined;
}

/** An expression without its wrappers, with the sign in a number, and with a template of only text as a string. */
export function simplify(wrapped: Expression): Expression {
  const node = unwrap(wrapped);
  const { start, end } = node;
  if (node.kind === "unary" && node.operator === "-" && node.operand.kind === "number")
    return { kind: "number", start, end, text: `-${node.operand.text}` };
  if (node.kind !== "template") return node;
  const parts = joinText(node.parts);
  const [first = { kind: "text", value: "" }] = parts;
  return parts.length <= 1 && first.kind === "text"
    ? { kind: "string", start, end, value: first.value }
    : { ...node, parts };
}

/** The printers write some characters as an interpolated string. */
function joinText(parts: readonly TemplatePart[]): TemplatePart[] {
  const joined: TemplatePart[] = [];
  for (const part of parts) {
    const inner = part.kind === "interpolation" ? part.value : part;
    const previous = joined.at(-1);
    if (inner.kind !== "text" && inner.kind !== "string") joined.push(part);
    else if (previous?.kind === "text")
      joined[joined.length - 1] = { kind: "text", value: previous.value + inner.value };
    else if (inner.value !== "") joined.push({ kind: "text", value: inner.value });
  }
  return joined;
}

const LAYOUT_FIELDS = new Set(["start", "end", "isJson"]);

/** One text for all ways to write a value. It is a loop, since a chain of operators is deeper than the call stack. */
function spell(root: Expression): string {
  const words: string[] = [];
  const pending: unknown[] = [root];
  while (pending.length > 0) {
    const next = pending.pop();
    if (typeof next !== "object" || next === null) words.push(JSON.stringify(next ?? null));
    else {
      const fields = Array.isArray(next) ? next : fieldsOf(next);
      words.push(`(${fields.length}`);
      for (const field of fields) pending.push(field);
    }
  }
  return words.join(" ");
}

function fieldsOf(part: object): unknown[] {
  const node = "start" in part ? simplify(part as Expression) : undefined;
  if (node?.kind === "number") return ["number", spellNumber(node.text)];
  if (node?.kind === "object") return ["object", sortEntries(node.entries)];
  return Object.entries(node ?? part)
    .filter(([name]) => !LAYOUT_FIELDS.has(name))
    .sort(([left], [right]) => (left < right ? -1 : 1))
    .map(([, value]) => value);
}

function sortEntries(entries: readonly ObjectEntry[]): unknown[] {
  const named = entries.map(({ key, value }) => [keyName(key), value] as const);
  if (named.some(([name]) => name === undefined)) return entries.map(({ key, value }) => [key, value]);
  return named.sort(([left = ""], [right = ""]) => (left < right ? -1 : left > right ? 1 : 0));
}

/** The significant digits and the exponent, so that `1.50` and `15e-1` are alike. */
function spellNumber(text: string): string {
  const [, sign = "", whole = "", fraction = "", exponent = "0"] =
    /^(-?)(\d*)\.?(\d*)(?:[eE]([+-]?\d+))?$/.exec(text) ?? [];
  const digits = (whole + fraction).replace(/^0+/, "");
  let length = digits.length;
  while (digits[length - 1] === "0") length--;
  if (length === 0) return "0";
  return `${sign}${digits.slice(0, length)}e${BigInt(exponent) + BigInt(digits.length - length - fraction.length)}`;
}
