// Has `terraform validate` judge seeded edits that `--onto` wrote back:
//   tsx scripts/onto-validate.ts --cache DIR [--seed N] MODULE[=COUNT]...
// A random edit often makes a module invalid, so the engine must give the HCL the verdict that it gives the edited JSON.
import { join, resolve } from "node:path";
import { parseArgs } from "node:util";
import { ModuleTree } from "../src/config/modules/index.ts";
import { DISK } from "../src/files/index.ts";
import { decodeOptions } from "../src/files/trees/index.ts";
import { directory } from "../test/support/files.ts";
import { checkRandomEdit, prepare, seeded } from "../test/support/json-edits.ts";
import { type Files, readBaseline } from "./mutants/generate.ts";
import { judgeOf } from "./mutants/judge.ts";

const { values, positionals } = parseArgs({
  allowPositionals: true,
  options: { cache: { type: "string" }, seed: { type: "string", default: "1" } },
});
const cache = resolve(values.cache ?? directory());
const random = seeded(Number(values.seed));
const { catalog } = decodeOptions({});
const counts = { valid: 0, invalid: 0, different: 0 };

for (const argument of positionals) {
  const [path = "", count = "20"] = argument.split("=");
  const baseline = readBaseline(resolve(path));
  const judge = judgeOf(baseline, cache);
  const verdictOn = (files: Files): string =>
    [...new Set(judge(files).engine.map(({ summary }) => summary))].sort().join("; ");
  const names = Object.keys(baseline.files);
  for (let made = 0; made < Number(count); ) {
    const name = names[random(names.length)] as string;
    const file = prepare(new ModuleTree(DISK).readFile(join(path, name)), catalog);
    if (!file) throw new Error(`${join(path, name)} does not convert`);
    const edit = checkRandomEdit(file, random);
    if (!edit) continue;
    made++;
    const { [name]: _original, ...others } = baseline.files;
    const asHcl = verdictOn({ ...others, [name]: edit.text });
    const asJson = verdictOn({ ...others, [`${name}.json`]: edit.json });
    if (asHcl !== asJson) console.log(`${edit.kind} in ${join(path, name)}\n  HCL: ${asHcl}\n  JSON: ${asJson}`);
    counts[asHcl !== asJson ? "different" : asHcl === "" ? "valid" : "invalid"]++;
  }
}
console.log(counts);
process.exitCode = counts.different === 0 ? 0 : 1;
