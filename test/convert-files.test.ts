import assert from "node:assert/strict";
import { chmodSync, existsSync, readlinkSync, statSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { describe, test } from "node:test";
import { cli, contents, directory } from "./support/files.ts";

const A = "locals {\n  a = 1\n}\n";
const B = "locals {\n  b = 2\n}\n";
const BAD = "locals {\n  a = \n}\n";
const names = (root) => Object.keys(contents(root));
const write = (root, ...more) => cli(["convert", root, "--to", "json", "--write", ...more]);

function mirror(root, ...more) {
  const out = join(directory(), "out");
  return { out, ...cli(["convert", root, "--to", "json", "--out", out, ...more]) };
}

describe("printing", () => {
  test("a file or standard input goes to standard output", () => {
    const expected = '{\n  "locals": {\n    "a": 1\n  }\n}\n';
    assert.equal(cli(["convert", join(directory({ "a.tf": A }), "a.tf"), "--to", "json"]).stdout, expected);
    assert.equal(cli(["convert", "-", "--to", "json"], { input: A }).stdout, expected);
    assert.equal(cli(["convert", "-", "--to", "hcl"], { input: expected }).stdout, A);
    assert.equal(
      cli(["convert", "-", "--to", "json", "--stdin-name", "a.tfvars"], { input: "a = 2 * 3" }).stdout,
      '{\n  "a": 6\n}\n',
    );
  });

  test("bad usage and bad input exit 2 with no output and no stack trace", () => {
    const root = directory({ "a.tf": BAD });
    for (const args of [
      [root, "--to", "json"],
      [join(root, "none.tf"), "--to", "json"],
      [join(root, "a.tf"), "--to", "json"],
      [root],
      [root, "--to", "yaml"],
      [root, "--to", "json", "--out", root],
      [directory(), "--to", "json", "--write"],
    ]) {
      const { status, stdout, stderr } = cli(["convert", ...args]);
      assert.deepEqual([status, stdout], [2, ""], args.join(" "));
      assert.match(stderr, /^error/);
      assert.doesNotMatch(stderr, /\n\s+at /);
    }
  });

  test("diagnostics come as JSON on request", () => {
    const { code, line, column } = JSON.parse(
      cli(["convert", "-", "--to", "json", "--format", "json"], { input: BAD }).stderr,
    );
    assert.deepEqual({ code, line, column }, { code: "hcl/syntax", line: 2, column: 7 });
  });

  test("a name cannot send escapes to the terminal", () => {
    const { stderr } = cli(["convert", "-", "--to", "hcl"], { input: '{"\\u001b[2J\\u202e": 1}' });
    assert.match(stderr, /Unknown name "\\u001b\[2J\\u202e"/);
  });
});

describe("--out", () => {
  test("mirrors a tree without downloads, history or state", () => {
    const junk = [
      ".terraform/m/x.tf",
      ".git/config",
      "terraform.tfstate",
      "terraform.tfstate.backup",
      "terraform.tfstate.d/a/terraform.tfstate",
    ];
    const kept = { ".terraform.lock.hcl": "", "files/run.sh": "echo", "other.tf.json": "{}" };
    const root = directory({
      "a.tf": A,
      "a_override.tf": A,
      "m/b.tofu": B,
      "t.auto.tfvars": "a = 1",
      "tests/a.tftest.hcl": "",
      ...kept,
      ...Object.fromEntries(junk.map((name) => [name, ""])),
    });
    const { out, status, stderr } = mirror(root);
    assert.deepEqual([status, stderr], [0, "Converted 5 files in 3 modules.\n"]);
    assert.deepEqual(
      names(out),
      [
        ...Object.keys(kept),
        "a.tf.json",
        "a_override.tf.json",
        "m/b.tofu.json",
        "t.auto.tfvars.json",
        "tests/a.tftest.json",
      ].sort(),
    );
  });

  test("may lie inside the tree, and may be run again", () => {
    const root = directory({ "a.tf": A, README: "x" });
    for (let run = 0; run < 2; run++)
      assert.equal(cli(["convert", root, "--to", "json", "--out", join(root, "out")]).status, 0);
    assert.deepEqual(names(root), ["README", "a.tf", "out/README", "out/a.tf.json"]);
  });

  test("replaces nothing that is there, and leaves no twin, unless forced", () => {
    const [root, out] = [directory({ "a.tf": A, "b.tf": B }), directory({ "a.tf.json": "mine", "b.tf": B })];
    assert.equal(cli(["convert", root, "--to", "json", "--out", out]).status, 2);
    assert.deepEqual(contents(out), { "a.tf.json": "mine", "b.tf": B });
    assert.equal(cli(["convert", root, "--to", "json", "--out", out, "--force"]).status, 0);
    assert.deepEqual(names(out), ["a.tf.json", "b.tf.json"]);
  });

  test("gives a translation another name beside a twin that declares other things", () => {
    const root = directory({ "a.tf": A, "a.tf.json": { locals: { b: 2 } } });
    const { out, status } = mirror(root);
    assert.deepEqual(
      [status, names(out), cli(["verify", root, out]).status],
      [0, ["a.tf.json", "a_converted.tf.json"], 0],
    );
    assert.equal(mirror(directory({ "a.tf": A, "a.tf.json": { locals: { a: 1 } } })).status, 2);
  });

  test("finds the ignored output of a CDKTF project", () => {
    const files = { ".gitignore": "cdktf.out\nnode_modules", "cdktf.out/s/cdk.tf": A, "node_modules/x/a.tf": A };
    const root = directory(files);
    const { out } = mirror(root);
    assert.deepEqual([names(out), cli(["verify", root, out]).status], [[".gitignore", "cdktf.out/s/cdk.tf.json"], 0]);
  });

  test("counts the modules that had no schema", () => {
    const { stderr } = mirror(directory({ "a/a.tf": 'resource "acme_a" "a" {}', "b/b.tf": B }));
    assert.match(stderr, /in 2 modules; 1 module went partly unchecked/);
  });

  test("writes nothing when the only module fails", () => {
    const { out, status } = mirror(directory({ "a.tf": A, "b.tf": BAD, README: "" }));
    assert.deepEqual([status, existsSync(out)], [2, false]);
  });

  test("goes on past a bad module, which is copied as it is", () => {
    const { out, status, stderr } = mirror(directory({ "a/a.tf": A, "a/bad.tf": BAD, "b/b.tf": B }));
    assert.equal(status, 2);
    assert.match(stderr, /Converted 1 file in 1 module; 1 module failed/);
    assert.deepEqual(names(out), ["a/a.tf", "a/bad.tf", "b/b.tf.json"]);
  });

  test("keeps links as links, and skips a loop", () => {
    const root = directory({ "a.tf": A, "m/data": "x" });
    symlinkSync("..", join(root, "m/loop"));
    symlinkSync("../a.tf", join(root, "m/shared.tf"));
    const { out, status } = mirror(root);
    assert.deepEqual(
      [status, readlinkSync(join(out, "m/loop")), existsSync(join(out, "m/shared.tf.json"))],
      [0, "..", true],
    );
  });
});

describe("--write", () => {
  test("replaces each source, and keeps its permissions", () => {
    const root = directory({ "a.tf": A, "secret.tfvars": "a = 1\n" });
    chmodSync(join(root, "secret.tfvars"), 0o600);
    assert.equal(write(root).status, 0);
    assert.deepEqual(names(root), ["a.tf.json", "secret.tfvars.json"]);
    assert.equal(statSync(join(root, "secret.tfvars.json")).mode & 0o777, 0o600);
    assert.equal(cli(["convert", root, "--to", "hcl", "--write"]).status, 0);
    assert.deepEqual(contents(root), { "a.tf": A, "secret.tfvars": "a = 1\n" });
  });

  test("repairs JSON under a .tf name, and array-wrapped JSON, but leaves clean JSON alone", () => {
    const files = {
      "a.tf": '[{"locals": [{"a": 1}]}]',
      "b.tf.json": '{"output": [{"o": [{"value": 1}]}]}',
      "c.tf.json": '{"locals": {"c": 1}}',
    };
    const [asJson, asHcl] = [directory(files), directory(files)];
    assert.equal(write(asJson).status, 0);
    assert.deepEqual(
      Object.values(contents(asJson)).map((text) => JSON.parse(text)),
      [{ locals: { a: 1 } }, { output: { o: { value: 1 } } }, { locals: { c: 1 } }],
    );
    assert.equal(contents(asJson)["c.tf.json"], files["c.tf.json"]);
    assert.equal(cli(["convert", asHcl, "--to", "hcl", "--write"]).status, 0);
    assert.deepEqual([names(asHcl), contents(asHcl)["a.tf"]], [["a.tf", "b.tf", "c.tf"], A]);
  });

  for (const [why, files, code] of [
    ["any file has an error", { "a.tf": A, "b.tf": BAD }, "hcl/syntax"],
    ["a target exists", { "a.tf": A, "b.tf": B, "b.tf.json": "{}" }, "convert/target-exists"],
    [
      "the engine was assumed and matters",
      { "a.tf": 'terraform {\n  backend "local" { path = "$${x}" }\n}\n' },
      "config/engine-dependent",
    ],
    ["a .tofu file would come to hide another", { "a.tofu": A, "a.tf.json": "{}" }, "convert/shadowing"],
    [
      "renaming would reorder variable files",
      { "x.auto.tfvars": "", "x.auto.tfvars.b.auto.tfvars": "" },
      "convert/shadowing",
    ],
    [
      "blocks are overridden by an argument",
      {
        "a.tf": 'resource "aws_security_group" "a" {\n  egress {}\n}',
        "override.tf": 'resource "aws_security_group" "a" { egress = [] }',
      },
      "convert/inexpressible",
    ],
    ["a file is not UTF-8", { "a.tf": A, "b.tf": Buffer.from(`\ufeff${B}`, "utf16le") }, "input/not-utf8"],
  ]) {
    test(`changes nothing in a module where ${why}`, () => {
      const root = directory(files);
      const before = contents(root);
      const { status, stderr } = write(root);
      assert.deepEqual([status, contents(root)], [2, before]);
      assert.ok(stderr.includes(`error[${code}]`), stderr);
    });
  }

  test("breaks no symbolic link", () => {
    const root = directory({ "a.tf": A, "m/b.tf": B });
    symlinkSync("../a.tf", join(root, "m/shared.tf"));
    assert.equal(write(root).stderr.match(/convert\/symlink/g).length, 2);
    assert.deepEqual(names(root), ["a.tf", "m/b.tf"]);
  });

  test("finishes what an interrupted run left", () => {
    const root = directory({ "a.tf": A, "a.tf.json": '{\n  "locals": {\n    "a": 1\n  }\n}\n' });
    assert.deepEqual([write(root).status, names(root)], [0, ["a.tf.json"]]);
  });
});

describe("ignore files", () => {
  const files = {
    ".gitignore": "\ufeffvendor/\r\n*.tfvars\r\n*.log\r\n",
    "a.tf": A,
    "x.log": "",
    "terraform.tfvars": "a = 1",
    "vendor/v.tf": BAD,
    "m/.gitignore": "!keep.tfvars",
    "m/keep.tfvars": "",
    "m/.terraformignore": "old.tf",
    "m/old.tf": B,
  };

  test("keep files from being converted, and a module's own ignored files are still copied", () => {
    const { out, status } = mirror(directory(files));
    assert.equal(status, 0);
    assert.deepEqual(
      names(out).filter((name) => !name.endsWith("ignore")),
      ["a.tf.json", "m/keep.tfvars.json", "m/old.tf", "terraform.tfvars"],
    );
    assert.equal(mirror(directory(files), "--no-ignore").status, 2);
  });

  test("above the tree count, except against the tree that was named", () => {
    const root = directory({
      ".git/HEAD": "",
      ".gitignore": "skip.tf\nbuilt/\n",
      "infra/a.tf": A,
      "infra/skip.tf": B,
      "built/a.tf": A,
    });
    assert.deepEqual(names(mirror(join(root, "infra")).out), ["a.tf.json", "skip.tf"]);
    assert.deepEqual(names(mirror(join(root, "built")).out), ["a.tf.json"]);
  });
});

describe("paths that the configuration names", () => {
  const reading = (path) => `locals {\n  a = file("\${path.module}/${path}")\n}\n`;

  test("keep their names and bytes, even if they look like configuration", () => {
    const root = directory({
      "a.tf": reading("t/backend.tf"),
      "b.tf": reading("envs/${var.env}.tfvars"),
      "t/backend.tf": BAD,
      "envs/prod.tfvars": "a = 1",
    });
    const { status, stderr } = write(root);
    assert.deepEqual([status, stderr.match(/convert\/left-alone/g).length], [0, 2]);
    assert.deepEqual(names(root), ["a.tf.json", "b.tf.json", "envs/prod.tfvars", "t/backend.tf"]);
  });

  test("are copied even if they are ignored", () => {
    const needed = {
      "x.txt": "",
      "build/a.zip": "",
      "vendor/m/a.tf": 'module "n" { source = "../n" }',
      "vendor/n/a.tf": A,
    };
    const root = directory({
      ".gitignore": "*.txt\nvendor\nbuild",
      "a.tf": reading("x.txt"),
      "b.tf": `${reading("build/a.zip")}module "m" { source = "./vendor/m" }`,
      ...needed,
      "y.txt": "",
      "vendor/z/a.tf": A,
    });
    const { out } = mirror(root);
    assert.deepEqual(names(out), [".gitignore", "a.tf.json", "b.tf.json", ...Object.keys(needed)].sort());
    assert.equal(cli(["verify", root, out]).status, 0);
  });
});

describe("several paths", () => {
  test("that would share an output directory are refused", () => {
    const cwd = directory({ "x/m/a.tf": A, "y/m/b.tf": B });
    for (const paths of [
      ["x/m", "y/m"],
      ["x/m/a.tf", "y/m/b.tf"],
    ])
      assert.match(cli(["convert", ...paths, "--to", "json", "--out", "o"], { cwd }).stderr, /same place/);
  });

  test("that overlap are converted once", () => {
    const cwd = directory({ "x/a.tf": A, "x/m/b.tf": B });
    assert.equal(
      cli(["convert", "x", "x/m", "x/a.tf", "--to", "json", "--write"], { cwd }).stderr,
      "Converted 2 files in 2 modules.\n",
    );
  });
});

test("a second run into the same directory leaves no twin, and names what is stale", () => {
  const out = directory({ "old.tf.json": "{}", "m/b.tf.json": "{}" });
  const { stderr } = cli(["convert", directory({ "a.tf": A, "m/b.tf": BAD }), "--to", "json", "--out", out, "--force"]);
  assert.match(stderr, /has other configuration\n.*old\.tf\.json/);
  assert.deepEqual(names(out), ["a.tf.json", "m/b.tf", "old.tf.json"]);
});

test("a file that a .tofu twin hides is converted for Terraform", () => {
  const backend = 'terraform {\n  backend "local" { path = "$${x}" }\n}\n';
  const root = directory({ "a.tf": backend, "a.tofu": backend });
  assert.equal(write(root).status, 0);
  assert.deepEqual(
    Object.values(contents(root)).map((text) => JSON.parse(text).terraform.backend.local.path),
    ["${x}", "$${x}"],
  );
});

test("an override is read with the provider that its original names", () => {
  const original =
    'terraform {\n  required_providers {\n    tls = { source = "acme/tls" }\n    real = { source = "hashicorp/tls" }\n  }\n}\nresource "tls_cert_request" "a" { provider = real }\n';
  const root = directory({
    "a.tf": original,
    "override.tf.json": { resource: { tls_cert_request: { a: { subject: {} } } } },
  });
  assert.match(cli(["convert", join(root, "override.tf.json"), "--to", "hcl"]).stdout, /subject \{\}/);
});
