import { type Requirement, wantedVersion } from "./requirement.ts";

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
