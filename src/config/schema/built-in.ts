import { BOOL, DYNAMIC } from "../../core/value/index.ts";
import { BUILT_IN } from "./address.ts";
import type { Catalog } from "./catalog.ts";
import type { Engine } from "./engine.ts";
import type { AttributeSchema, NestedSchema, ProviderSchema } from "./provider-schema.ts";
import { NEVER, sinceFor } from "./rules.ts";

// The built-in provider is part of the engine, so its schema follows the engine's version and no lock file.
// Its pack is made from Terraform 1.15, and what later releases add is written here.

/** The `store` block of `terraform_data`. */
const STORE: NestedSchema = {
  nesting: "single",
  minItems: 0,
  maxItems: 0,
  block: {
    attributes: new Map<string, AttributeSchema>([
      ["input", { type: DYNAMIC, flags: ["optional", "write_only"] }],
      ["output", { type: DYNAMIC, flags: ["computed"] }],
      ["replace", { type: BOOL, flags: ["optional"] }],
      ["sensitive", { type: BOOL, flags: ["optional"] }],
      ["sensitive_output", { type: DYNAMIC, flags: ["computed", "sensitive"] }],
      ["version", { type: DYNAMIC, flags: ["optional"] }],
    ]),
    blocks: new Map(),
  },
};

/** The catalog with the built-in provider as this engine has it. A schema that the user gave still comes first. */
export function catalogFor(catalog: Catalog, engine: Engine): Catalog {
  const { bundled } = catalog;
  if (!bundled || !sinceFor(engine)(16, NEVER)) return catalog;
  const open = (address: string, version: string): ProviderSchema =>
    address === BUILT_IN ? withStore(bundled.open(address, version)) : bundled.open(address, version);
  return { ...catalog, bundled: { versions: (address) => bundled.versions(address), open } };
}

function withStore(schema: ProviderSchema): ProviderSchema {
  const data = schema.get("resource", "terraform_data");
  const extended = data && {
    ...data,
    block: { ...data.block, blocks: new Map([...data.block.blocks, ["store", STORE]]) },
  };
  return {
    get: (kind, name) => (kind === "resource" && name === "terraform_data" ? extended : schema.get(kind, name)),
    names: (kind) => schema.names(kind),
  };
}
