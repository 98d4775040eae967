import assert from "node:assert/strict";
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { describe, test } from "node:test";
import { check, convert, diagnosticData } from "../src/entries/index.ts";
import { resolve } from "../src/entries/resolve.ts";
import { mustRun, needsEngine, run } from "./support/engine.ts";
import { codes, copyOf, directory, ROOT } from "./support/files.ts";

const FOLDER = join(ROOT, "test/cases/expressions");
const output = (value) => `output "o" {\n  value = ${value}\n}\n`;
const CASES = readFileSync(join(FOLDER, "cases.txt"), "utf8")
  .split("\n")
  .filter((line) => line !== "" && !line.startsWith("#"))
  .map((line) => {
    const [findings, source] = [line.slice(0, line.indexOf(" | ")), line.slice(line.indexOf(" | ") + 3)];
    const text = source.startsWith("!") ? `${source.slice(1).replaceAll(";", "\n")}\n` : output(source);
    return { source, text, expected: findings === "none" ? [] : findings.split(", ") };
  });

describe("in both syntaxes", () => {
  const [native, json] = [copyOf(join(FOLDER, "module")), copyOf(join(FOLDER, "module"))];
  for (const { source, text, expected } of CASES) {
    test(source, () => {
      writeFileSync(join(native, "case.tf"), text);
      assert.deepEqual(codes(check([native], { engine: "terraform" })), expected);
      writeFileSync(join(json, "case.tf.json"), convert(text, { to: "json" }).text);
      assert.deepEqual(codes(check([json], { engine: "terraform" })), expected);
    });
  }
});

test("Terraform rejects just the cases with an error, in a sample of every eighth", needsEngine, async () => {
  const root = copyOf(join(FOLDER, "module"));
  writeFileSync(join(root, "case.tf"), 'provider "tls" {}\n');
  await mustRun("terraform", root, "init");
  for (const { source, text, expected } of CASES.filter((_, at) => at % 8 === 0)) {
    writeFileSync(join(root, "case.tf"), text);
    if (text.includes('module "')) await mustRun("terraform", root, "get");
    assert.equal(
      (await run("terraform", root, ["validate"])).ok,
      !expected.some((code) => code.startsWith("error")),
      source,
    );
  }
});

/** Each finding as the text that it points to, and its detail. */
function pointed(files) {
  return check([directory(files)]).diagnostics.map(({ subject: { source, span }, detail }) => [
    source.text.slice(span.start, span.end),
    detail,
  ]);
}

test("all findings come in one run, each at its exact place, with the nearest name", () => {
  const declared =
    'variable "name" { type = object({ first = string }) }\nresource "random_pet" "pet" {}\ndata "http" "a" { url = "" }\n';
  const text = output(
    '["\\"é\\"\\n${var.nmae.x}", var.name.frist, uper("a"), random_pet.pet.lenght, http.a.id, local.name]',
  );
  for (const files of [{ "b.tf": text }, { "b.tf.json": convert(text, { to: "json" }).text }]) {
    assert.deepEqual(
      pointed({ "a.tf": declared, ...files }).map(([place, detail]) => [
        place,
        /Did you mean "(.*?)"/.exec(detail)?.[1],
      ]),
      [
        ["var.nmae", "name"],
        ["var.name.frist", "first"],
        ["uper", "upper"],
        ["random_pet.pet.lenght", "length"],
        ["http.a", "data.http.a"],
        ["local.name", "var.name"],
      ],
    );
  }
});

test("a fault is not reported again where its value is used", () => {
  const text = `locals {\n  a = { x = 1 }.y\n  b = [local.a.z, var.nope.q]\n}\n${output("upper(local.a) == local.b[0].r")}`;
  assert.deepEqual(
    pointed({ "a.tf": text }).map(([place]) => place),
    ["{ x = 1 }.y", "var.nope"],
  );
});

test("a cycle comes with its path, also through modules and providers", () => {
  const child = `variable "i" {}\nresource "tls_private_key" "k" { algorithm = var.i }\n${output("tls_private_key.k.id")}`;
  const call = (input) => `module "m" {\n  source = "./m"\n  i = ${input}\n}\nlocals { a = module.m.o }\n`;
  assert.deepEqual(pointed({ "m/a.tf": child, "a.tf": call("local.a") }), [
    ["local.a", "module.m.var.i -> local.a -> module.m.output.o -> module.m.var.i."],
  ]);
  const [[, path]] = pointed({
    "m/a.tf": child,
    "a.tf": `${call('"RSA"')}provider "tls" {\n  proxy { url = local.a }\n}\n`,
  });
  assert.equal(path, "local.a -> module.m.output.o -> provider.tls -> local.a.");
});

test("long chains of locals are followed to their end", () => {
  const chain = (link) => Array.from({ length: 5000 }, (_, at) => `  a${at} = ${link(`local.a${at + 1}`)}`).join("\n");
  const module = (link, last) => [
    directory({ "a.tf": `locals {\n${chain(link)}\n  a5000 = ${last}\n}\n${output("local.a0.x")}` }),
  ];
  assert.deepEqual(codes(check(module((next) => next, "{ y = 1 }"))), ["error config/unknown-name"]);
  assert.deepEqual(codes(check(module((next) => `{ x = ${next} }`, "1"))), []);
  assert.deepEqual(codes(check(module((next) => next, "local.a0"))), ["error check/cycle"]);
});

test("files are read as validate reads them, and only from the module's directory", () => {
  const found = (files) => codes(check([directory(files)]));
  assert.deepEqual(found({ "a.tf": output('templatefile("t", { a = 1 })'), t: "${b}" }), ["error hcl/evaluation"]);
  assert.deepEqual(
    found({ "a.tf": output('[templatefile("t", { b = 1 }), file("~/none"), file("../none")]'), t: "${b}" }),
    [],
  );
  const call = { "a.tf": 'module "m" { source = "./m" }' };
  assert.deepEqual(found({ ...call, "m/a.tf": output('file("in-root")') }), []);
  assert.deepEqual(found({ ...call, "m/a.tf": output('file("${path.module}/none")') }), ["error hcl/evaluation"]);
});

test("only a root module must mark an output that holds a secret", () => {
  const text = `variable "s" {\n  default = ""\n  sensitive = true\n}\n${output("var.s")}`;
  assert.deepEqual(codes(check([directory({ "a.tf": text })])), ["error check/invalid"]);
  assert.deepEqual(codes(check([directory({ "a.tf": 'module "m" { source = "./m" }', "m/a.tf": text })])), []);
});

test("no message quotes a key of a secret", () => {
  const text = `locals { a = sensitive({ FAKE-key = 1 }) }\n${output('[local.a.FAKE-kez, { a = 1 }[lower("FAKE-value")]]')}`;
  const findings = check([directory({ "a.tf": text })]).diagnostics;
  assert.equal(findings.length, 2);
  assert.doesNotMatch(JSON.stringify(findings.map(diagnosticData)), /FAKE-key|fake-value/i);
});

test("resolve refuses the same references, whatever count is", () => {
  const root = directory({ "a.tf": 'resource "random_pet" "a" {\n  count = 0\n  prefix = var.nope\n}\n' });
  const [[checked], [resolved]] = [check([root]).diagnostics, resolve(root).diagnostics];
  assert.deepEqual(diagnosticData(resolved), { ...diagnosticData(checked), code: "resolve/invalid" });
});
