import { type Diagnostic, DiagnosticError } from "../../core/diagnostics/index.ts";
import { BUILT_IN } from "./address.ts";
import { bundledAddress, isTrailing, relativeOf, wantsUnbundledMajor } from "./bundled.ts";
import { besideReleases, type OtherReleases, otherAdmitted, type Release } from "./other-releases.ts";
import type { ProviderSchema } from "./provider-schema.ts";
import type { Requirement } from "./requirement.ts";
import { admitsMajor, compareVersions, isPinnedTo, isSatisfiable, majorOf, satisfies } from "./version.ts";

/** A store of packs, by provider address and version. */
export interface Shelf {
  versions(address: string): readonly string[];
  open(address: string, version: string): ProviderSchema;
}

/** What came of asking an engine for a provider's schema. */
export type PullResult =
  { readonly version: string; readonly schema: ProviderSchema } | { readonly failure: Diagnostic };

/** Where schemas come from, in order of preference. */
export interface Catalog {
  readonly given: ReadonlyMap<string, ProviderSchema>;
  readonly cache?: Shelf;
  readonly bundled?: Shelf;
  /** Has an engine fetch the provider. Present only if the user allowed that. */
  readonly pull?: ((requirement: Requirement) => PullResult) | undefined;
}

export interface FoundSchema {
  readonly schema: ProviderSchema;
  /** `pulled` is what the engine chose in this run. */
  readonly origin: "given" | "cache" | "bundled" | "pulled";
  /** Not known for a schema that the user gave. */
  readonly version: string | undefined;
  /** The schema is the one that the engine will use, and not just of the same major version. */
  readonly isExact: boolean;
  /** The engine may well use this version: it is the locked one or, with no lock, it meets the constraints. */
  readonly fits: boolean;
  /** Present if the schema fits and is not exact, and every other release that the module admits is spoken for. */
  readonly otherReleases?: OtherReleases;
  /** The related provider that the schema really belongs to. It says nothing about a name that it lacks. */
  readonly borrowedFrom?: string;
  /** Why the engine did not supply a better one. */
  readonly pullFailure?: Diagnostic;
}

interface Offer extends Release {
  readonly origin: FoundSchema["origin"];
}

/**
 * The best schema for a requirement, pulled if the catalog allows it. One major version never stands in for another.
 * Throws a `DiagnosticError` if a pull fails and no schema at hand fits.
 */
export function findSchema(catalog: Catalog, requirement: Requirement): FoundSchema | undefined {
  const atHand = schemaAtHand(catalog, requirement);
  if (!catalog.pull || atHand?.isExact || requirement.address === BUILT_IN) return atHand;
  if (atHand?.fits && atHand.origin === "cache") return atHand;
  const result = catalog.pull(requirement);
  if ("schema" in result)
    return accept({ origin: "pulled", version: result.version, open: () => result.schema }, requirement, catalog);
  if (atHand?.fits) return { ...atHand, pullFailure: result.failure };
  throw new DiagnosticError(result.failure);
}

/** As `findSchema`, but it never runs another program. */
export function schemaAtHand(catalog: Catalog, requirement: Requirement): FoundSchema | undefined {
  const { address, locked, constraints } = requirement;
  const given = catalog.given.get(address);
  if (given) return { schema: given, origin: "given", version: undefined, isExact: true, fits: true };
  const bundled =
    !locked && wantsUnbundledMajor(address, constraints)
      ? []
      : offersOf(catalog.bundled, bundledAddress(address), "bundled");
  // With no lock, the cache is a last resort, so that a result does not depend on what was pulled for other modules.
  const usesCache = locked !== undefined || catalog.pull || !bundled.some((offer) => fits(offer, requirement));
  const own = choose(usesCache ? [...offersOf(catalog.cache, address, "cache"), ...bundled] : bundled, requirement);
  if (own) return accept(own, requirement, catalog);
  const relative = relativeOf(address);
  const borrowed = relative && choose(offersOf(catalog.bundled, relative, "bundled"), requirement);
  if (!borrowed) return undefined;
  return {
    schema: borrowed.open(),
    origin: "bundled",
    version: borrowed.version,
    isExact: false,
    fits: false,
    borrowedFrom: relative,
  };
}

/** The versions of a provider that are cached or bundled, oldest first. */
export function versionsAtHand({ cache, bundled }: Catalog, address: string): string[] {
  const versions = [...(cache?.versions(address) ?? []), ...(bundled?.versions(bundledAddress(address)) ?? [])];
  return [...new Set(versions)].sort(compareVersions);
}

function offersOf(shelf: Shelf | undefined, address: string, origin: Offer["origin"]): Offer[] {
  return (
    shelf?.versions(address).map((version) => ({ origin, version, open: () => shelf.open(address, version) })) ?? []
  );
}

/** The offer of the right major that is nearest to what the engine installs. Of two with one version, the first wins. */
function choose(offers: readonly Offer[], { locked, constraints }: Requirement): Offer | undefined {
  const newestFirst = offers.toSorted((left, right) => compareVersions(right.version, left.version));
  // With no lock, the engine installs the newest major that the constraints admit.
  const wanted = locked ?? newestFirst.find(({ version }) => admitsMajor(version, constraints))?.version;
  if (wanted === undefined) return undefined;
  const sameMajor = newestFirst.filter(({ version }) => majorOf(version) === majorOf(wanted));
  const nearest = locked
    ? (sameMajor.find(({ version }) => version === locked) ??
      sameMajor.findLast(({ version }) => compareVersions(version, locked) > 0))
    : sameMajor.find(({ version }) => satisfies(version, constraints));
  return nearest ?? sameMajor[0];
}

function fits({ origin, version }: Offer, { address, locked, constraints }: Requirement): boolean {
  if (locked) return version === locked;
  const isPassedOver =
    origin === "bundled" && isTrailing(address, version) && isSatisfiable([...constraints, `> ${version}`]);
  return satisfies(version, constraints) && !isPassedOver;
}

function accept(offer: Offer, requirement: Requirement, { bundled }: Catalog): FoundSchema {
  const { origin, version } = offer;
  const { address, locked, constraints } = requirement;
  const isExact = address === BUILT_IN || (locked ? version === locked : isPinnedTo(version, constraints));
  const found = { schema: offer.open(), origin, version, isExact, fits: isExact || fits(offer, requirement) };
  if (isExact || !found.fits) return found;
  const packs = offersOf(bundled, bundledAddress(address), "bundled");
  const others = otherAdmitted(offer, origin === "pulled", packs, requirement);
  return others ? { ...found, ...besideReleases(found.schema, others) } : found;
}
