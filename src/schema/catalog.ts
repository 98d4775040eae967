import { BUILT_IN } from "./address.ts";
import type { ProviderSchema } from "./provider-schema.ts";
import { admitsMajor, compareVersions, satisfies, versionNumbers } from "./version.ts";

/** A store of packs, by provider address and version. */
export interface Shelf {
  versions(address: string): readonly string[];
  open(address: string, version: string): ProviderSchema;
}

/** Where schemas come from, in order of preference. */
export interface Catalog {
  readonly given: ReadonlyMap<string, ProviderSchema>;
  readonly cache?: Shelf;
  readonly bundled?: Shelf;
}

/** What a module says about the provider that it needs. */
export interface Requirement {
  readonly address: string;
  readonly locked: string | undefined;
  readonly constraints: readonly string[];
  /** The constraints of the modules that call it. Asked for only where its own leave the major open. */
  readonly inherited?: () => readonly string[];
}

export interface FoundSchema {
  readonly schema: ProviderSchema;
  /** Not known for a schema that the user gave. */
  readonly version: string | undefined;
  /** The schema is the one that the engine will use, and not just of the same major version. */
  readonly isExact: boolean;
  /** The engine could use this version: it is the locked one or, with no lock, it meets the constraints. */
  readonly fits: boolean;
}

/** Docker's provider moved out of the default namespace, and some mirrors still keep it there. */
const MOVED = new Map([["hashicorp/docker", "kreuzwerker/docker"]]);

/** The best schema for a requirement. One major version never stands in for another. */
export function findSchema(catalog: Catalog, requirement: Requirement): FoundSchema | undefined {
  const { address, constraints } = requirement;
  // The engine refuses a lock that the constraints have moved past.
  const locked = requirement.locked && satisfies(requirement.locked, constraints) ? requirement.locked : undefined;
  const given = catalog.given.get(address);
  if (given) return { schema: given, version: undefined, isExact: true, fits: true };
  const bundled = offersOf(catalog.bundled, MOVED.get(address) ?? address);
  // With no lock, the cache is a last resort, so that a result does not depend on what was pulled for other modules.
  const usesCache = locked !== undefined || !bundled.some(({ version }) => satisfies(version, constraints));
  const offers = usesCache ? [...offersOf(catalog.cache, address), ...bundled] : bundled;
  const newest = offers.toSorted((left, right) => compareVersions(right.version, left.version));
  const major = (version: string): number | undefined => versionNumbers(version)[0];
  // With no lock, the engine installs the newest major that the constraints admit.
  const admitted = locked
    ? []
    : newest.map(({ version }) => version).filter((version) => admitsMajor(version, constraints));
  const combined =
    new Set(admitted.map(major)).size > 1 ? [...new Set([...constraints, ...(requirement.inherited?.() ?? [])])] : [];
  // Callers that ask for different majors belong to different root modules, and together say nothing.
  const wanted = locked ?? admitted.find((version) => admitsMajor(version, combined)) ?? admitted[0];
  const fitting = newest.filter(({ version }) => wanted !== undefined && major(version) === major(wanted));
  const chosen =
    offers.find(({ version }) => version === locked) ??
    (locked
      ? fitting.findLast(({ version }) => compareVersions(version, locked) > 0)
      : fitting.find(({ version }) => satisfies(version, constraints))) ??
    fitting[0];
  if (!chosen) return undefined;
  const isPinned = constraints.some((constraint) => constraint.replace(/^\s*=?\s*/, "").trim() === chosen.version);
  const isExact = address === BUILT_IN || (locked ? chosen.version === locked : isPinned);
  return {
    schema: chosen.open(),
    version: chosen.version,
    isExact,
    fits: isExact || (!locked && satisfies(chosen.version, constraints)),
  };
}

function offersOf(shelf: Shelf | undefined, address: string): { version: string; open: () => ProviderSchema }[] {
  return shelf ? shelf.versions(address).map((version) => ({ version, open: () => shelf.open(address, version) })) : [];
}
