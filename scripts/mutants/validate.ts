// Asks the real engine about a folder. It sees only the filesystem mirror, and no credentials.
import { spawnSync } from "node:child_process";
import { join } from "node:path";
import { ENGINE_ENV } from "../../test/support/engine.ts";
import { TOOLS } from "../conda.ts";

export interface EngineError {
  readonly summary: string;
  readonly detail: string;
  /** It points at a place in the configuration. */
  readonly isPlaced?: boolean;
}

/** Throws unless the engine ran to a verdict, so that a crash never passes for a rejection. */
export function terraform(cwd: string, ...args: string[]): { readonly isOk: boolean; readonly stdout: string } {
  const program = join(TOOLS, "test/bin/terraform");
  const { status, stdout, stderr, error } = spawnSync(program, args, {
    cwd,
    env: ENGINE_ENV,
    encoding: "utf8",
    maxBuffer: 2 ** 28,
  });
  if (status !== 0 && status !== 1) throw error ?? new Error(`terraform ${args[0]} broke in ${cwd}:\n${stderr}`);
  return { isOk: status === 0, stdout };
}

/** The errors of `init`, which touches no backend here. */
export function initErrors(cwd: string): EngineError[] {
  const { isOk, stdout } = terraform(cwd, "init", "-backend=false", "-json");
  if (isOk) return [];
  const errors = stdout
    .split("\n")
    .filter((line) => line.startsWith("{"))
    .flatMap((line) => JSON.parse(line).diagnostic ?? []);
  return errors.some(isError) ? onlyErrors(errors) : [{ summary: "init failed", detail: "" }];
}

export function validateErrors(cwd: string): EngineError[] {
  return onlyErrors(JSON.parse(terraform(cwd, "validate", "-json", "-no-tests").stdout).diagnostics);
}

type EngineDiagnostic = EngineError & { readonly severity: string; readonly range?: object };

function isError({ severity }: EngineDiagnostic): boolean {
  return severity === "error";
}

function onlyErrors(diagnostics: readonly EngineDiagnostic[]): EngineError[] {
  return diagnostics
    .filter(isError)
    .map(({ summary, detail, range }) => ({ summary, detail, isPlaced: range !== undefined }));
}
