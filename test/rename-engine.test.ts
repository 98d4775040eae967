import assert from "node:assert/strict";
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { renamePath } from "../src/commands/rename/index.ts";
import { hasErrors } from "../src/core/diagnostics/index.ts";
import { mustRun, needsEngine, unformatted } from "./support/engine.ts";
import { directory } from "./support/files.ts";

const FILES = {
  ".git/HEAD": "",
  "main.tf": `resource "terraform_data" "one" {
  input = module.each["a"].id
}

resource "terraform_data" "counted" {
  count            = 2
  triggers_replace = terraform_data.one.id
}

module "each" {
  source   = "./child"
  for_each = toset(["a", "b"])
  seed     = each.key
}

module "single" {
  source = "./child"
  seed   = terraform_data.counted[1].id
}
`,
  "child/main.tf.json": {
    variable: { seed: { default: "unset" } },
    resource: { terraform_data: { keyed: { for_each: { x: 1, y: 2 }, triggers_replace: "${var.seed}" } } },
    module: { leaves: { source: "./leaf", count: 2, depends_on: ["terraform_data.keyed"] } },
    output: { id: { value: '${terraform_data.keyed["x"].id}${module.leaves[0].id}' } },
  },
  "child/leaf/main.tf": 'resource "terraform_data" "leaf" {}\n\noutput "id" {\n  value = terraform_data.leaf.id\n}\n',
};
const NAMES = [
  [".", "terraform_data.one"],
  [".", "terraform_data.counted"],
  [".", "module.each"],
  [".", "module.single"],
  ["child", "terraform_data.keyed"],
  ["child", "module.leaves"],
  ["child", "var.seed"],
  ["child", "output.id"],
  ["child/leaf", "terraform_data.leaf"],
  ["child/leaf", "output.id"],
];
const INSTANCES = 15;

function renameEach(root, names, oldEnding, newEnding) {
  for (const [path, address] of names) {
    const { diagnostics } = renamePath(join(root, path), address + oldEnding, address + newEnding, { write: true });
    assert.ok(!hasErrors(diagnostics), `${address}: ${diagnostics[0]?.summary}`);
  }
}

/** Asserts that a state needs nothing but moves, and gives their number. */
async function countMoves(engine, root, state) {
  writeFileSync(join(root, "terraform.tfstate"), state);
  await mustRun(engine, root, "get");
  await mustRun(engine, root, "plan", "-out=plan");
  const { resource_changes: changes } = JSON.parse(await mustRun(engine, root, "show", "-json", "plan"));
  assert.deepEqual([...new Set(changes.flatMap(({ change }) => change.actions))], ["no-op"]);
  return changes.filter((each) => each.previous_address).length;
}

async function apply(engine, root) {
  await mustRun(engine, root, "init");
  await mustRun(engine, root, "apply", "-auto-approve");
  return readFileSync(join(root, "terraform.tfstate"), "utf8");
}

for (const engine of ["terraform", "tofu"]) {
  test(`${engine} plans only moves after everything is renamed, and renamed back`, needsEngine, async () => {
    const root = directory(FILES);
    const first = await apply(engine, root);
    renameEach(root, NAMES, "", "_renamed");
    assert.equal(await countMoves(engine, root, first), INSTANCES);
    const second = await apply(engine, root);
    renameEach(root, NAMES, "_renamed", "_again");
    assert.equal(await countMoves(engine, root, first), INSTANCES);
    renameEach(root, NAMES, "_again", "");
    assert.equal(await countMoves(engine, root, first), 0);
    assert.equal(await countMoves(engine, root, second), INSTANCES);
    assert.equal(await unformatted(root, engine), "");
  });

  test(`${engine} still follows moves that were not applied before the renaming`, needsEngine, async () => {
    const root = directory({
      ".git/HEAD": "",
      "main.tf": 'resource "terraform_data" "a" {}\nresource "terraform_data" "b" {\n  count = 1\n}\n',
      "child/main.tf": 'resource "terraform_data" "a" {}\n',
    });
    const state = await apply(engine, root);
    writeFileSync(
      join(root, "main.tf"),
      `module "m" {\n  source = "./child"\n}\nresource "terraform_data" "b" {\n  for_each = { k = 1 }\n}
moved {\n  from = terraform_data.a\n  to = module.m.terraform_data.a\n}
moved {\n  from = terraform_data.b[0]\n  to = terraform_data.b["k"]\n}\n`,
    );
    const names = [
      ["child", "terraform_data.a"],
      [".", "terraform_data.b"],
      [".", "module.m"],
    ];
    renameEach(root, names, "", "2");
    assert.equal(await countMoves(engine, root, state), 2);
    renameEach(root, names.toReversed(), "2", "");
    assert.equal(await countMoves(engine, root, state), 2);
  });
}
