import assert from "node:assert/strict";
import { test } from "node:test";
import { resolve } from "../src/entries/resolve.ts";
import { exact, needsEngine, observe } from "./support/engine.ts";
import { codes, directory } from "./support/files.ts";
import { assertRefused, attempt, instances, outputs } from "./support/resolving.ts";

const OVERRIDDEN = {
  "main.tf": `
    variable "retyped" {
      type    = set(string)
      default = [2, 1, 2]
    }
    variable "supplied" { type = object({ a = optional(string, "first") }) }
    variable "untyped" {}
    variable "new_default" { type = object({ a = optional(string, "first") }) }
    variable "new_both" { type = object({ a = optional(string, "first") }) }
    resource "terraform_data" "plain" { input = "old" }
    resource "terraform_data" "escaped" {
      _ { input = "old" }
    }
    module "m" {
      source = "./m"
      _ { v = "old" }
    }
    output "variables" { value = [var.retyped, var.supplied, var.untyped, var.new_default, var.new_both] }
    output "arguments" { value = [terraform_data.plain.input, terraform_data.escaped.input, module.m.v] }`,
  "override.tf": `
    variable "retyped" { type = list(any) }
    variable "supplied" { type = object({ a = optional(string, "second"), b = optional(string, "second") }) }
    variable "untyped" { type = object({ a = optional(string, "second") }) }
    variable "new_default" { default = {} }
    variable "new_both" {
      type    = object({ a = optional(string, "second") })
      default = {}
    }
    resource "terraform_data" "plain" {
      _ { input = "new" }
    }
    resource "terraform_data" "escaped" { input = "new" }
    module "m" { v = "new" }`,
  "terraform.tfvars": "supplied = {}\nuntyped = {}",
  "m/main.tf": 'variable "v" {}\noutput "v" { value = var.v }',
};

test("a default is converted at each override, and optional attributes keep their first defaults", () => {
  assert.deepEqual(outputs(OVERRIDDEN).variables, [
    ["1", "2"],
    { a: "first", b: null },
    { a: null },
    { a: "first" },
    { a: "second" },
  ]);
});

test("an override reaches into and out of a _ block", () => {
  assert.deepEqual(outputs(OVERRIDDEN).arguments, ["new", "new", "new"]);
});

for (const engine of ["terraform", "tofu"])
  test(`overrides resolve to what ${engine} plans`, needsEngine, async () => {
    const root = directory(OVERRIDDEN);
    const { planned_values } = await observe(root, { engine });
    assert.deepEqual(exact(resolve(root, { env: {} }).text).planned_values.outputs, planned_values.outputs);
  });

test("an override of nothing is an error, and is not dropped", () => {
  for (const text of ['resource "terraform_data" "b" {}', "locals { b = 1 }", 'module "b" { source = "./b" }'])
    assertRefused({ "main.tf": "locals { a = 1 }", "override.tf": text }, /nothing to override/);
});

test("an override cannot replace a condition", () => {
  const validated = (limit) =>
    `variable "n" {\n default = 3\n validation {\n condition = var.n < ${limit}\n error_message = "Too many."\n}\n}`;
  assertRefused({ "main.tf": validated(2), "override.tf": validated(4) }, /cannot have a validation/);
});

test("OpenTofu ignores enabled in an override", () => {
  const result = attempt(
    {
      "main.tf": 'resource "terraform_data" "a" {}',
      "override.tf": 'resource "terraform_data" "a" {\n lifecycle { enabled = false }\n}',
    },
    { engine: "opentofu" },
  );
  assert.deepEqual([instances(JSON.parse(result.text)).length, codes(result)], [1, ["warning resolve/incomplete"]]);
});
