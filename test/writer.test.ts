import assert from "node:assert/strict";
import { execFile, spawnSync } from "node:child_process";
import {
  chmodSync,
  chownSync,
  cpSync,
  mkdirSync,
  readdirSync,
  statSync,
  symlinkSync,
  utimesSync,
  writeFileSync,
} from "node:fs";
import { join } from "node:path";
import { describe, test } from "node:test";
import { convertPaths } from "../src/commands/convert/index.ts";
import { liftPaths } from "../src/commands/lift/index.ts";
import { applyChanges } from "../src/files/write/writer.ts";
import { inject } from "./support/faults.cjs";
import { CLI, cli, codes, contents, copyOf, directory, ROOT } from "./support/files.ts";

const local = (name, value = 1) => `locals {\n  ${name} = ${JSON.stringify(value)}\n}\n`;
const document = (name) => `locals {\n  ${name} = <<E\n{"a": 1}\nE\n}\n`;
const isRoot = process.getuid?.() === 0;

/** What the engine would see. */
const visible = (root) =>
  Object.fromEntries(Object.entries(contents(root)).filter(([name]) => !name.includes(".terrajson-work-")));
const leftovers = (root) => readdirSync(root, { recursive: true }).filter((name) => name.includes(".terrajson-work-"));

function run(args, cwd) {
  return new Promise((done) =>
    execFile(process.execPath, [CLI, ...args], { cwd }, (_, __, stderr) => done({ stderr })),
  );
}

/** Runs a command's work in this process, with a fault. */
async function withFault(fault, work, root) {
  const end = inject(fault);
  try {
    const errors = codes(await work(root)).filter((code) => code.startsWith("error"));
    return { errors, steps: end() };
  } finally {
    end();
  }
}

async function rehearse({ files, work }) {
  const root = directory(files);
  const before = contents(root);
  const { errors, steps } = await withFault("", work, root);
  assert.deepEqual(errors, []);
  assert.notDeepEqual(contents(root), before);
  return { before, after: contents(root), steps };
}

/** Every file is whole, and either all the old ones or all the new ones are there. In-place edits may be mixed. */
function assertNothingLost(now, { before, after }, where) {
  for (const [name, text] of Object.entries(now))
    assert.ok(text === before[name] || text === after[name], `${name} ${where}`);
  assert.ok(
    [before, after].some((files) => Object.keys(files).every((name) => name in now)),
    where,
  );
}

const COMMANDS = {
  "convert . --to json --write": {
    files: { "a.tf": local("a"), "b.tf": local("b") },
    work: (root) => convertPaths([root], { to: "json", write: true }),
  },
  "convert . --to hcl --split --write": {
    files: { "a.tf.json": { variable: { a: {} }, locals: { a: 1 } }, "b.tf.json": { locals: { b: 1 } } },
    work: (root) => convertPaths([root], { to: "hcl", split: true, write: true }),
  },
  "lift . --write": {
    files: { "a.tf": document("a"), "b.tf": document("b") },
    work: (root) => liftPaths([root], { write: true }),
  },
  "convert in --to json --out out": {
    files: { "in/a.tf": local("a"), "in/x.sh": "echo" },
    work: (root) => convertPaths([join(root, "in")], { to: "json", out: join(root, "out") }),
  },
};

for (const [line, command] of Object.entries(COMMANDS)) {
  const { files, work } = command;
  const assertLaterRunFinishes = async (root, plan, step) => {
    assertNothingLost(visible(root), plan, step);
    assert.deepEqual(
      [(await withFault("", work, root)).errors, contents(root), leftovers(root)],
      [[], plan.after, []],
      step,
    );
  };

  describe(line, () => {
    test("loses nothing when any one operation fails, and reports success only if it is done", async () => {
      const plan = await rehearse(command);
      for (const [at, step] of plan.steps.entries()) {
        const root = directory(files);
        const { errors } = await withFault(`fail:${at + 1}`, work, root);
        if (errors.length === 0) assert.deepEqual(visible(root), plan.after, step);
        else if (line.endsWith("--write")) assert.deepEqual(contents(root), plan.before, step);
        else assertNothingLost(visible(root), plan, step);
      }
    });

    test("loses nothing when the disk dies at any operation, and a later run finishes", async () => {
      const plan = await rehearse(command);
      for (const [at, step] of plan.steps.entries()) {
        const root = directory(files);
        const { errors } = await withFault(`fail-from:${at + 1}`, work, root);
        if (errors.length === 0) assert.deepEqual(visible(root), plan.after, step);
        await assertLaterRunFinishes(root, plan, step);
      }
    });

    test("loses nothing when it is killed at any change, and a later run finishes", async () => {
      const plan = await rehearse(command);
      for (const [at, step] of plan.steps.entries()) {
        if (!/^(?:write|link|copy|rename|rm)/.test(step)) continue;
        const cwd = directory(files);
        const env = {
          FAULT: `kill:${at + 1}`,
          NODE_OPTIONS: `--require ${JSON.stringify(join(ROOT, "test/support/faults.cjs"))}`,
        };
        assert.equal(cli(line.split(" "), { cwd, env }).signal, "SIGKILL");
        await assertLaterRunFinishes(cwd, plan, step);
      }
    });
  });
}

test("every new file and its directory are synced before a source goes", async () => {
  const { steps } = await rehearse(COMMANDS["convert . --to json --write"]);
  const changes = steps.map((step) => step.split(" ")[0]).filter((name) => name === "fsync" || name === "rename");
  assert.equal(changes.join(" "), "fsync fsync rename rename fsync rename rename fsync");
});

for (const line of ["convert . --to json --write", "lift . --write"]) {
  test(`${line} keeps an edit that is saved at any moment before the file is replaced`, async () => {
    const { files, work } = COMMANDS[line];
    const { steps, before } = await rehearse(COMMANDS[line]);
    const last = steps.findLastIndex((step) => step.startsWith("rename"));
    for (const [at, step] of steps.slice(0, last + 1).entries()) {
      const root = directory(files);
      const { errors } = await withFault(`edit:${at + 1}:${join(root, "b.tf")}`, work, root);
      assert.deepEqual(
        [errors, contents(root)],
        [["error input/changed"], { ...before, "b.tf": `${before["b.tf"]}# edited\n` }],
        step,
      );
    }
  });
}

describe("with too little room", () => {
  const files = {
    "a.tf": local("a", "x".repeat(200_000)),
    "b.tf": `locals {\n  b = <<E\n["${"x".repeat(200_000)}"]\nE\n}\n`,
  };
  const commands = ["convert . --to json --write", "lift . --write"];

  test("under ulimit -f, nothing changes", () => {
    for (const command of commands) {
      const cwd = directory(files);
      const { status, stderr } = spawnSync(
        "sh",
        ["-c", `ulimit -f 64; exec "$0" "$1" ${command}`, process.execPath, CLI],
        { cwd, encoding: "utf8" },
      );
      assert.deepEqual([status, contents(cwd), leftovers(cwd)], [2, files, []]);
      assert.match(stderr, /larger than this system allows/);
    }
  });

  const canMount = spawnSync("unshare", ["-rm", "mount", "-t", "tmpfs", "none", directory()]).status === 0;
  test("on a full disk, nothing changes", { skip: !canMount && "this system lets no test mount a small disk" }, () => {
    for (const command of [...commands, "convert . --to json --out out"]) {
      const [source, disk, result] = [directory(files), directory(), directory()];
      const script = `mount -t tmpfs -o size=512k none "$3" && cp -r "$2/." "$3" && cd "$3" && { "$0" "$1" ${command}; code=$?; cp -r . "$4"; exit $code; }`;
      const { status, stderr } = spawnSync(
        "unshare",
        ["-rm", "sh", "-c", script, process.execPath, CLI, source, disk, result],
        { encoding: "utf8" },
      );
      assert.deepEqual([status, contents(result), leftovers(result)], [2, files, []], stderr);
      assert.match(stderr, /The disk is full/);
    }
  });
});

test("runs at the same time, in either direction, leave each file in exactly one form", async () => {
  const files = Object.fromEntries(Array.from({ length: 240 }, (_, at) => [`m${at % 60}/f${at}.tf`, local(`a${at}`)]));
  for (const directions of [
    ["json", "json", "json"],
    ["json", "hcl", "json", "hcl"],
  ]) {
    const root = directory(files);
    const results = await Promise.all(directions.map((to) => run(["convert", ".", "--to", to, "--write"], root)));
    for (const { stderr } of results) assert.doesNotMatch(stderr, /internal error/);
    assert.deepEqual([Object.keys(contents(root)).length, leftovers(root)], [240, []]);
    assert.equal(cli(["convert", root, "--to", "hcl", "--write"]).status, 0);
    assert.deepEqual(contents(root), contents(directory(files)));
  }
});

describe("what a killed run left", () => {
  const create = (root) =>
    applyChanges([{ path: join(root, "new"), content: { kind: "data", data: "x" }, replaces: "nothing" }]);

  test("on another host is cleared once it is old", () => {
    const root = directory({ ".terrajson-work-1-a-elsewhere/0": "half" });
    utimesSync(join(root, ".terrajson-work-1-a-elsewhere"), 0, 0);
    assert.deepEqual([create(root), contents(root)], [[], { new: "x" }]);
  });

  test("is finished from a journal of version 1, except for a file that has changed since", () => {
    const stored = join(ROOT, "test/cases/stored/work-area-1");
    for (const [edited, expected] of [
      [undefined, ["a.tf.json", "new"]],
      ["a.tf", ["a.tf", "a.tf.json", "new"]],
      ["a.tf.json", ["a.tf", "a.tf.json", "new"]],
    ]) {
      const root = copyOf(join(stored, "module"));
      const area = join(root, ".terrajson-work-1-a-elsewhere");
      cpSync(join(stored, "journal.json"), join(area, "journal.json"));
      utimesSync(area, 0, 0);
      if (edited) writeFileSync(join(root, edited), "");
      assert.deepEqual([create(root), Object.keys(contents(root))], [[], expected]);
    }
  });
});

describe("modes and owners", () => {
  const facts = (path) => [statSync(path).mode & 0o7777, statSync(path).uid, statSync(path).gid];
  const owned = (root, modes) => {
    for (const [name, mode] of Object.entries(modes)) {
      if (isRoot) chownSync(join(root, name), 1234, 5678);
      chmodSync(join(root, name), mode);
    }
    return Object.keys(modes).map((name) => facts(join(root, name)));
  };

  test("are kept in place", () => {
    const root = directory({ "a.tf": document("a") });
    const [before] = owned(root, { "a.tf": 0o664 });
    assert.equal(cli(["lift", root, "--write"]).status, 0);
    assert.deepEqual(facts(join(root, "a.tf")), before);
    assert.equal(cli(["convert", root, "--to", "json", "--write"]).status, 0);
    assert.deepEqual(facts(join(root, "a.tf.json")), before);
  });

  test("are kept under --out, for directories too", () => {
    const [root, out] = [directory({ "p/q/a.tf": local("a"), "p/q/run.sh": "" }), join(directory(), "out")];
    const before = owned(root, { ".": 0o750, p: 0o700, "p/q": 0o2775, "p/q/a.tf": 0o640, "p/q/run.sh": 0o775 });
    assert.equal(cli(["convert", root, "--to", "json", "--out", out]).status, 0);
    assert.deepEqual(
      [".", "p", "p/q", "p/q/a.tf.json", "p/q/run.sh"].map((name) => facts(join(out, name))),
      before,
    );
  });
});

describe("--out never touches a source", () => {
  const call = 'module "m" { source = "../lib" }\n';
  for (const [why, files, links, input, out] of [
    ["a subdirectory would land on its parent", { "p/a/x.tf": local("a"), "p/a/a/x.tf": local("b") }, {}, "p/a", "p"],
    ["the directory above would lose a file", { "p/a/x.tf": local("a"), "p/x.tf": local("b") }, {}, "p/a", "p"],
    ["other files would", { "p/a/x.tf": local("a"), "p/a/n": "1", "p/a/a/n": "2" }, {}, "p/a", "p"],
    [
      "it has a link into the sources",
      { "p/a/x.tf": local("a"), "p/b/x.tf": local("b") },
      { "o/a": "../p/b" },
      "p",
      "o",
    ],
    ["a source is a link into it", { "o/x.tf": local("a") }, { "p/x.tf": "../o/x.tf" }, "p", "o"],
    ["it is a module that is called", { "p/x.tf": call, "lib/x.tf": local("b") }, {}, "p", "lib"],
    ["it is a module of the tree", { "p/x.tf": local("a"), "p/env/x.tf": local("b") }, {}, "p", "p/env"],
  ]) {
    test(`where ${why}`, () => {
      const cwd = directory(files);
      for (const [name, target] of Object.entries(links)) {
        mkdirSync(join(cwd, name, ".."), { recursive: true });
        symlinkSync(target, join(cwd, name));
      }
      const before = contents(cwd);
      const { status, stderr } = cli(["convert", input, "--to", "json", "--out", out, "--force"], { cwd });
      assert.deepEqual([status, contents(cwd)], [2, before]);
      assert.match(stderr, /among the sources/);
    });
  }

  test("and may be the directory above", () => {
    const cwd = directory({ "p/a/x.tf": local("a") });
    assert.equal(cli(["convert", "p/a", "--to", "json", "--out", "p"], { cwd }).status, 0);
    assert.deepEqual(Object.keys(contents(cwd)), ["p/a/x.tf", "p/x.tf.json"]);
  });
});

for (const [where, files, link] of [
  ["far off in the repository, and ignored", { ".git/HEAD": "", ".gitignore": "envs" }, "envs/prod/eu/shared.tf"],
  ["in a sibling directory, with no repository", {}, "lib/other/shared.tf"],
]) {
  test(`--write breaks no link that is ${where}`, () => {
    const cwd = directory({ ...files, "lib/common/shared.tf": local("a") });
    mkdirSync(join(cwd, link, ".."), { recursive: true });
    symlinkSync(join(cwd, "lib/common/shared.tf"), join(cwd, link));
    for (const input of ["lib/common", "lib/common/shared.tf"]) {
      const { status, stderr } = cli(["convert", input, "--to", "json", "--write"], { cwd });
      assert.deepEqual([status, readdirSync(join(cwd, "lib/common"))], [2, ["shared.tf"]]);
      assert.ok(stderr.includes("convert/symlink") && stderr.includes(link), stderr);
    }
  });
}
