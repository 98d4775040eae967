// Reads the plans in the test data of hashicorp/terraform-json, and has conftest judge our JSON. See docs/testing.md.
import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { parsePlan, planJson, printPlan } from "../src/entries/plan.ts";
import { exact } from "../test/support/engine.ts";
import { directory, ROOT } from "../test/support/files.ts";
import { PASSPHRASE, PLANS } from "../test/support/plans.ts";
import { install } from "./conda.ts";

const root = process.argv[2];
if (!root) throw new Error("Usage: npm run terraform-json -- TESTDATA");
const paths = readdirSync(root, { recursive: true, encoding: "utf8" }).filter((path) =>
  /\bplan[\w.-]*\.json$/.test(path),
);
for (const path of paths) {
  const text = readFileSync(join(root, path), "utf8");
  const { plan } = parsePlan(text);
  assert.equal(plan === undefined, path.startsWith("invalid"), path);
  if (plan) assert.equal(JSON.stringify(exact(printPlan(plan))), JSON.stringify(exact(text)), path);
}
console.log(`${paths.length - 1} plans read and write back unchanged, and the invalid one is refused.`);

const conftest = join(install("conftest", ["conftest=0.68.0"]), "bin/conftest");
function verdicts(text: string | undefined): string[] {
  const args = ["test", "--output", "json", "--policy", join(ROOT, "test/cases/policy"), "plan.json"];
  const [{ failures = [] }] = JSON.parse(
    spawnSync(conftest, args, { cwd: directory({ "plan.json": text }), encoding: "utf8" }).stdout,
  );
  return failures.map(({ msg }: { msg: string }) => msg).sort();
}
let count = 0;
for (const { name, saved, read } of PLANS) {
  const expected = verdicts(read("show.json"));
  assert.deepEqual(verdicts((await planJson(saved, { passphrase: PASSPHRASE })).text), expected, name);
  count += expected.length;
}
assert.ok(count > 0);
console.log(`conftest gives the same ${count} findings on ${PLANS.length} plans.`);
