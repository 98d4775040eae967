import { execFileSync } from "node:child_process";
import { existsSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";

/** Where engines and providers are installed. Git ignores it. */
export const TOOLS: string = process.env.TERRAJSON_ENGINES ?? fileURLToPath(new URL("../.engines", import.meta.url));

/** Installs conda-forge packages into a directory under `TOOLS`, unless just these are there already. */
export function install(name: string, packages: readonly string[]): string {
  const prefix = join(TOOLS, name);
  const stamp = join(
    prefix,
    `.installed-${Buffer.from(packages.join()).reduce((hash, byte) => (hash * 31 + byte) >>> 0, 0)}`,
  );
  if (existsSync(stamp)) return prefix;
  rmSync(prefix, { recursive: true, force: true });
  console.error(`Installing ${packages.join(" ")}`);
  try {
    execFileSync(
      "micromamba",
      [
        "create",
        "--yes",
        "--quiet",
        "--prefix",
        prefix,
        "--override-channels",
        "--channel",
        "conda-forge",
        ...packages,
      ],
      { stdio: ["ignore", "ignore", "inherit"] },
    );
  } catch (thrown) {
    if ((thrown as NodeJS.ErrnoException).code !== "ENOENT") throw thrown;
    console.error("This needs micromamba on the PATH: see https://mamba.readthedocs.io");
    process.exit(2);
  }
  writeFileSync(stamp, "");
  return prefix;
}

export const ENGINE_PACKAGES: readonly string[] = ["terraform=1.15.5", "opentofu=1.11.5"];
