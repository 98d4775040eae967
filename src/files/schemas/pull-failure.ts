// The words for a pull that failed. The engine's own are never quoted: they can hold a mirror's URL with its password.
import type { SpawnSyncReturns } from "node:child_process";
import { type Requirement, wantedVersion } from "../../config/schema/index.ts";
import { type Diagnostic, error, locatePath } from "../../core/diagnostics/index.ts";

/** What the engines say, and what it means. The first that matches counts. */
const CAUSES: readonly (readonly [RegExp, string])[] = [
  [
    /checksums? (?:previously )?recorded|match any of the checksums/,
    'The package does not match the checksums in the lock file. If they are for another platform, add this one with "providers lock".',
  ],
  [
    /no available releases match/,
    "No release that it can see meets the constraint. Check the version and your mirrors.",
  ],
  [/current platform/, "That version has no package for this platform. Pull it elsewhere, or pass --schema FILE."],
  [
    /not found in any of the search locations|does not have a provider named/,
    "No registry or mirror that it knows has this provider. Check the source in required_providers, and your mirrors.",
  ],
  [
    /401 Unauthorized|403 Forbidden|authentication credentials/,
    "The registry or mirror refused it. Log in to that host.",
  ],
  [
    /could not connect|discovery document|request failed|dial tcp/i,
    "It cannot reach the registry or mirror. Check the network, or name a filesystem_mirror in its CLI configuration.",
  ],
  [/Incompatible API version/, "That release is too old for the engine to talk to. Ask for a later version."],
  [/no space left/, "The disk is full."],
];

export function pullFailure(requirement: Requirement, detail: string): Diagnostic {
  const { address, file = address } = requirement;
  const summary = `Cannot pull the schema of ${address} ${wantedVersion(requirement)}`.trimEnd();
  return error("schema/pull", summary, detail, locatePath(file));
}

export function explainEngineFailure(program: string, isInit: boolean, run: SpawnSyncReturns<string>): string {
  const code = (run.error as NodeJS.ErrnoException | undefined)?.code;
  if (code === "ETIMEDOUT") return `${program} took too long, and was stopped. Check the network.`;
  if (code) return `Cannot run ${program}. The system reports ${code}.`;
  // The engine wraps its messages to the width of a terminal.
  const said = run.stderr.replace(/\s+/g, " ");
  const cause = CAUSES.find(([pattern]) => pattern.test(said))?.[1];
  const fallback = `Run "${program} init -backend=false" in a module that requires it, to see why.`;
  return `${program} could not ${isInit ? "install the provider" : "list the schema"}. ${cause ?? fallback}`;
}
