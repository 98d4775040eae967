// Has the engine judge the JSON that @cdktf/hcl2json writes for each conformance case, as the tests do for ours.
import { existsSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { isDeepStrictEqual } from "node:util";
import { observe } from "../test/support/engine.ts";
import { cases, copyOf } from "../test/support/files.ts";
import { filesUnder, peer } from "./peers.ts";

const { parse } = peer("@cdktf/hcl2json");
const verdicts: Record<string, string[]> = { same: [], rejected: [], "accepted with another meaning": [] };

for (const { name, path } of cases("convert")) {
  const settings = JSON.parse(readFileSync(join(path, "case.json"), "utf8"));
  const statePath = join(path, "prior-state.json");
  const state = existsSync(statePath) ? readFileSync(statePath) : undefined;
  const expected = await observe(join(path, "native"), { ...settings, state });
  const copy = copyOf(join(path, "native"));
  try {
    for (const file of filesUnder(copy, /\.(tf|tofu|tfvars|hcl)$/)) {
      const json = await parse(file, readFileSync(file, "utf8"));
      writeFileSync(`${file.replace(/\.hcl$/, "")}.json`, JSON.stringify(json));
      rmSync(file);
    }
    const isSame = isDeepStrictEqual(await observe(copy, { ...settings, state }), expected);
    verdicts[isSame ? "same" : "accepted with another meaning"].push(name);
  } catch {
    verdicts.rejected.push(name);
  }
}
for (const [verdict, names] of Object.entries(verdicts)) console.log(`${names.length} ${verdict}: ${names.join(" ")}`);
