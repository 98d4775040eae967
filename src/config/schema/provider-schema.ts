import { innerTypes, type ObjectType, type Type } from "../../core/value/index.ts";

export type Nesting = "single" | "group" | "list" | "set" | "map";

export const ATTRIBUTE_FLAGS = ["required", "optional", "computed", "sensitive", "write_only", "deprecated"] as const;

export type AttributeFlag = (typeof ATTRIBUTE_FLAGS)[number];

export interface AttributeSchema {
  readonly type: Type;
  readonly flags: readonly AttributeFlag[];
  /** For a nested attribute type: its own attributes, from which `type` follows. */
  readonly nested?: NestedSchema;
}

export interface NestedSchema {
  readonly nesting: Nesting;
  readonly minItems: number;
  /** Zero is no limit. */
  readonly maxItems: number;
  readonly block: BlockSchema;
}

export interface BlockSchema {
  readonly attributes: ReadonlyMap<string, AttributeSchema>;
  readonly blocks: ReadonlyMap<string, NestedSchema>;
}

export interface VersionedSchema {
  readonly version: number;
  readonly block: BlockSchema;
}

export const SCHEMA_KINDS = ["provider", "resource", "data", "ephemeral", "action", "list", "identity"] as const;

export type SchemaKind = (typeof SCHEMA_KINDS)[number];

/** What one provider declares. The provider's own configuration has the name `""`. */
export interface ProviderSchema {
  get(kind: SchemaKind, name: string): VersionedSchema | undefined;
  names(kind: SchemaKind): readonly string[];
}

/** An attribute with a nested type. Its fields may be left out unless they are required. */
export function nestedAttribute(nested: NestedSchema, flags: readonly AttributeFlag[]): AttributeSchema {
  const fields = [...nested.block.attributes];
  const object: Type = {
    kind: "object",
    attributes: new Map(fields.map(([name, { type }]) => [name, type])),
    optional: new Set(fields.filter(([, field]) => !field.flags.includes("required")).map(([name]) => name)),
  };
  const { nesting } = nested;
  return {
    type: nesting === "single" || nesting === "group" ? object : { kind: nesting, element: object },
    flags,
    nested,
  };
}

const blockForms = new WeakMap<AttributeSchema, NestedSchema>();

/** The blocks that may stand for a list or set of objects in native syntax. `root` is the whole resource's schema. */
export function blockForm(attribute: AttributeSchema, root: BlockSchema): NestedSchema | undefined {
  const { type } = attribute;
  if ((type.kind !== "list" && type.kind !== "set") || type.element.kind !== "object" || !isLegacy(root))
    return undefined;
  let form = blockForms.get(attribute);
  if (!form) {
    form = { nesting: type.kind, minItems: 0, maxItems: 0, block: fieldsAsBlock(type.element) };
    blockForms.set(attribute, form);
  }
  return form;
}

function fieldsAsBlock({ attributes }: ObjectType): BlockSchema {
  return {
    attributes: new Map([...attributes].map(([name, type]) => [name, { type, flags: ["optional"] }])),
    blocks: new Map(),
  };
}

const legacySchemas = new WeakMap<BlockSchema, boolean>();

/** The engine allows block syntax for attributes only in a schema that the old plugin SDK could have written. */
function isLegacy(schema: BlockSchema): boolean {
  let result = legacySchemas.get(schema);
  if (result === undefined) {
    result =
      [...schema.attributes.values()].every(({ type, nested }) => !nested && isLegacyType(type)) &&
      [...schema.blocks.values()].every(({ block }) => isLegacy(block));
    legacySchemas.set(schema, result);
  }
  return result;
}

function isLegacyType(type: Type): boolean {
  if (type.kind === "object" || type.kind === "tuple") return false;
  return type.kind !== "map" || innerTypes(type)[0]?.kind !== "object";
}
