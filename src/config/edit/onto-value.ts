// Turns an expression as it is written into another, by changing only the parts that differ.
import type { Span } from "../../core/diagnostics/index.ts";
import {
  type Code,
  children,
  type Expression,
  joinExpression,
  loneInterpolation,
  type ObjectEntry,
  parseExpression,
  printBare,
  printNativeKey,
  type TemplatePart,
  unwrap,
} from "../../core/hcl/index.ts";
import { foldConstant } from "../decode/index.ts";
import { fingerprintOf, keyText } from "../verify/index.ts";
import { matchItems } from "./match-items.ts";
import { endsLine, printNativeValue } from "./native-text.ts";
import { changeEntries, type Sequence, type Wanted } from "./sequence.ts";
import { argumentSequence, valueSequence } from "./sequences.ts";
import type { TextEdit } from "./text-edits.ts";
import type { TextStyle } from "./text-style.ts";

/** What a value may be in its place. An `operand` must keep the brackets that it has. */
type Room = "lines" | "inline" | "operand";

export class ValueEditor {
  private readonly style: TextStyle;
  /** The value is read as a constant, so `60 * 60` is 3600. */
  private readonly isLiteral: boolean;

  constructor(style: TextStyle, isLiteral: boolean) {
    this.style = style;
    this.isLiteral = isLiteral;
  }

  /** `old` is in the file, and the offsets of `fresh` count in `code`. */
  edit(old: Expression, fresh: Expression, code: Code, room: Room = "lines"): TextEdit[] {
    if (this.digest(old) === this.digest(fresh)) return [];
    const inner = this.editParts(old, fresh, code, room);
    if (inner && inner.length > 0) return inner;
    return [{ start: old.start, end: old.end, text: this.replacement(old, fresh, code, room) }];
  }

  private digest(node: Expression): string {
    const problems: Parameters<typeof foldConstant>[1] = [];
    const folded = this.isLiteral ? foldConstant(node, problems) : node;
    return fingerprintOf(problems.length > 0 ? node : folded);
  }

  private replacement(old: Span, fresh: Expression, code: Code, room: Room): string {
    if (room === "operand") {
      const text = joinExpression(fresh, code);
      return text.includes("\n") ? `(${text})` : text;
    }
    const position = {
      indent: this.style.indentAt(old.start),
      isInline: room === "inline",
      endsLine: endsLine(this.style, old.end),
    };
    return printNativeValue(fresh, code, this.style, position);
  }

  /** Gives `undefined` unless the two are built alike. */
  private editParts(written: Expression, given: Expression, givenCode: Code, outer: Room): TextEdit[] | undefined {
    let [old, fresh, code] = [written, given, givenCode];
    let room: Room = outer === "operand" ? "lines" : outer;
    for (; unwrap(fresh) !== fresh; fresh = children(fresh)[0] as Expression)
      if (fresh.kind === "embedded") code = fresh.code;
    for (; unwrap(old) !== old; old = children(old)[0] as Expression) if (loneInterpolation(old)) room = "inline";
    const edit = (from: Expression, to: Expression | undefined, own: Room): TextEdit[] =>
      this.edit(from, to as Expression, code, own);
    const isOnOneLine = !this.style.text.slice(old.start, old.end).includes("\n");
    if (old.kind === "string" || old.kind === "template") return this.editText(old, fresh, code);
    if (old.kind === "tuple" && fresh.kind === "tuple")
      return this.editItems(valueSequence(old), old.items, fresh.items, code, room);
    if (old.kind === "object" && fresh.kind === "object")
      return this.editEntries(valueSequence(old), old.entries, fresh.entries, code, room);
    if (old.kind === "call" && fresh.kind === "call" && old.name === fresh.name && old.expands === fresh.expands) {
      const { args } = fresh;
      if (old.args.length === args.length)
        return old.args.flatMap((each, at) => edit(each, args[at], isOnOneLine ? "inline" : room));
      const sequence = argumentSequence(old, this.style.text);
      return sequence && this.editItems(sequence, old.args, args, code, room);
    }
    const freshParts = children(fresh);
    return isBuiltAlike(old, fresh, this.style.text)
      ? children(old).flatMap((each, at) => edit(each, freshParts[at], "operand"))
      : undefined;
  }

  private editItems(
    sequence: Sequence,
    old: readonly Expression[],
    fresh: readonly Expression[],
    code: Code,
    outer: Room,
  ): TextEdit[] {
    const room = this.roomIn(sequence, outer);
    const matches = matchItems(old, fresh, {
      digest: (item) => this.digest(item),
      parts: (item) => this.partsOf(unwrap(item)),
    });
    const wanted = fresh.map((item, at): Wanted => {
      const kept = matches[at];
      if (kept !== undefined) return { kept, edits: this.edit(old[kept] as Expression, item, code, room) };
      // One that takes several lines is no worse in a list that was empty.
      return {
        print: ({ indent, isInline }) =>
          printNativeValue(item, code, this.style, {
            indent,
            isInline: isInline && (old.length > 0 || outer === "inline"),
          }),
      };
    });
    return changeEntries(this.style, sequence, wanted);
  }

  private editEntries(
    sequence: Sequence,
    old: readonly ObjectEntry[],
    fresh: readonly ObjectEntry[],
    code: Code,
    outer: Room,
  ): TextEdit[] | undefined {
    const nameOf = ({ key }: ObjectEntry): string =>
      JSON.stringify(keyText(key)?.normalize("NFC")) ?? fingerprintOf(key);
    const places = new Map(old.map((entry, at) => [nameOf(entry), at]));
    if (places.size < old.length || new Set(fresh.map(nameOf)).size < fresh.length) return undefined;
    // Among fixed keys the order means nothing, and a tool may have sorted them.
    const isFixed = fresh.every(({ key }) => keyText(key) !== undefined);
    const placeOf = (entry: ObjectEntry): number => places.get(nameOf(entry)) ?? old.length;
    const room = this.roomIn(sequence, outer);
    const wanted = (isFixed ? fresh.toSorted((left, right) => placeOf(left) - placeOf(right)) : fresh).map(
      (entry): Wanted => {
        const kept = places.get(nameOf(entry));
        if (kept !== undefined)
          return { kept, edits: this.edit((old[kept] as ObjectEntry).value, entry.value, code, room) };
        return {
          print: (position) =>
            `${printNativeKey(entry.key, code)} = ${printNativeValue(entry.value, code, this.style, position)}`,
        };
      },
    );
    return changeEntries(this.style, outer === "inline" ? { ...sequence, startsInline: true } : sequence, wanted);
  }

  private roomIn({ start, end }: Sequence, outer: Room): Room {
    return outer === "inline" || !this.style.text.slice(start, end).includes("\n") ? "inline" : "lines";
  }

  private partsOf(node: Expression): string[] {
    if (node.kind === "object")
      return node.entries.map(({ key, value }) => `${fingerprintOf(key)}=${this.digest(value)}`);
    return node.kind === "tuple" || node.kind === "call" ? children(node).map((each) => this.digest(each)) : [];
  }

  /** A heredoc keeps its markers and its indentation, so that only the lines which differ change. */
  private editText(old: Expression, fresh: Expression, code: Code): TextEdit[] | undefined {
    const written = this.style.text.slice(old.start, old.end);
    const parts: readonly TemplatePart[] | undefined =
      fresh.kind === "string"
        ? [{ kind: "text", value: fresh.value }]
        : fresh.kind === "template"
          ? fresh.parts
          : undefined;
    if (!parts || !written.startsWith("<<")) return undefined;
    const [opening = "", ...lines] = written.split("\n");
    const closing = lines.pop();
    const indents = lines
      .filter((line) => line.trim() !== "")
      .map((line) => line.slice(0, line.length - line.trimStart().length));
    const indent = opening.startsWith("<<-")
      ? indents.reduce((least, each) => (each.length < least.length ? each : least), indents[0] ?? "")
      : "";
    const content = printBare(parts, false, (inner) => joinExpression(inner, code)).replace(/^(?=.*\S)/gm, indent);
    const text = `${opening}\n${content}${closing}`;
    const { expression } = parseExpression(`${text}\n`);
    return expression && fingerprintOf(expression) === fingerprintOf(fresh)
      ? [{ start: old.start, end: old.end, text }]
      : undefined;
  }
}

/** Whether two expressions differ only in those that are directly within them. */
function isBuiltAlike(old: Expression, fresh: Expression, text: string): boolean {
  switch (old.kind) {
    case "conditional":
      return fresh.kind === old.kind;
    case "unary":
    case "binary":
      return fresh.kind === old.kind && fresh.operator === old.operator;
    case "member":
      return fresh.kind === old.kind && fresh.name === old.name;
    case "index":
      return fresh.kind === old.kind && text[old.end - 1] === "]";
    case "for": {
      const head = (node: typeof old): string =>
        [node.keyName, node.valueName, node.groups, !node.key, !node.condition].join();
      return fresh.kind === old.kind && head(fresh) === head(old);
    }
    default:
      return false;
  }
}
