import {
  type ArgumentRule,
  type AttributeSchema,
  type BlockRule,
  blockForm,
  DYNAMIC_BLOCK,
  type NestedSchema,
  SCHEMA_BODY,
  type SchemaKind,
} from "../schema/index.ts";
import type { BlockSlot, Owner, Shape } from "./model.ts";

/** Finds the owner of a block that names a provider's type. `localName` is from its `provider` argument. */
export type FindOwner = (kind: SchemaKind, type: string, localName: string | undefined) => Owner;

export interface ArgumentSlot {
  readonly rule: ArgumentRule;
  readonly schema?: AttributeSchema;
}

/** Whether the language itself defines or reserves a name in this body. */
export function isLanguageName({ rule }: Shape, name: string): boolean {
  return rule.arguments.has(name) || rule.blocks.has(name) || rule.reserved?.includes(name) === true;
}

/** What a name means as an argument, if anything is known of it. */
export function argumentSlot(shape: Shape, name: string): ArgumentSlot | undefined {
  const { rule } = shape;
  const own = rule.arguments.get(name);
  if (own) return { rule: own };
  if (!rule.rest) return undefined;
  const schema = rule.hasSchema ? shape.schema?.attributes.get(name) : undefined;
  // The engine looks for a provider's attribute before it looks for dynamic blocks.
  if (isLanguageName(shape, name) && !(schema && name === "dynamic")) return undefined;
  return schema ? { rule: rule.rest, schema } : rule.hasSchema ? undefined : { rule: rule.rest };
}

/** What a name means as a block type, if anything is known of it. */
export function blockSlot(shape: Shape, type: string): BlockSlot | undefined {
  const rule = shape.rule.blocks.get(type);
  if (rule) return { rule };
  return shape.rule.hasSchema && !isLanguageName(shape, type) ? providerSlot(shape, type) : undefined;
}

/** What the provider makes of blocks of a type, whether they are written out or made by `dynamic`. */
export function providerSlot({ schema, owner }: Shape, type: string): BlockSlot | undefined {
  const nested = schema?.blocks.get(type);
  if (nested) return { nested };
  const attribute = schema?.attributes.get(type);
  const form = attribute && owner?.root && blockForm(attribute, owner.root);
  return form && { nested: form, isAttribute: true };
}

export function labelCount({ rule, nested }: BlockSlot): number {
  return rule ? rule.labels : nested?.nesting === "map" ? 1 : 0;
}

/** The shape of the body of a block that a provider declares, or might. */
export function nestedShape(parent: Shape, nested: NestedSchema | undefined): Shape {
  const rest = parent.rule.rest;
  const rule =
    rest === undefined || rest === SCHEMA_BODY.rest ? SCHEMA_BODY : { ...SCHEMA_BODY, blocks: new Map(), rest };
  return { rule, schema: nested?.block, owner: parent.owner };
}

/** The shape of the body of a block that the language defines. */
export function languageShape(
  parent: Shape,
  type: string,
  rule: BlockRule,
  label: string,
  findOwner: (kind: SchemaKind) => Owner,
): Shape {
  if (rule.schema) {
    const owner = findOwner(rule.schema);
    return { rule: rule.body, schema: owner.root, owner };
  }
  if (rule === DYNAMIC_BLOCK)
    return { rule: rule.body, schema: providerSlot(parent, label)?.nested?.block, owner: parent.owner };
  const body = rule.variants?.get(label) ?? rule.body;
  if (body.hasSchema && rule.labels > 0)
    return { rule: body, schema: undefined, owner: { name: `${type} ${JSON.stringify(label)}` } };
  if (body.hasSchema && !parent.owner) return { rule: body, schema: undefined, owner: { name: type } };
  return { rule: body, schema: parent.schema, owner: parent.owner };
}

/** The names that a body accepts. */
export function knownNames({ rule, schema }: Shape): string[] {
  const declared = rule.hasSchema && schema ? [...schema.attributes.keys(), ...schema.blocks.keys()] : [];
  return [...rule.arguments.keys(), ...rule.blocks.keys(), ...declared].filter((name) => name !== "_");
}
