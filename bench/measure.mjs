// What the benchmarks share. Every figure is a ratio of two times from one run. docs/performance.md has the method.
import { spawnSync } from "node:child_process";
import { closeSync, mkdtempSync, openSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";

export const CLI = new URL("../dist/bin/terrajson.cjs", import.meta.url).pathname;
export const scratch = mkdtempSync(join(tmpdir(), "terrajson-bench-"));
process.on("exit", () => rmSync(scratch, { recursive: true, force: true }));
// With this set, Node reads certificates as it starts, which hides every other cost.
export const { NODE_EXTRA_CA_CERTS: _, ...env } = process.env;

/** Each task first runs for this long untimed, since V8 needs a few seconds to finish optimising. */
const WARM_UP = 4000;

/** The median milliseconds of each task. The tasks take turns, so that they share any drift in the machine's speed. */
export async function race(rounds, ...tasks) {
  for (const task of tasks) for (const start = performance.now(); performance.now() - start < WARM_UP; ) await task();
  const times = tasks.map(() => []);
  for (let round = 0; round < rounds; round++) {
    for (const [at, task] of tasks.entries()) {
      const start = performance.now();
      await task();
      times[at].push(performance.now() - start);
    }
  }
  return times.map((each) => each.sort((a, b) => a - b)[each.length >> 1]);
}

export function execute(program, ...args) {
  const output = openSync(join(scratch, "stdout"), "w");
  const { status, stderr } = spawnSync(program, args, {
    env,
    stdio: ["ignore", output, "pipe"],
    encoding: "utf8",
    maxBuffer: 2 ** 28,
  });
  closeSync(output);
  if (status !== 0) throw new Error(`${program} failed:\n${stderr}`);
  return stderr;
}

export function report(work, detail, ratio, bound, target) {
  const isMet = bound === "at least" ? ratio >= target : ratio <= target;
  if (!isMet) process.exitCode = 1;
  console.log(`| ${work} | ${detail} | ${ratio.toFixed(2)} | ${bound} ${target} | ${isMet ? "met" : "missed"} |`);
}

export const HEADING = "| Work | Measured | Ratio | Target | |\n|---|---|---|---|---|";
