import assert from "node:assert/strict";
import { test } from "node:test";
import { resolve } from "../src/entries/resolve.ts";
import { assertNoErrors } from "./support/convert.ts";
import { codes, directory } from "./support/files.ts";
import { compareWithPlan, type Rewrite } from "./support/resolved.ts";

const OPTIONAL = `
variable "on" { type = bool }
variable "log" {
  type    = object({ name = string, rules = list(string) })
  default = null
}
resource "aws_security_group" "log" {
  count       = var.on ? 1 : 0
  name        = var.log.name
  description = [var.on]
  dynamic "ingress" {
    for_each = var.log
    content {}
  }
}
`;

test("a body that fails is only a warning while its instances may be none", () => {
  const root = directory({ "main.tf": OPTIONAL });
  const open = resolve(root, { env: {} });
  assert.deepEqual(codes(open), Array(4).fill("warning resolve/incomplete"));
  assert.deepEqual(JSON.parse(open.text).unresolved[0].unknown_reasons["it has an error"], [
    "/description",
    "/ingress",
    "/name",
  ]);
  assert.deepEqual(codes(resolve(root, { env: { TF_VAR_on: "false" } })), []);
  assert.deepEqual(codes(resolve(root, { env: { TF_VAR_on: "true" } })), Array(3).fill("error resolve/invalid"));
});

test("that warning does not hide the same error in another instance of the module", () => {
  const call = (name, on) => `module "${name}" {\n  source = "./log"\n  on = ${on}\n}\n`;
  const main = `variable "open" {}\n${call("a", "var.open")}${call("b", "true")}`;
  const result = resolve(directory({ "main.tf": main, "log/main.tf": OPTIONAL }), { env: {} });
  assert.equal(result.text, undefined);
});

// The comparison that scripts/resolve-corpus.ts relies on must be able to fail.
const PROVIDER = "registry.terraform.io/hashicorp/example";
const ATTRIBUTES = {
  name: { type: "string" },
  ordered: { type: ["list", "string"] },
  unordered: { type: ["set", "string"] },
};
const SCHEMAS = {
  provider_schemas: { [PROVIDER]: { resource_schemas: { example_x: { block: { attributes: ATTRIBUTES } } } } },
};
const WRITTEN = { name: "Web", ordered: ["a", "b"], unordered: ["a", "b"] };

function judged({ after = {}, unknown = {}, name = "a", output = 1, rewrites = [] as Rewrite[] }) {
  const text = `resource "example_x" "a" {
    name      = "Web"
    ordered   = ["a", "b"]
    unordered = ["a", "b"]
  }
  output "n" { value = 1 }`;
  const result = resolve(directory({ "main.tf": text }), { env: {} });
  assertNoErrors(result);
  const change = { after: { ...WRITTEN, ...after }, after_unknown: unknown };
  const plan = {
    planned_values: {},
    resource_changes: [
      { address: `example_x.${name}`, mode: "managed", type: "example_x", name, provider_name: PROVIDER, change },
    ],
    output_changes: { n: { after: output, after_unknown: false } },
  };
  return compareWithPlan(result.text, JSON.stringify(plan), SCHEMAS, rewrites);
}

test("the comparison with a plan counts known values, and ignores only the order of sets", () => {
  assert.deepEqual(judged({ after: { unordered: ["b", "a"] } }), {
    instances: 1,
    values: 5,
    outputs: 1,
    rewritten: [],
    differences: [],
  });
  for (const wrong of [
    { name: "b" },
    { output: 2 },
    { after: { name: "web" } },
    { after: { name: undefined }, unknown: { name: true } },
    { after: { ordered: ["b", "a"] } },
    { after: { unordered: ["a", "a"] } },
    { after: { unordered: ["a", "b", "c"] } },
  ])
    assert.notDeepEqual(judged(wrong).differences, [], JSON.stringify(wrong));
});

test("a listed rewrite excuses only its own attribute and its own change", () => {
  const lower = (attribute): Rewrite[] => [
    { attributes: [attribute], reason: "", explains: (ours, planned) => String(ours).toLowerCase() === planned },
  ];
  const { rewritten, differences } = judged({ after: { name: "web" }, rewrites: lower("example_x.name") });
  assert.deepEqual([rewritten, differences], [["example_x.name"], []]);
  assert.equal(judged({ after: { name: "web" }, rewrites: lower("example_y.name") }).differences.length, 1);
  assert.equal(judged({ after: { name: "other" }, rewrites: lower("example_x.name") }).differences.length, 1);
});
