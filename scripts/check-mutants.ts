// Compares `check` with `terraform validate` on seeded mutants:
//   npm run check-mutants -- --cache DIR [--seed TEXT] [--own COUNT] [MODULE[=COUNT]...]
// It exits 1 if `check` gives an error for a mutant that the engine accepts, or catches under 95% of the others.
import { resolve } from "node:path";
import { parseArgs } from "node:util";
import { directory } from "../test/support/files.ts";
import { mutantsOf, ownBaselines, readBaseline } from "./mutants/generate.ts";
import { describeVerdicts, judgeOf, type Outcome, outcomeOf } from "./mutants/judge.ts";

const TARGET = 0.95;
const DEFAULT_COUNT = "20";

const { values, positionals } = parseArgs({
  allowPositionals: true,
  options: {
    cache: { type: "string" },
    seed: { type: "string", default: "1" },
    own: { type: "string", default: "100" },
  },
});
const cache = resolve(values.cache ?? directory());
const jobs = [
  ...ownBaselines().map((baseline) => ({ baseline, count: Number(values.own) })),
  ...positionals.map((argument) => {
    const [path = "", count = DEFAULT_COUNT] = argument.split("=");
    return { baseline: readBaseline(resolve(path)), count: Number(count) };
  }),
];

function summary(outcomes: readonly Outcome[]): { text: string; isMet: boolean } {
  const total = (wanted: Outcome): number => outcomes.filter((outcome) => outcome === wanted).length;
  const [caught, falseErrors] = [total("caught"), total("false error")];
  const rejected = caught + total("missed");
  const share = rejected === 0 ? "" : ` (${((100 * caught) / rejected).toFixed(1)}%)`;
  return {
    text: `${outcomes.length} mutants; caught ${caught} of ${rejected} rejected${share}; false errors in ${falseErrors} of ${outcomes.length - rejected} accepted`,
    isMet: falseErrors === 0 && rejected > 0 && caught >= TARGET * rejected,
  };
}

const all: Outcome[] = [];
let inJson = 0;
for (const { baseline, count } of jobs) {
  if (count === 0) continue;
  const judge = judgeOf(baseline, cache);
  const unchanged = judge(baseline.files);
  if (unchanged.check.length > 0) {
    console.log(`FALSE ERROR in the baseline ${unchanged.folder}\n  ${describeVerdicts(unchanged)}`);
    process.exitCode = 1;
  }
  const outcomes = mutantsOf(baseline, count, values.seed).map(({ kind, file, change, files }) => {
    const verdicts = judge(files);
    const outcome = outcomeOf(verdicts);
    if (file.endsWith(".json")) inJson++;
    if (outcome === "missed" || outcome === "false error")
      console.log(
        `${outcome.toUpperCase()} ${kind} ${verdicts.folder}/${file}\n  ${change}\n  ${describeVerdicts(verdicts)}`,
      );
    return outcome;
  });
  console.log(`== ${baseline.name}: ${summary(outcomes).text}`);
  all.push(...outcomes);
}
const { text, isMet } = summary(all);
console.log(`== All: ${text}; ${inJson} are in JSON`);
if (!isMet) process.exitCode = 1;
