// Adds, removes and reorders the entries of a body, an object, a list or a call, in either syntax. Every entry
// that stays keeps its text, and the comments directly above it and at the end of its line.
import type { Span } from "../../core/diagnostics/index.ts";
import { isBlank, type LaidEntry, type Layout, layOut } from "./sequence-layout.ts";
import { applyEdits, type TextEdit } from "./text-edits.ts";
import type { TextStyle } from "./text-style.ts";

export type SequenceKind =
  /** Line breaks part its entries. */
  | "body"
  /** Line breaks or commas do. */
  | "object"
  /** Commas do, and one may follow the last. */
  | "list"
  /** Commas do, and none may follow the last. */
  | "json";

/** Its span is what lies between its brackets or, for the top level of a file, all of the file. */
export interface Sequence extends Span {
  readonly kind: SequenceKind;
  readonly entries: readonly Span[];
  readonly isFile?: boolean;
  /** While it is empty, what is added stays on its line. */
  readonly startsInline?: boolean;
}

/** Where a new entry will stand. */
export interface Position {
  /** That of its line. */
  readonly indent: string;
  /** It shares its line with others, so its text should have no line break. */
  readonly isInline: boolean;
}

export type Slot =
  /** An entry that is there, by its index, with new text if that changes. */
  | { readonly kept: number; readonly text?: string | undefined }
  /** A new one. Its first line has no indentation. Blank lines part one that `standsApart` from its neighbours. */
  | { readonly print: (position: Position) => string; readonly standsApart?: boolean };

/** All entries as they are, to be changed with the methods of arrays. */
export function keptSlots({ entries }: Sequence): Slot[] {
  return entries.map((_, kept) => ({ kept }));
}

/** The edit that gives a sequence just these entries, in this order. */
export function rewriteSequence(style: TextStyle, sequence: Sequence, slots: readonly Slot[]): TextEdit {
  const layout = layOut(style, sequence);
  const needsLines =
    sequence.kind === "body"
      ? slots.some((slot) => "print" in slot)
      : slots.length > 0 && sequence.entries.length === 0 && !sequence.startsInline;
  // The one argument of a one-line block may itself have line breaks.
  const isOnOneLine =
    !sequence.isFile &&
    (layout.entries[0]?.startsLine === false || !style.text.slice(sequence.start, sequence.end).includes("\n"));
  const text =
    needsLines && isOnOneLine
      ? openUp(style, sequence, layout, slots)
      : new Rewriter(style, sequence, layout, slots).run();
  return { start: sequence.start, end: sequence.end, text };
}

/** A slot whose entry, if it is kept, has edits of its own. */
export type Wanted = { readonly kept: number; readonly edits: readonly TextEdit[] } | Exclude<Slot, { kept: number }>;

/** As `rewriteSequence`. If no entry is added, removed or moved, the edits are just the entries' own. */
export function changeEntries(style: TextStyle, sequence: Sequence, wanted: readonly Wanted[]): TextEdit[] {
  const { entries } = sequence;
  if (wanted.length === entries.length && wanted.every((each, at) => "kept" in each && each.kept === at))
    return wanted.flatMap((each) => ("kept" in each ? each.edits : []));
  const slots = wanted.map((each) =>
    "kept" in each ? { kept: each.kept, text: applyEdits(style.text, each.edits, entries[each.kept]) } : each,
  );
  return [rewriteSequence(style, sequence, slots)];
}

/** Gives each entry of a sequence on one line a line of its own. */
function openUp(style: TextStyle, sequence: Sequence, { entries, fillers }: Layout, slots: readonly Slot[]): string {
  const outer = style.indentAt(sequence.start);
  const indent = outer + style.unit;
  const lines = slots.map((slot, at) => {
    const text = "print" in slot ? slot.print({ indent, isInline: false }) : (slot.text ?? entries[slot.kept]?.core);
    const hasComma = sequence.kind === "list" || (sequence.kind === "json" && at < slots.length - 1);
    const isApart = at > 0 && [slot, slots[at - 1] as Slot].some((each) => "print" in each && each.standsApart);
    return `${isApart ? style.eol : ""}${indent}${text}${hasComma ? "," : ""}${style.eol}`;
  });
  const comments = fillers.map((each) => each.trim()).filter(Boolean);
  return `${comments.map((each) => ` ${each}`).join("")}${style.eol}${lines.join("")}${outer}`;
}

const LEADING_BLANK_LINES = /^(?:[ \t]*\r?\n)+/;

/** Goes through the old entries' places in order. The entries that stay fill those that remain, in their new order. */
class Rewriter {
  private readonly style: TextStyle;
  private readonly sequence: Sequence;
  private readonly layout: Layout;
  private readonly slots: readonly Slot[];
  /** In pieces, since a long sequence would be copied for each look at its end. */
  private readonly out: string[] = [];
  private next = 0;
  /** The last entry stands apart from whatever comes next. */
  private wantsBlankLine = false;

  constructor(style: TextStyle, sequence: Sequence, layout: Layout, slots: readonly Slot[]) {
    this.style = style;
    this.sequence = sequence;
    this.layout = layout;
    this.slots = slots;
  }

  run(): string {
    const { entries, fillers } = this.layout;
    const stays = new Set(this.slots.flatMap((slot) => ("kept" in slot ? slot.kept : [])));
    if (entries.length === 0) return this.fillEmpty(fillers[0] ?? "");
    this.write(fillers[0] ?? "");
    for (const [at, place] of entries.entries()) {
      const filler = fillers[at + 1] ?? "";
      // New entries at the start take the place of the first old one.
      if (at === 0) this.addNew(place, stays.has(at));
      if (stays.has(at)) {
        this.addKept(place);
        this.addNew(place, false);
      }
      const wasReplaced = at === 0 && this.next > 0;
      this.write(stays.has(at) || wasReplaced ? filler : this.afterRemoval(place, filler, at === entries.length - 1));
    }
    const text = this.out.join("");
    const staysOpen = this.sequence.kind !== "json" && text.includes("\n");
    return this.slots.length === 0 && isBlank(text) && !staysOpen && !this.sequence.isFile ? "" : text;
  }

  private fillEmpty(filler: string): string {
    const { style, sequence } = this;
    const isInline = !sequence.isFile && !filler.includes("\n");
    const lastLine = sequence.isFile ? filler.length : filler.lastIndexOf("\n") + 1;
    if (this.slots.length === 0) return filler;
    this.write(filler.slice(0, lastLine));
    // A file's opening comment describes the file, and not its first entry.
    this.wantsBlankLine = sequence.isFile === true && !isBlank(filler);
    const indent = sequence.isFile ? "" : style.indentAt(sequence.start) + (isInline ? "" : style.unit);
    this.addNew({ ownsLine: !isInline, startsLine: false, indent }, false);
    this.write(isBlank(filler) && isInline ? "" : filler.slice(lastLine));
    return this.out.join("");
  }

  private addKept(place: LaidEntry): void {
    const slot = this.slots[this.next++] as Extract<Slot, { kept: number }>;
    const entry = this.layout.entries[slot.kept] as LaidEntry;
    // An entry takes its comments along, unless either place shares its line.
    const frame = entry.ownsLine && place.ownsLine ? entry : place;
    if (frame.ownsLine) this.startLine(false);
    const core = slot.text ?? entry.core;
    const comma = !this.needsComma(frame) ? frame.comma.replace(/^[ \t]*,$/, "") : frame.comma;
    const isHeredocLast = entry.endsInHeredoc && core.endsWith(entry.core.slice(entry.core.lastIndexOf("\n")));
    const added = this.needsComma(frame) && comma === "" ? "," : "";
    const rest = comma + added + frame.tail;
    this.write(frame.lead + core + (isHeredocLast && !/^\r?\n/.test(rest) && rest !== "" ? this.style.eol : "") + rest);
  }

  /** Adds the new entries that come next, beside an old one's place. */
  private addNew(beside: Pick<LaidEntry, "ownsLine" | "startsLine" | "indent">, comesBefore: boolean): void {
    const { eol } = this.style;
    const { indent } = beside;
    const onLines = beside.ownsLine || this.sequence.kind === "body";
    const gap = beside.startsLine ? eol + indent : " ";
    for (let slot = this.slots[this.next]; slot && "print" in slot; slot = this.slots[this.next]) {
      const isFirst = this.next++ === 0;
      const text = slot.print({ indent, isInline: !onLines }) + (this.needsComma({ ownsLine: onLines }) ? "," : "");
      if (onLines) {
        this.startLine(slot.standsApart === true && !isFirst);
        this.write(indent + text + eol);
        this.wantsBlankLine = slot.standsApart === true;
      } else this.write(comesBefore ? text + gap : (isFirst ? "" : gap) + text);
    }
  }

  /** For the entry that was taken last. `comma` is absent for a new one. */
  private needsComma({ ownsLine, comma }: { ownsLine: boolean; comma?: string }): boolean {
    const { kind } = this.sequence;
    const { entries } = this.layout;
    if (kind === "body") return false;
    const hasCommas =
      entries.length > 0 && entries.every((each, at) => each.comma !== "" || (at > 0 && at === entries.length - 1));
    const isLast = this.next === this.slots.length;
    if (kind === "object" && ownsLine)
      return comma === undefined ? hasCommas && (!isLast || entries.at(-1)?.comma !== "") : comma !== "";
    if (!isLast) return true;
    if (kind === "json") return false;
    // A line that stays keeps its comma. Otherwise the list ends as it did.
    return (ownsLine && (comma ? true : entries.length === 0)) || (entries.at(-1)?.comma ?? "") !== "";
  }

  /** What stays of the space that followed a removed entry. */
  private afterRemoval(place: LaidEntry, filler: string, isLast: boolean): string {
    if (!place.ownsLine) {
      const endsLine = isLast || /^[ \t]*(?:\r?\n|#|\/[/*])/.test(filler);
      if (!endsLine || (place.startsLine && !isLast && isBlank(filler))) return filler.trimStart();
      if (this.out.length > 1 || isBlank(filler)) this.trimEnd(isBlank(filler) ? /\s/ : /[ \t]/);
      return this.out.length === 0 && !isLast && !filler.includes("\n") ? filler.trimStart() : filler;
    }
    if (isLast && isBlank(filler)) {
      this.dropBlankLines();
      return filler;
    }
    return (this.next === 0 && this.out.every(isBlank)) || this.endsInBlankLine()
      ? filler.replace(LEADING_BLANK_LINES, "")
      : filler;
  }

  private startLine(isApart: boolean): void {
    const { eol } = this.style;
    const isAtTop = this.out.length === 0;
    if (isAtTop ? !this.sequence.isFile : !this.ending().endsWith("\n")) this.write(eol);
    if ((isApart || this.wantsBlankLine) && !isAtTop && !this.endsInBlankLine()) this.write(eol);
    this.wantsBlankLine = false;
  }

  private write(text: string): void {
    if (text !== "") this.out.push(text);
  }

  private ending(): string {
    return this.out.slice(-3).join("").slice(-400);
  }

  private endsInBlankLine(): boolean {
    return /\n[ \t]*\r?\n$/.test(this.ending());
  }

  private dropBlankLines(): void {
    while (this.endsInBlankLine()) {
      const joined = this.out.splice(-3).join("");
      this.write(joined.slice(0, joined.lastIndexOf("\n", joined.length - 2) + 1));
    }
  }

  /** It never joins a line comment with what follows. */
  private trimEnd(space: RegExp): void {
    const last = this.out.pop() ?? "";
    let end = last.length;
    while (end > 0 && space.test(last.charAt(end - 1))) end--;
    const followsEntry =
      end === 0
        ? !/\n$/.test(this.ending()) && !/(?:#|\/\/)[^\n]*$/.test(this.ending())
        : !last.slice(end).includes("\n");
    this.write(followsEntry ? last.slice(0, end) : last);
  }
}
