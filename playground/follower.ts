import type { Syntax } from "../src/config/decode/index.ts";
import type { Shelf } from "../src/config/schema/index.ts";
import { type Diagnostic, isDiagnosticError } from "../src/core/diagnostics/index.ts";
import { checkText } from "./check-text.ts";
import type { Texts, Work } from "./draft-format.ts";
import type { Pack, PackShelf } from "./pack-shelf.ts";
import type { Pane } from "./pane.ts";
import type { Settings } from "./settings.ts";
import { otherSyntax, translateText } from "./translate-text.ts";

/** How a conversion of the `source` pane's text stands. */
export type Progress =
  | { readonly kind: "loading"; readonly pack: Pack }
  | {
      readonly kind: "converted";
      readonly diagnostics: readonly Diagnostic[];
      /** What `check` found. It does not stop a conversion. */
      readonly findings: readonly Diagnostic[];
      readonly used: readonly Pack[];
    }
  | { readonly kind: "failed"; readonly diagnostics: readonly Diagnostic[] };

export interface FollowerOptions {
  readonly panes: Readonly<Record<Syntax, Pane>>;
  readonly packs: PackShelf;
  readonly settings: () => Settings;
  readonly report: (progress: Progress, source: Pane) => void;
}

/** Milliseconds without an edit before converting. */
const PAUSE = 120;

/** Keeps the other pane in step with the one that was edited last, which it never writes to. */
export class Follower {
  private readonly options: FollowerOptions;
  private source: Syntax = "hcl";
  private layout = "";
  private underWay = new AbortController();
  private timer: ReturnType<typeof setTimeout> | undefined;

  constructor(options: FollowerOptions) {
    this.options = options;
  }

  get work(): Work {
    const { panes, settings } = this.options;
    return { source: this.source, hcl: panes.hcl.text, json: panes.json.text, layout: this.layout, ...settings() };
  }

  /** Starts over with other texts. */
  open({ source, hcl, json, layout }: Texts): void {
    const { panes } = this.options;
    panes.hcl.open(hcl);
    panes.json.open(json);
    this.layout = layout;
    this.follow(source);
  }

  /** Converts anew, by default from the same pane. Any conversion under way is abandoned. */
  follow(source: Syntax = this.source): void {
    const { panes } = this.options;
    const target = panes[otherSyntax(source)];
    this.source = source;
    panes[source].state = "source";
    if (target.state !== "stale") target.state = "pending";
    target.underline([]);
    this.underWay.abort();
    this.underWay = new AbortController();
    const { signal } = this.underWay;
    clearTimeout(this.timer);
    this.timer = setTimeout(async () => {
      const progress = await this.convert(signal).catch(
        (thrown: unknown): Progress => ({ kind: "failed", diagnostics: signal.aborted ? [] : diagnosticsOf(thrown) }),
      );
      if (signal.aborted) return;
      if (progress.kind === "failed") target.state = "stale";
      this.options.report(progress, panes[source]);
    }, PAUSE);
  }

  private async convert(signal: AbortSignal): Promise<Progress> {
    const { work } = this;
    const { result, used } = await this.withPacks((shelf) => translateText(work, shelf), signal);
    const { text, diagnostics } = result;
    if (text === undefined) return { kind: "failed", diagnostics };
    const target = this.options.panes[otherSyntax(work.source)];
    target.text = text;
    target.state = "current";
    if (work.source === "hcl") this.layout = work.hcl;
    // Checking may need more packs. The conversion stands even if they do not come.
    const findings = await this.withPacks((shelf) => checkText(work, shelf), signal).then(
      (checked) => checked.result,
      (thrown: unknown) => (isDiagnosticError(thrown) ? [thrown.diagnostic] : Promise.reject(thrown)),
    );
    const isRepeated = (diagnostic: Diagnostic): boolean => findings.some((each) => isSameProblem(each, diagnostic));
    return { kind: "converted", diagnostics: diagnostics.filter((each) => !isRepeated(each)), findings, used };
  }

  /** Runs `job` once the packs that it opens are here. Rejects if one cannot be loaded, or after `signal`. */
  private async withPacks<T>(job: (shelf: Shelf) => T, signal: AbortSignal): Promise<{ result: T; used: Pack[] }> {
    const { panes, packs, report } = this.options;
    while (true) {
      const attempt = packs.attempt(job);
      if (!("missing" in attempt)) return attempt;
      report({ kind: "loading", pack: attempt.missing }, panes[this.source]);
      await packs.load(attempt.missing);
      signal.throwIfAborted();
    }
  }
}

/** Anything but a `DiagnosticError` is a bug, and goes to the console. */
function diagnosticsOf(thrown: unknown): Diagnostic[] {
  if (isDiagnosticError(thrown)) return [thrown.diagnostic];
  reportError(thrown);
  return [];
}

function isSameProblem(left: Diagnostic, right: Diagnostic): boolean {
  return left.code === right.code && left.subject?.span?.start === right.subject?.span?.start;
}
