import { convertOne } from "../src/config/convert/index.ts";
import type { Syntax } from "../src/config/decode/index.ts";
import type { Engine } from "../src/config/schema/index.ts";
import { type Diagnostic, isDiagnosticError, Source } from "../src/core/diagnostics/index.ts";
import type { Pack, PackShelf } from "./pack-shelf.ts";
import type { Pane } from "./pane.ts";

export interface Settings {
  readonly engine: Engine | undefined;
  readonly guess: boolean;
}

/** How a conversion of the `source` pane's text stands. */
export type Progress =
  | { readonly kind: "loading"; readonly pack: Pack }
  | { readonly kind: "converted"; readonly diagnostics: readonly Diagnostic[]; readonly used: readonly Pack[] }
  | { readonly kind: "failed"; readonly diagnostics: readonly Diagnostic[] };

export interface FollowerOptions {
  readonly panes: Readonly<Record<Syntax, Pane>>;
  readonly packs: PackShelf;
  readonly settings: () => Settings;
  readonly report: (progress: Progress, source: Pane) => void;
}

const FILENAMES: Readonly<Record<Syntax, string>> = { hcl: "main.tf", json: "main.tf.json" };

/** Milliseconds without an edit before converting. */
const PAUSE = 120;

/** Keeps the other pane in step with the one that was edited last, which it never writes to. */
export class Follower {
  private readonly options: FollowerOptions;
  private from: Syntax = "hcl";
  private revision = 0;
  private timer: ReturnType<typeof setTimeout> | undefined;

  constructor(options: FollowerOptions) {
    this.options = options;
  }

  /** Converts anew, by default from the same pane. Any conversion under way is abandoned. */
  follow(from: Syntax = this.from): void {
    const to = from === "hcl" ? "json" : "hcl";
    const { panes, report } = this.options;
    const revision = ++this.revision;
    this.from = from;
    panes[from].state = "source";
    if (panes[to].state !== "stale") panes[to].state = "pending";
    panes[to].underline([]);
    clearTimeout(this.timer);
    this.timer = setTimeout(() => {
      this.convert(from, to, revision).catch((thrown: unknown) => {
        if (!isDiagnosticError(thrown)) reportError(thrown);
        if (revision !== this.revision) return;
        panes[from].underline([]);
        panes[to].state = "stale";
        report({ kind: "failed", diagnostics: isDiagnosticError(thrown) ? [thrown.diagnostic] : [] }, panes[from]);
      });
    }, PAUSE);
  }

  private async convert(from: Syntax, to: Syntax, revision: number): Promise<void> {
    const { panes, packs, settings, report } = this.options;
    const files = [new Source(FILENAMES[from], panes[from].text)];
    while (revision === this.revision) {
      const attempt = packs.attempt((bundled) =>
        convertOne({ files }, { ...settings(), to, catalog: { given: new Map(), bundled } }),
      );
      if ("missing" in attempt) {
        report({ kind: "loading", pack: attempt.missing }, panes[from]);
        await packs.load(attempt.missing);
        continue;
      }
      const { text, diagnostics } = attempt.result;
      panes[from].underline(diagnostics);
      if (text !== undefined) panes[to].text = text;
      panes[to].state = text === undefined ? "stale" : "current";
      report(
        text === undefined ? { kind: "failed", diagnostics } : { kind: "converted", diagnostics, used: attempt.used },
        panes[from],
      );
      return;
    }
  }
}
