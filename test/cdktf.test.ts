import assert from "node:assert/strict";
import { cpSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { converted } from "./support/convert.ts";
import { mustRun, needsEngine, observe, unformatted } from "./support/engine.ts";
import { cli, contents, copyOf, directory, ROOT } from "./support/files.ts";

const headers = (text) => text.match(/^\w.*(?= \{)/gm);

test("a synthesised stack splits into the customary files, with its addresses and without its metadata", async () => {
  const { "README.md": _, ...files } = contents(
    await converted(join(ROOT, "test/cases/cdktf"), "hcl", { split: true, verify: true }),
  );
  assert.deepEqual(Object.fromEntries(Object.entries(files).map(([name, text]) => [name, headers(text)])), {
    "main.tf": [
      "locals",
      'data "aws_iam_policy_document" "assume"',
      'resource "aws_iam_role" "role"',
      'resource "aws_iam_role_policy" "policy"',
      'resource "aws_instance" "server"',
      'resource "aws_s3_bucket" "b"',
      'resource "aws_security_group" "web"',
      'resource "aws_vpc" "vpc"',
      "moved",
    ],
    "outputs.tf": ['output "vpc_id"'],
    "providers.tf": ['provider "aws"', 'provider "aws"'],
    "variables.tf": ['variable "env"', 'variable "ports"'],
    "versions.tf": ["terraform"],
  });
  assert.doesNotMatch(Object.values(files).join(), /uniqueId|stackName|= null|"\$\{[^}]*\}"\n/);
  assert.match(
    files["main.tf"],
    /"b" \{\n {2}for_each = .*\n {2}provider = aws\.us\n\n {2}bucket = .*\n\n {2}depends_on = \[aws_vpc\.vpc\]\n\}/,
  );
});

test("a split replaces no file that is there", () => {
  const root = directory({
    "cdk.tf.json": { output: { a: { value: 1 } }, locals: { a: 1 } },
    "outputs.tf": "# mine\n",
  });
  assert.match(cli(["convert", root, "--to", "hcl", "--split", "--write"]).stderr, /convert\/target-exists/);
  assert.deepEqual(Object.keys(contents(root)), ["cdk.tf.json", "outputs.tf"]);
});

test("a stack that is split in place plans the same", needsEngine, async () => {
  const original = join(ROOT, "test/cases/convert/45-cdktf-output/json");
  const root = copyOf(original);
  assert.equal(cli(["convert", root, "--to", "hcl", "--split", "--write"]).status, 0);
  assert.equal(await unformatted(root), "");
  assert.deepEqual(await observe(root), await observe(original));
});

const HASH = "0123456789ABCDEF0123456789ABCDEF";
const ASSET = `assets/__cdktf_module_asset_26CE565C/${HASH}`;
const CHILD =
  'resource "terraform_data" "inner" {\n  input = file("${path.module}/note.txt")\n}\n\noutput "id" {\n  value = terraform_data.inner.id\n}\n';

/** Blocks by their names, each with the metadata that CDKTF gives it. */
const constructs = (...list) =>
  Object.fromEntries(
    list.map(([uniqueId, path, body = {}]) => [
      uniqueId,
      { "//": { metadata: { path: `app/${path}`, uniqueId } }, ...body },
    ]),
  );

function stack(others = {}) {
  return directory({
    "cdk.tf.json": {
      "//": { metadata: { backend: "local", stackName: "app", version: "0.21.0" } },
      variable: constructs(["logs_days_0A0A0A0A", "logs/days", { default: 1 }]),
      resource: {
        terraform_data: constructs(
          ["logs_bucket_5A22438C", "logs/bucket", { count: 2, input: "${var.logs_days_0A0A0A0A}" }],
          ["logs_bucket_77777777", "logs/bucket/Resource", { input: "terraform_data.logs_bucket_5A22438C" }],
          ["web_key_11111111", "web/key", { depends_on: ["module.net_vpc_22222222"] }],
          ["web_key", "web_key", { triggers_replace: "${terraform_data.logs_bucket_5A22438C[1].id}" }],
          ["chosen", "web/other"],
        ),
      },
      module: constructs(["net_vpc_22222222", "net/vpc", { source: `./${ASSET}` }]),
      output: { net_id_33333333: { value: "${module.net_vpc_22222222.id}" } },
    },
    [`${ASSET}/main.tf`]: CHILD,
    [`${ASSET}/note.txt`]: "note",
    ...others,
  });
}

function readable(root, ...args) {
  const out = join(directory(), "app");
  const place = args.includes("--write") ? [] : ["--out", out];
  const result = cli(["convert", root, "--to", "hcl", "--readable-names", ...place, ...args]);
  return { ...result, out, files: contents(place.length > 0 && result.status === 0 ? out : root) };
}

test("--readable-names drops the hashes without collisions, and keeps the names that other stacks use", () => {
  const { files } = readable(stack(), "--verify");
  assert.deepEqual(Object.keys(files), ["cdk.tf", "modules/net_vpc/main.tf", "modules/net_vpc/note.txt"]);
  assert.deepEqual(headers(files["cdk.tf"]), [
    'variable "logs_days_0A0A0A0A"',
    'module "net_vpc"',
    ...["logs_bucket", "logs_bucket_2", "web_key_2", "web_key", "chosen"].map(
      (name) => `resource "terraform_data" "${name}"`,
    ),
    'output "net_id_33333333"',
    ...Array(4).fill("moved"),
  ]);
  assert.match(files["cdk.tf"], /source = "\.\/modules\/net_vpc"/);
  assert.match(files["cdk.tf"], /input = "terraform_data\.logs_bucket_5A22438C"/);
});

test("an asset keeps its folder where a move could change something, and the run says why", () => {
  const exposed = { [`${ASSET}/path.tf`]: 'output "path" {\n  value = "${path.module}/x"\n}\n' };
  for (const [others, args, reason] of [
    [exposed, [], /uses path\.module in a value/],
    [{ [`${ASSET}/up.tf`]: 'module "up" {\n  source = "../other"\n}\n' }, [], /calls a module outside/],
    [{ "more.tf": `locals {\n  a = "${ASSET}/note.txt"\n}\n` }, [], /other than the stack's calls/],
    [{ "modules/net_vpc/mine.txt": "" }, [], /modules\/net_vpc is taken/],
    [{}, ["--write"], /only in a copy/],
  ]) {
    const { files, stderr } = readable(stack(others), ...args);
    assert.match(stderr, reason);
    assert.equal(files[`${ASSET}/main.tf`], CHILD);
    assert.ok(files["cdk.tf"].includes(`source = "./${ASSET}"`));
  }
});

test("a JSON module in an asset is converted into its new folder", () => {
  const { files } = readable(stack({ [`${ASSET}/more.tf.json`]: { locals: { a: 1 } } }));
  assert.deepEqual(
    Object.keys(files).filter((name) => /more/.test(name)),
    ["modules/net_vpc/more.tf"],
  );
});

test("--readable-names follows a name into HCL beside the stack, and refuses one in a test", () => {
  const use = (name) => `output "a" {\n  value = terraform_data.${name}.id\n}\n`;
  assert.equal(readable(stack({ "mine.tf": use("web_key_11111111") }), "--write").files["mine.tf"], use("web_key_2"));
  const root = stack({ "tests/a.tftest.hcl": 'run "a" {\n  expect_failures = [terraform_data.web_key_11111111]\n}\n' });
  const before = contents(root);
  const { status, files } = readable(root, "--write");
  assert.deepEqual([status, files], [2, before]);
});

test("--lift writes a constant document as jsonencode, and says what that changes", () => {
  const root = directory({ "cdk.tf.json": { locals: { policy: '{"Version":"1","For":"$${aws:username}"}' } } });
  const { stderr } = cli(["convert", root, "--to", "hcl", "--lift", "--write"]);
  assert.deepEqual(contents(root), {
    "cdk.tf": 'locals {\n  policy = jsonencode({ Version = "1", For = "$${aws:username}" })\n}\n',
  });
  assert.match(stderr, /spacing and key order change/);
  assert.equal(cli(["convert", join(root, "cdk.tf"), "--to", "hcl", "--lift"]).status, 2);
});

test("an applied stack plans only moves under its readable names", needsEngine, async () => {
  const root = stack();
  const { out } = readable(root, "--split", "--verify");
  await mustRun("terraform", root, "init");
  await mustRun("terraform", root, "apply", "-auto-approve");
  cpSync(join(root, "terraform.tfstate"), join(out, "terraform.tfstate"));
  await mustRun("terraform", out, "init");
  await mustRun("terraform", out, "plan", "-out=plan");
  const { resource_changes: changes } = JSON.parse(await mustRun("terraform", out, "show", "-json", "plan"));
  assert.deepEqual([...new Set(changes.flatMap(({ change }) => change.actions))], ["no-op"]);
  assert.equal(changes.filter((each) => each.previous_address).length, 5);
  assert.equal(await unformatted(out), "");
});
