import assert from "node:assert/strict";
import { describe, test } from "node:test";
import { converted } from "./support/convert.ts";
import { mustRun, needsEngine, observe, run } from "./support/engine.ts";
import { directory } from "./support/files.ts";

// The rows of the language table that the conformance cases do not reach. Each argument is written so
// that a wrong reading changes the result or is rejected: with an escape, or as a constant expression.

const CHILD = { "m/main.tf": 'variable "in" { default = 0 }\noutput "o" { value = var.in }\n' };
const STATE = JSON.stringify({
  version: 4,
  serial: 1,
  lineage: "x",
  resources: [
    {
      mode: "managed",
      type: "terraform_data",
      name: "old",
      provider: 'provider["terraform.io/builtin/terraform"]',
      instances: [{ schema_version: 0, attributes: { id: "old" } }],
    },
  ],
});

const MODULES = [
  [
    "variable and output flags",
    ["terraform", "tofu"],
    "plan",
    {
      "main.tf":
        'terraform {\n  required_version = ">= ${1}.0"\n  language = TF2021\n}\nmodule "m" { source = "./m" }\n',
      "m/main.tf":
        'variable "a" {\n  default = 1\n  nullable = !true\n  ephemeral = 1 < 2\n  deprecated = "$${a}"\n}\noutput "o" {\n  value = var.a\n  ephemeral = !false\n  deprecated = "$${b}"\n}\n',
    },
  ],
  [
    "override files",
    ["terraform", "tofu"],
    "plan",
    {
      "main.tf":
        'resource "terraform_data" "a" {\n  input = 1\n  lifecycle { ignore_changes = [input] }\n}\nvariable "v" { default = "a" }\n',
      "a_override.tf": 'resource "terraform_data" "a" { input = var.v }\nvariable "v" { default = "$${b}" }\n',
      "override.tf": 'variable "v" { default = "$${c}" }\n',
    },
  ],
  [
    "checks and conditions",
    ["terraform", "tofu"],
    "plan",
    {
      "main.tf":
        'check "c" {\n  data "tls_certificate" "d" { content = "x" }\n  assert {\n    condition = path.module == ""\n    error_message = "$${x}"\n  }\n}\n',
    },
  ],
  [
    "provisioners of a removed block",
    ["terraform", "tofu"],
    "apply",
    {
      "main.tf":
        'removed {\n  from = terraform_data.old\n  lifecycle { destroy = !false }\n  provisioner "local-exec" {\n    when = destroy\n    command = "echo \'${self.id} $${x}\' > log.txt"\n  }\n}\n',
    },
  ],
  [
    "provider settings",
    ["terraform", "tofu"],
    "plan",
    {
      "main.tf":
        'terraform {\n  required_providers {\n    rnd = { source = "hashicorp/${"random"}" }\n  }\n}\nprovider "rnd" {\n  alias = "a${1}"\n  version = "~> ${3}.0"\n}\nresource "random_pet" "a" { provider = "rnd.a1" }\n',
    },
  ],
  [
    "a module's lifecycle",
    ["tofu"],
    "plan",
    { ...CHILD, "main.tf": 'module "m" {\n  source = "./${"m"}"\n  lifecycle { enabled = path.module == "" }\n}\n' },
  ],
  [
    "encryption with a fallback",
    ["tofu"],
    "plan",
    {
      "main.tf": `terraform {\n  encryption {\n    key_provider "pbkdf2" "a" {\n      passphrase = "$\${a} long enough passphrase"\n      iterations = 200000\n      encrypted_metadata_alias = "a\${1}"\n    }
    method "aes_gcm" "m" { keys = key_provider.pbkdf2.a }\n    method "unencrypted" "u" {}\n    plan {\n      method = method.aes_gcm.m\n      fallback { method = method.unencrypted.u }\n    }
    remote_state_data_sources {\n      default { method = method.aes_gcm.m }\n      remote_state_data_source "x" { method = method.aes_gcm.m }\n    }\n  }\n}\n`,
    },
  ],
  [
    "mocks and overrides in tests",
    ["terraform", "tofu"],
    "test",
    {
      ...CHILD,
      "main.tf": 'module "m" { source = "./m" }\nresource "random_pet" "a" {}\n',
      "tests/a.tftest.hcl": `mock_provider "random" {\n  alias = "m\${1}"\n  mock_resource "random_pet" { defaults = { id = "$\${pet}" } }\n}\noverride_module {\n  target = module.m\n  outputs = { o = "$\${o}" }\n}
run "a" {\n  providers = { random = random.m1 }\n  plan_options {\n    mode = normal\n    refresh = !false\n    target = [random_pet.a]\n  }\n}\nrun "whole" {\n  providers = { random = random.m1 }
  assert {\n    condition = random_pet.a.id == "$\${pet}" && module.m.o == "$\${o}"\n    error_message = "no"\n  }\n}\n`,
      "tests/b.tftest.hcl": 'run "b" {\n  module { source = "./${"m"}" }\n}\n',
    },
  ],
  [
    "test settings and mock files",
    ["terraform"],
    "test",
    {
      "main.tf": 'resource "random_pet" "a" {}\n',
      "mocks/a.tfmock.hcl":
        'mock_resource "random_pet" {\n  override_during = plan\n  defaults = { id = "$${pet}" }\n}\n',
      "a.tftest.hcl":
        'test { parallel = !true }\nmock_provider "random" { source = "./${"mocks"}" }\nrun "a" {\n  command = plan\n  state_key = "k${1}"\n  parallel = !true\n  assert {\n    condition = random_pet.a.id == "$${pet}"\n    error_message = "no"\n  }\n}\n',
    },
  ],
];

async function bothWays(module, engine) {
  const json = await converted(module, "json", { engine });
  return [json, await converted(json, "hcl", { engine })];
}

describe("the language table", { ...needsEngine, concurrency: 2 }, () => {
  for (const [name, engines, mode, files] of MODULES) {
    for (const engine of engines) {
      test(`${name}, in ${engine}`, async () => {
        const module = directory(files);
        const settings = { engine, mode, state: mode === "apply" ? STATE : undefined };
        const expected = await observe(module, settings);
        for (const form of await bothWays(module, engine)) assert.deepEqual(await observe(form, settings), expected);
      });
    }
  }

  // These cannot start without a server. Each has one fault, which the engine finds as it decodes them, and then it stops.
  for (const engine of ["terraform", "tofu"]) {
    for (const [settings, fault] of [
      ['backend "remote" {\nfault = 1\nworkspaces { name = "a" }', /"fault"/],
      [
        'backend "kubernetes" {\nfault = 1\nsecret_suffix = "a"\nexec {\napi_version = "a"\ncommand = "a"\n}',
        /"fault"/,
      ],
      ['backend "s3" {\nfault = 1\nbucket = "a"\nkey = "a"\nendpoints = { s3 = "a" }', /"fault"/],
      ['cloud {\norganization = "a"\nworkspaces {\nname = "a"\ntags = ["b"]\n}', /Invalid workspaces configuration/],
    ]) {
      test(`${settings.split("\n")[0]} }, in ${engine}`, async () => {
        const module = directory({ "main.tf": `terraform {\n${settings}\n}\n}\n` });
        for (const form of [module, ...(await bothWays(module, engine))]) {
          const { stderr } = await run(engine, form, ["init", "-no-color"]);
          assert.equal(stderr.match(/^Error: /gm).length, 1, stderr);
          assert.match(stderr, fault);
        }
      });
    }
  }

  test("query files", async () => {
    const module = directory({
      "main.tf": 'provider "aws" {}\n',
      "a.tfquery.hcl":
        'variable "n" { default = 1 + 1 }\nlist "aws_instance" "a" {\n  provider = aws\n  limit = var.n\n  include_resource = var.n > 1\n  config {\n    filter {\n      name = "a"\n      values = []\n    }\n  }\n}\n',
    });
    const [json] = await bothWays(module, "terraform");
    await mustRun("terraform", json, "init");
    assert.match(await mustRun("terraform", json, "validate", "-query", "-no-color"), /is valid/);
  });
});

test("a character that joins the next one swallows no quote in JSON", needsEngine, async () => {
  const segmenter = new Intl.Segmenter();
  const joining = Array.from({ length: 0x12000 }, (_, point) => String.fromCodePoint(point)).filter(
    (char) => [...segmenter.segment(`${char}"`)].length === 1,
  );
  assert.ok(joining.includes("\u0600"));
  const items = joining.map((char) => `"a${char}", "${char}\\"", { "${char}" = "${char}\\\\" }`);
  const source = directory({ "main.tf": `output "o" { value = [${items.join(", ")}] } # ${joining[0]}\n` });
  assert.deepEqual(await observe(await converted(source, "json"), {}), await observe(source, {}));
});
