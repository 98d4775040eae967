import assert from "node:assert/strict";
import { symlinkSync } from "node:fs";
import { join } from "node:path";
import { describe, test } from "node:test";
import { applyPatch } from "diff";
import { renamePath } from "../src/commands/rename/index.ts";
import { rename as renameTexts } from "../src/entries/edit.ts";
import { cli, codes, contents, directory } from "./support/files.ts";

/** In these texts, `@` stands for the name where it must change. Wherever `old` is written, it must stay. */
const named = (files, name) =>
  Object.fromEntries(Object.entries(files).map(([path, text]) => [path, text.replaceAll("@", name)]));

function rename(files, from, to, within = ".") {
  const root = directory({ ".git/HEAD": "", ...files });
  const result = renamePath(join(root, within), from, to, { write: true });
  const { ".git/HEAD": _, ...after } = contents(root);
  return { ...result, after };
}

/** `moved` has the text that each file gains at its end. */
function assertRenames(files, prefix, { within = ".", moved = {} } = {}) {
  const result = rename(named(files, "old"), `${prefix}.old`, "new", within);
  const expected = named(files, "new");
  for (const [path, text] of Object.entries(moved)) expected[path] += text;
  assert.deepEqual(result.after, expected, JSON.stringify(result.diagnostics.map(({ summary }) => summary)));
  return result;
}

function assertRefuses(files, from, to, reason, within = ".") {
  const { after, diagnostics } = rename(files, from, to, within);
  assert.deepEqual(after, files);
  assert.match(diagnostics.find(({ severity }) => severity === "error")?.summary ?? "", reason);
}

const move = (from, to) => `\nmoved {\n  from = ${from}\n  to   = ${to}\n}\n`;
const thing = (name) => `resource "a_b" "${name}" {}\n`;
const call = (name, body = "") => `module "${name}" {\n  source = "./m"\n${body}}\n`;

describe("renaming a resource", () => {
  test("changes every reference, and no look-alike", () => {
    const main = `# a_b.old
resource "a_b" "@" {}
data "a_b" "old" {}
resource a_c user {
  a = [a_b.@.id, resource.a_b.@[0].id, a_b.@[*].id, a_b.@.*.id, a_b . @, data.a_b.old.id, local.a_b.old]
  b = "a_b.old \${a_b.@.id} $\${a_b.old} %{for a_b in a_b.@}\${a_b.old}%{endfor}"
  c = <<-EOT
    a_b.old \${a_b.@.id}
  EOT
  d = [for a_b in a_b.@ : a_b.old]
  dynamic "a_b" {
    for_each = a_b.@
    content { e = a_b.old }
  }
  depends_on = ["a_b.@", a_b.@]
  lifecycle {
    replace_triggered_by = [a_b.@[count.index].id]
    ignore_changes       = [a_b.old]
  }
}
import {
  to = a_b.@[each.key]
  id = a_b.older.id
}
check "c" {
  assert {
    condition     = a_b.@.id != ""
    error_message = "a_b.old"
  }
}
`;
    const json =
      String.raw`{"//": "a_b.old", "output": {"o": {"value": "\"\u00e9\n$${"{"}f(\"a_b.old\", a_b.@.id)}", "depends_on": ["a_b.@"]}}}`.replace(
        "$$",
        "$",
      );
    assertRenames({ "main.tf": main, "b.tf.json": json, "override.tf": thing("@") }, "a_b", {
      moved: { "main.tf": move("a_b.old", "a_b.new") },
    });
  });

  test("warns that one with count loses the engine's implied move", () => {
    const warnings = (body) => codes(rename({ "a.tf": `resource "a_b" "a" {${body}}\n` }, "a_b.a", "b"));
    assert.deepEqual([warnings(""), warnings(" count = 1 ")], [[], ["warning edit/follow-up"]]);
  });

  test("finds a name that JSON spells with escapes", () => {
    const text = '{"data": {"a_b": {"\\u006fld": {}}}, "locals": {"a": "${data.a_b.ol\\u0064.id}"}}';
    const { after } = rename({ "a.tf.json": text }, "data.a_b.old", "data.a_b.new");
    assert.equal(after["a.tf.json"], '{"data": {"a_b": {"new": {}}}, "locals": {"a": "${data.a_b.new.id}"}}');
  });

  test("gives each of two twins the moved block, in its own line ends", () => {
    const moved = move("a_b.old", "a_b.new");
    assertRenames({ "a.tf": thing("@"), "a.tofu": `\ufeff${thing("@").replace("\n", "\r\n")}` }, "a_b", {
      moved: { "a.tf": moved, "a.tofu": moved.replaceAll("\n", "\r\n") },
    });
  });

  test("adds to the moves of a JSON file in any of their forms, with its indentation", () => {
    const [earlier, added] = [
      { from: "a_b.x", to: "a_b.old" },
      { from: "a_b.old", to: "a_b.new" },
    ];
    const file = (name, moved) => JSON.stringify({ resource: { a_b: { [name]: {} } }, moved }, null, 4);
    for (const moved of [undefined, [earlier], earlier])
      assert.equal(
        rename({ "a.tf.json": file("old", moved) }, "a_b.old", "new").after["a.tf.json"],
        file("new", moved ? [earlier, added] : [added]),
      );
  });

  test("continues a chain of moves, and turns it when an earlier name comes back", () => {
    const chain = (...names) => names.slice(1).map((name, at) => move(`a_b.${names[at]}`, `a_b.${name}`));
    const after = (name, moves, to) =>
      rename({ "a.tf": thing(name) + moves.join("") }, `a_b.${name}`, to).after["a.tf"];
    assert.equal(after("b", chain("a", "b"), "c"), thing("c") + chain("a", "b", "c").join(""));
    assert.equal(after("b", chain("a", "b"), "a"), thing("a") + chain("b", "a").join(""));
    const [xb, bc, ca] = chain("x", "b", "c", "a");
    assert.equal(after("c", chain("x", "a", "b", "c"), "a"), thing("a") + xb + ca + bc);
  });

  test("follows addresses from callers of callers, and leaves those in other modules", () => {
    const imports = `import {\n  to = module.outer["k"].module.inner.a_b.@\n  id = "a"\n}\nimport {\n  to = module.outer["k"].a_b.old\n  id = "a"\n}\n`;
    const files = {
      "main.tf": call("outer") + imports,
      "m/a.tf": call("inner") + thing("old"),
      "m/m/a.tf": thing("@"),
    };
    assertRenames(files, "a_b", { within: "m/m", moved: { "m/m/a.tf": move("a_b.old", "a_b.new") } });
  });
});

test("renaming a call also changes what is removed from it, and asks for init", () => {
  const main = `${call("@")}removed {\n  from = module.@.a_b.old\n}\n${move("a_b.x", "module.old.a_b.x")}`;
  const { diagnostics } = assertRenames({ "main.tf": main }, "module", {
    moved: { "main.tf": move("module.old", "module.new") },
  });
  assert.match(diagnostics[0].summary, /Run "init"/);
});

test("renaming a local lines up a formatted block, and leaves another as it is", () => {
  const { after } = rename(
    { "a.tf": "locals {\n  a  = 1\n  bb = local.a\n}\nlocals {\n  c= local.a\n}\n" },
    "local.a",
    "long",
  );
  assert.equal(after["a.tf"], "locals {\n  long = 1\n  bb   = local.long\n}\nlocals {\n  c= local.long\n}\n");
});

describe("renaming a variable", () => {
  const variable = 'variable "@" {\n  validation {\n    condition = var.@ != ""\n    error_message = "old"\n  }\n}\n';

  test("reaches callers, overrides of calls, and variables files that are ignored too", () => {
    const files = {
      ".gitignore": "*.tfvars\n",
      "main.tf": `variable "old" {}\n${call("a", "  @ = var.old\n")}module "b" {\n  source = "./n"\n  old = 1\n}\n`,
      "a_override.tf.json": '{"module": {"a": {"@": {"old": 1}}}}',
      "terraform.tfvars": "old = 1\n",
      "m/a.tf": variable,
      "m/secret.auto.tfvars": "@ = { old = 1 }\n",
      "m/env/prod.tfvars.json": '{"@": "old"}',
      "m/examples/a/main.tf": 'module "a" {\n  source = "../.."\n  @ = 1\n}\nvariable "old" {}\n',
      "m/examples/a/terraform.tfvars": "old = 1\n",
    };
    const { diagnostics } = assertRenames(files, "var", { within: "m" });
    assert.equal(diagnostics.length, 2);
    assert.match(diagnostics[0].subject.source.name, /prod\.tfvars\.json$/);
    assert.match(diagnostics[1].detail, /TF_VAR_old/);
  });

  test("reaches the key of a provider's instance", () => {
    const uses = `resource "a_b" "c" {\n  provider = a.each[var.@]\n}\n${call("d", "  providers = { a = a.each[var.@] }\n")}`;
    assertRenames({ "a.tofu": variable + uses }, "var");
  });

  test("points to a variables file that belongs to no module", () => {
    const { diagnostics } = assertRenames({ "m/a.tf": variable, "env/a.tfvars": "old = 1\n" }, "var", { within: "m" });
    assert.match(diagnostics[0].summary, /may set var\.old/);
  });

  test("reaches the runs of a test that use the module, and no others", () => {
    const assertion = (name) => `  assert {\n    condition = var.${name}\n    error_message = "a"\n  }\n`;
    const tests = `run "other" {\n  module { source = "./m" }\n  variables { old = 1 }\n${assertion("old")}}
run "own" {\n  variables { @ = 1 }\n  expect_failures = [var.@]\n${assertion("@")}}\n`;
    const shared = 'variables { @ = 1 }\nprovider "a" { b = var.@ }\nrun "a" {}\n';
    const files = {
      "a.tf": variable,
      "m/a.tf": 'variable "old" {}\n',
      "tests/a.tftest.hcl": tests,
      "b.tftest.hcl": shared,
    };
    assertRenames(files, "var");
    const both = named({ ...files, "b.tftest.hcl": shared + tests }, "old");
    assertRefuses(both, "var.old", "new", /several modules/);
  });
});

describe("renaming an output", () => {
  const callers = call("one") + call("list", "  count = 1\n") + call("map", "  for_each = {}\n");
  const files = (text) => ({ "m/a.tf": 'output "@" { value = 1 }\n', "main.tf": callers + text });

  test("follows keys, splats, loops and for_each", () => {
    const uses = `locals {
  a = [module.one.@.old, module.one["@"], lookup(module.one, "@", "old"), (module.one).@, module.one[*].@]
  b = [module.list[0].@, module.list.0.@, module.list[*].@, module.list.*.@, one(module.list).@, length(module.list)]
  c = [module.map["old"].@, module.map.old.@, module.map[local.old]["@"], values(module.map)[*].@, keys(module.map)]
  d = { for old, m in module.map : m.@ => [for m in m.@ : m.old] if old != "" }
}
resource "a_b" "c" {
  for_each = module.map
  a = each.value.@
  depends_on = [module.one]
}
`;
    const json = String.raw`{"locals": {"e": "$${"{"}module.one[\"@\"]}"}}`.replace("$$", "$");
    const result = assertRenames({ ...files(uses), "b.tf.json": json }, "output", { within: "m" });
    assert.deepEqual(codes(result), ["warning edit/follow-up"]);
  });

  test("warns where the module is used whole", () => {
    const uses = "locals {\n  a = module.one\n  b = module.one[local.old]\n  c = [for m in module.list : m]\n}\n";
    const { diagnostics } = assertRenames(files(uses), "output", { within: "m" });
    assert.equal(diagnostics.filter(({ summary }) => summary === "The module is used whole here").length, 3);
  });

  test("reaches assertions, earlier runs and overrides in tests", () => {
    const tests = `override_module {\n  target = module.one\n  outputs = { @ = { old = 1 } }\n}
run "child" {\n  module { source = "./m" }\n  expect_failures = [output.@]\n}
run "root" {
  variables { old = run.child.@ }
  assert {
    condition = [output.old, module.one.@, run.root.old]
    error_message = "a"
  }
}
`;
    assertRenames({ ...files(""), "tests/a.tftest.hcl": tests }, "output", { within: "m" });
  });
});

test("the command prints a diff and changes nothing, and finds a caller above without a repository", () => {
  const files = {
    "main.tf": 'module "a" {\n  source = "./modules/a"\n  @ = 1\n}\n',
    "modules/a/a.tf": 'variable "@" {}\n',
  };
  const [before, cwd] = [named(files, "old"), directory(named(files, "old"))];
  const { stdout, status } = cli(["edit", "rename", "modules/a", "var.old", "var.new"], { cwd });
  assert.deepEqual([status, contents(cwd)], [0, before]);
  const [own, caller] = stdout.split(/^(?=--- )/m);
  const patched = {
    "main.tf": applyPatch(before["main.tf"], caller),
    "modules/a/a.tf": applyPatch(before["modules/a/a.tf"], own),
  };
  assert.deepEqual(patched, named(files, "new"));
  assert.equal(cli(["edit", "rename", "modules/a", "var.none", "new"], { cwd }).status, 2);
});

test("the library makes several renamings together, or none", () => {
  const files = [
    { filename: "./main.tf", text: "locals {\n  a = 1\n  b = local.a\n}\n" },
    { filename: "tests/a.tftest.hcl", text: 'run "a" {\n  assert {\n    condition = local.b\n  }\n}\n' },
  ];
  const renamed = (to) =>
    renameTexts(files, [
      { from: "local.a", to: "x" },
      { from: "local.b", to },
    ]);
  assert.deepEqual(
    renamed("y").files.map(({ filename, edits }) => [filename, edits.map(({ text }) => text).join("")]),
    [
      ["./main.tf", "  x = 1\n  y = local.x\n"],
      ["tests/a.tftest.hcl", "    condition = local.y\n"],
    ],
  );
  assert.deepEqual([renamed("x").files, codes(renamed("x"))], [[], ["error edit/refused"]]);
});

describe("a renaming is refused, and changes nothing", () => {
  const main = `${thing("a")}${thing("b")}variable "v" {}\n`;
  for (const [name, others, from, to, reason] of [
    ["for a name that is taken", {}, "a_b.a", "b", /a_b\.b is taken/],
    ["for a name that only a twin takes", { "x.tofu": thing("c") }, "a_b.a", "c", /is taken/],
    ["for an invalid name", {}, "a_b.a", "1 x", /not valid/],
    ["for another type", {}, "a_b.a", "a_c.a", /Only the last name/],
    ["for an instance", {}, "a_b.a[0]", "c", /nothing that can be renamed/],
    ["for what is not declared", {}, "a_b.c", "d", /does not declare/],
    ["for a name that module blocks use", {}, "var.v", "source", /No variable may be named/],
    ["if a stale value would come to count", { "terraform.tfvars": "w = 1\n" }, "var.v", "w", /in use already/],
    ["if a file does not parse", { "x.tf": "x {" }, "a_b.a", "c", /./],
    ["if a test does not parse", { "tests/x.tftest.hcl": "run { a_b.a" }, "a_b.a", "c", /./],
    ["if a reference may hide in an unknown block", { "x.tf": "y { z = a_b.a }\n" }, "a_b.a", "c", /language/],
    ["if the name was moved to another object", { "x.tf": move("a_b.c", "a_b.b") }, "a_b.a", "c", /another move/],
    ["if the name is being removed", { "x.tf": "removed { from = a_b.c }\n" }, "a_b.a", "c", /in use already/],
    [
      "if one instance has moved since",
      { "x.tf": move("a_b.c", "a_b.a") + move("a_b.a[0]", "a_b.a[1]") },
      "a_b.a",
      "c",
      /A part was moved/,
    ],
    [
      "without moved blocks",
      { "x.tf": 'terraform { required_version = "~> 0.14.0" }\n' },
      "a_b.a",
      "c",
      /no moved blocks/,
    ],
    ["if a caller has an error", { "e/a.tf": 'module "a" {\n  source = "../"\n  v = 1\n}\nx {' }, "var.v", "w", /./],
  ])
    test(name, () => assertRefuses({ "main.tf": main, ...others }, from, to, reason));

  test("for a file that another module links to", () => {
    const root = directory({ "a/main.tf": main, "b/other.tf": "" });
    symlinkSync("../a/main.tf", join(root, "b/main.tf"));
    for (const module of ["a", "b"])
      assert.deepEqual(codes(renamePath(join(root, module), "a_b.a", "c", { write: true })), ["error edit/refused"]);
    assert.equal(contents(root)["a/main.tf"], main);
  });
});
