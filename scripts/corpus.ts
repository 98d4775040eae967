// Converts real repositories to JSON and back, and has the engine judge all three forms. See docs/testing.md.
import assert from "node:assert/strict";
import { cpSync, readFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { parseArgs } from "node:util";
import { liftPaths } from "../src/commands/lift/index.ts";
import { check, convertPaths, verify } from "../src/entries/index.ts";
import { assertNoErrors, converted } from "../test/support/convert.ts";
import { mustRun, observe, run, unformatted } from "../test/support/engine.ts";
import { contents, copyOf, directory } from "../test/support/files.ts";
import { assertSamePlan } from "../test/support/plans.ts";

const { values, positionals: repositories } = parseArgs({
  allowPositionals: true,
  options: { validate: { type: "string", default: "0" }, vpc: { type: "string" } },
});

/** Whether a module validates, or `undefined` if it needs something that the filesystem mirror lacks. */
async function validates(module: string): Promise<boolean | undefined> {
  if (!(await run("terraform", module, ["init", "-backend=false"])).ok) return undefined;
  return (await run("terraform", module, ["validate"])).ok;
}

/** The directories of a tree that call no module from outside it, at any depth. */
function selfContained(root: string): string[] {
  const sources = new Map<string, string[]>();
  for (const [name, text] of Object.entries(contents(root)).filter(([path]) => path.endsWith(".tf"))) {
    const calls = [...text.matchAll(/^module .*\n(?:.*\n)*?\s*source\s*=\s*"(.*)"/gm)].map(
      (match) => match[1] as string,
    );
    sources.set(dirname(name), [...(sources.get(dirname(name)) ?? []), ...calls]);
  }
  const isLocal = (module: string): boolean =>
    (sources.get(module) ?? []).every((source) => source.startsWith(".") && isLocal(join(module, source, ".")));
  return [...sources.keys()].filter(isLocal);
}

/** Has Terraform decode each string that `lift` would rewrite, before and after. Gives how many there are. */
async function judgeLift(repository: string): Promise<number> {
  const pairs = liftPaths([repository], {}).files.flatMap(({ source, replacements }) =>
    replacements.map(({ start, end, text }) => [source.text.slice(start, end), text]),
  );
  const decoded = async (side: number): Promise<unknown> => {
    const outputs = pairs.map((pair, at) => `output "v${at}" {\n  value = jsondecode(${pair[side]}\n)\n}\n`);
    // The strings are taken out of their modules, so any local that they use gets a stand-in.
    const names = new Set(pairs.flatMap(([before = ""]) => before.match(/(?<=\blocal\.)[\w-]+/g) ?? []));
    const locals = `locals {\n${[...names].map((name) => `  ${name} = "${name}"\n`).join("")}}\n`;
    return (await observe(directory({ "main.tf": locals + outputs.join("") }))).planned_values;
  };
  assert.deepEqual(await decoded(1), await decoded(0));
  return pairs.length;
}

for (const repository of repositories) {
  const [json, hcl] = [directory(), directory()];
  const there = await convertPaths([repository], { to: "json", out: json, ignore: false });
  const back = await convertPaths([json], { to: "hcl", out: hcl, guess: true, ignore: false });
  assertNoErrors(there);
  assertNoErrors(back);
  assert.equal(await unformatted(hcl), "");
  const guessed = back.diagnostics.filter(({ code }) => code === "convert/guess");
  const providers = new Set(guessed.map(({ detail }) => /provider ([\w/-]+)/.exec(detail)?.[1]));
  const files = back.modules.flatMap(({ written }) => written).length;
  console.log(`${repository}: ${files} files there and back; ${guessed.length} guesses ${[...providers].join(" ")}`);

  const { verdict, differences } = verify(repository, hcl);
  const faulty = check([repository]).diagnostics.filter(({ severity }) => severity === "error");
  console.log(`  verify after both trips: ${verdict}${differences.map(({ summary }) => `\n    ${summary}`).join("")}`);
  console.log(
    `  check has errors in: ${[...new Set(faulty.map(({ subject }) => dirname(subject?.source.name ?? "")))].join(" ") || "no module"}`,
  );
  console.log(`  lift rewrites ${await judgeLift(repository)} strings, and Terraform decodes the same documents`);

  const original = copyOf(repository);
  let valid = 0;
  for (const module of selfContained(original)) {
    if (valid >= Number(values.validate)) break;
    if (!(await validates(join(original, module)))) continue;
    for (const form of [json, hcl])
      assert.ok(await validates(join(form, module)), `${module} is invalid once converted`);
    console.log(`  valid in all three forms (${++valid}): ${module}`);
  }
}

if (values.vpc) {
  const caller = directory({ "main.tf": readFileSync(new URL("vpc-caller.tf", import.meta.url), "utf8") });
  cpSync(values.vpc, join(caller, "vpc"), { recursive: true });
  const json = await converted(caller, "json");
  const expected = await observe(caller);
  for (const form of [json, await converted(json, "hcl")]) assert.deepEqual(await observe(form), expected);
  console.log(`The VPC caller plans the same ${expected.resource_changes.length} resources in all three forms.`);
  for (const engine of ["terraform", "tofu"]) {
    const cwd = copyOf(caller);
    await mustRun(engine, cwd, "init");
    await mustRun(engine, cwd, "plan", "-out=plan");
    await assertSamePlan(engine, cwd);
  }
  console.log("Its saved plans give each engine's own JSON.");
}
