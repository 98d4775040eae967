import { spawnSync } from "node:child_process";
import { copyFileSync, existsSync, mkdirSync, mkdtempSync, rmSync, symlinkSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join, resolve } from "node:path";
import { brotliCompressSync, constants } from "node:zlib";
import writeFileAtomic from "write-file-atomic";
import { DiagnosticError, error, locatePath } from "../diagnostics/index.ts";
import {
  encodePack,
  LOCK_FILE,
  type LockFile,
  parseEngine,
  parseLockFile,
  readSchemaDocument,
} from "../schema/index.ts";
import { cachedPacks } from "./catalog.ts";
import { accessing, readSource } from "./read.ts";

export interface PulledSchema {
  readonly address: string;
  readonly version: string;
}

/**
 * Caches the schema of every provider that `init` installed for a module. It runs `terraform` or
 * `tofu` from the PATH: the one that `engine` names, or else the one that wrote the lock file.
 */
export function pullSchemas(directory: string, engine?: string): PulledSchema[] {
  const fail = (summary: string, detail: string): never => {
    throw new DiagnosticError(error("schema/pull", summary, detail, locatePath(directory)));
  };
  const lockPath = join(directory, LOCK_FILE);
  const installed = resolve(directory, process.env.TF_DATA_DIR || ".terraform", "providers");
  if (!existsSync(lockPath) || !existsSync(installed))
    fail("No providers are installed here", 'Run "terraform init -backend=false" in the module first.');
  const lock = parseLockFile(readSource(lockPath));
  const program = (engine === undefined ? lock.engine : parseEngine(engine).name) === "opentofu" ? "tofu" : "terraform";
  const run = askEngine(program, lock, lockPath, installed);
  if (run.error) fail(`Cannot run ${program}`, "Install it on the PATH, or name the other engine with --engine.");
  if (run.status !== 0)
    fail(
      `${program} could not list the schemas`,
      `${/Error: (.*)/.exec(run.stderr)?.[1] ?? "It failed"}. Run "${program} init -backend=false" again.`,
    );
  const schemas = readSchemaDocument(JSON.parse(run.stdout), `${program} providers schema -json`);
  const cache = cachedPacks();
  const compress = (bytes: Uint8Array): Uint8Array =>
    brotliCompressSync(bytes, { params: { [constants.BROTLI_PARAM_QUALITY]: 5 } });
  return [...lock.providers].flatMap(([address, { version }]) => {
    const schema = schemas.get(address);
    if (!schema) return [];
    const path = cache.path(address, version);
    accessing(
      path,
      () => {
        mkdirSync(dirname(path), { recursive: true });
        writeFileAtomic.sync(path, Buffer.from(encodePack(schema, compress)));
      },
      "write",
    );
    return [{ address, version }];
  });
}

/** In the module itself the engine would insist on its backend, so it is asked in a scratch module that has only the same providers. */
function askEngine(
  program: string,
  lock: LockFile,
  lockPath: string,
  installed: string,
): { error?: Error; status: number | null; stdout: string; stderr: string } {
  const scratch = mkdtempSync(join(tmpdir(), "terrajson-"));
  try {
    const required = [...lock.providers.values()].map(({ source }, at) => [`p${at}`, { source }]);
    writeFileSync(
      join(scratch, "main.tf.json"),
      JSON.stringify({ terraform: { required_providers: Object.fromEntries(required) } }),
    );
    copyFileSync(lockPath, join(scratch, LOCK_FILE));
    mkdirSync(join(scratch, ".terraform"));
    symlinkSync(installed, join(scratch, ".terraform", "providers"), "junction");
    const env = {
      ...process.env,
      TF_DATA_DIR: ".terraform",
      TF_CLI_ARGS: "",
      TF_WORKSPACE: "",
      CHECKPOINT_DISABLE: "1",
    };
    return spawnSync(program, ["providers", "schema", "-json", "-no-color"], {
      cwd: scratch,
      env,
      encoding: "utf8",
      maxBuffer: 2 ** 29 - 24,
    });
  } finally {
    rmSync(scratch, { recursive: true, force: true });
  }
}
