import { BOOL, STRING } from "../../core/value/index.ts";
import { freeArguments, LITERAL, LITERAL_BOOL, LITERAL_STRING, TEMPLATE, VERSIONS } from "./language-common.ts";
import {
  type ArgumentRule,
  type BlockRule,
  type BodyRule,
  block,
  body,
  each,
  NEVER,
  type Since,
  single,
} from "./rules.ts";

/** The built-in backends and the blocks that each has. No engine lists these, and all else in them is an argument. */
const BACKEND_BLOCKS: Readonly<Record<string, readonly string[]>> = {
  azurerm: [],
  consul: [],
  cos: ["assume_role"],
  gcs: [],
  http: [],
  inmem: [],
  kubernetes: ["exec"],
  local: [],
  oci: [],
  oss: ["assume_role"],
  pg: [],
  remote: ["workspaces"],
  s3: [],
};

const KEY_PROVIDER_BLOCKS: Readonly<Record<string, readonly string[]>> = {
  aws_kms: ["endpoints"],
  azure_vault: [],
  external: [],
  gcp_kms: [],
  openbao: [],
  pbkdf2: [],
};

/** A block whose first label names a built-in type. For any other type, nothing tells a block from an argument. */
function builtInTypes(
  labels: number,
  types: Readonly<Record<string, readonly string[]>>,
  args: Record<string, ArgumentRule>,
  rest: ArgumentRule,
): BlockRule {
  const nested = block(0, body({}, {}, { rest }));
  const variants = Object.entries(types).map(([type, blocks]): [string, BodyRule] => [
    type,
    body(args, Object.fromEntries(blocks.map((name) => [name, nested])), { rest }),
  ]);
  return block(labels, body(args, {}, { rest, hasSchema: true }), { variants: new Map(variants) });
}

function encryption(): BlockRule {
  const fallbacks = new Map<string, BlockRule>();
  const method: ArgumentRule = { reading: "reference" };
  fallbacks.set("fallback", block(0, { ...body({ method }), blocks: fallbacks }));
  const target: BodyRule = { ...body({ method, enforced: LITERAL_BOOL }), blocks: fallbacks };
  const keys: ArgumentRule = { reading: "reference-or-template" };
  const keyProvider = { encrypted_metadata_alias: LITERAL_STRING, chain: keys };
  return block(
    0,
    body(
      {},
      {
        key_provider: builtInTypes(2, KEY_PROVIDER_BLOCKS, keyProvider, TEMPLATE),
        method: builtInTypes(2, { aes_gcm: [], external: [], unencrypted: [] }, { keys }, TEMPLATE),
        state: block(0, target),
        plan: block(0, target),
        remote_state_data_sources: block(
          0,
          body({}, { default: block(0, target), remote_state_data_source: block(1, target) }),
        ),
      },
    ),
  );
}

/** The `terraform` block. */
export function settingsBlock(since: Since): BlockRule {
  const setting: ArgumentRule = { reading: since(NEVER, 8) ? "template" : "literal", dependsOnEngine: true };
  const unlisted = { rest: LITERAL, hasSchema: true };
  return block(
    0,
    body(
      {
        required_version: VERSIONS,
        experiments: { reading: "keywords" },
        language: { reading: "keyword", keywords: ["TF2021"] },
      },
      {
        required_providers: block(0, freeArguments({ reading: "requirement" })),
        backend: builtInTypes(1, BACKEND_BLOCKS, {}, setting),
        cloud:
          since(1, 0) &&
          block(
            0,
            body(
              each("organization hostname token", setting),
              {
                workspaces: block(0, body(each("name project tags", setting), {}, { isReadByInit: true })),
              },
              { isReadByInit: true },
            ),
          ),
        provider_meta: block(1, freeArguments(LITERAL)),
        // Only builds with experiments accept it.
        state_store: since(16, NEVER) && block(1, body({}, { provider: block(1, body({}, {}, unlisted)) }, unlisted)),
        encryption: since(NEVER, 7) && encryption(),
      },
    ),
  );
}

export function connectionBlock(): BlockRule {
  const names = [
    "type user password host port timeout script_path private_key certificate agent agent_identity host_key target_platform",
    "bastion_host bastion_host_key bastion_port bastion_user bastion_password bastion_private_key bastion_certificate",
    "proxy_scheme proxy_host proxy_port proxy_user_name proxy_user_password https insecure use_ntlm cacert",
  ];
  return single(body(each(names.join(" "), TEMPLATE)));
}

export function provisionerBlock(connection: BlockRule): BlockRule {
  const meta: Record<string, ArgumentRule> = {
    when: { reading: "keyword", keywords: ["create", "destroy"], mayBeQuoted: true },
    on_failure: { reading: "keyword", keywords: ["continue", "fail"], mayBeQuoted: true },
  };
  const withArguments = (args: Record<string, ArgumentRule>): BodyRule =>
    body({ ...meta, ...args }, { connection, _: single(body(args)) });
  const text: ArgumentRule = { ...TEMPLATE, type: STRING };
  const texts = (kind: "list" | "map"): ArgumentRule => ({ ...TEMPLATE, type: { kind, element: STRING } });
  const required = { ...text, required: true };
  const local = {
    command: required,
    working_dir: text,
    interpreter: texts("list"),
    environment: texts("map"),
    quiet: { ...TEMPLATE, type: BOOL },
  };
  const variants = new Map([
    ["file", withArguments({ destination: required, ...each("source content", text) })],
    ["local-exec", withArguments(local)],
    ["remote-exec", withArguments({ script: text, ...each("inline scripts", texts("list")) })],
  ]);
  const unlisted = { rest: TEMPLATE, hasSchema: true };
  return block(1, body(meta, { connection, _: single(body({}, {}, unlisted)) }, unlisted), {
    variants,
    isOrdered: true,
  });
}
