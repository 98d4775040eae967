// The words for a schema that is missing, or may not be the right one.
import { BUILT_IN } from "./address.ts";
import { type Catalog, type FoundSchema, versionsAtHand } from "./catalog.ts";
import { REMEDIES } from "./remedies.ts";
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
  if (found?.origin === "given" || requirement.address === BUILT_IN) return REMEDIES.updateSchema;
  if (found?.isExact) return "That is the version that the engine uses, so correct the name or change the version.";
  if (found?.origin === "pulled")
    return "That is the version that the engine installs. If you use another, constrain or lock it.";
  return REMEDIES.getSchema(requirement, found, catalog);
}
