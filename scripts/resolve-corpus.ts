// Resolves callers of real modules, and has Terraform's plan and conftest judge the result. See docs/testing.md.
// Usage: resolve-corpus [--cache DIRECTORY] DIRECTORY [REPOSITORY...]
import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { createHash } from "node:crypto";
import { cpSync, existsSync, mkdirSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { basename, join } from "node:path";
import { parseArgs } from "node:util";
import { LOCK_FILE } from "../src/config/schema/index.ts";
import { convertPaths } from "../src/entries/index.ts";
import { resolve } from "../src/entries/resolve.ts";
import { assertNoErrors } from "../test/support/convert.ts";
import { mustRun } from "../test/support/engine.ts";
import { contents, copyOf, directory, ROOT } from "../test/support/files.ts";
import { compareWithPlan, type Rewrite, UNKNOWN } from "../test/support/resolved.ts";
import { ENGINE_PACKAGES, install } from "./conda.ts";

/** The attributes that a provider plans otherwise than they are written. */
const REWRITES: readonly Rewrite[] = [
  {
    attributes: [
      "*.tags",
      "aws_autoscaling_group.enabled_metrics",
      "aws_autoscaling_group.suspended_processes",
      "aws_cloudwatch_metric_alarm.insufficient_data_actions",
      "aws_cloudwatch_metric_alarm.ok_actions",
      "aws_default_route_table.propagating_vgws",
      // The module gives out `enabled_metrics`.
      "output.all.autoscaling_group_enabled_metrics",
    ],
    reason: "an empty collection is planned as null",
    explains: (ours, planned) => planned === null && ["[]", "{}"].includes(JSON.stringify(ours)),
  },
  {
    attributes: ["aws_lb.security_groups"],
    reason: "a set with an unknown member is planned as unknown",
    explains: (ours, planned) => planned === UNKNOWN && Array.isArray(ours) && ours.includes(UNKNOWN),
  },
  {
    attributes: ["aws_lb.enable_cross_zone_load_balancing"],
    reason: "it is dropped for an application load balancer",
    explains: (ours, planned) => ours === true && planned === null,
  },
  {
    attributes: ["aws_db_instance.maintenance_window"],
    reason: "it is put in lower case",
    explains: (ours, planned) => typeof ours === "string" && planned === ours.toLowerCase(),
  },
  {
    attributes: ["aws_security_group_rule.protocol"],
    reason: "a protocol's number becomes its name",
    explains: (ours, planned) => ours === "6" && planned === "tcp",
  },
];

const CALLERS = join(ROOT, "test/cases/callers");
const VPC = "terraform-aws-vpc";

const { values: options, positionals } = parseArgs({ allowPositionals: true, options: { cache: { type: "string" } } });
const [corpus = "", ...chosen] = positionals;
const all = [
  VPC,
  ...readdirSync(CALLERS).flatMap((name) => (/^terraform-.*\.tf$/.test(name) ? basename(name, ".tf") : [])),
];
const names = chosen.length > 0 ? chosen : all;
const missing = names.filter((name) => !all.includes(name) || !existsSync(join(corpus, name)));
if (!corpus || missing.length > 0) {
  console.error(`Give a directory that has these repositories, then optionally some of them: ${all.join(" ")}`);
  if (corpus) console.error(`No repository or no caller for: ${missing.join(" ")}`);
  process.exit(2);
}
const conftest = join(install("conftest", ["conftest=0.68.0"]), "bin/conftest");

/** A root module that calls a copy of the repository. */
function callerOf(name: string): string {
  const read = (path: string): string => readFileSync(path, "utf8");
  const root = directory(
    name === VPC
      ? {
          "main.tf": read(join(ROOT, "scripts/vpc-caller.tf")),
          "outputs.tf": 'output "all" {\n  value = module.vpc\n}\n',
        }
      : {
          "main.tf": read(join(CALLERS, `${name}.tf`)),
          ...(name.includes("-aws-") && { "provider.tf": read(join(CALLERS, "provider.tf")) }),
        },
  );
  cpSync(join(corpus, name), join(root, name === VPC ? "vpc" : "repository"), {
    recursive: true,
    dereference: true,
    filter: (path) => !/^(?:\.git|examples|tests?|wrappers)$/.test(basename(path)),
  });
  return root;
}

/** Runs `init` and these commands in a copy of `root`. Gives what the last one prints, and the lock file. */
async function terraform(root: string, ...commands: string[][]): Promise<{ printed: string; lock: string }> {
  const key = createHash("sha256").update(JSON.stringify([ENGINE_PACKAGES, commands, contents(root)]));
  const kept = options.cache && join(options.cache, `${key.digest("hex")}.json`);
  if (kept && existsSync(kept)) return JSON.parse(readFileSync(kept, "utf8"));
  const cwd = copyOf(root);
  let printed = "";
  for (const args of [["init", "-no-color"], ...commands]) printed = await mustRun("terraform", cwd, ...args);
  const lock = existsSync(join(cwd, LOCK_FILE)) ? readFileSync(join(cwd, LOCK_FILE), "utf8") : "";
  if (kept) writeFileSync(kept, JSON.stringify({ printed, lock }));
  return { printed, lock };
}

function resolved(root: string): string {
  const result = resolve(root, { env: {}, showSensitive: true });
  assertNoErrors(result);
  return result.text as string;
}

/** A copy with no `.tf` file left. Templates and other files stay. */
async function asJson(root: string): Promise<string> {
  const json = directory();
  cpSync(root, json, { recursive: true, filter: (path) => !path.endsWith(".tf") });
  assertNoErrors(await convertPaths([root], { to: "json", out: json, ignore: false }));
  return json;
}

function withoutPositions(text: string): string {
  return text.replace(/"source":\{"filename":"(?:[^"\\]|\\.)*","line":\d+,"column":\d+\}/g, '"source":null');
}

function findings(text: string): string[] {
  const policies = [join(ROOT, "test/cases/policy/plan.rego"), join(CALLERS, "values.rego")];
  const args = ["test", "--output", "json", ...policies.flatMap((path) => ["--policy", path]), "plan.json"];
  const { stdout, stderr } = spawnSync(conftest, args, { cwd: directory({ "plan.json": text }), encoding: "utf8" });
  assert.ok(stdout, `conftest failed: ${stderr}`);
  const [{ failures = [] }] = JSON.parse(stdout);
  return failures.map(({ msg }: { msg: string }) => msg).sort();
}

if (options.cache) mkdirSync(options.cache, { recursive: true });
// Which collections are sets is taken from the providers, and not from the packs that `resolve` reads.
const providers = ["aws", "cloudinit", "null", "random", "tls"].map((name) => `provider "${name}" {}\n`);
const builtIn = 'resource "terraform_data" "any" {}\n';
const user = directory({ "main.tf": providers.join("") + builtIn });
const schemas = JSON.parse((await terraform(user, ["providers", "schema", "-json"])).printed);
const used = new Map<string, number>();

/** Throws unless `resolve` agrees with the plan, in both syntaxes. */
async function judge(root: string, plan: string): Promise<ReturnType<typeof compareWithPlan> & { findings: number }> {
  const ours = resolved(root);
  const { instances, values, outputs, rewritten, differences } = compareWithPlan(ours, plan, schemas, REWRITES);
  assert.ok(differences.length === 0, differences.join("\n"));
  assert.ok(instances > 0 && values + outputs > 0, "Nothing was compared.");
  const fromJson = withoutPositions(resolved(await asJson(root)));
  assert.deepEqual(JSON.parse(fromJson), JSON.parse(withoutPositions(ours)));
  assert.equal(fromJson, withoutPositions(ours));
  const expected = findings(plan);
  assert.deepEqual(findings(ours), expected);
  return { instances, values, outputs, rewritten, differences, findings: expected.length };
}

const rows: Record<string, Record<string, number>> = {};
const failed: string[] = [];
for (const name of names) {
  try {
    const root = callerOf(name);
    const { printed, lock } = await terraform(root, ["plan", "-no-color", "-out=plan"], ["show", "-json", "plan"]);
    await judge(root, printed);
    // With a provider's version locked, a reference to a whole resource is known too. The figures are of this run.
    writeFileSync(join(root, LOCK_FILE), lock);
    const { instances, values, outputs, rewritten, findings } = await judge(root, printed);
    for (const each of rewritten) used.set(each, (used.get(each) ?? 0) + 1);
    rows[name] = { instances, values, "in outputs": outputs, rewritten: rewritten.length, findings };
    console.error(`${name} agrees`);
  } catch (thrown) {
    failed.push(name);
    console.error(
      `${name} FAILS: ${thrown instanceof assert.AssertionError ? thrown.message : (thrown as Error).stack}`,
    );
  }
}

const total: Record<string, number> = {};
for (const [column, count] of Object.values(rows).flatMap(Object.entries)) total[column] = (total[column] ?? 0) + count;
console.table({ ...rows, total });
for (const { attributes, reason } of REWRITES)
  console.log(`Rewritten, as ${reason}:${attributes.map((each) => `\n  ${each} (${used.get(each) ?? 0})`).join("")}`);
assert.ok(failed.length === 0, `These fail: ${failed.join(" ")}`);
if (chosen.length === 0) {
  assert.ok(total.findings, "The policies find nothing.");
  const stale = REWRITES.flatMap(({ attributes }) => attributes).filter((each) => !used.has(each));
  assert.deepEqual(stale, [], `Listed as rewritten, but never found so: ${stale.join(" ")}`);
}
