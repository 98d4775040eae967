import assert from "node:assert/strict";
import { join } from "node:path";
import { test } from "node:test";
import { evaluate } from "../src/entries/resolve.ts";
import { codes, directory } from "./support/files.ts";
import { assertRefused, attempt, instances, outputs } from "./support/resolving.ts";

const OTHER_VERSION = {
  ".terraform.lock.hcl": 'provider "registry.terraform.io/hashicorp/aws" { version = "6.999.0" }',
};
// Every release of this major lacks what its pack lacks.
const ENDED = 'terraform {\n required_providers { aws = { version = "~> 5.0" } }\n}\n';
const assertRefusedUnderEnded = (files, message) =>
  assertRefused({ ...(typeof files === "string" ? { "main.tf": files } : files), "versions.tf": ENDED }, message);
const MISSPELLED = { "main.tf.json": { resource: { aws_instance: { a: { instanceType: "t3.micro" } } } } };
const INSTANCES = `
  resource "aws_instance" "one" { ami = "a" }
  resource "aws_instance" "many" { count = 1 }
  data "aws_region" "here" {}
`;
const using = (expression) => `${INSTANCES}output "o" { value = ${expression} }`;

test("a name that the schema lacks is an error, in either syntax and with no instances", () => {
  assertRefusedUnderEnded(MISSPELLED, /Unknown name "instanceType".*"instance_type".*schema pull/);
  assertRefusedUnderEnded(
    'resource "aws_instance" "a" {\n count = 0\n root_block_device { size = 1 }\n}',
    /Unknown name "size"/,
  );
  assertRefusedUnderEnded('resource "aws_instance" "a" {\n tags {}\n}', /an argument, not a block/);
  assertRefusedUnderEnded('resource "aws_instanse" "a" {}', /Unknown resource type.*"aws_instance"/);
  assertRefusedUnderEnded(
    {
      "main.tf": 'module "m" {\n source = "./m"\n count = 0\n}',
      "m/main.tf": `${ENDED}data "aws_region" "a" { nope = 1 }`,
    },
    /Unknown name "nope"/,
  );
});

test("with another version locked it is a warning, and the value is kept", () => {
  const result = attempt({ ...MISSPELLED, ...OTHER_VERSION });
  assert.deepEqual(codes(result), ["warning config/unknown-name"]);
  assert.equal(instances(JSON.parse(result.text))[0].values.instanceType, "t3.micro");
});

const LACKING = [
  "aws_instance.one.publicIp",
  'try(aws_instance.many[0].publicIp, "none")',
  "false ? resource.aws_instance.one.publicIp : timestamp()",
  "data.aws_region.here.nope",
  "aws_instance.many[*].publicIp",
  "[for each in aws_instance.many : each.publicIp]",
  'templatefile("t", { it = aws_instance.one })',
];

test("a reference to an attribute that the schema lacks is an error", () => {
  for (const expression of [...LACKING, "aws_instance.one.root_block_device[0].size"])
    assertRefusedUnderEnded(
      { "main.tf": using(expression), t: "${it.publicIp}" },
      /^No such attribute: aws_\w+ has no[^\n]*$/,
    );
  assertRefusedUnderEnded(using(LACKING[0]), /"publicIp".*"public_ip"/);
  assertRefusedUnderEnded(
    { "main.tf": INSTANCES, "o.tf.json": { output: { o: { value: "${aws_instance.many[*].publicIp}" } } } },
    /No such attribute/,
  );
});

test("with another version locked that reference is one warning, and unknown", () => {
  for (const expression of LACKING) {
    const result = attempt({ "main.tf": using(expression), t: "${it.publicIp}", ...OTHER_VERSION });
    assert.deepEqual(codes(result), ["warning resolve/invalid"], expression);
    assert.equal(JSON.parse(result.text).planned_values.outputs.o.value, undefined);
  }
});

test("try does not take its fallback for an attribute that another version may have", () => {
  const result = attempt(using('[for each in aws_instance.many : try(each.newer, "none")]'));
  assert.deepEqual([codes(result), JSON.parse(result.text).planned_values.outputs.o.unknown_values], [[], [true]]);
});

test("eval minds only the attributes that it uses", () => {
  const options = { directory: directory({ "main.tf": ENDED + using("aws_instance.one.publicIp") }), env: {} };
  assert.equal(evaluate("aws_instance.one.ami", options).text, '"a"\n');
  assert.deepEqual(codes(evaluate("aws_instance.one.publicIp", options)), ["error hcl/evaluation"]);
});

test("a root output that holds a secret and does not say so is hidden, with a warning", () => {
  for (const value of ['{ a = sensitive("FAKE-secret") }', "random_password.a.result", "random_password.a"]) {
    const text = (flag) =>
      `resource "random_password" "a" {}\noutput "o" {\n value = ${value}\n sensitive = ${flag}\n}`;
    const result = attempt(text(false));
    assert.deepEqual([codes(result), codes(attempt(text(true)))], [["warning resolve/invalid"], []], value);
    assert.equal(JSON.parse(result.text).planned_values.outputs.o.sensitive, true);
    assert.doesNotMatch(result.text, /FAKE-/);
  }
});

const nested = (nesting_mode) => ({ nesting_mode, block: { attributes: { v: { type: "string", optional: true } } } });
const BLOCKS = { block: { block_types: { one: nested("single"), named: nested("map") } } };
const SCHEMA = {
  provider_schemas: { "registry.terraform.io/hashicorp/example": { resource_schemas: { example_x: BLOCKS } } },
};
const schemas = [join(directory({ "schema.json": { format_version: "1.0", ...SCHEMA } }), "schema.json")];
const withBlocks = (body) => `resource "example_x" "a" {\n${body}\n}\noutput "o" { value = example_x.a.named }`;

test("a block is never dropped for another of its type or label", () => {
  assertRefused(withBlocks("one {}\none {}"), /Too many "one"/, { schemas });
  assertRefused(withBlocks('named "a" {}\nnamed "a" {}'), /Too many "named"/, { schemas });
});

test("a map of blocks is as unknown and as sensitive as its labels", () => {
  const labelled = (label) =>
    outputs(withBlocks(`dynamic "named" {\n for_each = [1]\n labels = [${label}]\n content { v = 1 }\n}`), { schemas })
      .o;
  assert.deepEqual(['"a"', "uuid()", 'sensitive("a")'].map(labelled), [{ a: { v: "1" } }, undefined, "(sensitive)"]);
});
