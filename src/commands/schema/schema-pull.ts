// The work of `schema pull`: which providers its arguments stand for.

import { existsSync, realpathSync } from "node:fs";
import { join } from "node:path";
import { type Body, type Declaration, declaredProviders, findString } from "../../config/decode/index.ts";
import { isLocalSource, ModuleTree } from "../../config/modules/index.ts";
import {
  BUILT_IN,
  isConstraint,
  LOCK_FILE,
  parseAddress,
  parseEngine,
  parseLockFile,
  type Requirement,
  requirementOn,
} from "../../config/schema/index.ts";
import { type Diagnostic, DiagnosticError, error, locatePath } from "../../core/diagnostics/index.ts";
import { DISK, engineFiles, isDirectory, readSource } from "../../files/index.ts";
import { createPuller, installFolder, type PullOptions } from "../../files/schemas/index.ts";

export interface PulledSchema {
  readonly address: string;
  readonly version: string;
}

/**
 * Caches schemas. A target is a module's directory or, if there is none of that name, `ADDRESS[@CONSTRAINT]`.
 * One provider that fails does not stop the others. A target that is neither throws a `DiagnosticError`.
 */
export function pullSchemas(
  targets: readonly string[],
  options: PullOptions = {},
): { pulled: PulledSchema[]; diagnostics: Diagnostic[] } {
  const pull = createPuller(options);
  const requirements = targets.flatMap((target) =>
    existsSync(target) && isDirectory(target) ? requirementsOfModule(target, options) : [parseTarget(target)],
  );
  const pulled = new Map<string, PulledSchema>();
  const diagnostics = new Set<Diagnostic>();
  for (const requirement of requirements) {
    const { address } = requirement;
    const result = pull(requirement);
    if ("failure" in result) diagnostics.add(result.failure);
    else pulled.set(`${address} ${result.version}`, { address, version: result.version });
  }
  return { pulled: [...pulled.values()], diagnostics: [...diagnostics] };
}

function refuse(target: string, summary: string, detail: string): never {
  throw new DiagnosticError(error("schema/pull", summary, detail, locatePath(target)));
}

function parseTarget(target: string): Requirement {
  const [source = "", ...constraints] = target.split("@");
  const address = existsSync(target) ? undefined : parseAddress(source);
  if (!address || constraints.length > 1 || !constraints.every(isConstraint))
    refuse(
      target,
      "This is neither a directory nor a provider",
      "Give a module's directory, or an address with an optional constraint, such as 'hashicorp/aws@~> 4.0'.",
    );
  if (address === BUILT_IN) refuse(target, "This provider is part of the engine", "Its schema is bundled.");
  return { address, constraints, source };
}

function requirementsOfModule(directory: string, options: PullOptions): Requirement[] {
  const file = join(directory, LOCK_FILE);
  const lock = existsSync(file) ? parseLockFile(readSource(file)) : undefined;
  // After init, the lock file lists every provider, also those of remote modules.
  const declarations = lock && existsSync(installFolder(directory)) ? [] : declarationsUnder(directory, options);
  const addresses = new Set([...(lock?.providers.keys() ?? []), ...declarations.map(({ address }) => address)]);
  addresses.delete(BUILT_IN);
  if (addresses.size === 0)
    refuse(directory, "No providers are needed here", "Give the directory of a root module, or a provider's address.");
  return [...addresses].map((address) => {
    if (parseAddress(address) !== address)
      refuse(directory, `The source of provider ${address} is no address`, "Correct it in required_providers.");
    const constraints = declarations.flatMap((each) => (each.address === address ? each.constraints : []));
    return { ...requirementOn(address, { lock, constraints }), file: lock ? file : engineFiles(directory)[0] };
  });
}

/** The providers that a module and the local modules under it declare or use. */
function declarationsUnder(root: string, options: PullOptions): Declaration[] {
  const engine = options.engine === undefined ? undefined : parseEngine(options.engine);
  const declarations: Declaration[] = [];
  const tree = new ModuleTree(DISK);
  // The loop also visits the directories that it adds.
  const directories = new Set([realpathSync(root)]);
  for (const directory of directories) {
    const { files, calls } = tree.open(tree.readRoot(directory), { engine, catalog: { given: new Map() } }).index;
    // A file that does not parse may hold the source or the constraint, and the wrong provider must not run.
    const [problem] = files.flatMap(({ diagnostics }) => diagnostics);
    if (problem) throw new DiagnosticError(problem);
    declarations.push(...declaredProviders(files).values(), ...files.flatMap(({ body }) => usedProviders(body)));
    for (const call of calls.values()) {
      const source = findString(call.body, "source") ?? "";
      const called = isLocalSource(source) ? tree.findDirectory(directory, source) : undefined;
      if (called !== undefined) directories.add(realpathSync(called));
    }
  }
  return declarations;
}

function usedProviders({ items }: Body): Declaration[] {
  return items.flatMap((item) => {
    if (item.kind !== "block") return [];
    const provider = item.body.shape.owner?.provider;
    return provider ? [{ address: provider.address, constraints: [] }] : usedProviders(item.body);
  });
}
