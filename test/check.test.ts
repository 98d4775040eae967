import assert from "node:assert/strict";
import { join } from "node:path";
import { describe, test } from "node:test";
import { check } from "../src/entries/index.ts";
import { needsEngine, run } from "./support/engine.ts";
import { cases, cli, codes, directory } from "./support/files.ts";

const pet = (body) => `resource "random_pet" "a" {\n${body}\n}\n`;
const request = (body) => `resource "tls_cert_request" "a" {\nprivate_key_pem = "x"\n${body}\n}\n`;
const json = (type, a) => ({ "main.tf.json": { resource: { [type]: { a } } } });
const hcl = (text) => ({ "main.tf": text });
const pinned = (name, version) => ({
  "versions.tf.json": { terraform: { required_providers: { [name]: { version } } } },
});
const configMap = (body) => ({
  ...hcl(`resource "kubernetes_config_map_v1" "a" {\n${body}\n}`),
  ...pinned("kubernetes", "3.1.0"),
});
const child = { "m/main.tf": 'variable "size" { type = number }\n' };
const findings = (files) => check([directory(files)]);

/** Terraform rejects each of these too. */
const ERRORS = [
  ["an unknown argument", hcl(pet("lenght = 1")), "config/unknown-name", /Did you mean "length"\?/],
  ["an unknown block", hcl(request("subjects {}")), "config/unknown-name", /Did you mean "subject"\?/],
  [
    "an unknown resource type",
    hcl('resource "random_pets" "a" {}'),
    "config/unknown-name",
    /Did you mean "random_pet"\?/,
  ],
  [
    "an unknown top-level block",
    { "main.tf.json": { resources: {} } },
    "config/unknown-name",
    /Did you mean "resource"\?/,
  ],
  [
    "an unknown dynamic block",
    hcl(request('dynamic "subjct" {\nfor_each = []\ncontent {}\n}')),
    "config/unknown-name",
    /Did you mean "subject"\?/,
  ],
  ["a missing argument", hcl('resource "random_id" "a" {}'), "check/missing", /byte_length/],
  ["a missing value", hcl('output "a" {}'), "check/missing", /value/],
  [
    "a value that only an override has",
    { ...hcl('output "a" {}'), "override.tf": 'output "a" { value = 1 }' },
    "check/missing",
    /value/,
  ],
  ["count beside for_each", hcl(pet("count = 1\nfor_each = {}")), "check/too-many", /for_each/],
  ["two lifecycle blocks", hcl(pet("lifecycle {}\nlifecycle {}")), "check/too-many", /lifecycle/],
  ["a missing block", configMap(""), "check/missing", /metadata/],
  ["too many blocks", configMap("metadata {}\nmetadata {}"), "check/too-many", /metadata/],
  ["a block written as an argument", hcl(request("subject = {}")), "config/wrong-form", /is a block/],
  ["an argument written as a block", hcl(pet("keepers {}")), "config/wrong-form", /is an argument/],
  ["a wrongly typed constant", hcl(pet('length = "two"')), "check/wrong-type", /a number is required/],
  ["a wrong type deep in a value", hcl(pet("keepers = { a = path.module, b = [] }")), "check/wrong-type", /keepers\.b/],
  [
    "a default of the wrong type",
    hcl('variable "a" {\ntype = list(object({ n = number }))\ndefault = [{}]\n}'),
    "check/wrong-type",
    /default\[0\].*"n"/,
  ],
  ["a computed attribute", hcl(pet('id = "a"')), "check/read-only", /"id"/],
  [
    "a template for a flag",
    json("terraform_data", { lifecycle: { prevent_destroy: "${true}" } }),
    "check/wrong-type",
    /a bool is required/,
  ],
  [
    "a template for a reference",
    json("terraform_data", { depends_on: ["${terraform_data.a}"] }),
    "config/reference",
    /not read as a template/,
  ],
  ["an object in an array", json("random_pet", { keepers: [{ a: "b" }] }), "config/wrapped", /wrapped in an array/],
  ["JSON under a .tf name", hcl('{"locals": {"a": 1}}'), "config/json-in-tf", /\.tf\.json/],
  ["a byte order mark in JSON", { "main.tf.json": "\ufeff{}" }, "config/json-bom", /without the mark/],
  [
    "a translation beside its source",
    { ...hcl(pet("")), ...json("random_pet", {}) },
    "config/duplicate",
    /random_pet\.a is declared twice/,
  ],
  [
    "an unknown module input",
    { ...child, ...hcl('module "m" {\nsource = "./m"\nsize = 1\nsise = 1\n}') },
    "config/unknown-name",
    /Did you mean "size"\?/,
  ],
  ...["1a", "a.b", ""].map((name) => [
    `the resource name "${name}"`,
    hcl(`resource "terraform_data" "${name}" {}`),
    "check/invalid",
    /Invalid name/,
  ]),
  ...["count", "provider", "_"].map((name) => [
    `the variable name ${name}`,
    hcl(`variable "${name}" {}`),
    "check/invalid",
    /its own use/,
  ]),
  ["an invalid name of a local value", { "main.tf.json": { locals: { "a b": 1 } } }, "check/invalid", /"a b"/],
  ["an invalid alias", hcl('provider "random" { alias = "a b" }'), "check/invalid", /"a b"/],
  ...["latest", "", ">= 1.0 < 2.0", "1.x"].map((text) => [
    `the required_version "${text}"`,
    hcl(`terraform { required_version = "${text}" }`),
    "check/invalid",
    /version constraint/,
  ]),
  [
    "a provider's version as npm has them",
    { "main.tf.json": { terraform: { required_providers: { random: { version: "^3.0" } } } } },
    "check/invalid",
    /version constraint/,
  ],
  ...[null, 1.5, -1].map((count) => [
    `the count ${count}`,
    json("terraform_data", { count }),
    "check/invalid",
    /whole/,
  ]),
  ...[["a"], "${[for x in [1] : x]}"].map((list) => [
    `for_each over ${list}`,
    json("terraform_data", { for_each: list }),
    "check/invalid",
    /toset/,
  ]),
  ["for_each over text", json("terraform_data", { for_each: "path.module" }), "check/invalid", /needs "\$\{/],
  ["a shell's variable", json("terraform_data", { input: "cd ${HOME}" }), "config/reference", /"\$\$\{"/],
  ["a document for a string", json("random_pet", { prefix: { a: 1 } }), "check/wrong-type", /jsonencode/],
  ["a missing module input", { ...child, ...hcl('module "m" { source = "./m" }') }, "check/missing", /size/],
];

describe("errors", { concurrency: 2 }, () => {
  for (const [name, files, code, message] of ERRORS) {
    test(name, () => {
      const errors = findings(files).diagnostics.filter(({ severity }) => severity === "error");
      assert.deepEqual(
        errors.map((each) => each.code),
        [code],
      );
      assert.match(`${errors[0].summary} ${errors[0].detail}`, message);
    });
    test(`${name}, which Terraform rejects`, needsEngine, async () => {
      const cwd = directory(files);
      assert.ok(!(await run("terraform", cwd, ["init"])).ok || !(await run("terraform", cwd, ["validate"])).ok);
    });
  }
});

test("fields left out of an attribute that looks like blocks", () => {
  const [finding] = findings({
    ...json("aws_security_group", { ingress: [{ from_port: 1, to_port: 1, protocol: "tcp", self: true }] }),
    ...pinned("aws", "6.46.0"),
  }).diagnostics;
  assert.deepEqual([finding.severity, finding.code], ["error", "config/fields-left-out"]);
  assert.match(
    finding.detail,
    /null for: cidr_blocks, description, ipv6_cidr_blocks, prefix_list_ids, security_groups\./,
  );
});

for (const [name, files, code] of [
  [
    "a template in a default",
    { "main.tf.json": { variable: { a: { default: { b: ["${60 * 60}"] } } } } },
    "check/template-in-literal",
  ],
  ["an escape in a variable file", { "terraform.tfvars.json": { a: "$${x}" } }, "check/template-in-literal"],
  [
    "text that the engines read differently",
    { "main.tf.json": { terraform: { backend: { local: { path: "${x}" } } } } },
    "config/engine-dependent",
  ],
  [
    "a reference without its braces",
    { "main.tf.json": { variable: { a: {} }, locals: { b: ["var.b", "example.com", { c: "var.a[0].d" }] } } },
    "check/reference-as-text",
  ],
  ["a comment in a map", json("random_pet", { "//": "fine", keepers: { "//": "why" } }), "check/comment-as-data"],
  ["a module that is not there", hcl('module "m" { source = "./m" }'), "check/no-module"],
  ["twin files", { "a.tf": "", "a.tf.json": {} }, "check/twin-files"],
  [
    "a field that the engine ignores",
    json("helm_release", { name: "a", chart: "a", set: [{ name: "a", vaule: "b" }] }),
    "config/unknown-name",
  ],
  ["a provider with no schema", hcl('resource "acme_a" "a" { x = 1 }\nresource "acme_b" "a" {}'), "schema/missing"],
  [
    "an unknown name under another locked version",
    {
      ...hcl(pet("novelty = 1")),
      ".terraform.lock.hcl": 'provider "registry.terraform.io/hashicorp/random" { version = "3.99.0" }',
    },
    "config/unknown-name",
  ],
]) {
  test(`${name} is a warning`, () => assert.deepEqual(codes(findings(files)), [`warning ${code}`]));
}

test("what an override file supplies is not missing", () => {
  assert.deepEqual(
    codes(
      findings({
        ...hcl('resource "random_id" "a" {}'),
        "override.tf": 'resource "random_id" "a" { byte_length = 1 }',
      }),
    ),
    [],
  );
});

test("no valid case has an error", () => {
  for (const { path } of [...cases("convert"), ...cases("reports")])
    assert.deepEqual(
      codes(check([path])).filter((code) => code.startsWith("error")),
      [],
      path,
    );
});

test("the command reports as text, JSON and SARIF, and its exit code tells findings from failure", () => {
  const cwd = directory({
    "a b/é.tf": pet("  lenght = 1"),
    "warn/a.tf": "",
    "warn/a.tf.json": "{}",
    "latin/a.tf": Buffer.from("# \xe9", "latin1"),
  });
  const command = (...args) => cli(["check", ...args], { cwd });
  assert.deepEqual(
    ["a b", "warn", "latin", "none"].map((path) => command(path).status),
    [1, 0, 2, 2],
  );
  assert.match(command("a b").stdout, /^error\[config\/unknown-name\].*\n {2}--> a b\/é\.tf:2:3\n/);
  assert.deepEqual(
    JSON.parse(command("a b", "--format", "json").stdout).diagnostics.map(({ code, line }) => [code, line]),
    [["config/unknown-name", 2]],
  );
  const { version, runs } = JSON.parse(command(join(cwd, "a b"), "--format", "sarif").stdout);
  assert.deepEqual(
    [version, runs[0].tool.driver.rules.map(({ id }) => ({ id })), runs[0].results[0].level],
    ["2.1.0", [{ id: "config/unknown-name" }], "error"],
  );
  assert.deepEqual(runs[0].results[0].locations[0].physicalLocation, {
    artifactLocation: { uri: "a%20b/%C3%A9.tf" },
    region: { startLine: 2, startColumn: 3, endLine: 2, endColumn: 9 },
  });
});

test("variable files are checked against the module's variables", () => {
  const result = findings({ ...hcl('variable "n" { type = number }'), "terraform.tfvars": 'n = "abc"\nm = 1' });
  assert.deepEqual(codes(result), ["error check/wrong-type", "warning config/unknown-name"]);
});

test("names that loops, iterators and types bind refer to something", () => {
  const text = `terraform { required_version = ">= v1.2.3.4, != 1.5.0-beta.1+x,~>1" }
    locals { é-1 = [for x in [1] : "%{for y in [x]}\${y}%{endfor}"] }
    output "a" { value = convert([], list(string)) }
    ${request('count = "2"\ndynamic "subject" {\nfor_each = []\niterator = it\ncontent { country = lookup(it, "key") }\n}')}
    import {\nfor_each = ["a"]\nto = tls_cert_request.a[0]\nid = "a"\n}`;
  assert.deepEqual(codes(findings(hcl(text))), []);
});
