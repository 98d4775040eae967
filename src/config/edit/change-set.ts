// Collects the changes of one operation, and gives the new text of each file.
import { Source, type Span } from "../../core/diagnostics/index.ts";
import { spanInFile } from "../../core/hcl/index.ts";
import type { Container, Entry, Frame, OpenFile } from "./places.ts";
import { printJsonString } from "./print-drafts.ts";
import { applyAndRealign } from "./realign.ts";
import { rewriteSequence, type Sequence, type Slot } from "./sequence.ts";
import { applyEdits, type TextEdit } from "./text-edits.ts";
import { TextStyle } from "./text-style.ts";

interface SequenceChange {
  readonly sequence: Sequence;
  readonly removed: Set<number>;
  /** By the index of the entry that they come before. */
  readonly added: Map<number, Slot[]>;
}

interface FrameChanges {
  readonly frame: Frame;
  readonly style: TextStyle;
  readonly replacements: TextEdit[];
  /** By the offset of the sequence. */
  readonly sequences: Map<number, SequenceChange>;
}

export class ChangeSet {
  /** By file, and then by the offset of the JSON string that they are in, or -1. */
  private readonly files = new Map<OpenFile, Map<number, FrameChanges>>();

  styleOf(frame: Frame): TextStyle {
    return this.changesIn(frame).style;
  }

  replace(frame: Frame, { start, end }: Span, text: string): void {
    this.changesIn(frame).replacements.push({ start, end, text });
  }

  /** By default it comes last. */
  add(container: Container, slot: Slot, before: number = container.sequence.entries.length): void {
    const { added } = this.changeOf(container);
    added.set(before, [...(added.get(before) ?? []), slot]);
  }

  remove({ container, index }: Entry): void {
    const { removed } = this.changeOf(container);
    removed.add(index);
    if (container.owner && removed.size === container.sequence.entries.length) this.remove(container.owner);
  }

  /** The new sources of the files that change. */
  apply(): Map<OpenFile, Source> {
    const sources = new Map<OpenFile, Source>();
    for (const [file, frames] of this.files) {
      const { name, text } = file.source;
      const inStrings = [...frames.values()].filter(({ frame }) => frame.within).map(editOfString);
      const own = frames.get(-1);
      const edits = own ? editsOf({ ...own, replacements: [...own.replacements, ...inStrings] }) : inStrings;
      sources.set(file, new Source(name, file.native ? applyAndRealign(file.native, edits) : applyEdits(text, edits)));
    }
    return sources;
  }

  private changesIn(frame: Frame): FrameChanges {
    const frames = this.files.get(frame.file) ?? new Map<number, FrameChanges>();
    const key = frame.within?.start ?? -1;
    const changes = frames.get(key) ?? {
      frame,
      style: new TextStyle(frame.code),
      replacements: [],
      sequences: new Map(),
    };
    this.files.set(frame.file, frames.set(key, changes));
    return changes;
  }

  private changeOf({ frame, sequence }: Container): SequenceChange {
    const { sequences } = this.changesIn(frame);
    const change = sequences.get(sequence.start) ?? { sequence, removed: new Set(), added: new Map() };
    sequences.set(sequence.start, change);
    return change;
  }
}

/** Edits that do not overlap: the rewrite of a sequence takes in the edits that lie within it. */
function editsOf({ frame, style, replacements, sequences }: FrameChanges): TextEdit[] {
  const { text } = style;
  // Code within a JSON string, and a JSON file on one line, get no line breaks.
  const isOneLine = frame.within ? !text.includes("\n") : frame.syntax === "json" && !text.trim().includes("\n");
  const pending = [...replacements, ...[...sequences.values()].map((change) => ({ ...change.sequence, change }))];
  // From the end, so that all that is within a sequence is done before it, and lies on top of the stack.
  pending.sort((left, right) => right.start - left.start || left.end - right.end);
  const done: TextEdit[] = [];
  for (const next of pending) {
    if (!("change" in next)) {
      done.push(next);
      continue;
    }
    const { sequence, removed, added } = next.change;
    const slots = sequence.entries.flatMap((entry, kept): Slot[] => {
      const inner: TextEdit[] = [];
      while ((done.at(-1)?.end ?? Infinity) <= entry.end) inner.push(done.pop() as TextEdit);
      const own = { kept, text: inner.length > 0 ? applyEdits(text, inner, entry) : undefined };
      return [...(added.get(kept) ?? []), ...(removed.has(kept) ? [] : [own])];
    });
    const isWholeFile = !frame.within && sequence.start - 1 === frame.file.json?.start;
    const laid = isOneLine && !isWholeFile ? { ...sequence, startsInline: true } : sequence;
    done.push(rewriteSequence(style, laid, [...slots, ...(added.get(sequence.entries.length) ?? [])]));
  }
  return done;
}

/** The edit of the file for changes within a JSON string. The rest of the string keeps its escapes. */
function editOfString(changes: FrameChanges): TextEdit {
  const { code, within, file } = changes.frame;
  const [before, after] = [[...code.text], [...applyEdits(code.text, editsOf(changes))]];
  const shortest = Math.min(before.length, after.length);
  let [head, tail] = [0, 0];
  while (head < shortest && before[head] === after[head]) head++;
  while (tail < shortest - head && before.at(-1 - tail) === after.at(-1 - tail)) tail++;
  const offset = (count: number): number => before.slice(0, count).join("").length;
  return {
    ...spanInFile({ start: offset(head), end: offset(before.length - tail) }, within, file.source.text),
    text: printJsonString(after.slice(head, after.length - tail).join("")).slice(1, -1),
  };
}
