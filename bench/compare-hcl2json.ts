// Compares terrajson/hcl2json with @cdktf/hcl2json on every HCL file and module under a folder, and on generated expressions.
import { readFileSync } from "node:fs";
import { dirname } from "node:path";
import { isDeepStrictEqual } from "node:util";
import fc from "fast-check";
import * as ours from "../src/entries/hcl2json.ts";
import { expression } from "../test/support/generate.ts";
import { filesUnder, peer } from "./peers.ts";

const theirs = peer("@cdktf/hcl2json");
const files = filesUnder(process.argv[2] ?? "test/cases", /\.(tf|tofu|tfvars|hcl)$/);
let [passed, failed] = [0, 0];

async function compare(name: string, call: (library: typeof ours) => Promise<unknown>): Promise<void> {
  const [expected, actual] = [await call(theirs).catch(() => "error"), await call(ours).catch(() => "error")];
  // The text compares the order of keys too.
  if (isDeepStrictEqual(actual, expected) && JSON.stringify(actual) === JSON.stringify(expected)) passed++;
  else if (++failed <= 20)
    console.log(
      `${name}\n  theirs: ${JSON.stringify(expected).slice(0, 300)}\n  ours:   ${JSON.stringify(actual).slice(0, 300)}`,
    );
}

for (const file of files) await compare(file, ({ parse }) => parse(file, readFileSync(file, "utf8")));
for (const module of new Set(files.filter((file) => file.endsWith(".tf")).map((file) => dirname(file))))
  await compare(module, ({ convertFiles }) => convertFiles(module));
for (const source of fc
  .sample(expression, { numRuns: 3000, seed: 1 })
  .sort((left, right) => left.length - right.length)) {
  await compare(JSON.stringify(source), ({ parse }) => parse("generated.hcl", `v = ${source}\n`));
}
console.log(`${passed} passed, ${failed} failed`);
process.exit(failed > 0 ? 1 : 0);
