import assert from "node:assert/strict";
import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join, relative } from "node:path";
import { after, test } from "node:test";
import { jobsOf } from "../src/commands/check/check-jobs.ts";
import { type LoadedModule, ModuleTree, memoryFileSystem } from "../src/config/modules/index.ts";
import { Source } from "../src/core/diagnostics/index.ts";
import { type CheckResult, check, renderDiagnostic } from "../src/entries/index.ts";
import { DISK } from "../src/files/index.ts";
import { archiveFileSystem } from "../src/plan/saved/archive-file-system.ts";

const OPTIONS = { catalog: { given: new Map() } };
const scratch = mkdtempSync(join(tmpdir(), "terrajson-"));
after(() => rmSync(scratch, { recursive: true }));

function onDisk(files: Record<string, string | Uint8Array>): string {
  const root = mkdtempSync(join(scratch, "tree-"));
  for (const [name, content] of Object.entries(files)) {
    mkdirSync(dirname(join(root, name)), { recursive: true });
    writeFileSync(join(root, name), content);
  }
  return root;
}

function called(module: LoadedModule, name: string): LoadedModule | "absent" | undefined {
  const call = module.index.calls.get(name);
  assert.ok(call);
  return module.called(call);
}

function loaded(module: LoadedModule, name: string): LoadedModule {
  const found = called(module, name);
  assert.ok(typeof found === "object", name);
  return found;
}

function findings({ diagnostics }: CheckResult, root?: string): string[] {
  return diagnostics.map(({ code, subject }) => {
    const name = subject?.source.name ?? "";
    return `${root ? relative(root, name).replaceAll("\\", "/") : name} ${code}`;
  });
}

const call = (name: string, source: string, more: string = ""): string =>
  `module "${name}" {\n  source = "${source}"\n  ${more}\n}\n`;
const FAULT = 'variable "a" { nope = 1 }\n';
const MODULES = [
  { Key: "one", Source: "./child", Dir: "child" },
  { Key: "one.far", Source: "registry.terraform.io/a/b/c", Version: "1.2.0", Dir: ".terraform/modules/one.far" },
];
const ROOT = call("one", "./child") + call("two", "./child") + call("gone", "./gone");
const CHILD = call("far", "a/b/c", 'version = "~> 1.0"') + call("back", "../");
const FILES = {
  "main.tf": ROOT,
  "child/main.tf": CHILD,
  ".terraform/modules/modules.json": JSON.stringify({ Modules: MODULES }),
  ".terraform/modules/one.far/main.tf": 'variable "deep" {}',
};
const ARCHIVE = {
  "tfconfig/modules.json": JSON.stringify(MODULES),
  "tfconfig/m-/main.tf": ROOT,
  "tfconfig/m-one/main.tf": CHILD,
  "tfconfig/m-one.far/main.tf": 'variable "deep" {}',
};

for (const [kind, make] of Object.entries({
  disk: () => [DISK, onDisk(FILES)] as const,
  memory: () =>
    [memoryFileSystem(Object.entries(FILES).map(([name, text]) => [name, new Source(name, text)])), "."] as const,
  archive: () =>
    [
      archiveFileSystem("plan", new Map(Object.entries(ARCHIVE).map(([name, text]) => [name, Buffer.from(text)]))),
      ".",
    ] as const,
}))
  test(`a tree follows local and installed calls, and decodes each module once: ${kind}`, () => {
    const [fileSystem, directory] = make();
    const tree = new ModuleTree(fileSystem);
    const root = tree.open(tree.readRoot(directory), OPTIONS);
    const [one, two] = [loaded(root, "one"), loaded(root, "two")];
    assert.equal(one.index, two.index);
    assert.deepEqual([...loaded(one, "far").index.variables.keys()], ["deep"]);
    assert.equal(called(two, "far"), undefined);
    assert.equal(called(one, "back"), undefined);
    assert.equal(called(root, "gone"), "absent");
  });

test("an installed module of another version is not taken", () => {
  const tree = new ModuleTree(DISK);
  const directory = onDisk({ ...FILES, "child/main.tf": call("far", "a/b/c", 'version = "2.0.0"') });
  assert.equal(called(loaded(tree.open(tree.readRoot(directory), OPTIONS), "one"), "far"), undefined);
});

test("a called module has its caller's lock file", () => {
  const lock = 'provider "registry.terraform.io/hashicorp/random" {\n  version = "3.6.0"\n}\n';
  const directory = onDisk({
    "a/main.tf": call("b", "../b"),
    "a/.terraform.lock.hcl": lock,
    "b/main.tf": 'resource "random_pet" "c" {}',
  });
  const tree = new ModuleTree(DISK);
  const { index } = loaded(tree.open(tree.readRoot(join(directory, "a")), OPTIONS), "b");
  assert.equal(index.resources.get("random_pet.c")?.body.shape.owner?.provider?.locked, "3.6.0");
});

test("a neighbour that cannot be read makes the index incomplete", () => {
  const isComplete = (neighbour: string | Uint8Array): boolean => {
    const tree = new ModuleTree(DISK);
    return tree.open(tree.readFile(join(onDisk({ "a.tf": "", "b.tf": neighbour }), "a.tf")), OPTIONS).index.isComplete;
  };
  assert.deepEqual([isComplete(""), isComplete(Uint8Array.of(0xff, 0xfe))], [true, false]);
});

test("texts of one directory form a module, and can call those of another", () => {
  const result = check([
    { filename: "main.tf", text: `variable "a" {}\n${call("c", "./child", "b = 1")}${call("d", "./elsewhere")}` },
    { filename: "child/main.tf", text: 'variable "a" { default = 1 }' },
    { filename: "./more.tf", text: 'variable "a" {}' },
  ]);
  assert.deepEqual(findings(result).sort(), ["./more.tf config/duplicate", "main.tf config/unknown-name"]);
  assert.deepEqual([result.files, result.modules], [3, 2]);
});

test("texts with the same name or none are separate modules", () => {
  const text = 'variable "a" {}';
  const result = check([{ text }, { text }, { text, filename: "a.tf" }, { text, filename: "a.tf" }]);
  assert.deepEqual([findings(result), result.modules], [[], 4]);
});

test("a lone text is a whole module only if the caller says so", () => {
  const isComplete = (names: (string | undefined)[], wholeModule?: boolean): boolean[] =>
    jobsOf(
      names.map((filename) => ({ text: "", filename })),
      { wholeModule },
    ).map(({ tree, read }) => tree.open(read(), OPTIONS).index.isComplete);
  for (const name of [undefined, "a.tf", "<stdin>"])
    assert.deepEqual([isComplete([name]), isComplete([name], true)], [[false], [true]]);
  assert.deepEqual([isComplete(["a.tf", "b.tf"]), isComplete(["a.tf", "b.tf"], false)], [[true], [false]]);
});

test("a snippet of a text masks an input that another text declares sensitive", () => {
  const { diagnostics } = check([
    { filename: "main.tf", text: call("c", "./child", 'word = "hunter2"') },
    { filename: "child/main.tf", text: 'variable "word" {\n  type = number\n  sensitive = true\n}' },
  ]);
  const shown = diagnostics.map((each) => renderDiagnostic(each)).join("\n");
  assert.match(shown, /word = /);
  assert.doesNotMatch(shown, /hunter2/);
});

test("files of one directory are one module, and each finding is reported once", () => {
  const root = onDisk({ "a.tf": 'variable "x" {}', "b.tf": 'variable "x" {}', "c.tf": FAULT });
  const [a, b] = [join(root, "a.tf"), join(root, "b.tf")];
  const result = check([a, b, a]);
  assert.deepEqual([findings(result, root), result.files, result.modules], [["b.tf config/duplicate"], 2, 1]);
  assert.deepEqual(findings(check([a, root, root]), root), ["b.tf config/duplicate", "c.tf config/unknown-name"]);
});

test("a named file that cannot be read does not hide the findings of the others", () => {
  const root = onDisk({ "a.tf": Uint8Array.of(0xff), "b.tf": FAULT });
  assert.deepEqual(findings(check([join(root, "a.tf"), join(root, "b.tf")]), root), [
    "a.tf input/not-utf8",
    "b.tf config/unknown-name",
  ]);
});

test("local modules outside the given directories are checked once, and not for a single file", () => {
  const root = onDisk({
    "a/main.tf": call("m", "../shared"),
    "b/main.tf": call("m", "../shared"),
    "shared/main.tf": call("n", "../deep", "a = 1"),
    "deep/main.tf": FAULT,
    "unused/main.tf": FAULT,
  });
  const result = check([join(root, "a"), join(root, "b")]);
  assert.deepEqual([findings(result, root), result.modules], [["deep/main.tf config/unknown-name"], 4]);
  assert.deepEqual(findings(check([join(root, "a/main.tf")])), []);
});

test("a directory of tests is read with the module above it", () => {
  const root = onDisk({ "main.tf": call("m", "./child"), "child/main.tf": "", "tests/a.tftest.hcl": 'run "a" {}' });
  const tree = new ModuleTree(DISK);
  assert.ok(loaded(tree.open(tree.readFile(join(root, "tests/a.tftest.hcl")), OPTIONS), "m").index.isComplete);
});

test("check reports an undeclared name only where the module is whole", () => {
  const text = 'output "a" { value = var.b }';
  const count = (...given: Parameters<typeof check>): number => check(...given).diagnostics.length;
  assert.equal(count([{ text }]), 0);
  assert.equal(count([{ text }], { wholeModule: true }), 1);
  assert.equal(count([join(onDisk({ "a.tf": text, "b.tf": "" }), "a.tf")]), 1);
  assert.equal(count([join(onDisk({ "a.tf": text, "b.tf": 'variable "b" {}' }), "a.tf")]), 0);
  assert.equal(count([join(onDisk({ "a.tf": text, "b.tf": Uint8Array.of(0xff) }), "a.tf")]), 0);
});
