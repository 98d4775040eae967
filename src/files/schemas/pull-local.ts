// What the user's folder holds that bears on a pull. It is only ever read.
import { existsSync } from "node:fs";
import { dirname, join, resolve } from "node:path";
import { LOCK_FILE, parseLockFile, type Requirement } from "../../config/schema/index.ts";
import { parseHcl } from "../../core/hcl/index.ts";
import { ancestors, readSource } from "../index.ts";

export interface LocalProvider {
  /** The provider's block in the lock file, so that the engine holds a download to its checksums. */
  readonly lockEntry?: string | undefined;
  /** The folder in which `init` has installed the locked version already. */
  readonly installed?: string | undefined;
  /** The root module's `terraform.d`, which the engine takes as a mirror. */
  readonly mirror?: string | undefined;
}

/** The folder in which `init` installs a root module's providers. */
export function installFolder(root: string): string {
  return resolve(root, process.env.TF_DATA_DIR || ".terraform", "providers");
}

export function findLocalProvider({ address, locked, file }: Requirement): LocalProvider {
  if (file === undefined) return {};
  // A child module has no lock file of its own, so the nearest one above it marks the root module.
  const lockedRoot = ancestors(dirname(file)).find((directory) => existsSync(join(directory, LOCK_FILE)));
  const root = lockedRoot ?? resolve(dirname(file));
  const mirror = existsSync(join(root, "terraform.d")) ? join(root, "terraform.d") : undefined;
  if (!lockedRoot || !locked) return { mirror };
  const lockFile = readSource(join(root, LOCK_FILE));
  const entry = parseLockFile(lockFile).providers.get(address);
  if (entry?.version !== locked) return { mirror };
  const block = parseHcl(lockFile.text, { filename: lockFile.name }).file.body.items.findLast(
    (item) => item.kind === "block" && item.labels[0]?.value === entry.source,
  );
  const installed = installFolder(root);
  return {
    lockEntry: block && `${lockFile.text.slice(block.start, block.end)}\n`,
    installed: existsSync(join(installed, entry.source, locked)) ? installed : undefined,
    mirror,
  };
}
