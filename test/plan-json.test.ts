import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import { gzipSync } from "node:zlib";
import { planJson, readState } from "terrajson/plan";
import { readArchive } from "../src/plan/saved/archive.ts";
import { exact } from "./support/engine.ts";
import { cli, codes, directory } from "./support/files.ts";
import { comparable, PASSPHRASE, PLANS, planCase } from "./support/plans.ts";
import { zip } from "./support/zip.ts";

const passphrase = PASSPHRASE;

/** A saved plan whose lock file names other versions. */
async function relocked(name, version) {
  const entries = await readArchive(readFileSync(planCase(name).saved), name);
  entries.set(
    ".terraform.lock.hcl",
    Buffer.from(
      String(entries.get(".terraform.lock.hcl")).replace(/version += "(\d+)\.[^"]*"/g, `version = "${version}"`),
    ),
  );
  return zip([...entries]);
}

/** The paths at which two documents differ, with the first one's value there. */
function differences(left, right, path = "") {
  if (typeof left !== "object" || typeof right !== "object" || !left || !right)
    return left === right ? [] : [[path, left]];
  return [...new Set([...Object.keys(left), ...Object.keys(right)])].flatMap((key) =>
    differences(left[key], right[key], `${path}/${key}`),
  );
}

for (const { name, saved, json, schema, read } of PLANS) {
  test(`${name} is what the engine writes, with its own schema or the bundled one`, async () => {
    const expected = read("show.json");
    for (const schemas of [[], [schema]]) {
      const { text, diagnostics } = await planJson(saved, { schemas, passphrase, strict: true });
      assert.deepEqual(diagnostics, []);
      assert.equal(JSON.stringify(comparable(text)), JSON.stringify(comparable(expected)));
      if (!/^(?:modules|drift|values)/.test(name)) assert.equal(text, expected);
    }
  });

  test(`${name} is redacted, and keeps what is no secret`, async () => {
    for (const input of [saved, json]) {
      const [{ text }, plain] = await Promise.all(
        [true, false].map((redact) => planJson(input, { redact, passphrase })),
      );
      assert.doesNotMatch(text, /FAKE-|RkFLRS/);
      // In these two cases a mark or a secret set covers more than the fake secrets.
      const harmless = differences(exact(plain.text), exact(text)).filter(
        ([path, value]) =>
          !/FAKE-|RkFLRS/.test(JSON.stringify(value ?? "")) &&
          !/provider_config|becomes_open|\/user\b|replace_paths/.test(path),
      );
      assert.deepEqual(harmless, []);
    }
  });
}

test("without the locked schemas it warns once, and redaction hides what none covers", async () => {
  for (const { name } of PLANS.filter((each) =>
    /^(?:sensitive|unmarked-state|aws-policy|forget|actions)/.test(each.name),
  )) {
    for (const version of ["99.0.0", "$1.99.0"]) {
      const result = await planJson(await relocked(name, version), { redact: true });
      assert.deepEqual(codes(result), ["warning plan/schema"]);
      assert.doesNotMatch(result.text, /FAKE-/, `${name} ${version}`);
    }
  }
  const bytes = await relocked("sensitive", "99.0.0");
  const after = async (options) =>
    JSON.parse((await planJson(bytes, { redact: true, ...options })).text).resource_changes[0].change.after;
  assert.deepEqual(
    [
      (await after()).filename,
      (await after({ trustMarks: true })).filename,
      (await after({ trustMarks: true })).content,
    ],
    ["(sensitive)", "a.txt", "(sensitive)"],
  );
  const { status, stdout, stderr } = cli(["plan", "json", "-", "--strict"], { input: bytes });
  assert.deepEqual([status, stdout], [2, ""]);
  assert.match(stderr, /hashicorp\/local 99\.0\.0, there is no schema.*schema pull/s);
});

test("copies of a secret are found in other spellings, in keys and in fields that are not known", async () => {
  const secret = 'FAKE-a"<b c';
  const resource = (name, after, mask = {}, more = {}) => ({
    address: name,
    type: "a_b",
    change: { actions: ["create"], after, after_sensitive: mask, ...more },
  });
  const plan = {
    format_version: "1.9",
    resource_changes: [
      resource(
        "a_b.one",
        { key: secret, pin: 123, copy: 123, map: { "FAKE-key": [1] } },
        { key: true, pin: true, map: true },
        { after_unknown: { map: { "FAKE-key": [false] } }, replace_paths: [["map", "FAKE-key"]] },
      ),
      resource(`a_b.two[${JSON.stringify(secret)}]`, {
        json: JSON.stringify({ secret }),
        url: `x?${encodeURIComponent(secret)}`,
        base64: btoa(secret),
        tags: { [secret]: 1 },
        pin: 123,
      }),
    ],
    newer: { note: `with ${secret}` },
    configuration: {
      root_module: {
        resources: [
          {
            address: "aws_db_instance.unused",
            mode: "managed",
            type: "aws_db_instance",
            provider_config_key: "aws",
            expressions: { password_wo: { constant_value: "FAKE-2" } },
          },
        ],
      },
      provider_config: { aws: { full_name: "registry.terraform.io/hashicorp/aws" } },
    },
  };
  const { text } = await planJson(Buffer.from(JSON.stringify(plan)), { redact: true });
  assert.doesNotMatch(text, /FAKE-|RkFLRS/);
  assert.deepEqual(
    JSON.parse(text).resource_changes.map(({ change }) => [change.after.copy, change.after.pin]),
    [
      ["(sensitive)", "(sensitive)"],
      [undefined, 123],
    ],
  );
  const { state } = await readState(
    Buffer.from(JSON.stringify(JSON.parse(planCase("sensitive").read("show.json")).prior_state)),
    { redact: true },
  );
  assert.doesNotMatch(JSON.stringify(state.resources[1].document), /FAKE-/);
});

test("copies are found within base64 and gzip, as keys, and behind a module's provider", async () => {
  const [secret, word, key] = ["FAKE-Sup3r-secret", "fakecorrecthorse42", "FAKE-token-as-key"];
  const pack = (text) => gzipSync(text).toString("base64");
  const hidden = [
    ...["", "a", "ab"].map((start) => btoa(`${start}PW=${secret}\n`)),
    pack(`export PW=${secret}`),
    pack(`data: ${pack(secret)}`),
  ];
  const kept = [btoa("nothing of interest"), pack("nothing of interest")];
  const change = (after, mask) => ({ actions: ["create"], after, after_sensitive: mask });
  const call = { expressions: { token: { constant_value: "FAKE-for-a-provider" } }, module: {} };
  const plan = {
    format_version: "1.2",
    resource_changes: [
      { address: "a.marked", change: change({ s: [secret, word, { [key]: "admin" }] }, { s: true }) },
      { address: "a.copies", change: change({ hidden, kept, map: { [word]: 1, [key]: 2 } }, {}) },
    ],
    configuration: {
      provider_config: {
        "module.m:a": { module_address: "module.m", expressions: { t: { references: ["var.token"] } } },
      },
      root_module: { module_calls: { m: call } },
    },
  };
  const { text } = await planJson(Buffer.from(JSON.stringify(plan)), { redact: true });
  assert.doesNotMatch(text, /fake/i);
  const { after } = JSON.parse(text).resource_changes[1].change;
  assert.deepEqual([after.hidden, after.kept], [hidden.map(() => "(sensitive)"), kept]);
});

test("each kind of wrong input is named", () => {
  const { saved, read } = planCase("lifecycle");
  const bytes = readFileSync(saved);
  const encrypted = readFileSync(planCase("encrypted/opentofu-1.11.5").saved);
  const altered = Buffer.from(bytes).fill(7, 100, 101);
  for (const [input, message, env] of [
    [bytes.subarray(0, 2000), /probably cut short/],
    [altered, /checksum|cannot be unpacked/],
    [zip([["tfplan", Buffer.alloc(10), 2 ** 31]]), /expands too far[\s\S]*500 MiB/],
    [zip([["tfplan", Buffer.alloc(1e6), 10]]), /cannot be unpacked/],
    [zip([["plan.out", bytes]]), /unpack the plan from it/],
    [zip([["tfplan", Buffer.from("\x08\x03\x72\x051.2.9")]]), /version 1\.2\./],
    ['{"version": 4, "serial": 1, "lineage": "a", "outputs": {"a": "FAKE-1"}}', /is a state file/],
    [JSON.stringify(JSON.parse(read("show.json")).prior_state), /a state, not a plan/],
    [read("show.txt"), /text of a plan/],
    ['{"@level":"info","@message":"Terraform 1.15.5"}\n{"@level":"info"}\n', /log of "plan -json"/],
    ['{"remote_plan_format":1,"run_id":"run-1","hostname":"example.com"}', /bookmark/],
    ["", /is empty/],
    ['{"format_version": "2.0", "planned_values": {}}', /It is 2\.0/],
    [
      '{"format_version": "1.0",\n"resource_changes": [{"address": "FAKE-1", "change": {"actions": "create"}}]}',
      /:2:\d+[\s\S]*resource_changes\.0\.change\.actions must be a list/,
    ],
    [read("show.json").slice(0, 900), /Unterminated|cut short/],
    [encrypted, /Set TERRAJSON_PLAN_PASSPHRASE/],
    [encrypted, /Wrong passphrase/, { TERRAJSON_PLAN_PASSPHRASE: "FAKE-wrong" }],
    [encrypted.subarray(0, 900), /cut short/],
  ]) {
    const { status, stdout, stderr } = cli(["plan", "json", "plan"], { cwd: directory({ plan: input }), env });
    assert.deepEqual(
      [status, stdout, message.test(stderr), /FAKE-|^ +at /m.test(stderr)],
      [2, "", true, false],
      stderr,
    );
  }
});

test("JSON reads the same from UTF-16 and with a byte order mark", () => {
  const text = planCase("modules").read("show.json").replace('"1.15.5"', '"<meta charset=latin1>"');
  const marked = `\ufeff${text}`;
  for (const input of [Buffer.from(marked, "utf16le"), Buffer.from(marked, "utf16le").swap16(), marked, text])
    assert.equal(cli(["plan", "json", "-"], { input }).stdout, text);
});
