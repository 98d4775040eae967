import assert from "node:assert/strict";
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { planJson } from "terrajson/plan";
import { exact, mustRun } from "./engine.ts";
import { cases } from "./files.ts";

export const PASSPHRASE = "FAKE-passphrase-for-tests";

/** Every saved plan, with the engine's own output for it. */
export const PLANS = cases("plans").flatMap(({ name, path }) =>
  readdirSync(path)
    .filter((engine) => /\d$/.test(engine))
    .map((engine) => ({
      name: `${name}/${engine}`,
      saved: join(path, engine, "plan.tfplan"),
      json: join(path, engine, "show.json"),
      schema: join(path, "schema.json"),
      read: (file) => readFileSync(join(path, engine, file), "utf8"),
    })),
);

export const planCase = (name) =>
  PLANS.find((each) => each.name === (name.includes("/") ? name : `${name}/terraform-1.15.5`));

/** The lists that the engine itself writes in a different order at each run. */
export const UNORDERED = ["relevant_attributes", "child_modules"];

/** A JSON plan with exact numbers, and those lists sorted. */
export function comparable(text, unordered = UNORDERED) {
  const sort = (value, key = "") => {
    if (typeof value !== "object" || value === null) return value;
    if (!Array.isArray(value))
      return Object.fromEntries(Object.entries(value).map(([name, inner]) => [name, sort(inner, name)]));
    const items = value.map((item) => sort(item));
    return unordered.includes(key)
      ? items
          .map((item) => [JSON.stringify(item), item])
          .sort(([a], [b]) => (a < b ? -1 : 1))
          .map(([, item]) => item)
      : items;
  };
  return sort(exact(text));
}

/** Compares our JSON for the file `plan` with the engine's, down to the order of the fields. */
export async function assertSamePlan(engine, cwd) {
  const { text, diagnostics } = await planJson(join(cwd, "plan"));
  assert.deepEqual(
    diagnostics.map(({ summary, detail }) => summary + detail),
    [],
  );
  const expected = await mustRun(engine, cwd, "show", "-json", "plan");
  const [ours, theirs] = [text, expected].map((each) => comparable(each));
  assert.deepEqual(ours, theirs);
  assert.deepEqual([JSON.stringify(ours), text.length], [JSON.stringify(theirs), expected.length]);
}
