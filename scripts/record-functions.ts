// Has the engines evaluate the calls of function-cases.ts, and stores what they give for test/functions.test.ts.
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { itemsAt, type Json, nodeAt, parseDocument, printGoJson, stringAt } from "../src/core/json/index.ts";
import { mustRun, run } from "../test/support/engine.ts";
import { copyOf, ROOT } from "../test/support/files.ts";
import { LEFT_OUT, OPENTOFU_CALLS, TERRAFORM_CALLS } from "./function-cases.ts";

const HOME = join(ROOT, "test/cases/functions");

/** Each call is one line of a module. A line that the engine refuses is emptied, until the rest plans. */
async function record(engine: string, calls: readonly string[]): Promise<string[]> {
  const cwd = copyOf(join(HOME, "module"));
  const refused = new Set<number>();
  const lines = (print: (call: string, at: number) => string): string =>
    calls.map((call, at) => (refused.has(at) ? "" : print(call, at))).join("\n");
  await mustRun(engine, cwd, "init");
  for (let isPlanned = false; !isPlanned; ) {
    // The resource shows the value with its masks, and the output its type.
    writeFileSync(
      join(cwd, "calls.tf"),
      lines((call, at) => `resource "terraform_data" "c${at}" { input = [${call}] }`),
    );
    writeFileSync(
      join(cwd, "types.tf"),
      lines((_, at) => `output "c${at}" { value = terraform_data.c${at}.input }`).replace(
        /\{ value = (.*) \}/g,
        "{\n value = $1\n sensitive = true\n}",
      ),
    );
    const { ok, stdout } = await run(engine, cwd, ["plan", "-json", "-out=plan"]);
    const before = refused.size;
    for (const { diagnostic } of stdout
      .trim()
      .split("\n")
      .map((line: string) => JSON.parse(line)))
      if (diagnostic?.severity === "error" && diagnostic.range?.filename === "calls.tf")
        refused.add(diagnostic.range.start.line - 1);
    if (!ok && refused.size === before) throw new Error(stdout.match(/.*"error".*/)?.[0]);
    isPlanned = ok;
  }
  const plan = parseDocument(await mustRun(engine, cwd, "show", "-json", "plan")).document;
  const changes = new Map(itemsAt(plan, "resource_changes").map((change) => [stringAt(change, "name"), change]));
  return calls.map((call, at) => {
    const part = (side: string): Json | undefined => nodeAt(changes.get(`c${at}`), ["change", side, "input", "0"]);
    const type = nodeAt(plan, ["planned_values", "outputs", `c${at}`, "type", "1", "0"]);
    const parts = {
      value: part("after"),
      type,
      unknown: type ? undefined : part("after_unknown"),
      sensitive: part("after_sensitive"),
    };
    const shown = Object.entries(parts).flatMap(([key, node]) =>
      node && (key !== "sensitive" || printGoJson(node).includes("true")) ? `,"${key}":${printGoJson(node)}` : [],
    );
    return `{"call":${JSON.stringify(call)}${refused.has(at) ? ',"fails":true' : shown.join("")}}\n`;
  });
}

for (const [engine, calls] of [
  ["terraform", TERRAFORM_CALLS],
  ["tofu", OPENTOFU_CALLS],
] as const) {
  const [unique, lines] = [[...new Set(calls)].filter((call) => !LEFT_OUT.test(call)), [] as string[]];
  // The engine's time grows faster than a module's size.
  for (let at = 0; at < unique.length; at += 150) lines.push(...(await record(engine, unique.slice(at, at + 150))));
  writeFileSync(join(HOME, `${engine}.jsonl`), lines.join(""));
  console.log(
    `${engine}: ${lines.length} calls, of which ${lines.filter((line) => line.includes('"fails":true')).length} fail.`,
  );
}
