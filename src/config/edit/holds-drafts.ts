// Compares what is written with what was drafted.
import { appendTo } from "../../core/collections/index.ts";
import { parseJson, printDocument } from "../../core/json/index.ts";
import type { BlockPlace, BodyPlace } from "./body-place.ts";
import type { Draft, DraftBlock } from "./drafts.ts";
import { blocksAsJson } from "./print-drafts.ts";
import { sameValue } from "./same-value.ts";

/** Whether a body has exactly these items. */
export function holdsItems(body: BodyPlace, drafts: readonly Draft[]): boolean {
  const byName = new Map<string, Draft[]>();
  for (const draft of drafts) appendTo(byName, draft.name, draft);
  return (
    body.names().length === byName.size &&
    [...byName].every(([name, same]) => {
      const { values, blocks } = body.members(name);
      const [value] = values;
      if (!value) return holdsBlocks(blocks, same);
      const [first] = same as [Draft];
      if (first.kind === "argument") return same.length === 1 && sameValue(value.node, first.value);
      // With no schema, blocks in JSON are read as one value.
      const written = parseJson(value.frame.code.text.slice(value.node.start, value.node.end)).root;
      return written !== undefined && printDocument(written) === printDocument(blocksAsJson(same as DraftBlock[], 0));
    })
  );
}

/** Whether these are exactly the drafted blocks. JSON groups blocks by their labels, so only like blocks keep an order. */
export function holdsBlocks(blocks: readonly BlockPlace[], drafts: readonly Draft[]): boolean {
  const byLabels = new Map<string, BlockPlace[]>();
  for (const block of blocks.toReversed()) appendTo(byLabels, JSON.stringify(block.header.labels), block);
  return (
    blocks.length === drafts.length &&
    drafts.every((draft) => {
      const block = draft.kind === "block" && byLabels.get(JSON.stringify(draft.labels))?.pop();
      return block && holdsItems(block, draft.items);
    })
  );
}
