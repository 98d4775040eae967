import { spawnSync } from "node:child_process";
import {
  cpSync,
  mkdirSync,
  mkdtempSync,
  readdirSync,
  readFileSync,
  realpathSync,
  rmSync,
  writeFileSync,
} from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join, relative } from "node:path";
import { fileURLToPath } from "node:url";

export const ROOT = fileURLToPath(new URL("../..", import.meta.url));
export const CLI = join(ROOT, JSON.parse(readFileSync(join(ROOT, "package.json"), "utf8")).bin.terrajson);

const scratch = realpathSync(mkdtempSync(join(tmpdir(), "terrajson-test-")));
process.on("exit", () => rmSync(scratch, { recursive: true, force: true }));
// No test sees the schemas that the user has pulled.
process.env.TERRAJSON_CACHE_DIR = join(scratch, "cache");

/** A new directory with these files. What is neither text nor bytes is written as JSON. */
export function directory(files = {}) {
  // It has no siblings, since --write looks at those.
  const root = mkdtempSync(join(mkdtempSync(join(scratch, "d")), "d"));
  for (const [name, content] of Object.entries(files)) {
    mkdirSync(dirname(join(root, name)), { recursive: true });
    writeFileSync(
      join(root, name),
      typeof content === "string" || content instanceof Uint8Array ? content : JSON.stringify(content),
    );
  }
  return root;
}

export function copyOf(source) {
  const root = directory();
  cpSync(source, root, { recursive: true });
  return root;
}

/** The text of every file under a directory, by relative path. */
export function contents(root) {
  const files = readdirSync(root, { recursive: true, withFileTypes: true }).filter((entry) => entry.isFile());
  const paths = files.map((entry) => join(entry.parentPath, entry.name)).sort();
  return Object.fromEntries(paths.map((path) => [relative(root, path), readFileSync(path, "utf8")]));
}

/** Runs the built command. */
export function cli(args, options = {}) {
  return spawnSync(process.execPath, [CLI, ...args], {
    encoding: "utf8",
    maxBuffer: 2 ** 28,
    ...options,
    env: { ...process.env, ...options.env },
  });
}

/** The folders of one set of cases. */
export function cases(set) {
  const root = join(ROOT, "test/cases", set);
  return readdirSync(root, { withFileTypes: true })
    .filter((entry) => entry.isDirectory())
    .map(({ name }) => ({ name, path: join(root, name) }));
}

export function codes(result) {
  return result.diagnostics.map(({ severity, code }) => `${severity} ${code}`);
}
