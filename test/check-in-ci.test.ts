import assert from "node:assert/strict";
import { readFileSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { describe, test } from "node:test";
import { parse } from "yaml";
import { annotation } from "../src/cli/annotations.ts";
import { EXPLANATIONS } from "../src/cli/explanations.ts";
import { MAX_RESULTS, sarifLog } from "../src/config/check/sarif.ts";
import { fileRole } from "../src/config/decode/index.ts";
import { error, locate, Source, warning } from "../src/core/diagnostics/index.ts";
import { check, convert } from "../src/entries/index.ts";
import { cli, codes, directory, ROOT } from "./support/files.ts";

const pet = (body) => `resource "random_pet" "a" {\n${body}\n}\n`;
const checked = (text, filename = "main.tf") => check([directory({ [filename]: text })]);
const outcome = (result) => [codes(result), result.silenced];
const UNKNOWN = "terrajson-ignore: config/unknown-name";
const REFERENCE = "terrajson-ignore: config/reference";

describe("a comment silences a finding, also after conversion each way", () => {
  for (const [name, text, remaining = []] of [
    ["above an argument", pet(`# ${UNKNOWN}\nnovel = 1`)],
    ["at the end of its line", pet(`novel = 1 # ${UNKNOWN}`)],
    ["with other markers and a reason", pet(`/* ${UNKNOWN} new in 4.0 */\n// More.\nnovel = 1`)],
    ["in a list of codes", pet(`# terrajson-ignore: check/cycle, config/unknown-name\nnovel = 1`)],
    ["above a block", '# terrajson-ignore: check/missing\nresource "random_id" "a" {\n}\n'],
    ["on a block's header", 'resource "random_id" "a" { # terrajson-ignore: check/missing\n}\n'],
    ["after a block on one line", `resource "random_pet" "a" { novel = 1 } # ${UNKNOWN}\n`],
    ["above a value of several lines", `locals {\n# ${REFERENCE}\na = [\n1,\nHOME,\n]\n}\n`],
    ["on a line of an expression", `locals {\na = concat(\n[1],\nHOME, # ${REFERENCE}\n)\n}\n`],
    ["above a line of an expression", `locals {\na = concat(\n[1],\n# ${REFERENCE}\nHOME,\n)\n}\n`],
    ["and not the next argument's", pet(`novel = 1 # ${UNKNOWN}\nother = 1`), ["error config/unknown-name"]],
    ["and not one with another code", pet(`# ${UNKNOWN}\nnovel = HOME`), ["error config/reference"]],
    [
      "and not those within the block",
      '# terrajson-ignore: check/missing\nresource "tls_cert_request" "a" {\ndynamic "subject" {\ncontent {}\n}\n}\n',
      ["error check/missing"],
    ],
  ]) {
    test(name, () => {
      const json = convert(text, { to: "json" }).text;
      const native = convert(json, { to: "hcl" }).text;
      assert.deepEqual(outcome(checked(text)), [remaining, 1]);
      assert.deepEqual(outcome(checked(json, "main.tf.json")), [remaining, 1], json);
      assert.deepEqual(outcome(checked(native)), [remaining, 1], native);
    });
  }
});

test("a comment within an expression covers only its line", () => {
  const text = `locals {\na = concat(\n[1], # ${REFERENCE}\nHOME,\n)\n}\n`;
  for (const result of [checked(text), checked(convert(text, { to: "json" }).text, "main.tf.json")])
    assert.deepEqual(outcome(result), [["error config/reference"], 0]);
});

test("a blank line parts a comment from the item below", () => {
  const text = pet(`# ${UNKNOWN}\n\nnovel = 1`);
  for (const result of [checked(text), checked(convert(text, { to: "json" }).text, "main.tf.json")])
    assert.deepEqual(outcome(result), [["error config/unknown-name"], 0]);
});

test("text that is no comment silences nothing", () => {
  assert.deepEqual(outcome(checked(pet(`novel = "# ${UNKNOWN}"`))), [["error config/unknown-name"], 0]);
});

test("a name that the language does not have can be silenced", () => {
  const expected = [["error config/unknown-name"], 1];
  assert.deepEqual(outcome(checked(`variable "a" {\n# ${UNKNOWN}\nnovel = 1\nother = 1\n}`)), expected);
  const json = { variable: { a: { "//": `novel: ${UNKNOWN}`, novel: 1, other: 1 } } };
  assert.deepEqual(outcome(checked(json, "main.tf.json")), expected);
});

test("the comment at the top silences a finding on the whole file", () => {
  const files = { "a.tf": "", "a.tf.json": { "//": "terrajson-ignore: check/twin-files" } };
  assert.deepEqual(outcome(check([directory(files)])), [[], 1]);
});

test("a comment with no known code is reported, and its other text is not quoted", () => {
  const [misspelt] = checked(pet("# terrajson-ignore: check/mising")).diagnostics;
  assert.equal(misspelt.code, "check/ignore-comment");
  assert.match(misspelt.detail, /Did you mean "check\/missing"/);
  for (const rest of ["", ": hunter2", ": hcl/syntax"]) {
    const result = checked(pet(`# terrajson-ignore${rest}`));
    assert.deepEqual(codes(result), ["warning check/ignore-comment"]);
    assert.doesNotMatch(JSON.stringify(result), /hunter2/);
  }
});

test("what leaves a file without a meaning cannot be silenced", () => {
  assert.deepEqual(outcome(checked(pet("a = = 1 # terrajson-ignore: hcl/syntax"))), [["error hcl/syntax"], 0]);
  const labels = '# terrajson-ignore: config/structure\nresource "a" {}';
  assert.deepEqual(outcome(checked(labels)), [["error config/structure"], 0]);
});

test("--strict fails on warnings that are not silenced, and summaries count the others", () => {
  const call = 'module "m" { source = "./none" }\n';
  const cwd = directory({ "warn/a.tf": call, "quiet/a.tf": `# terrajson-ignore: check/no-module\n${call}` });
  const command = (...args) => cli(["check", ...args], { cwd });
  assert.deepEqual([command("warn").status, command("warn", "--strict").status], [0, 1]);
  const { status, stderr } = command("quiet", "--strict");
  assert.deepEqual([status, stderr], [0, "Checked 1 file: 0 errors, 0 warnings, 1 silenced.\n"]);
  assert.equal(JSON.parse(command("quiet", "--format", "json").stdout).silenced, 1);
  assert.equal(command("none", "--strict").status, 2);
});

test("SARIF describes each rule, and SARIF and annotations name the file that a link leads to", () => {
  const cwd = directory({ "..shared/a,b.txt": pet("lenght = 1"), "app/b.tf": "" });
  symlinkSync("../..shared/a,b.txt", join(cwd, "app/a.tf"));
  const [{ tool, results }] = JSON.parse(cli(["check", "app", "--format", "sarif"], { cwd }).stdout).runs;
  const [rule] = tool.driver.rules;
  for (const { text } of [rule.shortDescription, rule.fullDescription, rule.help]) assert.match(text, /\w\.$/);
  assert.equal(results[0].locations[0].physicalLocation.artifactLocation.uri, "..shared/a%2Cb.txt");
  const { stdout, status } = cli(["check", "app", "--format", "github"], { cwd });
  assert.equal(status, 1);
  assert.match(
    stdout,
    /^::error file=\.\.shared\/a%2Cb\.txt,line=2,endLine=2,col=1,endColumn=7,title=config\/unknown-name::Unknown name "lenght"\. .*\n$/,
  );
});

test("names stay text in annotations and in SARIF", () => {
  const finding = warning("check/invalid", "[a](b) {0} 100%0A\r\n::error::x", "", { source: new Source("a:\n", "") });
  assert.equal(
    annotation(finding, String),
    "::warning file=a%3A%0A,title=check/invalid::[a](b) {0} 100%250A%0D%0A::error::x.\n",
  );
  const [{ results }] = sarifLog([finding], { version: "1", explanations: EXPLANATIONS, uriOf: String }).runs;
  assert.ok(results[0].message.text.startsWith("\\[a\\](b) {{0}} "));
});

test("SARIF keeps within GitHub's limits, and every result has a location", () => {
  const at = locate(new Source("a.tf", "a"), { start: 0, end: 1 });
  const findings = [
    ...Array(MAX_RESULTS).fill(warning("check/invalid", "A", "", at)),
    error("check/missing", "B", "", at),
    error("schema/pull", "C", ""),
  ];
  const [{ results, invocations }] = sarifLog(findings, {
    version: "1",
    explanations: EXPLANATIONS,
    uriOf: String,
  }).runs;
  assert.deepEqual([results.length, results[0].ruleId], [25_000, "check/missing"]);
  assert.deepEqual(
    invocations[0].toolExecutionNotifications.map(({ message }) => message.text),
    ["C.", "Only 25000 of 25001 findings are listed, errors first."],
  );
  for (const { meaning, remedy } of Object.values(EXPLANATIONS)) assert.ok(`${meaning} ${remedy}`.length <= 1024);
});

test("the docs give each code the meaning that SARIF does", () => {
  const rows = readFileSync(join(ROOT, "docs/diagnostics.md"), "utf8").matchAll(/^\| `(\w+\/[\w-]+)` +\| (.*?) +\|$/gm);
  assert.deepEqual(
    Object.fromEntries([...rows].map(([, code, meaning]) => [code, meaning.replaceAll("`", "")])),
    Object.fromEntries(Object.entries(EXPLANATIONS).map(([code, { meaning }]) => [code, meaning])),
  );
});

test("the pre-commit hook runs for every kind of file that is read", () => {
  const pattern = new RegExp(parse(readFileSync(join(ROOT, ".pre-commit-hooks.yaml"), "utf8"))[0].files);
  for (const stem of ["tf", "tofu", "tfvars", "tftest", "tofutest", "tfmock", "tfquery", "tfstate", "tfstack"])
    for (const name of [`a.${stem}`, `a.${stem}.hcl`, `a.${stem}.json`])
      assert.equal(pattern.test(name), fileRole(name) !== undefined, name);
  for (const name of ["a/.terraform.lock.hcl", ".terrajsonignore"]) assert.match(name, pattern);
});
