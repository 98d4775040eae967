// Pulls schemas into the cache.
import { brotliCompressSync, constants } from "node:zlib";
import {
  encodePack,
  type PullResult,
  parseEngine,
  type Requirement,
  wantedVersion,
} from "../../config/schema/index.ts";
import { isDiagnosticError } from "../../core/diagnostics/index.ts";
import { writeFile } from "../write/index.ts";
import { cachedPacks } from "./pack-directory.ts";
import { type FetchedSchema, fetchSchema } from "./pull-engine.ts";

export interface PullOptions {
  /** `terraform` or `opentofu`. By default the one that wrote the lock file, or else the first on the PATH. */
  readonly engine?: string | undefined;
  /** Called before the engine is asked for a provider, which can take minutes. */
  readonly onPull?: ((address: string) => void) | undefined;
}

/** A function that pulls a provider's schema. It asks the engine once for each version, even if that fails. */
export function createPuller({ engine, onPull }: PullOptions): (requirement: Requirement) => PullResult {
  const named = engine === undefined ? undefined : parseEngine(engine).name;
  const results = new Map<string, PullResult>();
  const pull = (requirement: Requirement): PullResult => {
    onPull?.(requirement.address);
    try {
      const fetched = fetchSchema(requirement, named);
      storePack(requirement.address, fetched);
      return fetched;
    } catch (thrown) {
      if (!isDiagnosticError(thrown)) throw thrown;
      return { failure: thrown.diagnostic };
    }
  };
  return (requirement) => {
    const key = `${requirement.address} ${wantedVersion(requirement)}`;
    const result = results.get(key) ?? pull(requirement);
    results.set(key, result);
    return result;
  };
}

function storePack(address: string, { version, schema }: FetchedSchema): void {
  const path = cachedPacks().path(address, version);
  const pack = encodePack(schema, (bytes) =>
    brotliCompressSync(bytes, { params: { [constants.BROTLI_PARAM_QUALITY]: 5 } }),
  );
  writeFile(path, pack);
}
