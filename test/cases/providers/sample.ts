// A provider with one of everything. Its objects are files in the directory that it is given.
import { existsSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { expandFields, flattenFields, Provider, ProviderError, t, UNKNOWN } from "terrajson/provider";

console.log("Output before the handshake does no harm.");

const SPEC = {
  display_name: t.string({ jsonName: "displayName" }),
  size: t.decimal({ default: 1 }),
  ports: t.list(t.object({ port: t.number({ required: true }), protocol: t.string({ default: "tcp" }) })),
};

const provider = new Provider({
  schema: { root: t.string({ required: true }), key: t.string({ sensitive: true }) },
  validate({ root }) {
    if (root === "") throw new ProviderError("It names no directory", "", ["root"]);
  },
  configure: ({ root, key }) => ({ key, path: (name: string) => join(root, name) }),
});

provider.resource("sample_thing", {
  version: 2,
  upgrades: { 0: (state) => ({ ...state, label: state.title ?? null }), 1: (state) => ({ ...state, name: state.label ?? null }) },
  move: ({ provider: from, state }) => (from === "null" ? { name: (state.triggers as { name: string }).name } : undefined),
  schema: {
    name: t.string({ required: true, forceNew: true }),
    id: t.string({ computed: true }),
    revision: t.number({ computed: "volatile" }),
    zone: t.string({ optional: true, computed: true }),
    old: t.bool({ deprecated: "Use nothing instead." }),
    note: t.string({ stateOnly: true }),
    password: t.string({ writeOnly: true }),
    fault: t.string(),
    tags: t.set(t.string()),
    extra: t.dynamic(),
    spec: t.object(SPEC),
    policy: t.json({ rules: "iam-policy" }),
    rule: t.block(
      t.set(
        t.object({
          port: t.number({ required: true, validate: (port) => (port < 65536 ? undefined : "It is too high.") }),
          handle: t.string({ computed: true }),
        }),
      ),
    ),
    disk: t.block(t.list(t.object({ kind: t.string({ forceNew: true }), label: t.string({ validate: (label) => (label ? undefined : "It is empty.") }) })), { max: 2 }),
  },
  validate({ name, zone }) {
    if (name !== UNKNOWN && name === zone) throw new ProviderError("Bad zone", "It repeats the name.", ["zone"]);
  },
  async create(planned, { client, track, signal, log }) {
    const { name, fault, password, spec, policy, extra, rule } = planned;
    const stored = { password, spec: spec && flattenFields(SPEC, spec), policy, extra, revision: 1 };
    writeFileSync(client.path(name), JSON.stringify(stored));
    track({ id: `id-${name}` });
    log("info", `Created ${name} with ${password} and ${client.key}`);
    if (fault === "throw") throw new TypeError(`Oops with ${password}`);
    if (fault === "callback") await new Promise(() => setTimeout(() => assertNever()));
    if (fault === "slow") await sleep(60_000, undefined, { signal });
    const handles = rule.map(({ port }) => ({ port, handle: `h${port}` })).reverse();
    return { revision: fault === "type" ? ([] as never) : 1, zone: "auto", rule: handles };
  },
  read({ name }, { client }) {
    if (!existsSync(client.path(name))) return null;
    const { spec, policy, extra, revision } = JSON.parse(readFileSync(client.path(name), "utf8"));
    return { id: `id-${name}`, spec: spec && expandFields(SPEC, spec), policy, extra, revision };
  },
  update({ name, password, spec, policy, extra, rule }, { client, prior }) {
    const revision = (prior.revision ?? 0) + 1;
    writeFileSync(client.path(name), JSON.stringify({ password, spec: spec && flattenFields(SPEC, spec), policy, extra, revision }));
    return { revision, rule: rule.map(({ port }) => ({ port, handle: `u${port}` })) };
  },
  delete: ({ name }, { client }) => rmSync(client.path(name)),
  import: (name) => ({ name }),
});

function assertNever(): never {
  throw new RangeError("From a timer");
}

provider.dataSource("sample_size", {
  schema: { text: t.string({ required: true }), size: t.number({ computed: true }) },
  read: ({ text }) => ({ size: text.length }),
});

provider.function("repeat", {
  parameters: { text: t.string({ required: true }), times: t.number({ required: true }) },
  variadic: t.dynamic(),
  returns: t.dynamic(),
  call({ text, times }, ...rest) {
    if (times < 0) throw new ProviderError("It is negative", "", ["times"]);
    if (rest.includes("")) throw new ProviderError("It is blank", "", [2 + rest.indexOf("")]);
    return { text: text.repeat(times), rest };
  },
});

provider.serve();
