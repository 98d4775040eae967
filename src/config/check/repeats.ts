// Finds and words what is given more than once.
import { type Diagnostic, error } from "../../core/diagnostics/index.ts";
import { type Block, type Item, itemName, locateItem } from "../decode/index.ts";

/** Each item whose key an earlier one has, with the first of those. An item without a key repeats nothing. */
export function findRepeats<T>(items: readonly T[], keyOf: (item: T) => string | undefined): { item: T; first: T }[] {
  const firsts = new Map<string, T>();
  return items.flatMap((item) => {
    const key = keyOf(item);
    if (key === undefined) return [];
    const first = firsts.get(key);
    if (first !== undefined) return [{ item, first }];
    firsts.set(key, item);
    return [];
  });
}

export function describeExtraBlock(block: Block, first: Block, detail: string = "Only one may be given."): Diagnostic {
  const problem = error("check/too-many", `Too many "${block.type}" blocks`, detail, locateItem(block));
  return { ...problem, related: locateItem(first) };
}

/** Two items that exclude each other. The finding is at the second. */
export function describeConflict(first: Item, second: Item): Diagnostic {
  const summary = `Both "${itemName(first)}" and "${itemName(second)}" are set`;
  return {
    ...error("check/too-many", summary, "Only one may be given.", locateItem(second)),
    related: locateItem(first),
  };
}
