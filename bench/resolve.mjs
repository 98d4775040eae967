// Times `resolve` beside the engine: npm run bench:resolve -- VPC_CHECKOUT
import { cpSync, mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { resolve } from "../dist/lib/resolve.js";
import { TERRAFORM, times } from "./engine.mjs";
import { CLI, execute, HEADING, race, report, scratch } from "./measure.mjs";

const CALLER = readFileSync(new URL("../scripts/vpc-caller.tf", import.meta.url), "utf8");

function caller(name, text) {
  const directory = join(scratch, name);
  mkdirSync(directory);
  cpSync(process.argv[2], join(directory, "vpc"), { recursive: true });
  writeFileSync(join(directory, "main.tf"), text);
  return directory;
}

console.log(`Node ${process.version}\n\n${HEADING}`);
const one = caller("one", CALLER);
execute(TERRAFORM, `-chdir=${one}`, "init");
const [ours, theirs] = await race(
  5,
  () => execute(process.execPath, CLI, "resolve", one),
  () => execute(TERRAFORM, `-chdir=${one}`, "plan"),
);
report("The VPC caller resolved, beside `plan`", times(ours, theirs), theirs / ours, "at least", 20);

// In one process, since start-up would flatter the larger one.
const counted = CALLER.replace('module "vpc" {', "$&\n  count = var.n").replace("module.vpc.", "module.vpc[*].");
const many = caller("many", `variable "n" { type = number }\n${counted}`);
const copies = (value) => () => {
  if (!resolve(many, { variables: [{ name: "n", value }] }).text) throw new Error("The caller does not resolve.");
};
const [large, small] = await race(5, copies("200"), copies("20"));
report("200 calls of that module, in times 20", times(large, small), large / small, "at most", 12);
