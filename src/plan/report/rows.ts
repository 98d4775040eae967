// What differs in one attribute or output.
import { type Json, membersOf, parseDocument } from "../../core/json/index.ts";
import type { Path } from "../../core/value/index.ts";
import { diff, type Edit, patternStep, type Rules, type RulesInput, redact, satisfies } from "../../typejson/index.ts";
import { hiddenText, readable } from "./hidden.ts";
import type { Row } from "./model.ts";
import { printPair, printPath, printValue } from "./print-value.ts";
import { diffText, textRows } from "./text-diff.ts";

/** A list or an object that is longer than this on one line is taken apart. */
const INLINE = 72;

/** What servers do to documents: reorder, change case and type, and add fields. */
const REWRITING: Rules = {
  "": { unordered: true, caseless: true, coerce: true },
  "/*": { unordered: true, caseless: true, coerce: true, like: "" },
};

const DIFFERENCE_IGNORED_BY_RULE: Readonly<Record<string, string>> = {
  unordered: "order",
  key: "order",
  wrap: "a value or a list of one",
  caseless: "letter case",
  coerce: "types",
  default: "defaults",
  omitempty: "empty values",
};

export function documentIn(node: Json | undefined): Json | undefined {
  return node?.kind === "string" && /^\s*[[{]/.test(node.value) ? parseDocument(node.value).document : undefined;
}

function isText(node: Json): node is Json & { kind: "string" } {
  return node.kind === "string" && /\n./s.test(node.value);
}

/** An edit's path, in which an item with a key is named by it. */
function labelOf({ path, label, kind }: Edit, start: string, hasOrder: boolean): string {
  const steps = label.match(/\/\[(?:"(?:[^"\\]|\\.)*"|[^\]"])*\]|\/[^/]*/gs) ?? [];
  return path.reduce((text: string, step, at) => {
    if (typeof step === "string") return printPath([step], text);
    if (steps.length === path.length && steps[at]?.startsWith("/[")) return text + readable(steps[at].slice(1));
    return `${text}[${!hasOrder && kind !== "change" && at === path.length - 1 ? "" : step}]`;
  }, start);
}

export class RowWriter {
  readonly rows: Row[] = [];
  /** Something differs in more than its spelling. */
  isReal = false;
  /** The paths at which a server seems to have rewritten a document. */
  readonly rewritten: string[] = [];
  private readonly rulesFor: (document: Json) => RulesInput | undefined;
  private readonly isForcing: boolean;

  /** Nothing is called cosmetic in a value that forces a replacement. */
  constructor(rulesFor: (document: Json) => RulesInput | undefined, isForcing: boolean = false) {
    this.isForcing = isForcing;
    this.rulesFor = rulesFor;
  }

  /** A value that comes or goes whole. */
  whole(sign: "+" | "-", label: string, node: Json, depth: number = 0): void {
    this.isReal = true;
    const document = documentIn(node);
    const side = sign === "+" ? "after" : "before";
    if (document) {
      this.rows.push({ sign, depth, label, note: "JSON" });
      this.parts(sign, "", redact(document, this.rulesFor(document)), depth + 1);
    } else if (isText(node))
      this.rows.push({ sign, depth, label, note: "text" }, ...textRows(sign, node.value, depth + 1));
    else {
      const text = printValue(node);
      const isLarge =
        (node.kind === "object" || node.kind === "array") && (text.length > INLINE || /"\s*[[{]/.test(text));
      if (isLarge) this.parts(sign, label, node, depth);
      else this.rows.push({ sign, depth, label, [side]: text });
    }
  }

  /** `sets` says which lists have no order. */
  change(label: string, before: Json, after: Json, sets?: Rules): void {
    const isNested = before.kind === after.kind && (before.kind === "object" || before.kind === "array");
    if (!isNested) this.leaf(label, before, after, 0);
    else this.edits(diff(before, after, sets).edits, label, 0, !sets?.[""]);
  }

  private parts(sign: "+" | "-", label: string, node: Json, depth: number): void {
    const parts =
      node.kind === "array"
        ? [...node.items.entries()]
        : membersOf(node).map(({ key, value }) => [key, value] as const);
    if (parts.length === 0)
      this.rows.push({ sign, depth, label, [sign === "+" ? "after" : "before"]: printValue(node) });
    // A block has every attribute of its schema, and most are unset. In a document, null is a value.
    for (const [step, inner] of parts)
      if (inner.kind !== "null" || depth > 0 || node.kind === "array")
        this.whole(sign, printPath([step], label), inner, depth);
  }

  private edits(edits: readonly Edit[], start: string, depth: number, hasOrder: boolean): void {
    for (const edit of edits) {
      const [{ before, after }, label] = [edit, labelOf(edit, start, hasOrder)];
      if (before && after) this.leaf(label, before, after, depth, true);
      else this.whole(after ? "+" : "-", label, (after ?? before) as Json, depth);
    }
  }

  private leaf(label: string, before: Json, after: Json, depth: number, isDifferent: boolean = false): void {
    if (!isDifferent && isSame(before, after)) return;
    const [left, right] = [documentIn(before), documentIn(after)];
    if (left && right) this.documents(label, left, right, depth);
    else if (depth === 0 && (before.kind === "null" || after.kind === "null") && after.kind !== "unknown")
      this.whole(before.kind === "null" ? "+" : "-", label, before.kind === "null" ? after : before);
    else {
      this.isReal = true;
      const isHidden = hiddenText(before) ?? hiddenText(after);
      if (
        !isHidden &&
        before.kind === "string" &&
        after.kind === "string" &&
        !left &&
        !right &&
        (isText(before) || isText(after))
      )
        this.rows.push({ sign: "~", depth, label, note: "text" }, ...diffText(before.value, after.value, depth + 1));
      else
        this.rows.push({ sign: "~", depth, label, ...printPair(this.shown(before, left), this.shown(after, right)) });
    }
  }

  /** A document that is shown as a string still loses what the rules call sensitive. */
  private shown(node: Json, document: Json | undefined): Json {
    const redacted = document && redact(document, this.rulesFor(document));
    return redacted && redacted !== document ? redacted : node;
  }

  private documents(label: string, before: Json, after: Json, depth: number): void {
    const rules = this.rulesFor(after) ?? this.rulesFor(before);
    const { edits } = diff(before, after, rules);
    if (edits.length === 0) {
      const causes = new Set(
        diff(before, after, rules, { explain: true }).excuses.map(
          ({ rule }) => DIFFERENCE_IGNORED_BY_RULE[rule] ?? `the rule ${rule}`,
        ),
      );
      this.rows.push({
        sign: "~",
        depth,
        label,
        note: `${this.isForcing ? "the text differs" : "cosmetic"}: the same JSON but for ${[...causes].join(", ") || "spacing or key order"}`,
      });
      return;
    }
    this.rows.push({ sign: "~", depth, label, note: "JSON" });
    const shuffled = rules ? [] : reorderedLists(edits);
    const pointerOf = (list: Path): string =>
      list.map((step) => (typeof step === "number" ? "/*" : patternStep(step))).join("");
    const unordered = Object.fromEntries(shuffled.map((list) => [pointerOf(list), { unordered: true }]));
    this.isReal = true;
    for (const list of shuffled)
      this.rows.push({ sign: "~", depth: depth + 1, label: printPath(list), note: "its items change places" });
    this.edits(shuffled.length > 0 ? diff(before, after, unordered).edits : edits, "", depth + 1, !rules);
    if (edits.some(({ kind }) => kind !== "change") || edits.some(isRespelling))
      if (satisfies(after, before, REWRITING, { undeclared: true }))
        this.rewritten.push(...edits.map((edit) => labelOf(edit, "", false)));
  }
}

/** The lists that lose an object at one place and gain a similar one at another. Only those that are within no other list are looked at. */
function reorderedLists(edits: readonly Edit[]): Path[] {
  const items = edits
    .filter(
      ({ kind, path, before, after }) =>
        kind !== "change" &&
        (before ?? after)?.kind === "object" &&
        path.findIndex((step) => typeof step === "number") === path.length - 1,
    )
    .slice(0, 100);
  const lists = items.flatMap(({ path, before }) =>
    before &&
    items.some(
      (other) =>
        other.after &&
        printPath(other.path.slice(0, -1)) === printPath(path.slice(0, -1)) &&
        satisfies(before, other.after, REWRITING),
    )
      ? [path.slice(0, -1)]
      : [],
  );
  return [...new Map(lists.map((list) => [printPath(list), list])).values()];
}

function isRespelling({ before, after }: Edit): boolean {
  const text = (node: Json | undefined): string => (node ? printValue(node).replaceAll('"', "").toLowerCase() : "");
  return text(before) === text(after);
}

/** Unlike in TypeJSON, an unknown is the same as an unknown, and members are in one order. */
export function isSame(left: Json, right: Json | undefined): boolean {
  if (left.kind !== right?.kind) return false;
  if (left.kind === "array" && right.kind === "array")
    return left.items.length === right.items.length && left.items.every((item, at) => isSame(item, right.items[at]));
  if (left.kind === "object" && right.kind === "object")
    return (
      left.members.length === right.members.length &&
      left.members.every(
        ({ key, value }, at) => key === right.members[at]?.key && isSame(value, right.members[at]?.value),
      )
    );
  if (left.kind === "number" && right.kind === "number") return left.text === right.text;
  return !("value" in left && "value" in right) || left.value === right.value;
}
