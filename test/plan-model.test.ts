import assert from "node:assert/strict";
import { test } from "node:test";
import fc from "fast-check";
import { parseAddress, parsePlan, planJson, printPlan, readPlan, streamChanges } from "terrajson/plan";
import { printDocument } from "terrajson/typejson";
import { printAddressKey } from "../src/core/address/index.ts";
import { JsonSplitter } from "../src/core/json/index.ts";
import { PASSPHRASE, PLANS, planCase } from "./support/plans.ts";

const summary = ({ address, kind, reason, deposed, previousAddress, replacePaths, before, after }) =>
  JSON.stringify([address, kind, reason, deposed, previousAddress, replacePaths, before, after]);

async function streamed(input) {
  const changes = [];
  for await (const change of streamChanges(input, { passphrase: PASSPHRASE })) changes.push(summary(change));
  return changes;
}

async function* inChunks(bytes, size) {
  for (let at = 0; at < bytes.length; at += size) yield bytes.subarray(at, at + size);
}

test("every plan prints back unchanged, and streams the same changes from either form", async () => {
  for (const { name, read, saved } of PLANS) {
    const { plan } = parsePlan(read("show.json"));
    assert.equal(printPlan(plan), read("show.json"), name);
    assert.deepEqual(
      await streamed(inChunks(Buffer.from(`\ufeff${read("show.json")}`, "utf16le"), 777)),
      plan.changes.map(summary),
      name,
    );
    if (/1\.15|encrypted/.test(name)) assert.deepEqual(await streamed(saved), plan.changes.map(summary), name);
  }
});

test("each change is classified", async () => {
  const kinds = async (name) =>
    [...new Set((await readPlan(planCase(name).saved)).plan.changes.map(({ kind }) => kind))].sort().join();
  assert.equal(await kinds("lifecycle"), "create,create-then-delete,delete,delete-then-create,no-op,read,update");
  const moved =
    '{"format_version":"1.2","resource_changes":[{"address":"a.b","previous_address":"a.c","change":{"actions":["no-op"]}}]}';
  assert.equal(parsePlan(moved).plan.changes[0].kind, "move");
  assert.equal(await kinds("import"), "delete-then-create,import");
  assert.equal(await kinds("forget"), "delete,forget");
});

test("a view joins a value with its masks, and keeps numbers exact", async () => {
  const { plan } = await readPlan(planCase("values").saved);
  const at = (view, ...steps) =>
    steps.reduce((node, step) => node.items?.[step] ?? node.members.find(({ key }) => key === step).value, view);
  const after = (name) => plan.changes.find(({ parsedAddress }) => parsedAddress.name === name).after;
  assert.equal(at(after("numbers"), "input", "huge").text, "123456789012345678901234567890123456789");
  assert.equal(printDocument(at(after("partial"), "input", "list")), '["a",(known after apply),null]');
  assert.deepEqual(
    at(after("partial"), "input", "nested", 0, "deep", 0).members.map(({ key, value }) => [
      key,
      value.kind,
      value.isSensitive,
    ]),
    [
      ["secret", "string", true],
      ["id", "unknown", false],
    ],
  );
  assert.equal(at(after("shapes"), "input", "secret_set", 1).isSensitive, true);
  assert.equal(plan.plannedValues.outputs.get("partial").kind, "unknown");
  assert.equal(plan.priorState.resources.length, 7);
});

test("what a newer engine adds is kept", () => {
  const text =
    '{"format_version":"1.7","new":1e400,"resource_changes":[{"address":"a.b","action_reason":"new","change":{"actions":["juggle"],"new":1}}]}\n';
  const { plan } = parsePlan(text);
  const [{ action, actions, reason }] = plan.changes;
  assert.deepEqual([action, actions, reason, printPlan(plan)], ["other", ["juggle"], "unspecified", text]);
});

test("no field or key of a plan makes it pass for another kind of file", async () => {
  const changes = [{ address: "a.b", change: { actions: ["create"], after: { tags: { "@level": "@module" } } } }];
  const text = JSON.stringify({ format_version: "1.9", resource_changes: changes, serial: 1, valid: true });
  assert.deepEqual(parsePlan(text).diagnostics, []);
  assert.equal((await streamed(Buffer.from(text))).length, 1);
});

test("a relevant attribute may be one name", () => {
  const { plan } = parsePlan(
    JSON.stringify({
      format_version: "1.2",
      errored: false,
      relevant_attributes: [{ resource: "a.b", attribute: "id" }],
    }),
  );
  assert.deepEqual(plan.relevantAttributes, [{ resource: "a.b", path: ["id"] }]);
});

test("the deprecation of a sensitive variable is no secret", async () => {
  const plan = {
    format_version: "1.2",
    variables: { v: { value: "FAKE-value", deprecated: "Use another" } },
    configuration: { root_module: { variables: { v: { sensitive: true } } } },
  };
  const { text } = await planJson(Buffer.from(JSON.stringify(plan)), { redact: true });
  assert.deepEqual(JSON.parse(text).variables.v, { value: "(sensitive)", deprecated: "Use another" });
});

test("addresses are parsed, whatever their keys", () => {
  assert.deepEqual(parseAddress('module.a["x"].module.module[0].data.t.data'), {
    modules: [
      { name: "a", key: "x" },
      { name: "module", key: 0 },
    ],
    module: 'module.a["x"].module.module[0]',
    mode: "data",
    type: "t",
    name: "data",
  });
  for (const text of ["", "a", "a.b.c", "a.b[", "a.b.", "module.a"]) assert.equal(parseAddress(text), undefined, text);
  const key = fc.oneof(fc.string({ unit: "binary" }), fc.string({ unit: fc.constantFrom(...'$%{}\\"].un') }));
  fc.assert(
    fc.property(
      key,
      (each) => parseAddress(`module.m[${printAddressKey(each)}].a.b[${printAddressKey(each)}]`).key === each,
    ),
    { seed: 1, numRuns: 2000 },
  );
});

test("a document splits the same wherever its chunks end", () => {
  const text = fc.string({ unit: fc.constantFrom(...'\\"{}[]:,a') });
  const item = fc.dictionary(text, fc.oneof(text, fc.jsonValue()));
  fc.assert(
    fc.property(fc.array(item), item, text, fc.integer({ min: 1, max: 9 }), (list, other, version, size) => {
      const whole = JSON.stringify({ other, n: 1, list, version, more: [other] }, undefined, size % 2);
      const splitter = new JsonSplitter(["list"], "a");
      const pieces = whole.match(new RegExp(`[^]{1,${size}}`, "g")).flatMap((chunk) => splitter.push(chunk));
      splitter.end();
      assert.equal(JSON.stringify(pieces.map((piece) => JSON.parse(piece.text))), JSON.stringify([...list, version]));
    }),
    { seed: 1, numRuns: 500 },
  );
});

test("an item with hundreds of strings or escapes in a row is one piece", () => {
  for (const count of [255, 256, 257, 513, 100_000]) {
    const list = [{ strings: Array(count).fill("]}") }, { escapes: `${'"]\\'.repeat(count)}}` }, { last: true }];
    const whole = JSON.stringify({ list });
    for (const size of [1001, whole.length]) {
      const splitter = new JsonSplitter(["list"], "a");
      const pieces = whole.match(new RegExp(`[^]{1,${size}}`, "g")).flatMap((chunk) => splitter.push(chunk));
      splitter.end();
      assert.deepEqual(
        pieces.map(({ text }) => JSON.parse(text)),
        list,
      );
    }
  }
});

test("a stream that is no whole plan throws", async () => {
  const text = planCase("lifecycle").read("show.json");
  for (const [input, message] of [
    [text.slice(0, -9), /cut short/],
    [text + text, /not one JSON object/],
    [text.replace('"1.2"', '"2.0"'), /format_version/],
    [text.replace('"actions":', '"actions"'), /Item 1/],
    ['{"serial":1}', /state file/],
    ["", /empty/],
  ])
    await assert.rejects(streamed(Buffer.from(input)), message);
  await assert.rejects(streamed("no-such-file"), /does not exist/);
});
