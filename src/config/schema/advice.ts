// The words for a schema that is missing, or may not be the right one.
import { BUILT_IN } from "./address.ts";
import { type Catalog, type FoundSchema, versionsAtHand } from "./catalog.ts";
import { type Requirement, wantedVersion } from "./requirement.ts";

export interface SchemaAdvice {
  /** The locked version or the constraints, and empty if any version will do. */
  readonly wanted: string;
  /** A sentence that lists the versions at hand. */
  readonly atHand: string;
  /** A sentence with the way to the right schema. */
  readonly remedy: string;
}

/** What to tell a user for whom `found`, the result of `findSchema`, was not enough. */
export function adviseOnSchema(
  catalog: Catalog,
  requirement: Requirement,
  found: FoundSchema | undefined,
): SchemaAdvice {
  const versions = versionsAtHand(catalog, requirement.address);
  return {
    wanted: wantedVersion(requirement),
    atHand: versions.length > 0 ? `Versions at hand: ${versions.join(", ")}.` : "No version of it is at hand.",
    remedy: remedyFor(catalog, requirement, found),
  };
}

function remedyFor(catalog: Catalog, requirement: Requirement, found: FoundSchema | undefined): string {
  if (found?.pullFailure) return `${found.pullFailure.summary}. ${found.pullFailure.detail}`;
  if (found?.origin === "given" || requirement.address === BUILT_IN)
    return 'Pass the current output of "terraform providers schema -json" with --schema.';
  if (found?.isExact) return "That is the version that the engine uses, so correct the name or change the version.";
  if (found?.origin === "pulled")
    return "That is the version that the engine installs. If you use another, constrain or lock it.";
  // A bundled pack that fits comes before the cache, so filling the cache would change nothing.
  if (found?.origin === "bundled" && found.fits)
    return 'For the newest version, add --pull. For another, constrain it and run "terrajson schema pull".';
  // The flag is content with a cached version that fits, where the command always asks for the newest.
  const flagHelps = !catalog.pull && !found?.fits;
  return `Run "${pullCommand([requirement])}"${flagHelps ? ", or add --pull" : ""}.`;
}

/** The command line that caches these providers' schemas. */
export function pullCommand(requirements: readonly Requirement[]): string {
  const targets = requirements.map((requirement) => {
    const wanted = wantedVersion(requirement);
    const target = wanted ? `${requirement.address}@${wanted}` : requirement.address;
    // A constraint such as `>= 4.0` means something to a shell.
    return wanted.includes(" ") ? `'${target}'` : target;
  });
  return `terrajson schema pull ${targets.join(" ")}`;
}
