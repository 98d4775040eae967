import { syntaxHighlighting } from "@codemirror/language";
import { setDiagnostics } from "@codemirror/lint";
import { Annotation, type Extension } from "@codemirror/state";
import { EditorView } from "@codemirror/view";
import { classHighlighter } from "@lezer/highlight";
import { basicSetup } from "codemirror";
import { type Diagnostic, inert, type Span } from "../src/core/diagnostics/index.ts";
import { find } from "./elements.ts";

export type PaneState = "source" | "current" | "pending" | "stale";

const BADGES: Readonly<Record<PaneState, string>> = {
  source: "Source",
  current: "Converted",
  pending: "Converting…",
  stale: "Out of date",
};

/** Marks a change that the user did not type. */
const WRITTEN = Annotation.define<true>();

/** One editor, with its badge and its copy button. */
export class Pane {
  private readonly root: HTMLElement;
  private readonly view: EditorView;
  private readonly copyButton: HTMLButtonElement;

  constructor(root: HTMLElement, language: Extension, onEdit: () => void) {
    this.root = root;
    this.copyButton = find("button", root);
    this.copyButton.addEventListener("click", () => this.copy());
    this.view = new EditorView({
      parent: find(".editor", root),
      extensions: [
        basicSetup,
        language,
        syntaxHighlighting(classHighlighter),
        EditorView.lineWrapping,
        EditorView.contentAttributes.of({ "aria-labelledby": `${root.id}-name ${root.id}-badge` }),
        EditorView.updateListener.of(({ transactions }) => {
          if (transactions.some((each) => each.docChanged && !each.annotation(WRITTEN))) onEdit();
        }),
      ],
    });
  }

  get text(): string {
    return this.view.state.doc.toString();
  }

  /** Replaces only what differs, which keeps the scroll position. The user can undo it. */
  set text(text: string) {
    const old = this.text;
    if (text === old) return;
    const shorter = Math.min(old.length, text.length);
    let [head, tail] = [0, 0];
    while (head < shorter && old[head] === text[head]) head++;
    while (head + tail < shorter && old.at(-1 - tail) === text.at(-1 - tail)) tail++;
    this.view.dispatch({
      changes: { from: head, to: old.length - tail, insert: text.slice(head, text.length - tail) },
      annotations: WRITTEN.of(true),
      userEvent: "write",
    });
  }

  get state(): PaneState {
    return this.root.dataset.state as PaneState;
  }

  set state(state: PaneState) {
    this.root.dataset.state = state;
    find(".badge", this.root).textContent = BADGES[state];
    this.copyButton.disabled = state === "stale" || state === "pending";
  }

  /** Underlines those diagnostics that have a place in the present text, in place of the last ones. */
  underline(diagnostics: readonly Diagnostic[]): void {
    const marks = diagnostics.flatMap(({ severity, code, summary, detail, subject }) =>
      subject?.span
        ? [{ ...this.range(subject.span), severity, source: code, message: inert(`${summary}. ${detail}`) }]
        : [],
    );
    this.view.dispatch(setDiagnostics(this.view.state, marks));
  }

  /** Puts the cursor at the start of a span. */
  reveal(span: Span): void {
    this.view.dispatch({ selection: { anchor: this.range(span).from }, scrollIntoView: true });
    this.view.focus();
  }

  private range({ start, end }: Span): { from: number; to: number } {
    const { length } = this.view.state.doc;
    return { from: Math.min(start, length), to: Math.min(end, length) };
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
