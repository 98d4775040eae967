import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { layOut } from "../src/provider/layout.ts";
import { upgradeState } from "../src/provider/stored-state.ts";
import { customResource } from "../src/providers/k8s/custom-resource.ts";
import { restapiObject } from "../src/providers/restapi/object.ts";
import { fromTerraform, toPlain } from "../src/typejson/index.ts";
import { ROOT } from "./support/files.ts";

for (const [name, definition] of Object.entries({ restapi: restapiObject, k8s: customResource })) {
  test(`state of version 1 of the ${name} provider opens whole, and a newer one is refused`, () => {
    const { schema_version: version, attributes } = JSON.parse(
      readFileSync(join(ROOT, `test/cases/stored/${name}-state-1.json`), "utf8"),
    );
    const open = (as) =>
      upgradeState(
        { name, definition, layout: layOut(definition.schema, name, true) },
        Buffer.from(JSON.stringify(attributes)),
        as,
      );
    const opened = open(version);
    for (const [key, stored] of Object.entries(attributes))
      assert.deepEqual(toPlain(fromTerraform(opened.get(key))), stored?.type ? stored.value : stored, key);
    assert.throws(() => open(definition.version + 1), /newer provider/);
  });
}
