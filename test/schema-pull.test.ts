import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import {
  chmodSync,
  copyFileSync,
  existsSync,
  linkSync,
  mkdirSync,
  readdirSync,
  readFileSync,
  rmSync,
  symlinkSync,
  writeFileSync,
} from "node:fs";
import { join } from "node:path";
import { describe, test } from "node:test";
import { ENGINE_ENV, needsEngine } from "./support/engine.ts";
import { cli, contents, directory, ROOT } from "./support/files.ts";

const LOCK = ".terraform.lock.hcl";

/** A filesystem mirror whose only provider is the real tls provider, as three versions of `acme/tls`. */
function createMirror() {
  const releases = join(ENGINE_ENV.HOME, "plugins/registry.terraform.io/hashicorp/tls/4.3.0");
  const [platform] = readdirSync(releases);
  const root = directory();
  const program = join(root, "program");
  copyFileSync(join(releases, platform, readdirSync(join(releases, platform))[0]), program);
  for (const registry of ["registry.terraform.io", "registry.opentofu.org"])
    for (const version of ["1.1.0", "1.2.0", "2.0.0"]) {
      const folder = join(root, "plugins", registry, "acme/tls", version, platform);
      mkdirSync(folder, { recursive: true });
      linkSync(program, join(folder, `terraform-provider-tls_v${version}`));
    }
  return join(root, "plugins");
}

const MIRROR = needsEngine.skip ? "" : createMirror();

/** An environment with an empty cache, in which the engines see only one mirror. */
function environment(plugins = MIRROR) {
  const home = directory({
    "cli.tfrc": `provider_installation {\n  filesystem_mirror {\n    path = ${JSON.stringify(plugins)}\n  }\n}\n`,
  });
  return {
    ...ENGINE_ENV,
    TF_CLI_CONFIG_FILE: join(home, "cli.tfrc"),
    TERRAJSON_CACHE_DIR: directory(),
    TMPDIR: directory(),
  };
}

/** `subject` is a block, which only the schema can tell. */
const REQUEST = { tls_cert_request: { a: { private_key_pem: "x", subject: { common_name: "a" } } } };

function moduleFile(version, settings = {}) {
  return {
    terraform: { required_providers: { tls: { source: "acme/tls", version } }, ...settings },
    resource: REQUEST,
  };
}

function runEngine(engine, cwd, env, ...args) {
  const { status, stderr } = spawnSync(engine, args, { cwd, env, encoding: "utf8" });
  assert.equal(status, 0, stderr);
}

/** A module whose constraints allow 2.0.0, with a lock at 1.1.0 that the engine wrote. */
function lockedModule(engine, env) {
  const root = directory({ "main.tf.json": moduleFile("1.1.0") });
  runEngine(engine, root, env, "init");
  writeFileSync(join(root, "main.tf.json"), JSON.stringify(moduleFile(">= 1.0")));
  return root;
}

const cached = (env) => Object.keys(contents(env.TERRAJSON_CACHE_DIR));

describe("with the real engines", needsEngine, () => {
  for (const engine of ["terraform", "tofu"]) {
    test(`--pull has ${engine} fetch only the provider, whatever the backend and the remote modules`, () => {
      const root = directory({
        "main.tf.json": {
          ...moduleFile("~> 1.0", { backend: { http: { address: "https://state.invalid/a" } } }),
          module: { far: { source: "git::https://modules.invalid/a.git" } },
        },
      });
      const env = { ...environment(), TF_CLI_ARGS_init: "-no-such-flag", TF_DATA_DIR: join(root, "data") };
      const [before, out] = [contents(root), directory()];
      const args = ["convert", root, "--to", "hcl", "--verify", "--out", out, "--engine", engine];
      assert.match(cli(args, { env }).stderr, /convert\/schema-needed/);
      assert.deepEqual(cached(env), []);

      const { status, stderr } = cli([...args, "--pull"], { env });
      assert.equal(status, 0, stderr);
      assert.match(contents(out)["main.tf"], /subject \{/);
      assert.deepEqual(cached(env), ["schemas/acme/tls/1.2.0.pack"]);
      assert.deepEqual([contents(root), readdirSync(root), readdirSync(env.TMPDIR)], [before, ["main.tf.json"], []]);
    });

    test(`a lock of ${engine} gives the version, the engine and the checksums`, () => {
      const env = environment();
      const root = lockedModule(engine, env);
      rmSync(join(root, ".terraform"), { recursive: true });
      const before = contents(root);
      assert.equal(cli(["schema", "pull", root], { env }).stdout, "acme/tls  1.1.0  cache\n");
      assert.deepEqual(contents(root), before);

      writeFileSync(join(root, LOCK), before[LOCK].replace(/h1:[^"]+/, `h1:${"A".repeat(43)}=`));
      const fresh = environment();
      const { status, stdout } = cli(["check", root, "--pull"], { env: fresh });
      assert.match(stdout, new RegExp(`acme/tls 1\\.1\\.0.*${engine} could not install.*checksums in the lock`, "s"));
      assert.deepEqual([status, cached(fresh)], [2, []]);
    });
  }

  test("a provider that init has installed is not fetched again", () => {
    const root = lockedModule("terraform", environment());
    const env = environment(directory());
    assert.equal(cli(["check", root, "--pull"], { env }).status, 0);
    assert.deepEqual(cached(env), ["schemas/acme/tls/1.1.0.pack"]);
  });

  test("schema pull takes addresses, and one that fails does not stop the others", () => {
    const env = environment();
    const { status, stdout, stderr } = cli(
      ["schema", "pull", "acme/tls@< 1.2", "acme/none", "acme/tls@9", "Acme/TLS"],
      { env },
    );
    assert.deepEqual([status, stdout], [2, "acme/tls  1.1.0  cache\nacme/tls  2.0.0  cache\n"]);
    assert.match(stderr, /acme\/none.*No registry or mirror.*acme\/tls 9\.0\.0.*meets the constraint/s);
  });

  test("schema pull of a folder that was never initialised follows its local modules", () => {
    const root = directory({
      "main.tf": 'module "a" {\n  source = "./a"\n}\nresource "terraform_data" "a" {}\n',
      "a/main.tf.json": moduleFile("~> 1.1.0"),
    });
    const { stdout } = cli(["schema", "pull", "--format", "json"], { env: environment(), cwd: root });
    assert.deepEqual(JSON.parse(stdout), [{ address: "acme/tls", version: "1.1.0", origin: "cache" }]);
    assert.deepEqual(readdirSync(root), ["a", "main.tf"]);
  });

  test("the command that a message names mends it", () => {
    const env = environment();
    const caller = { terraform: moduleFile(">= 1.0, < 2.0").terraform, module: { a: { source: "./a" } } };
    const root = directory({ "main.tf.json": caller, "a/main.tf.json": moduleFile(undefined) });
    const check = () => JSON.parse(cli(["check", root, "--format", "json"], { env }).stdout);
    const [, target] = /"terrajson schema pull '(.*?)'"/.exec(check().diagnostics[0].detail);
    assert.equal(cli(["schema", "pull", target], { env }).stdout, "acme/tls  1.2.0  cache\n");
    assert.deepEqual(check(), { files: 2, modules: 2, unchecked: 0, silenced: 0, diagnostics: [] });
  });

  test("every command that takes --schema takes --pull", () => {
    const root = lockedModule("terraform", environment());
    runEngine("terraform", root, environment(), "plan", "-out=plan");
    const plan = join(directory({ plan: readFileSync(join(root, "plan")) }), "plan");
    for (const args of [
      ["verify", root, root],
      ["lift", root],
      ["resolve", root],
      ["eval", "tls_cert_request.a.subject[0].common_name", "--dir", root],
      ["plan", "json", plan, "--strict"],
      ["plan", "show", plan, "--strict"],
      ["plan", "compare", plan, plan, "--strict"],
    ]) {
      const env = environment();
      const { status, stderr } = cli([...args, "--pull"], { env });
      assert.deepEqual([status, cached(env)], [0, ["schemas/acme/tls/1.1.0.pack"]], `${args.join(" ")}: ${stderr}`);
    }
  });

  test("the library pulls when asked, and says so first", () => {
    const input = `
      import { convert } from "terrajson";
      const { text } = convert(${JSON.stringify(JSON.stringify(moduleFile("2.0.0")))}, { to: "hcl", pull: true, onPull: console.log });
      console.log(text.includes("subject {"));`;
    const options = { input, cwd: ROOT, env: environment(), encoding: "utf8" };
    assert.equal(spawnSync(process.execPath, ["--input-type=module"], options).stdout, "acme/tls\ntrue\n");
  });

  test("a provider that dev_overrides replace is not cached under a version", () => {
    const env = environment();
    const override = `{\n  dev_overrides {\n    "acme/tls" = ${JSON.stringify(directory())}\n  }\n`;
    writeFileSync(env.TF_CLI_CONFIG_FILE, readFileSync(env.TF_CLI_CONFIG_FILE, "utf8").replace("{\n", override));
    for (const engine of ["terraform", "tofu"])
      assert.match(cli(["schema", "pull", "acme/tls", "--engine", engine], { env }).stderr, /dev_overrides/, engine);
    assert.deepEqual(cached(env), []);
  });

  test("with only OpenTofu on the PATH, it is the one that runs", () => {
    const bin = directory();
    symlinkSync(join(ENGINE_ENV.HOME, "bin/tofu"), join(bin, "tofu"));
    const env = { ...environment(), PATH: bin };
    assert.equal(cli(["schema", "pull", "acme/tls"], { env }).stdout, "acme/tls  2.0.0  cache\n");
    assert.match(
      cli(["schema", "pull", "acme/tls", "--engine", "terraform"], { env }).stderr,
      /Cannot run terraform\./,
    );
  });
});

describe("with an engine that always fails", { skip: process.platform === "win32" }, () => {
  function failingEngine() {
    const bin = directory({
      terraform: `#!/bin/sh\necho run >> "$RUNS"\necho "Error: could not connect to https://me:FAKE-password@mirror.invalid" >&2\nexit 1\n`,
    });
    chmodSync(join(bin, "terraform"), 0o755);
    const env = { PATH: bin, RUNS: join(bin, "runs"), TERRAJSON_CACHE_DIR: directory() };
    return { env, runs: () => (existsSync(env.RUNS) ? readFileSync(env.RUNS, "utf8").split("\n").length - 1 : 0) };
  }
  const random = (version, body = {}) => ({
    terraform: { required_providers: { random: { version } } },
    resource: { random_pet: { a: body } },
  });

  test("nothing runs without --pull, nor with it for a version that is at hand", () => {
    const { env, runs } = failingEngine();
    assert.equal(cli(["check", directory({ "main.tf.json": moduleFile("1.1.0") })], { env }).status, 0);
    const exact = directory({ "main.tf.json": random("3.9.0"), "data.tf": 'resource "terraform_data" "a" {}\n' });
    assert.equal(cli(["check", exact, "--pull"], { env }).status, 0);
    assert.equal(runs(), 0);
  });

  test("a failure is tried and told once, and quotes nothing that the engine said", () => {
    const { env, runs } = failingEngine();
    const root = directory({ "a/main.tf.json": moduleFile("1.1.0"), "b/main.tf.json": moduleFile("1.1.0") });
    const { status, stdout, stderr } = cli(["check", root, "--pull"], { env });
    assert.deepEqual([status, runs()], [2, 1]);
    assert.match(stdout, /schema\/pull.*cannot reach the registry or mirror/s);
    assert.match(stderr, /1 error.*2 of 2 modules/s);
    assert.doesNotMatch(stdout + stderr, /FAKE|mirror\.invalid/);
  });

  test("a bundled pack that fits stands in, and the failure is told where it matters", () => {
    const { env } = failingEngine();
    const run = (body) => cli(["check", directory({ "main.tf.json": random("~> 3.0", body) }), "--pull"], { env });
    assert.deepEqual([run({}).status, run({}).stdout], [0, ""]);
    assert.match(run({ newer: 1 }).stdout, /Unknown name "newer".*Cannot pull the schema of hashicorp\/random/s);
  });

  test("what is neither a module nor a provider is refused before anything runs", () => {
    const { env, runs } = failingEngine();
    const broken = directory({ "main.tf": 'resource "acme_a" "a" {}\n', "versions.tf": "terraform {\n" });
    for (const target of ["./absent", "acme/tls@newest", "acme/tls@", "a/b/c/d", directory(), broken]) {
      const { status, stderr } = cli(["schema", "pull", "acme/tls", target], { env });
      assert.equal(status, 2, target);
      assert.match(stderr, /^error\[(?:schema\/pull|hcl\/syntax)\]/, target);
    }
    assert.equal(runs(), 0);
  });
});
