// Has an engine fetch one provider into a scratch folder, and list its schema.
import { type SpawnSyncReturns, spawnSync } from "node:child_process";
import { mkdirSync, mkdtempSync, rmSync, symlinkSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import {
  LOCK_FILE,
  type ProviderSchema,
  parseLockFile,
  type Requirement,
  readSchemaDocument,
  wantedVersion,
} from "../../config/schema/index.ts";
import { DiagnosticError } from "../../core/diagnostics/index.ts";
import type { EngineName } from "../../core/functions/index.ts";
import { accessing, readSource } from "../index.ts";
import { explainEngineFailure, pullFailure } from "./pull-failure.ts";
import { findLocalProvider, type LocalProvider } from "./pull-local.ts";

const PROGRAMS: Readonly<Record<EngineName, string>> = { terraform: "terraform", opentofu: "tofu" };

/** The longest that one run of the engine may take. The largest providers are downloads of over 100 MB. */
const TIMEOUT_MS = 15 * 60 * 1000;

/** The longest string that Node can hold. */
const MAX_OUTPUT = 2 ** 29 - 24;

/** Settings for the user's own module, which would send the engine to its backend, its logs or another provider process. */
const MODULE_SETTINGS = /^TF_(?:CLI_ARGS|DATA_DIR|WORKSPACE|LOG|ENCRYPTION|REATTACH_PROVIDERS|VAR_)/i;

/** Paths that would lead elsewhere from the scratch folder if they stayed relative. */
const PATH_SETTINGS = ["TF_CLI_CONFIG_FILE", "TERRAFORM_CONFIG", "TF_PLUGIN_CACHE_DIR"];

export interface FetchedSchema {
  readonly version: string;
  readonly schema: ProviderSchema;
}

/**
 * Runs `named`, or else the engine that wrote the lock file, or else the first that is on the PATH.
 * Throws a `DiagnosticError` if it gives no schema.
 */
export function fetchSchema(requirement: Requirement, named: EngineName | undefined): FetchedSchema {
  const local = findLocalProvider(requirement);
  const engines = named ? [named] : [requirement.engine ?? "terraform", "terraform" as const, "opentofu" as const];
  const programs = [...new Set(engines)].map((engine) => PROGRAMS[engine]);
  for (const program of programs) {
    const scratch = accessing(tmpdir(), () => mkdtempSync(join(tmpdir(), "terrajson-")), "write");
    try {
      accessing(scratch, () => prepareScratch(scratch, requirement, local), "write");
      const fetched = askEngine(program, scratch, requirement, local.installed === undefined);
      if (fetched) return fetched;
    } finally {
      rmSync(scratch, { recursive: true, force: true });
    }
  }
  const detail = `Cannot run ${programs.join(" or ")}. Install it on the PATH, or pass --schema FILE.`;
  throw new DiagnosticError(pullFailure(requirement, detail));
}

/** In the user's module the engine would insist on its backend and its modules, so it gets one that has only the provider. */
function prepareScratch(scratch: string, requirement: Requirement, local: LocalProvider): void {
  const version = wantedVersion(requirement);
  const wanted = { source: requirement.source ?? requirement.address, ...(version && { version }) };
  writeFileSync(join(scratch, "main.tf.json"), JSON.stringify({ terraform: { required_providers: { wanted } } }));
  if (local.lockEntry) writeFileSync(join(scratch, LOCK_FILE), local.lockEntry);
  if (local.mirror) symlinkSync(local.mirror, join(scratch, "terraform.d"), "junction");
  if (local.installed) {
    mkdirSync(join(scratch, ".terraform"));
    symlinkSync(local.installed, join(scratch, ".terraform", "providers"), "junction");
  }
}

/** Gives `undefined` if the program is not on the PATH. */
function askEngine(
  program: string,
  scratch: string,
  requirement: Requirement,
  needsInit: boolean,
): FetchedSchema | undefined {
  const fail = (detail: string): never => {
    throw new DiagnosticError(pullFailure(requirement, detail));
  };
  const steps = [...(needsInit ? [["init", "-backend=false", "-input=false"]] : []), ["providers", "schema", "-json"]];
  let output = "";
  for (const step of steps) {
    const run = runEngine(program, [...step, "-no-color"], scratch);
    if ((run.error as NodeJS.ErrnoException | undefined)?.code === "ENOENT") return undefined;
    if (run.status !== 0 || run.error) fail(explainEngineFailure(program, step[0] === "init", run));
    output = run.stdout;
    if (step[0] === "init" && isOverridden(output, requirement.address))
      fail(
        "The engine's dev_overrides replace this provider with a build of no version. Pass its schema with --schema.",
      );
  }
  const { address } = requirement;
  const schema = readSchemaDocument(parseOutput(output) ?? fail(notJson(program)), program).get(address);
  const version = parseLockFile(readSource(join(scratch, LOCK_FILE))).providers.get(address)?.version;
  return schema && version ? { version, schema } : fail(`${program} listed no schema for it. Check the address.`);
}

function runEngine(program: string, args: readonly string[], cwd: string): SpawnSyncReturns<string> {
  const env = Object.fromEntries(Object.entries(process.env).filter(([name]) => !MODULE_SETTINGS.test(name)));
  for (const name of PATH_SETTINGS) if (env[name]) env[name] = resolve(env[name]);
  return spawnSync(program, args, {
    cwd,
    env: { ...env, CHECKPOINT_DISABLE: "1" },
    stdio: ["ignore", "pipe", "pipe"],
    encoding: "utf8",
    maxBuffer: MAX_OUTPUT,
    timeout: TIMEOUT_MS,
  });
}

/** `init` warns of each overridden provider in a line such as ` - acme/acme in /home/me/go/bin`. */
function isOverridden(initOutput: string, address: string): boolean {
  return initOutput.includes("development overrides") && initOutput.includes(` - ${address} in`);
}

function parseOutput(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch {
    return undefined;
  }
}

function notJson(program: string): string {
  return `${program} printed something other than JSON. If a wrapper stands in for it, put the real program first on the PATH.`;
}
