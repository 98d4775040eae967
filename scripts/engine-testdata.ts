// Measures `check` on the configuration samples of an engine's own repository, with the real engine as the judge.
// Usage: tsx scripts/engine-testdata.ts CHECKOUT terraform|opentofu [VERDICTS.json]
// The engine is asked only where `check` disagrees with the sample's folder, since each verdict takes seconds.
// With a third argument the verdicts are kept in that file for the next run.
import { execFileSync } from "node:child_process";
import { cpSync, existsSync, mkdtempSync, readdirSync, readFileSync, rmSync, statSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { basename, join } from "node:path";
import { isDiagnosticError } from "../src/core/diagnostics/index.ts";
import { check } from "../src/entries/index.ts";
import { TOOLS } from "./conda.ts";

const INVALID = ["invalid-files", "invalid-modules", "error-files", "invalid-import-files", "invalid-test-files"];
const VALID = ["valid-files", "valid-modules", "warning-files"];
/** Some of these are valid and some are not, so only the engine can say. */
const MIXED = ["config-diagnostics"];

const [checkout, engine, verdictFile] = process.argv.slice(2);
if (!checkout || (engine !== "terraform" && engine !== "opentofu")) {
  console.error("Usage: tsx scripts/engine-testdata.ts CHECKOUT terraform|opentofu [VERDICTS.json]");
  process.exit(2);
}
const testdata = join(checkout, "internal/configs/testdata");
const program = join(TOOLS, "test/bin", engine === "terraform" ? "terraform" : "tofu");

interface Sample {
  readonly name: string;
  readonly group: string;
  readonly errors: readonly string[];
  /** The engine's last complaint, which is empty if it accepts the sample. Absent if it was not asked. */
  readonly complaint: string | undefined;
}

/** The engine sees only the providers of the filesystem mirror. */
function complaintOfEngine(cwd: string): string {
  const env = { HOME: cwd, TF_CLI_CONFIG_FILE: join(TOOLS, "test/cli.tfrc"), CHECKPOINT_DISABLE: "1" };
  try {
    for (const args of [["init", "-backend=false"], ["validate"]])
      execFileSync(program, [...args, "-no-color"], { cwd, env, stdio: "pipe" });
    return "";
  } catch (failure) {
    const { stderr } = failure as { stderr: Buffer | null };
    if (!stderr) throw failure;
    return [...String(stderr).matchAll(/Error: (.*)/g)].at(-1)?.[1] ?? "failed";
  }
}

function errorsOfCheck(directory: string): string[] {
  try {
    const { diagnostics } = check([directory], { engine });
    return diagnostics.filter(({ severity }) => severity === "error").map(({ summary }) => summary);
  } catch (thrown) {
    // A sample in which no file is read has not been caught.
    if (isDiagnosticError(thrown)) return [];
    throw thrown;
  }
}

const complaints = new Map<string, string>(
  verdictFile && existsSync(verdictFile) ? JSON.parse(readFileSync(verdictFile, "utf8")) : [],
);

/** A single file is judged as a module of its own. */
function judge(group: string, entry: string): Sample {
  const name = `${group}/${entry}`;
  const path = join(testdata, name);
  const directory = mkdtempSync(join(tmpdir(), "terrajson-testdata-"));
  try {
    cpSync(path, statSync(path).isDirectory() ? directory : join(directory, basename(path)), { recursive: true });
    const errors = errorsOfCheck(directory);
    const isAsExpected = errors.length > 0 ? INVALID.includes(group) : VALID.includes(group);
    if (isAsExpected) return { name, group, errors, complaint: undefined };
    const complaint = complaints.get(name) ?? complaintOfEngine(directory);
    complaints.set(name, complaint);
    if (verdictFile) writeFileSync(verdictFile, JSON.stringify([...complaints]));
    return { name, group, errors, complaint };
  } finally {
    rmSync(directory, { recursive: true });
  }
}

const samples = [...INVALID, ...VALID, ...MIXED]
  .filter((group) => existsSync(join(testdata, group)))
  .flatMap((group) => readdirSync(join(testdata, group)).map((entry) => judge(group, entry)));

const invalid = samples.filter(({ group }) => INVALID.includes(group));
const missed = invalid.filter(({ errors }) => errors.length === 0);
const others = samples.filter(({ group }) => !INVALID.includes(group));
const flagged = others.filter(({ errors }) => errors.length > 0);
const falseErrors = flagged.filter(({ complaint }) => complaint === "");
const caught = invalid.length - missed.length;

console.log(
  `Invalid samples: ${caught} of ${invalid.length} caught (${((100 * caught) / invalid.length).toFixed(1)}%)`,
);
for (const { name, complaint } of missed) console.log(`  missed ${name}: ${complaint || "the engine accepts it"}`);
console.log(
  `Other samples: ${flagged.length} of ${others.length} get an error, and the engine accepts ${falseErrors.length} of those`,
);
// The engine may fail for another reason, such as a provider that the mirror lacks, so both sides are shown.
for (const { name, errors, complaint } of flagged)
  console.log(`  ${name}: ${[...new Set(errors)].join("; ")} (engine: ${complaint || "ACCEPTS"})`);
for (const { name, errors, complaint } of others)
  if (errors.length === 0 && complaint) console.log(`  no error in ${name} (engine: ${complaint})`);
process.exitCode = caught >= 0.9 * invalid.length && falseErrors.length === 0 ? 0 : 1;
