import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import { create, fromBinary, toBinary } from "@bufbuild/protobuf";
import { planJson } from "terrajson/plan";
import { decodeModule } from "../src/config/decode/index.ts";
import { describeEngine, LOCK_FILE, parseLockFile } from "../src/config/schema/index.ts";
import { Source } from "../src/core/diagnostics/index.ts";
import { DYNAMIC, encodeMsgpack, stringValue, type Type, type Value } from "../src/core/value/index.ts";
import { check, convert } from "../src/entries/index.ts";
import { decodeOptions } from "../src/files/trees/index.ts";
import { InvokeSchema, PackedSchema, type Plan, PlanSchema } from "../src/generated/plan_pb.ts";
import { readArchive } from "../src/plan/saved/archive.ts";
import { mustRun, needsEngine, run } from "./support/engine.ts";
import { codes, directory } from "./support/files.ts";
import { assertSamePlan, planCase } from "./support/plans.ts";
import { zip } from "./support/zip.ts";

const lifecycle = (text: string): string => `resource "terraform_data" "a" {\n  lifecycle {\n    ${text}\n  }\n}\n`;
const trigger = (text: string): string =>
  lifecycle(`action_trigger {\n      actions = [action.local_command.a]\n      ${text}\n    }`);
const header = (command: string): string => `# This file is maintained automatically by "${command} init".\n\n`;
const locked = (registry: string): string => `provider "${registry}/hashicorp/null" {\n  version = "3.3.0"\n}\n`;

const STORE = 'resource "terraform_data" "a" {\n  store { input = "x" }\n}\n';
const CALLER = 'action "local_command" "a" {\n  config {\n    command = jsonencode(caller)\n  }\n}\n';
const LANGUAGE = 'language {\n  edition = tofu2024\n  compatible_with {\n    opentofu = ">= 1.12"\n  }\n}\n';

test("a lock file's header outranks the registry in its addresses", () => {
  const authorOf = (text: string) => parseLockFile(new Source(LOCK_FILE, text)).engine;
  assert.equal(authorOf(header("terraform") + locked("registry.opentofu.org")), "terraform");
  assert.equal(authorOf(header("tofu") + locked("registry.terraform.io")), "opentofu");
  assert.equal(authorOf(locked("registry.opentofu.org")), "opentofu");
  assert.equal(authorOf(`${locked("registry.terraform.io")}# Run "tofu init".\n`), undefined);
});

test("ignore_nested_deprecations is a flag from Terraform 1.15, and elsewhere an input", () => {
  const text = 'module "m" {\n  source = "a/b/c"\n  ignore_nested_deprecations = []\n}\n';
  const found = (engine: string) => codes(check([{ text }], { engine }));
  assert.deepEqual(["terraform@1.15", "terraform@1.14", "opentofu"].map(found), [["error check/wrong-type"], [], []]);
});

for (const [older, newer, text] of [
  ["terraform@1.15", "terraform@1.16", STORE],
  ["terraform@1.15", "terraform@1.16", CALLER],
  ["terraform@1.15", "terraform@1.16", lifecycle("destroy = false")],
  ["terraform@1.15", "terraform@1.16", trigger("events = [before_destroy, after_destroy]")],
  ["terraform@1.15", "terraform@1.16", trigger("events = [after_create]\n      on_failure = taint")],
  ["opentofu@1.11", "opentofu@1.12", LANGUAGE],
  ["opentofu@1.11", "opentofu@1.12", lifecycle("destroy = var.a")],
  ["opentofu@1.11", "opentofu@1.12", lifecycle("prevent_destroy = var.a")],
  ["opentofu@1.11", "opentofu@1.12", 'variable "a" {\n  const = true\n}\n'],
]) {
  test(`${JSON.stringify(text)} needs ${newer}, and converts both ways`, () => {
    assert.notDeepEqual(codes(check([{ text }], { engine: older })), []);
    assert.deepEqual(codes(check([{ text }], { engine: newer })), []);
    const json = convert(text, { to: "json", engine: newer, verify: true });
    assert.deepEqual(codes(json), []);
    assert.deepEqual(codes(convert(json.text ?? "", { to: "hcl", engine: newer, verify: true })), []);
  });
}

for (const [engine, text] of [
  ["terraform@1.16", trigger("events = [after_create]\n      on_failure = fail")],
  ["terraform@1.16", trigger("events = [on_create]")],
  ["terraform@1.16", lifecycle("destroy = var.a")],
  ["terraform@1.16", "locals {\n  a = caller\n}\n"],
  ["terraform@1.16", STORE.replace("input", "sensitive_output")],
  ["opentofu@1.12", STORE],
  ["opentofu@1.12", LANGUAGE.replace("tofu2024", "TF2021")],
  ["opentofu@1.12", LANGUAGE.replace(">= 1.12", "new")],
]) {
  test(`${engine} rejects ${JSON.stringify(text)}`, () => {
    assert.equal(check([{ text }], { engine }).diagnostics[0]?.severity, "error");
  });
}

test("compatible_with may hold whatever other software defines", () => {
  const text = "language {\n  compatible_with {\n    a = b.c\n    other {}\n  }\n}\n";
  assert.deepEqual(codes(check([{ text }])), []);
  const json = convert(text, { to: "json" }).text ?? "";
  assert.deepEqual(JSON.parse(json).language.compatible_with, { a: "${b.c}", other: [{}] });
});

test("a bare reference in a key provider's chain is a reference", () => {
  const pbkdf2 = { b: { chain: "key_provider.pbkdf2.a" } };
  const text = JSON.stringify({ terraform: { encryption: { key_provider: { pbkdf2 } } } });
  assert.match(convert(text, { to: "hcl", verify: true }).text ?? "", /chain = key_provider\.pbkdf2\.a\n/);
});

for (const [expected, text, { engine, lock }] of [
  ["Terraform 1.15", lifecycle("prevent_destroy = true"), {}],
  ["Terraform 1.15", lifecycle("prevent_destroy = var.a"), {}],
  ["Terraform 1.15", STORE, { engine: "terraform@1.15" }],
  ["Terraform 1.15", 'terraform {\n  required_version = ">= 1.5"\n}\n', {}],
  ["Terraform 1.16", `terraform {\n  required_version = "~> 1.16.1"\n}\n${CALLER}`, {}],
  ["Terraform 1.16", STORE, {}],
  ["Terraform 1.16", STORE, { engine: "terraform" }],
  ["Terraform 1.16", lifecycle("destroy = false"), {}],
  ["OpenTofu 1.11", lifecycle("enabled = true"), {}],
  ["OpenTofu 1.12", LANGUAGE + lifecycle("prevent_destroy = var.a"), {}],
  ["OpenTofu 1.12", lifecycle("destroy = false"), { lock: header("tofu") }],
  ["OpenTofu 1.12", lifecycle("prevent_destroy = var.a"), { engine: "opentofu" }],
] as [string, string, { engine?: string; lock?: string }][]) {
  test(`${JSON.stringify(text)} with ${engine ?? (lock ? "a lock" : "nothing else")} is read as ${expected}`, () => {
    const input = {
      files: [new Source("main.tf", text)],
      lock: lock === undefined ? undefined : parseLockFile(new Source(LOCK_FILE, lock)),
    };
    assert.equal(describeEngine(decodeModule(input, decodeOptions({ engine })).engine), expected);
  });
}

test("Terraform agrees on ignore_nested_deprecations and on the events of 1.15", needsEngine, async () => {
  const call = 'module "m" {\n  source = "./m"\n  ignore_nested_deprecations = 1 < 2\n}\n';
  const json = convert(call, { to: "json", verify: true }).text ?? "";
  const cwd = directory({ "main.tf.json": json, "m/main.tf": "" });
  assert.deepEqual(codes(check([cwd])), []);
  await mustRun("terraform", cwd, "init");
  await mustRun("terraform", cwd, "validate");
  const { stderr } = await run("terraform", directory({ "main.tf": trigger("events = [after_destroy]") }), [
    "validate",
  ]);
  assert.match(stderr, /Invalid "event" value after_destroy/);
});

test("action invocations are in the engine's order", needsEngine, async () => {
  const triggers = ["after_create", "before_create"].map(
    (event) => `action_trigger {\n events = [${event}]\n actions = [action.local_command.a]\n}\n`,
  );
  const resource = (name: string, dependency: string): string =>
    `resource "terraform_data" "${name}" {\n depends_on = [${dependency}]\n lifecycle {\n${triggers.join("")}}\n}\n`;
  const action = 'action "local_command" "a" {\n  config {\n    command = "true"\n  }\n}\n';
  const cwd = directory({ "main.tf": action + resource("a", "terraform_data.b") + resource("b", "") });
  await mustRun("terraform", cwd, "init");
  await mustRun("terraform", cwd, "plan", "-out", "plan");
  await assertSamePlan("terraform", cwd);
});

// No such engine is at hand, so these plans are older ones with the version and the fields that its source describes.
async function restated(name: string, version: string, change: (plan: Plan) => void = () => {}, lock?: string) {
  const entries = await readArchive(readFileSync(planCase(name).saved), name);
  const plan = fromBinary(PlanSchema, entries.get("tfplan") as Buffer);
  plan.engineVersion = version;
  change(plan);
  entries.set("tfplan", Buffer.from(toBinary(PlanSchema, plan)));
  if (lock) entries.set(LOCK_FILE, Buffer.from(lock + String(entries.get(LOCK_FILE)).replace(/^#.*\n/gm, "")));
  const bytes = zip([...entries]);
  return async (options = {}) => JSON.parse((await planJson(bytes, options)).text ?? "");
}

test("forgotten resources leave planned_values in Terraform 1.16 only", async () => {
  for (const [name, version, stays] of [
    ["forget", "1.15.5", true],
    ["forget", "1.16.0", false],
    ["forget/opentofu-1.11.5", "1.12.0", true],
  ] as const) {
    const plan = await (await restated(name, version))();
    const { address } = plan.resource_changes.find(({ change }) => change.actions.join() === "forget");
    assert.equal(JSON.stringify(plan.planned_values).includes(`"${address}"`), stays);
  }
});

test("action invocations of Terraform 1.16 say what a failure does, and who calls", async () => {
  const read = await restated("actions", "1.16.0", ({ invocations }) => {
    const [first] = invocations;
    invocations.push(
      { ...first, trigger: { ...first.trigger, onFailure: 2 } },
      { ...first, trigger: undefined, invoke: create(InvokeSchema, { caller: 'terraform_data.a["FAKE-action"]' }) },
    );
  });
  const [halting, continuing, invoked] = (await read()).action_invocations;
  assert.equal(halting.lifecycle_action_trigger.on_failure, "ActionOnFailureHalt");
  assert.equal(continuing.lifecycle_action_trigger.on_failure, "ActionOnFailureContinue");
  assert.deepEqual(invoked.invoke_action_trigger, { calling_resource_address: 'terraform_data.a["FAKE-action"]' });
  const redacted = (await read({ redact: true })).action_invocations[2].invoke_action_trigger;
  assert.match(redacted.calling_resource_address, /^terraform_data\.a\["\(sensitive/);
});

test("what terraform_data stores as sensitive is marked and redacted", async () => {
  const typeWith = (name: string, type: Type): Type => ({ kind: "object", attributes: new Map([[name, type]]) });
  const valueWith = (name: string, value: Value): Value => ({ kind: "object", entries: new Map([[name, value]]) });
  const read = await restated("actions", "1.16.0", ({ changes }) => {
    const msgpack = encodeMsgpack(
      valueWith("store", valueWith("sensitive_output", stringValue("FAKE-stored"))),
      typeWith("store", typeWith("sensitive_output", DYNAMIC)),
    );
    changes[0].change.values = [create(PackedSchema, { msgpack })];
  });
  const plan = await read({ strict: true });
  assert.equal(plan.resource_changes[0].change.after_sensitive.store.sensitive_output, true);
  assert.doesNotMatch(JSON.stringify(await read({ redact: true })), /FAKE-stored/);
});

test("OpenTofu 1.12 writes an identity before its version, and 1.11 writes none", async () => {
  const fields = async (version: string): Promise<string[]> => {
    const plan = await (await restated("identity", version, undefined, header("tofu")))();
    return JSON.stringify([plan.planned_values, plan.prior_state]).match(/"identity(?:_schema_version)?"/g) ?? [];
  };
  assert.deepEqual((await fields("1.12.0")).slice(0, 2), ['"identity"', '"identity_schema_version"']);
  assert.deepEqual(await fields("1.11.5"), []);
});
