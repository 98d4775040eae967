import assert from "node:assert/strict";
import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { describe, test } from "node:test";
import { converted } from "./support/convert.ts";
import { exact, needsEngine, observe, unformatted } from "./support/engine.ts";
import { cases, contents } from "./support/files.ts";

describe("the engine treats a converted module as it does the original", { ...needsEngine, concurrency: 2 }, () => {
  for (const { name, path } of cases("convert")) {
    test(name, async () => {
      const settings = JSON.parse(readFileSync(join(path, "case.json"), "utf8"));
      const [native, json] = ["native", "json"].map((form) => join(path, form));
      const [asJson, asHcl] = [await converted(native, "json"), await converted(json, "hcl")];
      assert.deepEqual(
        Object.keys(contents(asJson)).filter((file) => /\.(tf|tofu|tfvars|hcl)$/.test(file)),
        [],
      );
      assert.deepEqual(
        Object.keys(contents(asHcl)).filter((file) => file.endsWith(".json")),
        [],
      );
      assert.equal(await unformatted(asHcl, settings.engine), "");

      const state = join(path, "prior-state.json");
      const judge = (module) =>
        observe(module, { ...settings, state: existsSync(state) ? readFileSync(state) : undefined });
      const expected = await judge(native);
      assert.deepEqual(await judge(asJson), expected);
      assert.deepEqual(await judge(asHcl), settings.slow ? expected : await judge(json));
    });
  }
});

describe("modules that broke other tools still plan their outputs", { ...needsEngine, concurrency: 2 }, () => {
  for (const { name, path } of cases("reports")) {
    test(name, async () => {
      const expected = exact(readFileSync(join(path, "expected.json"), "utf8"));
      const [there, back] = existsSync(join(path, "main.tf")) ? ["json", "hcl"] : ["hcl", "json"];
      const once = await converted(path, there);
      const twice = await converted(once, back);
      assert.deepEqual((await observe(once)).planned_values.outputs, expected);
      assert.deepEqual((await observe(twice)).planned_values.outputs, expected);
      assert.equal(await unformatted(there === "hcl" ? once : twice), "");
    });
  }
});
