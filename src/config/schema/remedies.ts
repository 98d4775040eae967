// The sentences that tell a user which flag or command to reach for. Every such sentence that decoding, converting or
// checking a module can give belongs here: the playground has other controls, and its build puts
// playground/remedies.ts in this file's place. So this file exports no value but REMEDIES.
import type { Catalog, FoundSchema } from "./catalog.ts";
import { pullCommand } from "./pull-command.ts";
import type { Requirement } from "./requirement.ts";

export interface Remedies {
  /** For JSON in which no schema tells a block from an argument. */
  readonly guess: string;
  /** For text that the engines read differently. */
  readonly nameEngine: string;
  /** For a name that the engine does not know. */
  readonly otherEngine: string;
  /** For a pack that cannot be decoded. */
  readonly replacePack: string;
  /** For a schema that no pull can replace: the user's own, or the built-in provider's. */
  readonly updateSchema: string;
  /** For HCL where JSON is expected. The name of an HCL file of the same kind ends in `extension`. */
  moveHcl(extension: string): string;
  /** For a provider that has no schema, or whose `found` schema may be of another version. */
  getSchema(requirement: Requirement, found: FoundSchema | undefined, catalog: Catalog): string;
}

export const REMEDIES: Remedies = {
  guess: "With --guess, conversion carries on and lists each guess.",
  nameEngine: "Name the engine with --engine.",
  otherEngine: "If it belongs to another engine or version, pass --engine.",
  replacePack: 'Delete it, and run "terrajson schema pull" again.',
  updateSchema: 'Pass the current output of "terraform providers schema -json" with --schema.',
  moveHcl: (extension) => `The engine reads a file of this name as JSON. Rename it to end like "${extension}".`,
  getSchema(requirement, found, catalog) {
    // A bundled pack that fits comes before the cache, so filling the cache would change nothing.
    if (found?.origin === "bundled" && found.fits)
      return 'For the newest version, add --pull. For another, constrain it and run "terrajson schema pull".';
    // The flag is content with a cached version that fits, where the command always asks for the newest.
    const flagHelps = !catalog.pull && !found?.fits;
    return `Run "${pullCommand([requirement])}"${flagHelps ? ", or add --pull" : ""}.`;
  },
};
