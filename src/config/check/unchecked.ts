import {
  type Body,
  describeRejection,
  describeUnknownType,
  locateItem,
  type Module,
  type Note,
} from "../decode/index.ts";

/** Whether some part of a module that a provider defines was decoded with no schema for it. */
export function wentUnchecked({ files, engine }: Module): boolean {
  const lacksSchema = (note: Note): boolean => describeRejection(note, engine)?.code === "schema/missing";
  return files.some(({ body, notes }) => notes.some(lacksSchema) || hasBlockWithoutSchema(body));
}

function hasBlockWithoutSchema({ items }: Body): boolean {
  return items.some((item) => {
    if (item.kind !== "block") return false;
    const { owner } = item.body.shape;
    if (!item.slot.rule?.schema || !owner?.provider) return hasBlockWithoutSchema(item.body);
    // A type that no admitted release has was checked, and is wrong.
    return !owner.root && describeUnknownType(item, locateItem(item))?.severity !== "error";
  });
}
