// A quick sample of scripts/check-mutants.ts, which holds `check` to its target on many more.
import assert from "node:assert/strict";
import { test } from "node:test";
import { mutantsOf, ownBaselines } from "../scripts/mutants/generate.ts";
import { describeVerdicts, judgeOf, outcomeOf } from "../scripts/mutants/judge.ts";
import { needsEngine } from "./support/engine.ts";
import { directory } from "./support/files.ts";

const EACH = 10;

test("check agrees with terraform validate on a sample of mutants", needsEngine, () => {
  const cache = directory();
  const results = ownBaselines().flatMap((baseline) => {
    const judge = judgeOf(baseline, cache);
    assert.deepEqual(judge(baseline.files).check, [], baseline.name);
    return mutantsOf(baseline, EACH, "1").map(({ kind, change, files }) => {
      const verdicts = judge(files);
      return {
        outcome: outcomeOf(verdicts),
        text: `${baseline.name}, ${kind}, ${change}: ${describeVerdicts(verdicts)}`,
      };
    });
  });
  const having = (wanted) => results.filter(({ outcome }) => outcome === wanted).map(({ text }) => text);
  const [caught, missed] = [having("caught"), having("missed")];
  assert.deepEqual(having("false error"), []);
  assert.ok(caught.length > 0 && having("passed").length > 0, "The sample needs both rejected and accepted mutants.");
  assert.ok(caught.length >= 0.95 * (caught.length + missed.length), `Missed:\n${missed.join("\n")}`);
});

test("a baseline that the engine rejects is no baseline", needsEngine, () => {
  const files = { "main.tf": 'output "a" { value = var.absent }' };
  assert.throws(() => judgeOf({ name: "broken", files }, directory()), /rejects the baseline broken/);
});

test("a seed gives the same mutants each time, in both syntaxes", () => {
  const [baseline] = ownBaselines();
  const mutants = mutantsOf(baseline, 20, "1");
  assert.deepEqual(mutantsOf(baseline, 10, "1"), mutants.slice(0, 10));
  assert.notDeepEqual(mutantsOf(baseline, 10, "2"), mutants.slice(0, 10));
  assert.deepEqual(new Set(mutants.map(({ file }) => file.endsWith(".json"))), new Set([true, false]));
});
