// Writes JSON back onto real files: tsx scripts/onto-corpus.ts [--edits N] [--seed N] [--sample DIR] REPOSITORY...
// Every file must survive unedited, and each seeded edit must verify and change nothing else.
// With --sample, every 20th result goes into DIR, for the engine to judge.
import { mkdirSync, writeFileSync } from "node:fs";
import { basename, join } from "node:path";
import { parseArgs } from "node:util";
import { fileRole } from "../src/config/decode/index.ts";
import { ModuleTree } from "../src/config/modules/index.ts";
import { DISK } from "../src/files/index.ts";
import { decodeOptions, engineEntries, walk } from "../src/files/trees/index.ts";
import { assertUnchanged, checkRandomEdit, prepare, seeded } from "../test/support/json-edits.ts";

const { values, positionals } = parseArgs({
  allowPositionals: true,
  options: {
    edits: { type: "string", default: "10000" },
    seed: { type: "string", default: "1" },
    sample: { type: "string" },
  },
});
const { catalog } = decodeOptions({});
const tree = new ModuleTree(DISK);
const random = seeded(Number(values.seed));
const paths = positionals
  .flatMap((root) => walk(root, { ignore: false }).flatMap(engineEntries))
  .filter(({ name }) => fileRole(name)?.syntax === "hcl")
  .map(({ path }) => path);
const counts = new Map<string, number>();
const count = (what: string): void => void counts.set(what, (counts.get(what) ?? 0) + 1);
const attempt = <T>(work: () => T, failure: string): T | undefined => {
  try {
    return work();
  } catch (thrown) {
    count(failure);
    console.error(String(thrown).slice(0, 600));
    return undefined;
  }
};

let made = 0;
for (const [at, path] of paths.entries()) {
  const file = prepare(tree.readFile(path), catalog);
  count(file ? "files" : "files that do not convert");
  if (!file) continue;
  attempt(() => assertUnchanged(file), "FAILED unedited");
  const due = Math.ceil((Number(values.edits) * (at + 1)) / paths.length);
  for (let draws = 0; made < due && draws < 200; draws++) {
    const result = attempt(() => checkRandomEdit(file, random), "FAILED edits");
    if (!result) continue;
    count(`edits: ${result.kind}`);
    if (made++ % 20 !== 0 || !values.sample || !file.isFormatted) continue;
    mkdirSync(join(values.sample, String(made)), { recursive: true });
    writeFileSync(join(values.sample, String(made), basename(path)), result.text);
    writeFileSync(join(values.sample, String(made), "origin.txt"), `${result.kind}\n${path}\n`);
  }
}
console.log(`${made} edits`, Object.fromEntries([...counts].sort()));
process.exitCode = [...counts.keys()].some((what) => what.startsWith("FAILED")) ? 1 : 0;
