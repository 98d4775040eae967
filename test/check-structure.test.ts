import assert from "node:assert/strict";
import { relative } from "node:path";
import { describe, test } from "node:test";
import { check } from "../src/entries/index.ts";
import { needsEngine, run } from "./support/engine.ts";
import { cases, codes, directory } from "./support/files.ts";
import { structureCases } from "./support/structure-cases.ts";

const CASES = structureCases();

describe("the structure of a module", () => {
  for (const { name, engine, files, expected } of CASES)
    test(`${name} (${engine})`, () => {
      const root = directory(files);
      const found = check([root], { engine })
        .diagnostics.filter(({ code }) => code !== "schema/missing")
        .map(
          ({ severity, code, subject }) =>
            `${severity} ${code} ${relative(root, subject.source.name)}:${subject.span?.start}`,
        );
      assert.deepEqual(found, expected);
    });
});

// The engines take minutes over all cases, so they judge a sample unless TERRAJSON_ALL_CASES is set.
describe("the engines agree", { ...needsEngine, concurrency: 2 }, () => {
  const judged = CASES.filter(({ isWarning, failsAtPlan }) => !isWarning || failsAtPlan);
  for (const { name, engine, files, expected, failsAtPlan } of judged.filter(
    (_, at) => process.env.TERRAJSON_ALL_CASES || at % 17 === 0,
  ))
    test(`${name} (${engine})`, async () => {
      const root = directory(files);
      const passes = async (...args) => (await run(engine === "opentofu" ? "tofu" : engine, root, args)).ok;
      const isValid = (await passes("init", "-backend=false")) && (await passes("validate"));
      assert.equal(isValid, failsAtPlan || expected.length === 0);
      if (failsAtPlan) assert.equal(await passes("plan"), false);
    });
});

const FAULTS = {
  alias: "error check/undeclared",
  "backend-cloud": "error check/too-many",
  "bad-source": "error check/invalid",
  count0: "error check/undeclared",
  countunk: "error check/undeclared",
  dependson: "error check/undeclared",
  "dup-import": "error config/duplicate",
  "dup-run": "error config/duplicate",
  "dynamic-string": "error check/invalid",
  ignorech: "error config/unknown-name",
  "import-no-id": "error check/missing",
  "orphan-override": "error check/override",
  postcond: "error check/undeclared",
  "req-typo": "error config/unknown-name",
  "valid-null-block": "warning config/wrong-form",
  "var-default-null": "error check/invalid",
};

describe("small mistakes", () => {
  for (const { name, path } of cases("check-faults"))
    test(name, () => {
      const found = codes(check([path]));
      const errors = found.filter((each) => each.startsWith("error"));
      assert.equal(errors.length, name.startsWith("valid-") ? 0 : 1);
      if (name in FAULTS) assert.ok(found.includes(FAULTS[name]), found.join());
    });
});

test("the language block of OpenTofu 1.12 can name no experiment", () => {
  const found = (list) =>
    codes(check([directory({ "main.tf": `language { experiments = ${list} }` })], { engine: "opentofu@1.12" }));
  assert.deepEqual([found("[]"), found("[a]")], [[], ["error check/invalid"]]);
});

test("query files share their names", () => {
  const root = directory({ "a.tfquery.hcl": "locals { a = 1 }\n", "b.tfquery.hcl": "locals { a = 2 }\n" });
  assert.deepEqual(codes(check([root])), ["error config/duplicate"]);
});

test("count is refused when a module further down configures a provider", () => {
  const root = directory({
    "main.tf": 'module "m" {\nsource = "./m"\ncount = 1\n}\n',
    "m/main.tf": 'module "n" { source = "./n" }\n',
    "m/n/main.tf": 'provider "tls" {\nproxy {}\n}\n',
  });
  assert.deepEqual(codes(check([root])), ["error check/invalid"]);
});

test("a misspelled alias gets a suggestion", () => {
  const text = 'provider "random" { alias = "west" }\nresource "random_pet" "a" { provider = random.wset }\n';
  assert.match(check([directory({ "main.tf": text })]).diagnostics[0].detail, /Did you mean "random.west"\?/);
});

test("nothing is undeclared or missing while a file does not parse", () => {
  const root = directory({
    "main.tf": 'resource "random_id" "a" { provider = random.west }\nimport {\nto = random_id.b\nid = "1"\n}\n',
    "override.tf": 'variable "v" { default = 1 }\n',
    "broken.tf": "locals {",
  });
  assert.deepEqual(codes(check([root])), ["error hcl/syntax"]);
});

test("remote sources of every kind pass, and registry sources with a version", () => {
  const remote = [
    "git@example.com:a/b.git",
    "github.com/a/b//c?ref=v1",
    "s3::https://example.com/a.zip",
    "/opt/m",
    "oci://example.com/a",
  ];
  const registry = ["a/b/aws", "a-b/c_d/aws//modules/e", "example.com:8443/a/b/aws"];
  const calls = [...remote.map((source) => ({ source })), ...registry.map((source) => ({ source, version: "~> 1.0" }))];
  const module = Object.fromEntries(calls.map((call, at) => [`m${at}`, call]));
  assert.deepEqual(codes(check([directory({ "main.tf.json": { module } })])), []);
});
