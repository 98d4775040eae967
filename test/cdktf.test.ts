import assert from "node:assert/strict";
import { join } from "node:path";
import { test } from "node:test";
import { converted } from "./support/convert.ts";
import { needsEngine, observe, unformatted } from "./support/engine.ts";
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
