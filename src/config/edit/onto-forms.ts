import {
  type Body,
  type ConfigFile,
  type FindForm,
  type Item,
  isDynamic,
  itemName,
  pathWithin,
} from "../decode/index.ts";

/** What native files show of the names that no schema accounts for: which are blocks, and which arguments. */
export function formsIn(files: readonly ConfigFile[]): FindForm {
  const forms = new Map<string, Item["kind"]>();
  const visit = (body: Body, path: readonly string[], owner: string): void => {
    for (const item of body.items) {
      const isOpen =
        item.kind === "argument"
          ? !item.schema && !body.shape.rule.arguments.has(item.name)
          : !item.slot.nested && (!item.slot.rule || isDynamic(item));
      if (isOpen && body.shape.rule.hasSchema)
        for (const key of [owner, ""]) forms.set(JSON.stringify([key, ...path, itemName(item)]), item.kind);
      if (item.kind === "block")
        visit(item.body, pathWithin(path, item), item.slot.rule?.schema ? item.labels.join(".") : owner);
    }
  };
  for (const { body } of files) visit(body, [], "");
  // One resource may have as an argument what another has as blocks, so its own form comes first.
  return (path, owner) => forms.get(JSON.stringify([owner, ...path])) ?? forms.get(JSON.stringify(["", ...path]));
}
