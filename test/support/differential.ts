import { rmSync } from "node:fs";
import { join } from "node:path";
import fc from "fast-check";
import { evaluate, parseHcl } from "../../src/core/hcl/index.ts";
import { canonicalDecimal, printNumber } from "../../src/core/number/index.ts";
import { encodeType, typeOf } from "../../src/core/value/index.ts";
import { convert, verify } from "../../src/entries/index.ts";
import { exact, mustRun, run, unformatted } from "./engine.ts";
import { directory } from "./files.ts";
import { constantExpression, expression, jsonValue, SCOPE } from "./generate.ts";

/** Has Terraform plan files that each declare one output. Gives each file's output, or `invalid`. */
async function judge(files) {
  const cwd = directory({ ...files, "scope.tf": SCOPE });
  const results = new Map();
  // The engine stops at the first stage that has errors, so the files that fail are taken out and it is asked again.
  for (;;) {
    const { ok, stdout, stderr } = await run("terraform", cwd, ["plan", "-json", "-out=plan"]);
    if (ok) break;
    const events = stdout
      .split("\n")
      .filter((line) => line.startsWith("{"))
      .map((line) => JSON.parse(line));
    const failed = new Set(
      events
        .filter(({ diagnostic }) => diagnostic?.severity === "error")
        .map(({ diagnostic }) => diagnostic.range?.filename)
        .filter(Boolean),
    );
    if (failed.size === 0)
      throw new Error(`Terraform failed on no particular file:\n${(stdout + stderr).slice(-3000)}`);
    for (const name of failed) {
      results.set(name.split(".")[0], "invalid");
      rmSync(join(cwd, name));
    }
  }
  const { outputs = {} } = exact(await mustRun("terraform", cwd, "show", "-json", "plan")).planned_values;
  for (const [name, { type, value }] of Object.entries(outputs))
    results.set(name, JSON.stringify([type[1][0], value[0]]));
  return results;
}

function plain(value) {
  if ("items" in value) return value.items.map(plain);
  if ("entries" in value) return Object.fromEntries([...value.entries].map(([key, inner]) => [key, plain(inner)]));
  return value.kind === "number" ? `number ${canonicalDecimal(printNumber(value.value))}` : (value.value ?? null);
}

const sorted = (text) =>
  JSON.stringify(JSON.parse(text), (_, value) =>
    value?.constructor === Object
      ? Object.fromEntries(Object.entries(value).sort(([a], [b]) => (a < b ? -1 : 1)))
      : value,
  );

/** What our own evaluator makes of a variable's default, in the form that `judge` gives. */
function ourValue(text) {
  const { file, diagnostics } = parseHcl(text);
  const result = diagnostics.length === 0 && evaluate(file.body.items[0].body.items[0].value);
  return !result || result.problems.length > 0
    ? "invalid"
    : JSON.stringify([encodeType(typeOf(result.value)), plain(result.value)]);
}

/** The engine cannot write infinity into a plan, so the cases that divide by something that may be zero compare it first. */
const mayBeInfinite = (text) => / \/ (?![1-9][\d.]*(?![\d.eE]))/.test(text);

const output = (name, reference) => `output "${name}" {\n  value = [${reference}]\n}\n`;

/**
 * Generates `count` expressions, constants and JSON templates, and has Terraform evaluate each before and
 * after conversion, and after conversion back. Gives how many were valid, and every disagreement.
 */
export async function differential(count, seed) {
  const sample = (arbitrary) =>
    fc.sample(
      arbitrary.filter((each) => !mayBeInfinite(JSON.stringify(each))),
      { numRuns: Math.ceil(count / 3), seed },
    );
  const cases = [
    ...sample(expression).map((source, at) => ({
      name: `e${at}`,
      syntax: "hcl",
      text: `locals {\n  e${at} = ${source}\n}\n${output(`e${at}`, `local.e${at}`)}`,
    })),
    ...sample(constantExpression).map((source, at) => ({
      name: `c${at}`,
      syntax: "hcl",
      text: `variable "c${at}" {\n  default = ${source}\n}\n${output(`c${at}`, `var.c${at}`)}`,
    })),
    ...sample(jsonValue).map((value, at) => ({
      name: `j${at}`,
      syntax: "json",
      text: JSON.stringify({ locals: { [`j${at}`]: value }, output: { [`j${at}`]: { value: [`\${local.j${at}}`] } } }),
    })),
  ];
  const filesOf = (forms) =>
    Object.fromEntries(forms.map(({ name, syntax, text }) => [`${name}.tf${syntax === "json" ? ".json" : ""}`, text]));
  const expected = await judge(filesOf(cases));
  const faults = [];
  const fault = (what, { name, text }, more = "") =>
    faults.push(`${what} (${name}, seed ${seed}): ${JSON.stringify(text)} ${more}`);
  for (const each of cases.filter(({ name }) => name.startsWith("c"))) {
    const [ours, theirs] = [ourValue(each.text), expected.get(each.name)].map((value) =>
      value === "invalid" ? value : sorted(value),
    );
    if (ours !== theirs) fault("our value differs", each, `${ours} against ${theirs}`);
  }
  let forms = cases.filter(({ name }) => expected.get(name) !== "invalid");
  const valid = forms.length;
  for (let round = 0; round < 2; round++) {
    forms = forms.flatMap((form) => {
      const syntax = form.syntax === "json" ? "hcl" : "json";
      const { text, diagnostics } = convert(form.text, { to: syntax });
      if (text === undefined && diagnostics.every(({ code }) => code !== "convert/inexpressible"))
        fault("refused", form, diagnostics[0].summary);
      if (text !== undefined && verify(form, { text }).verdict === "different")
        fault("called different", form, JSON.stringify(text));
      return text === undefined ? [] : [{ name: form.name, syntax, text, from: form }];
    });
    const actual = await judge(filesOf(forms));
    const changed = await unformatted(directory(filesOf(forms.filter(({ syntax }) => syntax === "hcl"))));
    for (const form of forms) {
      if (actual.get(form.name) !== expected.get(form.name))
        fault("meaning changed", form.from, JSON.stringify(form.text));
      else if (changed.includes(`${form.name}.tf\n`)) fault("fmt changes it", form);
    }
  }
  return { total: cases.length, valid, faults };
}
