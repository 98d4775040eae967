// Renames within `.tf` files and their like: the target's own, and those of the modules that call it.
import { warning } from "../../core/diagnostics/index.ts";
import { type Block, findArgument, findBlocks, isTemplate, locateItem } from "../decode/index.ts";
import { type Reference, referencesAt, type Site, sitesIn, spanOfName } from "../modules/index.ts";
import { TEMPLATE } from "../schema/index.ts";
import { renameAddresses } from "./rename-addresses.ts";
import { placeOfItem, type RenameEdits } from "./rename-edits.ts";
import { declarationsIn } from "./rename-names.ts";
import { holdingOf, renameOutputs } from "./rename-outputs.ts";
import type { Folder } from "./rename-project.ts";

/** The top-level blocks of a folder's configuration, from overrides and twins too. */
export function blocksIn({ module }: Folder): Block[] {
  return module.files
    .filter(({ role }) => role.kind === "module")
    .flatMap(({ body }) => body.items.filter((item) => item.kind === "block"));
}

export function renameInModule(folder: Folder, edits: RenameEdits): void {
  if (folder === edits.target)
    for (const [address, item] of declarationsIn(folder.module)) edits.use(address, () => placeOfItem(item));
  // `moved` blocks are history, and keep the names of their time.
  for (const block of blocksIn(folder).filter(({ type }) => type !== "moved")) {
    if (block.type === "module") renameInputs(block, folder, edits);
    for (const site of sitesIn([block])) {
      const references = referencesAt(site);
      if (references.some(({ role }) => role === "address")) renameAddresses(site.argument, folder, edits);
      for (const reference of [...references, ...inProviderKeys(site)])
        if (reference.role !== "address") renameReference(reference, folder, edits);
    }
  }
}

/** OpenTofu evaluates the key of a provider's instance, as in `provider = aws.regions[var.region]`. */
function inProviderKeys(site: Site): Reference[] {
  const { name, rule, written } = site.argument;
  if ((name !== "provider" && name !== "providers") || isTemplate(rule)) return [];
  const providers = written.kind === "object" ? written.entries.map(({ value }) => value) : [written];
  return providers.flatMap((node) => {
    // The first is the provider itself.
    const [, ...keys] = referencesAt({ ...site, argument: { ...site.argument, rule: TEMPLATE, written: node } });
    return keys;
  });
}

/** Renames what a reference names, as seen from a module. */
export function renameReference(reference: Reference, folder: Folder, edits: RenameEdits): void {
  const { subject } = reference;
  if (folder === edits.target) renameSubject(reference, edits);
  if (subject?.kind !== "call" || !edits.renamesOutputs || edits.callee(folder, subject.name) !== edits.target) return;
  for (const holding of new Set(folder.calls(subject.name).map(holdingOf))) renameOutputs(reference, holding, edits);
}

/** For a reference that is known to name something in the target. */
export function renameSubject(reference: Reference, edits: RenameEdits): void {
  const { subject, site } = reference;
  if (!subject) return;
  edits.use(subject.address, () => {
    const { start, end } = spanOfName(reference, subject.length);
    return { source: site.argument.source, start, end };
  });
}

function renameInputs(call: Block, folder: Folder, edits: RenameEdits): void {
  const { body, labels } = call;
  const source = findArgument(body, "source");
  if (source && source.expression.kind !== "string" && folder !== edits.target) {
    const detail = "If it leads to the renamed module, change this call by hand.";
    edits.diagnostics.push(warning("edit/follow-up", "This call's source is computed", detail, locateItem(source)));
  }
  if (edits.callee(folder, labels[0] ?? "") !== edits.target) return;
  const escaped = findBlocks(body, "_").flatMap((block) => block.body.items);
  for (const item of [...body.items, ...escaped])
    if (item.kind === "argument") edits.use(`var.${item.name}`, () => placeOfItem(item));
}
