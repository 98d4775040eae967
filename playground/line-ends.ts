// CodeMirror turns every line end into "\n", but in a heredoc the line end is part of the value.
// This keeps the other line ends beside the document, one by one, so that mixed ones survive too.
import { invertedEffects } from "@codemirror/commands";
import { EditorState, type Extension, MapMode, StateEffect, StateField, type Transaction } from "@codemirror/state";
import { EditorView } from "@codemirror/view";
import { firstIndex } from "../src/core/diagnostics/index.ts";

/** What the line breaks that are not a plain "\n" stand for, by their offsets in the document. */
type LineEnds = ReadonlyMap<number, string>;

const LINE_END = /\r\n?|\n/g;

const replaceLineEnds = StateEffect.define<LineEnds>();
/** The line ends of the text that a transaction pastes or drops, in order. */
const pasteLineEnds = StateEffect.define<readonly string[]>();

const lineEnds: StateField<LineEnds> = StateField.define<LineEnds>({
  create: () => new Map(),
  update: (before, transaction) =>
    transaction.effects.findLast((effect) => effect.is(replaceLineEnds))?.value ??
    (transaction.docChanged ? afterEdit(before, transaction) : before),
});

/** A pasted line break keeps its form. A typed one takes that of the line that it splits. */
function afterEdit(before: LineEnds, { changes, effects, startState }: Transaction): LineEnds {
  const after = new Map<number, string>();
  for (const [offset, end] of before) {
    const moved = changes.mapPos(offset, 1, MapMode.TrackAfter);
    if (moved !== null) after.set(moved, end);
  }
  const pasted: readonly string[] = effects.find((effect) => effect.is(pasteLineEnds))?.value ?? [];
  changes.iterChanges((from, _to, insertedAt, _insertedEnd, inserted) => {
    const line = startState.doc.lineAt(from);
    // The last line has no end, so the line above it speaks for it.
    const nearby = before.get(line.to < startState.doc.length ? line.to : line.from - 1) ?? "\n";
    for (let number = 1; number < inserted.lines; number++) {
      const end = pasted[number - 1] ?? nearby;
      if (end !== "\n") after.set(insertedAt + inserted.line(number).to, end);
    }
  });
  return after;
}

function findLineEnds(text: string): LineEnds {
  const found = new Map<number, string>();
  let dropped = 0;
  for (const { 0: end, index } of text.matchAll(LINE_END)) {
    if (end !== "\n") found.set(index - dropped, end);
    dropped += end.length - 1;
  }
  return found;
}

/** Keeps the line ends of an editor that starts with `text`, through pasting, copying and undo. */
export function keepLineEnds(text: string): Extension {
  // Only the input filter sees a pasted text as it came, just before the transaction that inserts it.
  let pasted: readonly string[] = [];
  return [
    lineEnds.init(() => findLineEnds(text)),
    EditorView.clipboardInputFilter.of((input) => {
      pasted = input.match(LINE_END) ?? [];
      return input;
    }),
    EditorState.transactionExtender.of((transaction) =>
      ["input.paste", "input.drop", "move.drop"].some((event) => transaction.isUserEvent(event))
        ? { effects: pasteLineEnds.of(pasted) }
        : null,
    ),
    EditorView.clipboardOutputFilter.of((output, state) => {
      const { from, to } = state.selection.main;
      return output === state.sliceDoc(from, to) ? exactText(state, from, to) : output;
    }),
    invertedEffects.of(({ docChanged, startState }) =>
      docChanged ? [replaceLineEnds.of(startState.field(lineEnds))] : [],
    ),
  ];
}

/** A text as the document holds it, and the effect that records its line ends. */
export function splitLineEnds(text: string): { readonly plain: string; readonly effect: StateEffect<LineEnds> } {
  return { plain: text.replace(LINE_END, "\n"), effect: replaceLineEnds.of(findLineEnds(text)) };
}

/** The document, or a part of it, with its own line ends. */
export function exactText(state: EditorState, from: number = 0, to: number = state.doc.length): string {
  const ends = state.field(lineEnds);
  return state.sliceDoc(from, to).replace(/\n/g, (plain, offset: number) => ends.get(from + offset) ?? plain);
}

/** Whether some line ends otherwise than in a plain "\n". */
export function hasCarriageReturns(state: EditorState): boolean {
  return state.field(lineEnds).size > 0;
}

/** Gives a function from an offset in the exact text to the offset in the document. */
export function documentOffsets(state: EditorState): (offset: number) => number {
  const pairs = Array.from(exactText(state).matchAll(/\r\n/g), ({ index }) => index);
  return (offset) => Math.min(offset - firstIndex(pairs, (pair) => pair >= offset), state.doc.length);
}
