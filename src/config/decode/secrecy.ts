import type { AttributeSchema, BlockSchema } from "../schema/index.ts";
import { isDynamic, itemName } from "./block-forms.ts";
import { constantOf } from "./constants.ts";
import type { Argument, Block, Body, ConfigFile, Item } from "./model.ts";
import { isSecretName } from "./secret-hints.ts";

// Which arguments of a configuration may hold a secret. docs/diagnostics.md lists the rules.

/** What other files say of the blocks in the file that is judged. */
export interface Declarations {
  /** Whether a `variable` or `output` block is, or may be, sensitive or ephemeral. */
  isSensitive(block: Block): boolean;
  /** Whether the variable that a `module` block sets is known to be, or may be, sensitive or ephemeral. */
  isSensitiveInput(call: Block, name: string): boolean;
}

/** Blocks of the language that hold credentials, values of variables, or a provider's values without its schema. */
const SECRET_BLOCKS = new Set([
  ...["provider", "provider_meta", "backend", "cloud", "state_store", "encryption", "connection"],
  ...["variables", "mock_resource", "mock_data", "override_resource", "override_data", "override_module"],
  // The id by which a random_password is imported is the password.
  "import",
]);

/** The arguments of a `variable` or `output` block that hold its value or compare with it. */
const VALUE_ARGUMENTS = ["default", "value", "condition"];

/** Whether the value of an argument is safe to show. `blocks` are those around it, from the top of the file down. */
export function isPublic(
  argument: Pick<Argument, "name" | "rule" | "schema">,
  blocks: readonly Block[],
  declarations: Declarations,
): boolean {
  const { name, rule, schema } = argument;
  const [top] = blocks;
  const parent = blocks.at(-1);
  // Only a variables file has arguments outside any block.
  if (!top || !parent) return false;
  const isLanguage = parent.body.shape.rule.arguments.get(name) === rule;
  const holdsData =
    rule.reading === "template" || rule.reading === "literal" || rule.reading === "reference-or-template";
  if (!holdsData || rule.holds === "name" || rule.holds === "versions") return true;
  if (isSecretName(name) || blocks.some((block, at) => isSecretBlock(block, blocks[at - 1]))) return false;
  if (isDeclaration(top))
    return !VALUE_ARGUMENTS.includes(name) || !(isSecretName(top.labels[0] ?? "") || declarations.isSensitive(top));
  if (top.type === "module") return isLanguage || !declarations.isSensitiveInput(top, name);
  // What a dynamic block iterates over ends up in its content.
  if (isDynamic(parent)) return parent.slot.nested !== undefined && !holdsSensitive(parent.slot.nested.block);
  if (isLanguage || !parent.body.shape.rule.hasSchema) return true;
  const isBackendSettings = top.labels[0] === "terraform_remote_state" && name === "config";
  return schema !== undefined && !isSensitiveAttribute(schema) && !isBackendSettings;
}

/** Whether every value within a block may be a secret. */
export function isSecretBlock(block: Block, parent: Block | undefined): boolean {
  if (block.slot.rule && SECRET_BLOCKS.has(block.type)) return true;
  // Blocks may stand for an attribute, whose fields have no flags of their own.
  const attribute = block.slot.isAttribute ? parent?.body.shape.schema?.attributes.get(itemName(block)) : undefined;
  return attribute !== undefined && isSensitiveAttribute(attribute);
}

function isSensitiveAttribute({ flags, nested }: AttributeSchema): boolean {
  return flags.includes("sensitive") || flags.includes("write_only") || (nested ? holdsSensitive(nested.block) : false);
}

function holdsSensitive({ attributes, blocks }: BlockSchema): boolean {
  return (
    [...attributes.values()].some(isSensitiveAttribute) ||
    [...blocks.values()].some(({ block }) => holdsSensitive(block))
  );
}

/** Whether a block can declare its own value sensitive. */
export function isDeclaration({ type, slot }: Block): boolean {
  return slot.rule !== undefined && (type === "variable" || type === "output");
}

/** The `variable` and `output` blocks of a file that are sensitive or ephemeral, or may be meant to be. */
export function sensitiveBlocks({ body, notes }: Pick<ConfigFile, "body" | "notes">): Block[] {
  // An unknown name may be a misspelt "sensitive".
  const misspelt = new Set(notes.flatMap((note) => ("shape" in note ? [note.shape] : [])));
  return body.items.filter(
    (item): item is Block =>
      item.kind === "block" && isDeclaration(item) && (misspelt.has(item.body.shape) || hasSecrecyFlag(item.body)),
  );
}

function hasSecrecyFlag({ items }: Body): boolean {
  return items.some((item) => {
    if (item.kind !== "argument" || (item.name !== "sensitive" && item.name !== "ephemeral")) return false;
    const value = constantOf(item);
    return value?.kind !== "bool" || value.value;
  });
}

export interface PlacedItem {
  readonly item: Item;
  /** The blocks around it, from the top of the file down. */
  readonly blocks: readonly Block[];
}

/** Every item within a body by its offset, which is also that of the syntax that it was decoded from. */
export function itemsByOffset(body: Body): Map<number, PlacedItem> {
  const placed = new Map<number, PlacedItem>();
  const visit = ({ items }: Body, blocks: readonly Block[]): void => {
    for (const item of items) {
      placed.set(item.start, { item, blocks });
      if (item.kind === "block") visit(item.body, [...blocks, item]);
    }
  };
  visit(body, []);
  return placed;
}
