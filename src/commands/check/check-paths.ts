import { existsSync } from "node:fs";
import { join, resolve } from "node:path";
import { type CheckContext, checkModule, wentUnchecked } from "../../config/check/index.ts";
import { sayOnce } from "../../config/convert/index.ts";
import {
  type Block,
  type DecodeOptions,
  decodeModule,
  fileRole,
  findString,
  type Module,
} from "../../config/decode/index.ts";
import { indexOf } from "../../config/modules/index.ts";
import { type Diagnostic, isDiagnosticError, type Source } from "../../core/diagnostics/index.ts";
import { describeFailure, engineFiles, readSource } from "../../files/index.ts";
import { decodeOptions, type Input, modulesOf, noConfiguration, type ReadOptions } from "../../files/trees/index.ts";

export interface CheckOptions extends ReadOptions {
  /** Honour `.gitignore`, `.terraformignore` and `.terrajsonignore`. Default true. */
  readonly ignore?: boolean | undefined;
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
  readonly diagnostics: readonly Diagnostic[];
}

/** Reports what the engine would reject or silently misread in files, modules or trees of modules. It needs no `init`. */
export function check(inputs: readonly Input[], options: CheckOptions = {}): CheckResult {
  const settings = decodeOptions(options);
  const jobs = modulesOf(inputs, options);
  if (jobs.length === 0) throw noConfiguration();
  let files = 0;
  let unchecked = 0;
  const diagnostics = jobs.flatMap(({ directory, load }, done) => {
    options.onModule?.(directory ?? "", done, jobs.length);
    try {
      const input = load();
      files += input.files.length;
      const module = decodeModule(
        { ...input, files: [...input.files, ...(input.neighbours ?? [])], neighbours: [] },
        settings,
      );
      if (wentUnchecked(module)) unchecked++;
      const called = (call: Block): CheckContext | "absent" | undefined => {
        const source = findString(call.body, "source");
        if (directory === undefined || !source || !/^\.\.?\//.test(source)) return undefined;
        if (!existsSync(resolve(directory, source))) return "absent";
        const inner = readCalled(join(directory, source), settings);
        return inner && { index: indexOf(inner), called: () => undefined };
      };
      return checkModule({ index: indexOf(module), called }, input.files);
    } catch (thrown) {
      const failure = describeFailure(thrown, directory ?? "");
      if (failure.code.startsWith("schema/")) unchecked++;
      return [failure];
    }
  });
  return { files, modules: jobs.length, unchecked, diagnostics: [...new Set(diagnostics)].filter(sayOnce()) };
}

/** A called module, for its variables. What is wrong with it is reported when it is checked itself. */
function readCalled(directory: string, { engine }: DecodeOptions): Module | undefined {
  try {
    const files: Source[] = engineFiles(directory)
      .filter((path) => fileRole(path)?.kind === "module")
      .map(readSource);
    return decodeModule({ files }, { engine, catalog: { given: new Map() } });
  } catch (thrown) {
    if (!isDiagnosticError(thrown)) throw thrown;
    return undefined;
  }
}
