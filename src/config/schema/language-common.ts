import { BOOL, NUMBER, STRING } from "../../core/value/index.ts";
import { type ArgumentRule, type BlockRule, type BodyRule, block, body, NEVER, type Since, single } from "./rules.ts";

// The parts of the language table that several kinds of file share.

export const TEMPLATE: ArgumentRule = { reading: "template" };
export const REQUIRED_TEMPLATE: ArgumentRule = { reading: "template", required: true };
export const COUNT: ArgumentRule = { reading: "template", type: NUMBER, holds: "count" };
export const INSTANCES: ArgumentRule = { reading: "template", holds: "instances" };
export const COLLECTION: ArgumentRule = { reading: "template", holds: "collection" };
export const LITERAL: ArgumentRule = { reading: "literal" };
export const LITERAL_STRING: ArgumentRule = { reading: "literal", type: STRING };
export const VERSIONS: ArgumentRule = { ...LITERAL_STRING, holds: "versions" };
export const LITERAL_BOOL: ArgumentRule = { reading: "literal", type: BOOL };
export const LITERAL_VALUE: ArgumentRule = { reading: "literal", keepsType: true };
export const REQUIRED_REFERENCE: ArgumentRule = { reading: "reference", required: true };
export const REFERENCES: ArgumentRule = { reading: "references", mayBeQuoted: true };

export function keyword(...keywords: string[]): ArgumentRule {
  return { reading: "keyword", keywords };
}

/** A body of freely named arguments. */
export function freeArguments(rule: ArgumentRule): BodyRule {
  return body({}, {}, { rest: rule, isSingleObject: true });
}

export const CONDITION: BlockRule = block(
  0,
  body({ condition: { ...REQUIRED_TEMPLATE, type: BOOL, holds: "condition" }, error_message: REQUIRED_TEMPLATE }),
);

export const BY_SCHEMA = { rest: TEMPLATE, hasSchema: true } as const;

const schemaBlocks = new Map<string, BlockRule>();

/** The body of a block that a provider declares. */
export const SCHEMA_BODY: BodyRule = { arguments: new Map(), blocks: schemaBlocks, ...BY_SCHEMA };

export const DYNAMIC_BLOCK: BlockRule = block(
  1,
  body(
    { for_each: { ...COLLECTION, required: true }, labels: TEMPLATE, iterator: { reading: "reference" } },
    { content: single(SCHEMA_BODY) },
  ),
);

schemaBlocks.set("dynamic", DYNAMIC_BLOCK);

/** `_` holds what the provider declares under a name that the language also uses. */
export const PROVIDER_BLOCKS = { dynamic: DYNAMIC_BLOCK, _: single(SCHEMA_BODY) } as const;

export function providerReference(since: Since): ArgumentRule {
  return { reading: "reference", mayBeQuoted: true, anyIndex: since(NEVER, 9) };
}

export function providerMap(since: Since): ArgumentRule {
  return { ...providerReference(since), reading: "reference-map" };
}

export function providerBlock(since: Since): BlockRule {
  const args = {
    alias: { ...LITERAL_STRING, holds: "name" } as const,
    version: VERSIONS,
    for_each: since(NEVER, 9) && INSTANCES,
  };
  const reserved = ["count", "depends_on", "for_each", "source", "lifecycle", "locals"];
  return block(1, body(args, PROVIDER_BLOCKS, { ...BY_SCHEMA, reserved }), { schema: "provider" });
}

export function variableBlock(since: Since): BlockRule {
  const args = {
    type: { reading: "type" } as const,
    default: LITERAL_VALUE,
    description: LITERAL_STRING,
    sensitive: LITERAL_BOOL,
    nullable: since(1, 0) && LITERAL_BOOL,
    ephemeral: since(10, 11) && LITERAL_BOOL,
    deprecated: since(15, 10) && LITERAL_STRING,
    const: since(15, 12) && LITERAL_BOOL,
  };
  const message: ArgumentRule = { ...REQUIRED_TEMPLATE, mayBePlainText: true };
  const validation = {
    ...CONDITION,
    body: { ...CONDITION.body, arguments: new Map(CONDITION.body.arguments).set("error_message", message) },
  };
  return block(1, body(args, { validation }), { isNamed: true, inOverride: "merged" });
}
