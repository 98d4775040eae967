import { execFileSync } from "node:child_process";
import { existsSync, readdirSync } from "node:fs";
import { createRequire } from "node:module";
import { join } from "node:path";
import { fileURLToPath } from "node:url";

const HERE = fileURLToPath(new URL(".", import.meta.url));

/** Loads a package from bench/package.json, and installs those on first use. */
export function peer(name: string) {
  if (!existsSync(join(HERE, "node_modules")))
    execFileSync("npm", ["install", "--no-package-lock"], { cwd: HERE, stdio: ["ignore", 2, 2] });
  return createRequire(import.meta.url)(name);
}

/** The files under a folder whose names match. */
export function filesUnder(folder: string, pattern: RegExp): string[] {
  const entries = readdirSync(folder, { recursive: true, withFileTypes: true }).filter(
    (entry) => entry.isFile() && pattern.test(entry.name),
  );
  return entries.map((entry) => join(entry.parentPath, entry.name)).sort();
}
