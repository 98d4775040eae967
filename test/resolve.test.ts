import assert from "node:assert/strict";
import { readFileSync, symlinkSync } from "node:fs";
import { basename, join } from "node:path";
import { test } from "node:test";
import { evaluate, resolve } from "../src/entries/resolve.ts";
import { assertNoErrors, converted } from "./support/convert.ts";
import { exact, needsEngine, observe } from "./support/engine.ts";
import { cases, cli, codes, directory } from "./support/files.ts";
import { assertRefused, attempt, instances, outputs, resolved } from "./support/resolving.ts";

for (const { name, path } of cases("reports"))
  test(`report ${name} has the outputs that the engine gives`, () => {
    const result = resolve(path, { env: {}, showSensitive: true });
    assertNoErrors(result);
    const ours = exact(result.text).planned_values.outputs ?? {};
    const expected = exact(readFileSync(join(path, "expected.json"), "utf8"));
    assert.deepEqual(Object.keys(ours), Object.keys(expected));
    for (const [key, output] of Object.entries(expected).filter(([, each]) => "value" in each)) {
      if ("value" in ours[key]) assert.deepEqual(ours[key], output);
      else for (const reason of Object.keys(ours[key].unknown_reasons)) assert.match(reason, /provider/);
    }
  });

const TREE = {
  "main.tf": `
    variable "teams" {
      type    = map(object({ size = optional(number, 2), tags = optional(set(string), []), lead = optional(string) }))
      default = { "a b" = { size = "3", tags = ["y", "x", "y"] }, "q\\"$\${" = {} }
    }
    variable "name" {
      default  = "fallback"
      nullable = false
    }
    variable "layer" { default = "default" }
    locals {
      total = sum([for team in var.teams : team.size])
      label = "base"
    }
    resource "terraform_data" "counted" {
      count = local.total
      input = "\${local.label}-\${count.index}"
    }
    resource "terraform_data" "none" { count = 0 }
    resource "terraform_data" "changed" { input = "old" }
    module "team" {
      source   = "./team"
      for_each = var.teams
      size     = each.value.size
      tags     = each.value.tags
    }
    output "all" {
      value = [var.teams, var.name, var.layer, terraform_data.counted[*].input, module.team, terraform.workspace]
    }`,
  "z_override.tf": 'locals { label = "over" }\nresource "terraform_data" "changed" { input = "new" }',
  "terraform.tfvars": 'layer = "plain"\nname = null',
  "a.auto.tfvars": 'layer = "a"',
  "b.auto.tfvars.json": { layer: "b" },
  "team/main.tf": `
    variable "size" { type = string }
    variable "tags" {}
    resource "terraform_data" "tag" {
      for_each = var.tags
      input    = { tag = each.key, from = file("\${path.module}/note.txt") }
    }
    module "leaf" {
      source = "../leaf"
      count  = var.size - 1
    }
    output "summary" { value = { size = var.size, paths = module.leaf[*].path } }`,
  "team/note.txt": "é\n",
  "leaf/main.tf": 'resource "terraform_data" "one" { input = 1 / 4 }\noutput "path" { value = path.module }',
};

for (const engine of ["terraform", "tofu"])
  test(`a tree of modules resolves to what ${engine} plans`, needsEngine, async () => {
    const root = directory(TREE);
    const [ours, theirs] = [exact(resolve(root, { env: {} }).text), await observe(root, { engine })];
    const inputs = (all) =>
      new Map(instances(all).map(({ address, index, values }) => [address, [index, values.input]]));
    assert.equal(inputs(ours).size, 11);
    assert.deepEqual(inputs(ours), inputs(theirs));
    assert.deepEqual(ours.planned_values.outputs, theirs.planned_values.outputs);
  });

test("both syntaxes give the same result", async () => {
  const { "team/note.txt": _, ...files } = TREE;
  const root = directory({ ...files, "team/main.tf": TREE["team/main.tf"].replace(/file\(.*\)/, "path.module") });
  const [hcl, json] = [root, await converted(root, "json")].map((each) =>
    JSON.parse(resolve(each, { env: {} }).text, (key, value) => (key === "source" ? undefined : value)),
  );
  assert.equal(instances(hcl).length, 11);
  assert.deepEqual(json, hcl);
});

test("later sources of a variable win: environment, terraform.tfvars, automatic files, then flags in order", () => {
  const main = { "main.tf": 'variable "v" { default = "default" }\noutput "v" { value = var.v }' };
  const file = { file: join(directory({ "x.tfvars": 'v = "file"' }), "x.tfvars") };
  const [env, flag] = [{ TF_VAR_v: "env" }, { name: "v", value: "flag" }];
  const plain = { ...main, "terraform.tfvars": 'v = "plain"' };
  const automatic = { ...plain, "a.auto.tfvars": 'v = "auto"' };
  assert.deepEqual(
    [
      outputs(main),
      outputs(main, { env }),
      outputs(plain, { env }),
      outputs({ ...plain, "terraform.tfvars.json": { v: "json" } }),
      outputs(automatic, { env }),
      outputs(automatic, { variables: [flag, file] }),
      outputs(automatic, { variables: [file, flag] }),
    ].map(({ v }) => v),
    ["default", "env", "plain", "json", "auto", "file", "flag"],
  );
});

test("text for a variable is an expression only if its type is not primitive", () => {
  const text = `variable "a" {}\nvariable "b" { type = list(number) }\nvariable "c" { type = any }\nvariable "d" { type = bool }
    output "o" { value = [var.a, var.b, var.c, var.d] }`;
  const env = { TF_VAR_a: "[1]", TF_VAR_b: '[1, "2"]', TF_VAR_c: "{ k = 1 }", TF_VAR_d: "true" };
  assert.deepEqual(outputs(text, { env }).o, ["[1]", [1, 2], { k: 1 }, true]);
});

test("a value that fails its type, its validation or a precondition is an error", () => {
  const validated = `variable "n" {\n default = 3\n validation {\n condition = var.n < 3\n error_message = "Too many: \${var.n}."\n}\n}`;
  assertRefused(validated, /Too many: 3/);
  assertRefused({ "main.tf": 'variable "n" { type = number }', "terraform.tfvars": 'n = "x"' }, /number/);
  assertRefused(
    'output "o" {\n value = 1\n precondition {\n condition = false\n error_message = "Never."\n}\n}',
    /Never/,
  );
  assertRefused('output "o" { value = local.missing }', /missing/);
  assertRefused('resource "terraform_data" "a" { count = -1 }', /count/);
  assertRefused('resource "terraform_data" "a" { for_each = ["a"] }', /for_each/);
});

test("dynamic blocks expand", () => {
  const [{ values }] = instances(
    resolved(`
    resource "aws_route53_record" "a" {
      dynamic "alias" {
        for_each = { k = "v" }
        iterator = it
        content { name = "\${it.key}=\${it.value}" }
      }
    }`),
  );
  assert.equal(values.alias[0].name, "k=v");
});

test("an unknown says why, and nothing is guessed", () => {
  const [, { values, unknown_values, unknown_reasons, source }] = instances(
    resolved(`variable "unset" {}
data "aws_region" "here" {}
resource "terraform_data" "a" {}
resource "terraform_data" "b" {
  input = { v = "x\${var.unset}", r = terraform_data.a.id, d = data.aws_region.here.region, t = timestamp(), k = 1 }
}`),
  );
  assert.deepEqual([values.input, unknown_values.input], [{ k: 1 }, { d: true, r: true, t: true, v: true }]);
  const reasonOf = (key) =>
    Object.keys(unknown_reasons).find((each) => unknown_reasons[each].includes(`/input/${key}`));
  for (const [key, pattern] of Object.entries({ v: /var\.unset/, r: /provider/, d: /provider|data/, t: /timestamp/ }))
    assert.match(reasonOf(key), pattern);
  assert.equal(source.line, 4);
});

test("an unknown count and a module that is not installed are reported, and not dropped", () => {
  const result = attempt(`variable "n" {}
    resource "terraform_data" "a" { count = var.n }
    module "m" { source = "example/thing/aws" }
    output "o" { value = [length(terraform_data.a), module.m.anything] }`);
  const { unresolved, planned_values } = JSON.parse(result.text);
  assert.deepEqual(
    unresolved.map(({ address }) => address),
    ["terraform_data.a", "module.m"],
  );
  assert.deepEqual(planned_values.outputs.o.unknown_values, [true, true]);
  assert.deepEqual(codes(result), ["warning resolve/incomplete", "warning resolve/incomplete"]);
});

test("an installed module is used only while it is the one that the call asks for", () => {
  const files = (version) => ({
    "main.tf": `module "m" {\n source = "example/thing/aws"\n version = "${version}"\n}\noutput "o" { value = module.m.o }`,
    ".terraform/modules/modules.json": {
      Modules: [
        { Key: "m", Source: "registry.terraform.io/example/thing/aws", Version: "1.2.0", Dir: ".terraform/modules/m" },
      ],
    },
    ".terraform/modules/m/main.tf": 'output "o" { value = path.module }',
  });
  assert.deepEqual([outputs(files("~> 1.0")).o, outputs(files("~> 2.0")).o], [".terraform/modules/m", undefined]);
  assert.deepEqual([outputs(files("~> 0")).o, outputs(files("~> 2")).o], [".terraform/modules/m", undefined]);
});

test("a source is the installed one however init has spelt its query", () => {
  const isUsed = (query, recorded) =>
    outputs({
      "main.tf": `module "m" { source = "git::https://example.com/a.git?${query}" }\noutput "o" { value = module.m.o }`,
      ".terraform/modules/modules.json": {
        Modules: [{ Key: "m", Source: `git::https://example.com/a.git?${recorded}`, Dir: ".terraform/modules/m" }],
      },
      ".terraform/modules/m/main.tf": 'output "o" { value = true }',
    }).o === true;
  assert.ok(isUsed("ref=feature/x", "ref=feature%2Fx"));
  assert.ok(isUsed("ref=v1&depth=1", "depth=1&ref=v1"));
  assert.ok(!isUsed("ref=v2", "ref=v1"));
  assert.ok(!isUsed("ref=Main", "ref=main"));
});

test("a module may take an input from its own output, if the two do not depend on each other", () => {
  const files = {
    "main.tf": 'module "m" {\n source = "./m"\n a = 1\n b = module.m.a + 1\n}\noutput "o" { value = module.m.b }',
    "m/main.tf": 'variable "a" {}\nvariable "b" {}\noutput "a" { value = var.a }\noutput "b" { value = var.b }',
  };
  assert.equal(outputs(files).o, 2);
});

test("sensitive values are hidden unless asked for, in errors too", () => {
  const variable = 'variable "s" {\n default = "FAKE-secret"\n sensitive = true\n}\n';
  const text = `${variable}resource "terraform_data" "a" { input = ["x\${var.s}", { (var.s) = 1 }, "plain"] }
    resource "aws_db_instance" "a" { password = "FAKE-password" }
    output "o" {\n value = aws_db_instance.a.password\n sensitive = true\n}`;
  assert.doesNotMatch(attempt(text).text, /FAKE-/);
  assert.match(attempt(text).text, /plain/);
  assert.equal(outputs(text, { showSensitive: true }).o, "FAKE-password");
  for (const rest of [
    'output "o" { value = tonumber(var.s) }',
    'output "o" { value = {}[var.s] }',
    'output "o" { value = file(var.s) }',
    'output "o" { value = regex(var.s, "") }',
    'output "o" { value = { for k in [var.s, var.s] : k => 1 } }',
    'resource "terraform_data" "a" { for_each = toset([var.s]) }',
    'output "o" {\n value = 1\n precondition {\n condition = false\n error_message = "Not ${var.s}."\n}\n}',
  ]) {
    const { status, stdout, stderr } = cli(["resolve", directory({ "main.tf": variable + rest })]);
    assert.deepEqual([status, stdout], [2, ""], rest);
    assert.doesNotMatch(stderr, /FAKE-/);
  }
});

test("a cycle is reported with its path", () => {
  assertRefused(
    'locals {\n a = local.b\n b = terraform_data.c.input\n}\nresource "terraform_data" "c" { input = local.a }',
    /local\.a.*local\.b.*terraform_data\.c.*local\.a/,
  );
});

test("a long chain of locals is no deep recursion", () => {
  const chain = Array.from({ length: 5000 }, (_, at) => `l${at} = local.l${at + 1} + 1`).join("\n");
  assert.equal(outputs(`locals {\n${chain}\nl5000 = 0\n}\noutput "o" { value = local.l0 }`).o, 5000);
});

test("file functions stay inside the root directory, wherever links lead", () => {
  const outside = directory({ "a.txt": "far" });
  const root = directory({ "in.txt": "near" });
  symlinkSync(outside, join(root, "link"));
  const value = (text, allowRead = []) => evaluate(text, { directory: root, env: {}, allowRead });
  assert.equal(value('file("in.txt")').text, '"near"\n');
  for (const text of [
    `file("${outside}/a.txt")`,
    'try(file("link/a.txt"), "fallback")',
    'fileexists("../other")',
    'fileset("link", "*")',
    'templatefile("link/a.txt", {})',
  ])
    assert.match(value(text).diagnostics[0].detail, /outside the root/, text);
  assert.equal(value('file("link/a.txt")', [outside]).text, '"far"\n');
});

test("a called module reads its own files, and a call to a directory without configuration opens nothing", () => {
  const root = directory({
    "envs/prod/main.tf": `
      locals { early = file("../../modules/app/a.txt") }
      module "app" { source = "../../modules/app" }
      output "o" { value = [local.early, module.app.o] }`,
    "envs/wide/main.tf": 'module "all" { source = "../.." }\noutput "o" { value = [module.all, file("../../b.txt")] }',
    "modules/app/main.tf": 'output "o" { value = file("${path.module}/a.txt") }',
    "modules/app/a.txt": "hi",
    "b.txt": "far",
  });
  const result = resolve(join(root, "envs/prod"), { env: {} });
  assertNoErrors(result);
  assert.deepEqual(JSON.parse(result.text).planned_values.outputs.o.value, ["hi", "hi"]);
  assert.match(resolve(join(root, "envs/wide"), { env: {} }).diagnostics[0].detail, /outside the root/);
});

test("try and can do not hide a limit or a gap of ours", () => {
  const nested = `"${"[".repeat(300)}${"]".repeat(300)}"`;
  const root = directory({ t: "${1e20000}" });
  const value = (text) => evaluate(text, { directory: root, env: {} });
  for (const text of [
    "1e20000",
    "1e9000 * 1e9000",
    '"1e20000" + 1',
    'tonumber("1e20000")',
    'abs("1e20000")',
    'jsondecode("1e20000")',
    'yamldecode("1e20000")',
    `jsondecode(${nested})`,
    `yamldecode(${nested})`,
    `parseint("${"1".repeat(6000)}", 10)`,
    'textencodebase64("a", "IBM037")',
    'textdecodebase64("gQ==", "IBM037")',
    'cidrhost("::ffff:10.0.0.0/120", 1)',
    'cidrsubnet("10.0.0.0/8", 8, -1)',
    'templatefile("t", {})',
  ]) {
    for (const wrapped of [`try(${text}, 0)`, `can(${text})`, `try(try(${text}), 0)`])
      assert.deepEqual(codes(value(wrapped)), ["error hcl/evaluation"], wrapped.slice(0, 60));
    assert.equal(value(`false ? length([${text}]) : 1`).text, "1\n", text.slice(0, 60));
  }
  for (const text of ["0 / 0", 'tonumber("x")', 'yamldecode("[")', 'cidrsubnet("10.0.0.0/8", 8, 256)'])
    assert.equal(value(`can(${text})`).text, "false\n", text);
});

test("locals that each nest the last stop at a limit", () => {
  for (const wrap of ["[#]", "{ a = # }", "tolist([#])", "var.u ? [#] : [#]", "[for x in [1] : #]"]) {
    const locals = Array.from({ length: 1200 }, (_, at) => `l${at + 1} = ${wrap.replaceAll("#", `local.l${at}`)}`);
    assertRefused(`variable "u" {}\nlocals {\nl0 = 1\n${locals.join("\n")}\n}`, /deeper than 512/);
  }
});

test("eval takes an expression that starts with a minus", () => {
  const cwd = directory({ "main.tf": 'variable "n" {}' });
  assert.equal(cli(["eval", "-7 % 3"], { cwd }).stdout, "-1\n");
  assert.equal(cli(["eval", "-var.n", "--var", "n=2"], { cwd }).stdout, "-2\n");
  assert.match(cli(["eval", "1", "-var-file=a"], { cwd }).stderr, /unknown option/);
});

test("runaway expansion stops at a limit", () => {
  assertRefused('resource "terraform_data" "a" { count = 1e9 }', /200,?000/);
  assertRefused('output "o" { value = range(1e9) }', /1,?024/);
  assertRefused(
    'locals { r = range(1000) }\noutput "o" { value = setproduct(local.r, local.r, local.r) }',
    /more than/,
  );
  assertRefused('module "self" { source = "./" }', /calls itself/);
  const looping = { "main.tf": 'output "o" { value = templatefile("t", {}) }', t: '${templatefile("t", {})}' };
  assertRefused(looping, /cannot render another/);
  assertRefused(looping, /32/, { engine: "opentofu" });
});

test("eval prints JSON, and warns of what is unknown", () => {
  const cwd = directory({ "main.tf": 'variable "n" { type = number }' });
  const run = (...args) => cli(["eval", ...args], { cwd });
  assert.equal(run("var.n * 2", "--var", "n=21").stdout, "42\n");
  assert.equal(run("--type", 'toset(["a"])').stdout, '["set","string"]\n');
  assert.equal(cli(["eval", "-"], { cwd, input: '\ufeffupper("é")\r\n' }).stdout, '"É"\n');
  const { stdout, stderr, status } = run("[1, var.n]");
  assert.deepEqual([stdout, status], ["[1,null]\n", 0]);
  assert.match(stderr, /\/1: .*var\.n/);
  assert.equal(run("1", "--var", "m=1").status, 2);
});

test("an unset variable with optional attributes may equal an object", () => {
  const text = `variable "v" { type = object({ a = optional(string) }) }
    output "o" { value = var.v == { a = "x" } }`;
  assert.equal(outputs(text).o, undefined);
  assert.equal(outputs(text, { env: { TF_VAR_v: '{ a = "x" }' } }).o, true);
});

test("a path goes on from where the link to a module leads", () => {
  const root = directory({
    "main.tf": 'module "m" { source = "./link" }\noutput "o" { value = module.m.o }',
    "x/y/main.tf": 'module "m" { source = "../z" }\noutput "o" { value = [path.module, module.m.o] }',
    "x/z/main.tf": 'output "o" { value = "real" }',
    "z/main.tf": 'output "o" { value = "beside the link" }',
  });
  symlinkSync("x/y", join(root, "link"));
  const valueIn = (path) => JSON.parse(resolve(path, { env: {} }).text).planned_values.outputs.o.value;
  assert.deepEqual(valueIn(root), ["x/y", "real"]);
  assert.deepEqual(valueIn(join(root, "link")), [".", "real"]);
});

test("in Terraform, the instances of a module whose outputs all have types are a list or a map", () => {
  const files = (type) => ({
    "main.tf": `module "none" {\n source = "./m"\n count = 0\n}\nmodule "each" {\n source = "./m"\n for_each = { a = 1 }\n}
      output "o" { value = [module.none == [], module.each == tomap(module.each)] }`,
    "m/main.tf": `output "o" {\n value = 1\n type = ${type}\n}`,
  });
  assert.deepEqual(outputs(files("string")).o, [false, true]);
  assert.deepEqual(outputs(files("any")).o, [true, false]);
});

test("a secret shows in no ephemeral output, type, module source or name from a template", () => {
  const variable = (value) => `variable "s" {\n default = ${value}\n sensitive = true\n}\n`;
  const [keyed, rendered] = [variable("{ FAKE-key = 1 }"), 'output "o" { value = templatestring(var.s, {}) }'];
  for (const text of [
    'module "m" { source = "./m" }\nresource "terraform_data" "a" { input = ephemeralasnull(module.m.o) }',
    `${keyed}output "o" { value = true ? null : var.s }`,
    `${variable('"./FAKE-m"')}module "m" { source = var.s }`,
    variable('"$${FAKE-f()}"') + rendered,
    variable('"$${provider::FAKE-p::f()}"') + rendered,
  ]) {
    const root = directory({
      "main.tf": text,
      "m/main.tf": 'output "o" {\n value = "FAKE-secret"\n ephemeral = true\n}',
      "FAKE-m/main.tf": 'resource "terraform_data" "a" {}',
    });
    const { stdout, stderr } = cli(["resolve", root]);
    assert.doesNotMatch(stdout + stderr, /FAKE-|internal error/, text);
  }
  assert.doesNotMatch(evaluate("tolist([var.s])", { directory: directory({ "main.tf": keyed }) }).type, /FAKE-/);
});

test("files are named from the directory as it was given", () => {
  const cwd = directory({
    "real/main.tf": 'module "m" { source = "./m" }',
    "real/m/main.tf": 'output "o" { value = local.x }',
  });
  symlinkSync("real", join(cwd, "link"));
  for (const given of ["real", "link", join(cwd, "link"), join("..", basename(cwd), "real")])
    assert.ok(cli(["resolve", given], { cwd }).stderr.includes(`--> ${join(given, "m/main.tf")}:1`), given);
});

test("a path that is too long is an error", () => {
  assertRefused('output "o" { value = fileexists(replace(format("%50000s", ""), " ", "a/")) }', /longer than/);
});

test("an ephemeral output of the root, and a null default that is not nullable, are errors", () => {
  assertRefused('output "o" {\n value = 1\n ephemeral = true\n}', /ephemeral/);
  assertRefused('variable "v" {\n default = null\n nullable = false\n}', /not nullable/);
});

test("the arguments of a module are checked though it has no instances", () => {
  assertRefused(
    { "main.tf": 'module "m" {\n source = "./m"\n count = 0\n v = 1\n}', "m/main.tf": "" },
    /no variable "v"/,
  );
});

test("the defaults of optional attributes leave the rest of a value as it is", () => {
  const { planned_values } = resolved({
    "main.tf": `module "m" {
        source = "./m"
        v      = { set = toset(["b", "a"]), map = tomap({ k = 1 }), items = toset([{ a = null }, { a = "d" }]) }
      }
      output "o" { value = module.m.o }`,
    "m/main.tf": `variable "v" { type = object({ set = any, map = any, items = list(object({ a = optional(string, "d") })) }) }
      output "o" { value = var.v }`,
  });
  const { type, value } = planned_values.outputs.o;
  assert.deepEqual([type[1].set, type[1].map, value.items], [["set", "string"], ["map", "number"], [{ a: "d" }]]);
});

test("--pretty indents the same result", () => {
  const root = directory({ "main.tf": 'output "o" { value = 1 }' });
  const [plain, pretty] = [[], ["--pretty"]].map((flags) => cli(["resolve", root, ...flags]).stdout);
  assert.match(pretty, /^\{\n {2}"notice": /);
  assert.deepEqual(JSON.parse(pretty), JSON.parse(plain));
});
