// A module's resources as expressions reach them: first by type, and then by name.
import type { Block } from "../decode/index.ts";
import type { ModuleIndex } from "../modules/index.ts";

export type ResourceTypes = ReadonlyMap<string, ReadonlyMap<string, Block>>;

/** Actions, and the data sources of checks, give no values. */
const KINDS = ["resource", "data", "ephemeral"];

const grouped = new WeakMap<readonly Block[], ResourceTypes>();

/** The top-level blocks of one kind, such as `data`. */
export function resourceTypes(index: ModuleIndex, kind: string): ResourceTypes {
  const blocks = index.blocks(kind);
  const known = grouped.get(blocks);
  if (known) return known;
  const types = new Map<string, Map<string, Block>>();
  for (const block of blocks) {
    const [type = "", name = ""] = block.labels;
    types.set(type, (types.get(type) ?? new Map<string, Block>()).set(name, block));
  }
  grouped.set(blocks, types);
  return types;
}

export function evaluatedResources(index: ModuleIndex): Block[] {
  return KINDS.flatMap((kind) => [...resourceTypes(index, kind).values()].flatMap((names) => [...names.values()]));
}
