import { isBeyondSchema } from "./describe-note.ts";
import type { Body, Module } from "./model.ts";

/** Whether some part of a module that a provider defines was decoded with no schema for it. */
export function wentUnchecked({ files }: Module): boolean {
  return files.some(({ body, notes }) => notes.some(isBeyondSchema) || hasBlockWithoutSchema(body));
}

function hasBlockWithoutSchema({ items }: Body): boolean {
  return items.some((item) => {
    if (item.kind !== "block") return false;
    const { owner } = item.body.shape;
    if (!item.slot.rule?.schema || !owner?.provider) return hasBlockWithoutSchema(item.body);
    // A type that the right schema lacks was checked, and is wrong.
    return !owner.root && !owner.provider.found?.fits;
  });
}
