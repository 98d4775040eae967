import { basename } from "node:path";
import { type CheckContext, checkModule, silence, wentUnchecked } from "../../config/check/index.ts";
import { sayOnce } from "../../config/convert/index.ts";
import { type DecodeOptions, findString } from "../../config/decode/index.ts";
import { isLocalSource, type LoadedModule } from "../../config/modules/index.ts";
import type { Diagnostic, Source } from "../../core/diagnostics/index.ts";
import { DISK, describeFailure, isDirectory, isWithin, realPath } from "../../files/index.ts";
import { decodeOptions, type Input, noConfiguration, type ReadOptions } from "../../files/trees/index.ts";
import { contextOf, looksLikeRoot } from "./check-context.ts";
import { type Job, type JobInput, type JobOptions, jobsOf } from "./check-jobs.ts";

export interface CheckOptions extends ReadOptions, JobOptions {
  /** Called before each module is checked. */
  readonly onModule?: ((directory: string, done: number, total: number) => void) | undefined;
}

export interface CheckResult {
  /** How many files were checked. */
  readonly files: number;
  /** How many modules those files are in. */
  readonly modules: number;
  /** How many of the modules went unchecked in part, for want of a provider's schema. */
  readonly unchecked: number;
  /** How many findings `terrajson-ignore` comments silenced. */
  readonly silenced: number;
  readonly diagnostics: readonly Diagnostic[];
}

/** Reports what the engine would reject or silently misread in files, modules or trees of modules. It needs no `init`. */
export function check(inputs: readonly Input[], options: CheckOptions = {}): CheckResult {
  const settings = decodeOptions(options);
  const jobs = jobsOf(inputs, options);
  if (jobs.length === 0) throw noConfiguration();
  const given = inputs.flatMap((input) => (typeof input === "string" && isDirectory(input) ? realPath(input) : []));
  const run = new CheckRun(settings, given);
  for (const [done, job] of jobs.entries()) {
    options.onModule?.(job.directory ?? "", done, jobs.length);
    run.checkJob(job);
  }
  return run.result();
}

/** What is known of one module while it is checked, perhaps first in part and then whole. */
interface Progress {
  /** The base names of the files whose findings are reported. */
  readonly files: Set<string>;
  isUnchecked: boolean;
}

class CheckRun {
  private readonly settings: DecodeOptions;
  /** The real paths of the directories among the inputs. */
  private readonly given: readonly string[];
  /** By real directory, or by job for what is on no disk or stands alone. */
  private readonly modules = new Map<string | Job, Progress>();
  private readonly followed = new Set<string>();
  private readonly diagnostics = new Set<Diagnostic>();
  private silenced = 0;

  constructor(settings: DecodeOptions, given: readonly string[]) {
    this.settings = settings;
    this.given = given;
  }

  checkJob(job: Job): void {
    const { tree, directory, read } = job;
    const progress = this.progressOf(directory !== undefined && tree.fileSystem === DISK ? realPath(directory) : job);
    try {
      const module =
        directory === undefined ? tree.open(read(), this.settings) : tree.openPlanned(directory, read, this.settings);
      const { files, failures = [] }: JobInput = module.input;
      for (const failure of failures) this.diagnostics.add(failure);
      const isCalled = job.isCalled ?? (directory !== undefined && directory !== "." && !looksLikeRoot(module.index));
      this.checkFiles(contextOf(module, isCalled, tree.fileSystem === DISK), files, progress);
      if (job.followsCalls) this.followCalls(module);
    } catch (thrown) {
      const failure = describeFailure(thrown, directory ?? "");
      if (failure.code.startsWith("schema/")) progress.isUnchecked = true;
      this.diagnostics.add(failure);
    }
  }

  result(): CheckResult {
    const modules = [...this.modules.values()];
    return {
      files: modules.reduce((sum, { files }) => sum + files.size, 0),
      modules: modules.length,
      unchecked: modules.filter(({ isUnchecked }) => isUnchecked).length,
      silenced: this.silenced,
      diagnostics: [...this.diagnostics].filter(sayOnce()),
    };
  }

  /** Every finding of every module passes through here. */
  private checkFiles(module: CheckContext, files: readonly Source[], progress: Progress): void {
    const wanted = files.filter(({ name }) => !progress.files.has(basename(name)));
    if (wanted.length === 0) return;
    for (const { name } of wanted) progress.files.add(basename(name));
    progress.isUnchecked ||= wentUnchecked(module.index.module);
    const { remaining, count } = silence(checkModule(module, wanted), module.index.module, wanted);
    this.silenced += count;
    for (const finding of remaining) this.diagnostics.add(finding);
  }

  /** Checks the local modules that a module calls, where they lie outside the given directories. */
  private followCalls(caller: LoadedModule): void {
    for (const call of caller.index.calls.values()) {
      const called = isLocalSource(findString(call.body, "source") ?? "") ? caller.called(call) : undefined;
      if (!called || called === "absent") continue;
      const real = realPath(called.input.directory ?? ".");
      if (this.followed.has(real) || this.given.some((directory) => isWithin(directory, real))) continue;
      this.followed.add(real);
      for (const failure of called.input.unread?.values() ?? []) this.diagnostics.add(failure);
      const files = called.index.files.map(({ source }) => source);
      if (files.length > 0) this.checkFiles(contextOf(called, true, true), files, this.progressOf(real));
      this.followCalls(called);
    }
  }

  private progressOf(key: string | Job): Progress {
    const progress = this.modules.get(key) ?? { files: new Set(), isUnchecked: false };
    this.modules.set(key, progress);
    return progress;
  }
}
