import { BOOL, NUMBER, STRING } from "../../core/value/index.ts";
import {
  BY_SCHEMA,
  COLLECTION,
  CONDITION,
  COUNT,
  freeArguments,
  INSTANCES,
  keyword,
  LITERAL_BOOL,
  LITERAL_STRING,
  PROVIDER_BLOCKS,
  providerBlock,
  providerMap,
  providerReference,
  REFERENCES,
  REQUIRED_REFERENCE,
  REQUIRED_TEMPLATE,
  SCHEMA_BODY,
  TEMPLATE,
  VERSIONS,
  variableBlock,
} from "./language-common.ts";
import { connectionBlock, provisionerBlock, settingsBlock } from "./language-settings.ts";
import type { SchemaKind } from "./provider-schema.ts";
import { type ArgumentRule, type BlockRule, type BodyRule, block, body, NEVER, type Since, single } from "./rules.ts";

const CONDITIONAL: ArgumentRule = { reading: "template", type: BOOL };
const NO_OVERRIDE = { inOverride: "refused" } as const;
const INDEXED_REFERENCES: ArgumentRule = { reading: "references", anyIndex: true };

function lifecycle(since: Since, isManaged: boolean): BlockRule {
  const managed = {
    create_before_destroy: LITERAL_BOOL,
    prevent_destroy: since(NEVER, 12) ? CONDITIONAL : LITERAL_BOOL,
    destroy: since(NEVER, 12) ? CONDITIONAL : since(16, NEVER) && LITERAL_BOOL,
    ignore_changes: { ...REFERENCES, reading: "all-or-references" } as const,
    replace_triggered_by: since(2, 0) && INDEXED_REFERENCES,
  };
  const changes = since(16, NEVER) ? ["create", "update", "destroy"] : ["create", "update"];
  const events = changes.flatMap((change) => [`before_${change}`, `after_${change}`]);
  const trigger = body({
    events: { reading: "keywords", keywords: events, required: true },
    actions: { ...INDEXED_REFERENCES, required: true },
    condition: CONDITIONAL,
    on_failure: since(16, NEVER) && keyword("halt", "taint", "continue"),
  });
  const condition = since(2, 0) && CONDITION;
  return single(
    body(
      { enabled: since(NEVER, 11) && CONDITIONAL, ...(isManaged && managed) },
      {
        precondition: condition,
        postcondition: condition,
        action_trigger: isManaged && since(14, NEVER) && block(0, trigger, { isOrdered: true }),
      },
    ),
  );
}

function moduleCall(since: Since): BlockRule {
  const location: ArgumentRule = { reading: since(15, 8) ? "template" : "literal", type: STRING };
  const args = {
    source: { ...location, required: true },
    version: { ...location, holds: "versions" } as const,
    count: COUNT,
    for_each: INSTANCES,
    depends_on: REFERENCES,
    providers: providerMap(since),
    ignore_nested_deprecations: since(15, NEVER) && CONDITIONAL,
  };
  const blocks = {
    _: single(freeArguments(TEMPLATE)),
    lifecycle: since(NEVER, 11) && single(body({ enabled: CONDITIONAL })),
  };
  return block(1, body(args, blocks, { rest: TEMPLATE, reserved: ["lifecycle", "locals", "provider"] }), {
    isNamed: true,
    inOverride: "merged",
  });
}

function output(since: Since): BlockRule {
  const args = {
    value: REQUIRED_TEMPLATE,
    type: since(15, NEVER) && ({ reading: "type" } as const),
    depends_on: REFERENCES,
    description: LITERAL_STRING,
    sensitive: LITERAL_BOOL,
    ephemeral: since(10, 11) && LITERAL_BOOL,
    deprecated: since(15, 10) && LITERAL_STRING,
  };
  return block(1, body(args, { precondition: since(2, 0) && CONDITION }), { isNamed: true, inOverride: "merged" });
}

/** The top level of a `.tf` or `.tofu` file. */
export function moduleFile(since: Since): BodyRule {
  const provider = providerReference(since);
  const repetition = { count: COUNT, for_each: INSTANCES, provider };
  const connection = connectionBlock();
  const provisioner = provisionerBlock(connection);
  const resource = (schema: SchemaKind, blocks: Record<string, BlockRule> = {}): BlockRule => {
    const all = { ...PROVIDER_BLOCKS, lifecycle: lifecycle(since, schema === "resource"), ...blocks };
    return block(2, body({ ...repetition, depends_on: REFERENCES }, all, { ...BY_SCHEMA, reserved: ["locals"] }), {
      schema,
      isNamed: true,
      // Terraform ignores an ephemeral resource in an override file.
      inOverride: schema !== "ephemeral" || since(NEVER, 11) ? "merged" : undefined,
    });
  };
  const data = resource("data");
  const removal = body(
    { from: REQUIRED_REFERENCE },
    {
      lifecycle: since(7, 10) && single(body({ destroy: LITERAL_BOOL })),
      provisioner: since(9, 10) && provisioner,
      connection: since(9, NEVER) && connection,
    },
  );
  const importing = body({
    to: { ...REQUIRED_REFERENCE, anyIndex: true },
    id: since(6, 0) ? TEMPLATE : LITERAL_STRING,
    identity: since(12, 12) && TEMPLATE,
    for_each: since(7, 7) && COLLECTION,
    provider,
  });
  // All but its own argument is left for other software to define, and may be a block.
  const compatibility = body({ opentofu: VERSIONS }, {}, { rest: TEMPLATE, hasSchema: true });
  const edition = body(
    { edition: keyword("tofu2024"), experiments: { reading: "keywords" } },
    { compatible_with: block(0, compatibility) },
  );
  const action = block(2, body(repetition, { config: single(SCHEMA_BODY) }), {
    schema: "action",
    isNamed: true,
    symbols: since(16, NEVER) ? ["caller"] : [],
  });
  return body(
    {},
    {
      terraform: settingsBlock(since),
      language: since(NEVER, 12) && block(0, edition),
      provider: providerBlock(since),
      variable: variableBlock(since),
      locals: block(0, freeArguments(TEMPLATE)),
      output: output(since),
      module: moduleCall(since),
      resource: resource("resource", { connection, provisioner }),
      data,
      ephemeral: since(10, 11) && resource("ephemeral"),
      action: since(14, NEVER) && action,
      moved: since(1, 0) && block(0, body({ from: REQUIRED_REFERENCE, to: REQUIRED_REFERENCE }), NO_OVERRIDE),
      removed: since(7, 7) && block(0, removal, since(NEVER, 7) ? NO_OVERRIDE : {}),
      import: since(5, 0) && block(0, importing, NO_OVERRIDE),
      check:
        since(5, 0) &&
        block(1, body({}, { data: { ...data, isSingle: true }, assert: CONDITION }), { isNamed: true, ...NO_OVERRIDE }),
    },
  );
}

/** The top level of a `.tfquery.hcl` file. */
export function queryFile(since: Since): BodyRule {
  const args = {
    provider: { ...providerReference(since), required: true },
    count: COUNT,
    for_each: INSTANCES,
    limit: { reading: "template", type: NUMBER } as const,
    include_resource: CONDITIONAL,
  };
  return body(
    {},
    {
      list: block(2, body(args, { config: single(SCHEMA_BODY) }), { schema: "list" }),
      provider: providerBlock(since),
      variable: variableBlock(since),
      locals: block(0, freeArguments(TEMPLATE)),
    },
  );
}
