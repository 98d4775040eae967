// What a JSON plan or state must look like, as far as anything here relies on it. Other fields may hold anything.
import type { Json } from "../../core/json/index.ts";
import type { Path } from "../../core/value/index.ts";

/** A list has one shape for its items. In an object, `*` is for every key, and a key with `!` is required. */
type Shape = "string" | "bool" | "object" | readonly [Shape] | (() => Shape) | { readonly [key: string]: Shape };

const CHANGE: Shape = { "actions!": ["string"], importing: "object", generated_config: "string" };
const NAMED = {
  "address!": "string",
  mode: "string",
  type: "string",
  name: "string",
  provider_name: "string",
} as const;
const RESOURCE_CHANGE: Shape = {
  ...NAMED,
  previous_address: "string",
  deposed: "string",
  action_reason: "string",
  "change!": CHANGE,
};
const MODULE: Shape = { resources: [{ ...NAMED, values: "object" }], child_modules: [() => MODULE] };
const VALUES: Shape = { outputs: { "*": { sensitive: "bool" } }, root_module: MODULE };
const CONFIGURED: Shape = {
  outputs: { "*": { sensitive: "bool", expression: "object" } },
  resources: [{ "address!": "string", expressions: "object" }],
  variables: { "*": { sensitive: "bool" } },
  module_calls: { "*": { expressions: "object", module: () => CONFIGURED } },
};
const VERSIONED = { format_version: "string", terraform_version: "string", checks: ["object"] } as const;

export const STATE: Shape = { ...VERSIONED, values: VALUES };

export const PLAN: Shape = {
  ...VERSIONED,
  variables: { "*": "object" },
  planned_values: VALUES,
  resource_changes: [RESOURCE_CHANGE],
  resource_drift: [RESOURCE_CHANGE],
  deferred_changes: [{ "resource_change!": RESOURCE_CHANGE }],
  output_changes: { "*": CHANGE },
  action_invocations: ["object"],
  prior_state: STATE,
  configuration: { provider_config: { "*": "object" }, root_module: CONFIGURED },
  relevant_attributes: [{ resource: "string" }],
  errored: "bool",
  complete: "bool",
  applyable: "bool",
};

export interface Misfit {
  readonly node: Json;
  readonly path: Path;
  readonly expected: string;
}

/** The first part that does not have its shape. As in Go, null stands for an absent field. */
export function findMisfit(node: Json, given: Shape): Misfit | undefined {
  const shape = typeof given === "function" ? given() : given;
  const kind = typeof shape === "string" ? shape : Array.isArray(shape) ? "array" : "object";
  if (node.kind !== kind)
    return {
      node,
      path: [],
      expected: { string: "a string", bool: "true or false", array: "a list", object: "an object" }[kind],
    };
  if (typeof shape === "string") return undefined;
  const within = (step: string | number, inner: Json, wanted: Shape): Misfit | undefined => {
    const misfit = findMisfit(inner, wanted);
    return misfit && { ...misfit, path: [step, ...misfit.path] };
  };
  const fields = shape as Readonly<Record<string, Shape>>;
  for (const [at, item] of node.kind === "array" ? node.items.entries() : []) {
    const misfit = within(at, item, fields[0] as Shape);
    if (misfit) return misfit;
  }
  if (node.kind !== "object") return undefined;
  for (const { key, value } of node.members) {
    const wanted = fields["*"] ?? (value.kind !== "null" && Object.hasOwn(fields, key) ? fields[key] : undefined);
    const misfit = wanted && within(key, value, wanted);
    if (misfit) return misfit;
  }
  for (const name in fields) {
    if (!name.endsWith("!")) continue;
    const key = name.slice(0, -1);
    const value = node.members.find((member) => member.key === key)?.value;
    const misfit = value ? within(key, value, fields[name] as Shape) : { node, path: [key], expected: "present" };
    if (misfit) return misfit;
  }
  return undefined;
}
