// Times one `edit set` over 2,000 files beside converting them: npm run bench:edit -- DIRECTORY_OF_MODULES
import { cpSync, mkdtempSync, readdirSync } from "node:fs";
import { join } from "node:path";
import { CLI, execute, HEADING, race, report, scratch } from "./measure.mjs";

const [folder, rounds = "5"] = process.argv.slice(2);
if (!folder) throw new Error("Give a directory of modules, such as a checkout of terraform-aws-eks.");

const paths = readdirSync(folder, { recursive: true }).filter((path) => path.endsWith(".tf"));
const copies = Math.ceil(2000 / paths.length);
const root = join(scratch, "tree");
for (let copy = 0; copy < copies; copy++)
  for (const path of paths) cpSync(join(folder, path), join(root, String(copy), path));

const terrajson = (...args) => execute(process.execPath, CLI, ...args);
let [run, summary] = [0, ""];
// Each run has a new value, so that it changes every place again.
const set = (...flags) => {
  const log = terrajson("edit", "set", root, "resource.*.*.tags.Team", `team-${run++}`, "--skip-computed", ...flags);
  summary = log.trimEnd().split("\n").at(-1);
};
const [converting, printing, writing] = await race(
  Number(rounds),
  () => terrajson("convert", root, "--to", "json", "--out", mkdtempSync(join(scratch, "out"))),
  () => set(),
  () => set("--write"),
);
console.log(`Node ${process.version}. ${summary}\n\n${HEADING}`);
for (const [work, time] of [
  ["`edit set`", printing],
  ["`edit set --write`", writing],
]) {
  const detail = `${time.toFixed(0)} ms against ${converting.toFixed(0)} ms`;
  report(
    `${work} on ${copies * paths.length} files, beside \`convert --out\``,
    detail,
    time / converting,
    "at most",
    1,
  );
}
