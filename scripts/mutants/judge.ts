// The verdicts of the engine and of `check` on the mutants of one module.
import { cpSync, existsSync, mkdirSync, readFileSync, renameSync, rmSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { LOCK_FILE, parseLockFile } from "../../src/config/schema/index.ts";
import { type Diagnostic, Source } from "../../src/core/diagnostics/index.ts";
import { check } from "../../src/entries/index.ts";
import { ENGINE_PACKAGES } from "../conda.ts";
import { digest } from "./edit.ts";
import type { Baseline, Files } from "./generate.ts";
import { type EngineError, initErrors, validateErrors } from "./validate.ts";

export interface Verdicts {
  /** Where the mutant is, beside the engine's verdict. */
  readonly folder: string;
  readonly engine: readonly EngineError[];
  readonly check: readonly Diagnostic[];
}

export type Outcome = "caught" | "missed" | "passed" | "false error";

export function outcomeOf({ engine, check }: Verdicts): Outcome {
  if (engine.length > 0) return check.length > 0 ? "caught" : "missed";
  return check.length > 0 ? "false error" : "passed";
}

const VERDICT = "verdict.txt";

function writeFiles(folder: string, files: Files): void {
  for (const [name, text] of Object.entries(files)) {
    mkdirSync(dirname(join(folder, name)), { recursive: true });
    writeFileSync(join(folder, name), text);
  }
}

/** Whether the engine only says that what was installed for the baseline does not do for the mutant. */
function asksForInit({ summary, detail }: EngineError): boolean {
  return /(terraform|tofu) init/.test(`${summary} ${detail}`);
}

/** Runs `init` once, and gives the folder that has its results. */
function install({ name, files }: Baseline, cache: string): string {
  const folder = join(cache, `${name}-installed-${digest([ENGINE_PACKAGES, files]).slice(0, 12)}`);
  if (existsSync(join(folder, VERDICT))) return folder;
  writeFiles(folder, files);
  const [problem] = initErrors(folder);
  if (problem) throw new Error(`The engine cannot install ${name}: ${problem.summary}. ${problem.detail}`);
  const path = join(folder, LOCK_FILE);
  const lock = parseLockFile(new Source(path, existsSync(path) ? readFileSync(path, "utf8") : ""));
  // With checksums in the lock file, the engine would read each provider whole for every mutant.
  const entries = [...lock.providers.values()].map(
    ({ source, version }) => `provider "${source}" {\n  version = "${version}"\n}\n`,
  );
  writeFiles(folder, { [LOCK_FILE]: entries.join(""), [VERDICT]: "[]" });
  return folder;
}

function askEngine(files: Files, installed: string, scratch: string): EngineError[] {
  writeFiles(scratch, files);
  const data = join(installed, ".terraform");
  if (existsSync(data)) cpSync(data, join(scratch, ".terraform"), { recursive: true, verbatimSymlinks: true });
  let errors = validateErrors(scratch);
  if (errors.some(asksForInit)) {
    errors = initErrors(scratch);
    if (errors.length === 0) errors = validateErrors(scratch);
  }
  rmSync(scratch, { recursive: true });
  return errors;
}

/**
 * A judge for variants of a baseline. Both sides get the same files, with the lock file's versions. The engine's verdicts
 * are kept in `cache` by content. Throws if the engine rejects the baseline, since every mutant would then count as caught or missed.
 */
export function judgeOf(baseline: Baseline, cache: string): (files: Files) => Verdicts {
  const installed = install(baseline, cache);
  const lock = readFileSync(join(installed, LOCK_FILE), "utf8");
  const judge = (variant: Files): Verdicts => {
    const files = { ...variant, [LOCK_FILE]: lock };
    const folder = join(cache, `${baseline.name}-${digest([ENGINE_PACKAGES, files]).slice(0, 12)}`);
    const path = join(folder, VERDICT);
    if (!existsSync(path)) {
      const errors = askEngine(files, installed, `${folder}-${process.pid}`);
      writeFiles(folder, { ...files, [`${VERDICT}.new`]: JSON.stringify(errors, undefined, 2) });
      renameSync(`${path}.new`, path);
    }
    return {
      folder,
      engine: JSON.parse(readFileSync(path, "utf8")),
      check: check([folder], { ignore: false }).diagnostics.filter(({ severity }) => severity === "error"),
    };
  };
  const [problem] = judge(baseline.files).engine;
  if (problem)
    throw new Error(`The engine rejects the baseline ${baseline.name}: ${problem.summary}. ${problem.detail}`);
  return judge;
}

/** A disagreement, in the words of the side that found an error. */
export function describeVerdicts({ engine, check }: Verdicts): string {
  const [first] = [...engine, ...check];
  return first ? `${first.summary}: ${first.detail.replaceAll("\n", " ").slice(0, 200)}` : "";
}
