import { undoDepth } from "@codemirror/commands";
import { syntaxHighlighting } from "@codemirror/language";
import { setDiagnostics } from "@codemirror/lint";
import { Annotation, Compartment, EditorState, type Extension, Transaction } from "@codemirror/state";
import { EditorView } from "@codemirror/view";
import { classHighlighter } from "@lezer/highlight";
import { basicSetup } from "codemirror";
import { type Diagnostic, inert, type Span } from "../src/core/diagnostics/index.ts";
import { find } from "./elements.ts";
import { documentOffsets, exactText, hasCarriageReturns, keepLineEnds, splitLineEnds } from "./line-ends.ts";

export type PaneState = "source" | "current" | "pending" | "stale";

const BADGES: Readonly<Record<PaneState, string>> = {
  source: "Source",
  current: "Converted",
  pending: "Converting…",
  stale: "Out of date",
};

/** Marks a change that the user did not type. */
const WRITTEN = Annotation.define<true>();

export interface PaneEvents {
  readonly onEdit: () => void;
  /** The user wants to edit the pane although it is behind the other. */
  readonly onUnlock: () => void;
}

/** One editor, with its badge and its buttons. */
export class Pane {
  private readonly root: HTMLElement;
  private readonly view: EditorView;
  private readonly extensions: Extension;
  private readonly lock = new Compartment();
  private readonly copyButton: HTMLButtonElement;

  constructor(root: HTMLElement, language: Extension, { onEdit, onUnlock }: PaneEvents) {
    this.root = root;
    this.copyButton = find(".copy", root);
    this.copyButton.addEventListener("click", () => this.copy());
    find(".unlock", root).addEventListener("click", () => {
      onUnlock();
      this.view.focus();
    });
    this.extensions = [
      basicSetup,
      language,
      syntaxHighlighting(classHighlighter),
      this.lock.of([]),
      EditorView.lineWrapping,
      EditorView.contentAttributes.of({ "aria-labelledby": `${root.id}-name ${root.id}-badge` }),
      EditorView.updateListener.of(({ state, transactions }) => {
        find(".line-ends", root).hidden = !hasCarriageReturns(state);
        if (transactions.some((each) => each.docChanged && !each.annotation(WRITTEN))) onEdit();
      }),
    ];
    this.view = new EditorView({ parent: find(".editor", root), state: this.stateFor("") });
  }

  /** Starts over with another text, and with nothing to undo. */
  open(text: string): void {
    this.view.setState(this.stateFor(text));
    this.state = "pending";
  }

  /** The text with the line ends that it came with. */
  get text(): string {
    return exactText(this.view.state);
  }

  /** Replaces only what differs, which keeps the scroll position. The user can undo it. */
  set text(exact: string) {
    if (exact === this.text) return;
    const old = this.view.state.doc.toString();
    const { plain: text, effect } = splitLineEnds(exact);
    // Undoing a pane's first text would only empty it.
    const isFirst = old === "" && undoDepth(this.view.state) === 0;
    const shorter = Math.min(old.length, text.length);
    let [head, tail] = [0, 0];
    while (head < shorter && old[head] === text[head]) head++;
    while (head + tail < shorter && old.at(-1 - tail) === text.at(-1 - tail)) tail++;
    this.view.dispatch({
      changes: { from: head, to: old.length - tail, insert: text.slice(head, text.length - tail) },
      effects: effect,
      annotations: [WRITTEN.of(true), Transaction.addToHistory.of(!isFirst)],
      userEvent: "write",
    });
  }

  get state(): PaneState {
    return this.root.dataset.state as PaneState;
  }

  /** A pane that is behind the other is locked, because an edit would make it the source and replace the newer text. */
  set state(state: PaneState) {
    const isBehind = state === "stale" || state === "pending";
    this.root.dataset.state = state;
    find(".badge", this.root).textContent = BADGES[state];
    this.copyButton.disabled = isBehind;
    if (isBehind !== this.view.state.readOnly)
      this.view.dispatch({ effects: this.lock.reconfigure(EditorState.readOnly.of(isBehind)) });
  }

  /** Underlines those diagnostics that have a place in the present text, in place of the last ones. */
  underline(diagnostics: readonly Diagnostic[]): void {
    const offsetOf = documentOffsets(this.view.state);
    const marks = diagnostics.flatMap(({ severity, code, summary, detail, subject }) => {
      if (!subject?.span) return [];
      const [from, to] = [offsetOf(subject.span.start), offsetOf(subject.span.end)];
      return { from, to, severity, source: code, message: inert(`${summary}. ${detail}`) };
    });
    this.view.dispatch(setDiagnostics(this.view.state, marks));
  }

  /** Puts the cursor at the start of a span. */
  reveal(span: Span): void {
    this.view.dispatch({ selection: { anchor: documentOffsets(this.view.state)(span.start) }, scrollIntoView: true });
    this.view.focus();
  }

  /** Runs `change`, which may resize what is above the pane. A pane that is being typed in stays where it is on screen. */
  holdStill(change: () => void): void {
    const { top } = this.root.getBoundingClientRect();
    change();
    if (this.view.hasFocus) scrollBy(0, this.root.getBoundingClientRect().top - top);
  }

  private stateFor(text: string): EditorState {
    return EditorState.create({ doc: text, extensions: [this.extensions, keepLineEnds(text)] });
  }

  private async copy(): Promise<void> {
    try {
      await navigator.clipboard.writeText(this.text);
      this.copyButton.textContent = "Copied";
    } catch {
      this.copyButton.textContent = "Cannot copy";
    }
    setTimeout(() => this.copyButton.replaceChildren("Copy"), 1500);
  }
}
