// What all the modules of one resolution share.

import { type Diagnostic, DiagnosticError, error, type Location, warning } from "../../core/diagnostics/index.ts";
import { functionsOf, type Host } from "../../core/functions/index.ts";
import type { Environment } from "../../core/hcl/index.ts";
import type { Value } from "../../core/value/index.ts";
import type { Argument, Block } from "../decode/index.ts";
import type { ModuleIndex } from "../modules/index.ts";
import type { Engine, LockFile } from "../schema/index.ts";
import { type Cell, Scheduler } from "./lazy.ts";
import { loadErrors } from "./load-errors.ts";

/** Of resources, modules and dynamic blocks together. Real plans have a few thousand. */
const MAX_INSTANCES = 200_000;
export const MAX_MODULE_DEPTH = 32;

/** Where a configuration comes from. Directories are relative to the root module's, with slashes. */
export interface Tree {
  readonly root: ModuleIndex;
  readonly lock: LockFile | undefined;
  readonly host: Host;
  readonly workspace: string;
  /** Gives `undefined` if there is no such directory. */
  load(directory: string): ModuleIndex | undefined;
  /** Where the path of a local module leads. The engine follows its links, and goes on from there. */
  local(path: string): string;
  /** Where `init` put the module of a call, such as `a.b`, if that is still the one that is asked for. */
  installed(key: string, source: string, version: string | undefined): string | undefined;
}

/** A value that was given for a variable of the root module. */
export interface Supplied {
  /** It is text from the command line or the environment, or else a value from a file. */
  readonly value: string | Value;
  readonly at?: Location | undefined;
}

/** Finds more in each module when it is loaded. An error ends the resolution. */
export type Inspect = (index: ModuleIndex, engine: Engine) => readonly Diagnostic[];

export class Setting {
  readonly tree: Tree;
  readonly engine: Engine;
  readonly call: NonNullable<Environment["call"]>;
  private readonly inspect: Inspect;
  private readonly scheduler: Scheduler;
  private readonly places = new WeakMap<Cell<unknown>, Location>();
  private readonly found = new Map<string, Diagnostic>();
  private readonly modules = new Map<string, ModuleIndex | undefined>();
  private readonly counts = new Map<string, number>();
  private instances = 0;

  constructor(tree: Tree, inspect: Inspect) {
    this.inspect = inspect;
    this.tree = tree;
    this.engine = tree.root.module.engine;
    this.call = functionsOf(this.engine.name, tree.host);
    this.scheduler = new Scheduler(
      (names, cell) =>
        new DiagnosticError(
          error("resolve/cycle", "These refer to each other", `${names.join(" -> ")}.`, this.places.get(cell)),
        ),
    );
  }

  get diagnostics(): Diagnostic[] {
    return [...this.found.values()];
  }

  /** Each is kept once, however many instances meet it. */
  report(diagnostic: Diagnostic): void {
    const { severity, summary, subject } = diagnostic;
    const key = JSON.stringify([severity, summary, subject?.source.name, subject?.span?.start]);
    if (!this.found.has(key)) this.found.set(key, diagnostic);
  }

  fail(summary: string, detail: string, at: Location | undefined): void {
    this.report(error("resolve/invalid", summary, detail, at));
  }

  warn(summary: string, detail: string, at?: Location): void {
    this.report(warning("resolve/incomplete", summary, detail, at));
  }

  /** A function that computes its result once. */
  lazily<T>(name: string, at: Location, compute: () => T): () => T {
    const cell: Cell<T> = { name, compute };
    this.places.set(cell, at);
    return () => this.scheduler.get(cell);
  }

  /** Counts the instances of one thing, before they are made. */
  expand(name: string, count: number, at: Location): void {
    this.instances += count - (this.counts.get(name) ?? 0);
    this.counts.set(name, count);
    if (this.instances > MAX_INSTANCES)
      throw new DiagnosticError(
        error(
          "input/too-large",
          "Too many instances",
          `The limit is ${MAX_INSTANCES}, of resources, modules and dynamic blocks together.`,
          at,
        ),
      );
  }

  /** Throws a `DiagnosticError` for a module that the engine would not load. */
  load(directory: string): ModuleIndex | undefined {
    if (!this.modules.has(directory)) {
      const index = directory === "." ? this.tree.root : this.tree.load(directory);
      const diagnostics = index ? [...loadErrors(index), ...this.inspect(index, this.engine)] : [];
      for (const diagnostic of diagnostics) this.report(diagnostic);
      const fatal = diagnostics.find(({ severity }) => severity === "error");
      if (fatal) throw new DiagnosticError(fatal);
      this.modules.set(directory, index);
    }
    return this.modules.get(directory);
  }
}

/** The variables that a part of a module has besides the module's own, such as `each`. */
export type Extra = ReadonlyMap<string, Value>;

export const NO_EXTRA: Extra = new Map();

/** The method of `Setting` that reports a problem. */
export type Reaction = "fail" | "warn";

/** One instance of a module, as its blocks see it. */
export interface Evaluator {
  readonly setting: Setting;
  readonly index: ModuleIndex;
  /** Such as `module.a[0].`, and empty in the root. */
  readonly prefix: string;
  /** A problem is reported, by default as an error, and gives an unknown. */
  evaluate(argument: Argument, extra?: Extra, reaction?: Reaction): Value;
  /** Reports each condition among these blocks that is known to fail. */
  verify(conditions: readonly Block[], subject: string, extra?: Extra): void;
}
