// Runs `check` on every module of real repositories, and has the engine judge each module that gets an error:
//   npm run check-corpus -- [--no-engine] REPOSITORY...
// It exits 1 if the engine accepts such a module.
import { existsSync } from "node:fs";
import { dirname, join, relative, resolve } from "node:path";
import { parseArgs } from "node:util";
import { decodeModule, fileRole, findString } from "../src/config/decode/index.ts";
import { indexOf } from "../src/config/modules/index.ts";
import { type Diagnostic, locationData } from "../src/core/diagnostics/index.ts";
import { check } from "../src/entries/index.ts";
import { engineFiles, readSource } from "../src/files/index.ts";
import { copyOf } from "../test/support/files.ts";
import { initErrors, validateErrors } from "./mutants/validate.ts";

const { values, positionals } = parseArgs({ allowPositionals: true, options: { "no-engine": { type: "boolean" } } });

function groupBy<T>(items: readonly T[], keyOf: (item: T) => string): Map<string, T[]> {
  const groups = new Map<string, T[]>();
  for (const item of items) groups.set(keyOf(item), [...(groups.get(keyOf(item)) ?? []), item]);
  return groups;
}

function describeFinding({ subject, summary, detail }: Diagnostic): string {
  const { file = "", line = 1 } = subject ? locationData(subject) : {};
  return `${file}:${line}: ${summary}. ${detail}`;
}

/** Whether a module calls one that `init` would have to download. The engine is then not asked. */
function callsRemote(module: string, seen: Set<string> = new Set()): boolean {
  if (seen.has(module) || !existsSync(module)) return false;
  seen.add(module);
  const files = engineFiles(module)
    .filter((path) => fileRole(path)?.kind === "module")
    .map(readSource);
  return [...indexOf(decodeModule({ files }, { catalog: { given: new Map() } })).calls.values()].some(({ body }) => {
    const source = findString(body, "source") ?? "";
    return !/^\.\.?\//.test(source) || callsRemote(join(module, source), seen);
  });
}

interface Verdict {
  readonly kind: "FALSE ERROR" | "confirmed" | "not judged";
  readonly reason: string;
}

function judge(module: string): Verdict {
  const refusals = initErrors(module);
  // An error with no place in the configuration may only mean that the filesystem mirror lacks a provider.
  const [obstacle] = refusals;
  if (obstacle && !refusals.some(({ isPlaced }) => isPlaced))
    return { kind: "not judged", reason: `init says: ${obstacle.summary}` };
  const problem = refusals.find(({ isPlaced }) => isPlaced) ?? validateErrors(module)[0];
  return problem ? { kind: "confirmed", reason: problem.summary } : { kind: "FALSE ERROR", reason: "it validates" };
}

const findings: Diagnostic[] = [];
const verdicts: Verdict[] = [];
let modules = 0;
for (const repository of positionals.map((path) => resolve(path))) {
  const result = check([repository]);
  const errors = result.diagnostics.filter(({ severity }) => severity === "error");
  console.log(
    `${repository}: ${result.modules} modules, ${result.unchecked} partly unchecked, ${errors.length} errors`,
  );
  modules += result.modules;
  findings.push(...result.diagnostics);
  let copy: string | undefined;
  for (const [module, own] of groupBy(errors, ({ subject }) => (subject ? dirname(subject.source.name) : repository))) {
    let verdict: Verdict = {
      kind: "not judged",
      reason: values["no-engine"] ? "--no-engine" : "it calls a remote module",
    };
    if (!values["no-engine"] && !callsRemote(module)) {
      copy ??= copyOf(repository);
      verdict = judge(join(copy, relative(repository, module)));
    }
    verdicts.push(verdict);
    console.log(`  ${verdict.kind} (${verdict.reason}): ${module}`);
    for (const finding of own) console.log(`    ${finding.code} ${describeFinding(finding)}`);
  }
}

console.log(`\n${modules} modules`);
for (const [key, { length }] of [...groupBy(findings, ({ severity, code }) => `${severity} ${code}`)].sort())
  console.log(`${String(length).padStart(6)} ${key}`);
for (const [kind, { length }] of groupBy(verdicts, ({ kind }) => kind))
  console.log(`Modules with errors, ${kind}: ${length}`);
if (verdicts.some(({ kind }) => kind === "FALSE ERROR")) process.exitCode = 1;
