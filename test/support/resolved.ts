// Compares what `resolve` calls known with a real plan.
import { exact } from "./engine.ts";

/** A way in which a provider plans attributes otherwise than they are written. */
export interface Rewrite {
  /** Each is a resource's type, `*` for any type, or `output`, and then names: `aws_lb.access_logs.prefix`. */
  readonly attributes: readonly string[];
  readonly reason: string;
  /** Whether the plan has what the reason says. */
  explains(ours: unknown, planned: unknown): boolean;
}

interface Tally {
  /** Known strings, numbers, booleans, nulls and empty collections. */
  readonly count: number;
  /** For each rewritten value, the attribute as it is listed. */
  readonly rewritten: readonly string[];
  readonly differences: readonly string[];
}

export const UNKNOWN = Symbol("unknown");
const NOTHING: Tally = { count: 0, rewritten: [], differences: [] };

const isNested = (value) => typeof value === "object" && value !== null;
const show = (value) => JSON.stringify(value, (_, each) => (each === UNKNOWN ? "(unknown)" : each));

function sum(tallies: readonly Tally[]): Tally {
  return {
    count: tallies.reduce((total, { count }) => total + count, 0),
    rewritten: tallies.flatMap(({ rewritten }) => rewritten),
    differences: tallies.flatMap(({ differences }) => differences),
  };
}

/** A value with `UNKNOWN` wherever its mask says so. */
function masked(value, mask) {
  if (mask === true) return UNKNOWN;
  if (!isNested(value)) return value;
  if (Array.isArray(value)) return value.map((item, at) => masked(item, mask?.[at]));
  const keys = Object.keys({ ...value, ...(mask || {}) });
  return Object.fromEntries(keys.map((key) => [key, masked(value[key], mask?.[key])]));
}

/** The type of a block or a nested attribute of `providers schema -json`, in the JSON form of types. */
function typeOf({ type, block, nested_type, nesting_mode, attributes }) {
  if (type || nested_type) return type ?? typeOf(nested_type);
  const members = Object.entries({ ...attributes, ...block?.attributes, ...block?.block_types });
  const object = ["object", Object.fromEntries(members.map(([name, each]) => [name, typeOf(each as never)]))];
  return ["list", "set", "map"].includes(nesting_mode) ? [nesting_mode, object] : object;
}

/** Gives each row a column of its own that agrees with it, if that can be done. */
function pairUp(table: readonly (readonly Tally[])[]): Tally[] | undefined {
  const rowOf = new Map<number, number>();
  const place = (row: number, tried: Set<number>): boolean =>
    table[row].some(({ differences }, column) => {
      if (differences.length > 0 || tried.has(column)) return false;
      tried.add(column);
      if (rowOf.has(column) && !place(rowOf.get(column) as number, tried)) return false;
      rowOf.set(column, row);
      return true;
    });
  if (!table.every((_, row) => place(row, new Set()))) return undefined;
  return [...rowOf].map(([column, row]) => table[row][column]);
}

interface Rules {
  readonly rewrites: readonly Rewrite[];
  /** The types of the plan's resources, by name. */
  readonly resources: ReadonlyMap<string, ReturnType<typeof typeOf>>;
}

function compare(ours, planned, type, at: { where: string; attribute: string }, rules: Rules): Tally {
  if (ours === UNKNOWN) return NOTHING;
  const differs = (): Tally => {
    const rewrite = rules.rewrites
      .flatMap(({ attributes, explains }) => (explains(ours, planned) ? attributes : []))
      .find((each) => each === at.attribute || each === at.attribute.replace(/^(?!output\.)\w+\./, "*."));
    return rewrite
      ? { ...NOTHING, count: 1, rewritten: [rewrite] }
      : { ...NOTHING, count: 1, differences: [`${at.where}: ${show(ours)}, but the plan has ${show(planned)}`] };
  };
  if (!isNested(ours)) return ours === planned ? { ...NOTHING, count: 1 } : differs();
  if (!isNested(planned) || Array.isArray(ours) !== Array.isArray(planned)) return differs();
  const keys = Object.keys(ours);
  if (keys.length !== Object.keys(planned).length || !keys.every((key) => Object.hasOwn(planned, key)))
    return differs();
  if (keys.length === 0) return { ...NOTHING, count: 1 };
  // A plan gives no type for a partly unknown output. A whole resource in one is told by the names of its attributes.
  for (const [attribute, resource] of type ? [] : rules.resources)
    if (Object.keys(resource[1]).sort().join() === keys.toSorted().join())
      return compare(ours, planned, resource, { ...at, attribute }, rules);
  const [kind, inner] = Array.isArray(type) ? type : [];
  const isNamed = kind !== "map" && !Array.isArray(ours);
  const member = (key: string, other: string): Tally =>
    compare(
      ours[key],
      planned[other],
      kind === "object" || kind === "tuple" ? inner[key] : inner,
      { where: `${at.where}.${key}`, attribute: isNamed ? `${at.attribute}.${key}` : at.attribute },
      rules,
    );
  if (kind !== "set") return sum(keys.map((key) => member(key, key)));
  const pairs = pairUp(keys.map((key) => keys.map((other) => member(key, other))));
  return pairs ? sum(pairs) : differs();
}

/**
 * Compares the JSON of `resolve` with that of a plan that starts from no state. `schemas` is the parsed output of
 * `providers schema -json`. A known value that the plan leaves unknown is a difference too.
 */
export function compareWithPlan(resolvedText: string, planText: string, schemas, rewrites: readonly Rewrite[] = []) {
  const [{ planned_values, unresolved }, plan] = [exact(resolvedText), exact(planText)];
  const within = (module) => [...(module.resources ?? []), ...(module.child_modules ?? []).flatMap(within)];
  const instances = within(planned_values.root_module);
  const changes = (plan.resource_changes ?? []).filter(({ mode }) => mode === "managed");
  const identity = ({ address, type, name, index, provider_name }) =>
    [address, type, name, index, provider_name].map((each) => show(each)).join(" ");
  const sameNames = (ours: string[], planned: string[]): string[] => [
    ...ours.filter((each, at) => ours.indexOf(each) !== at).map((each) => `${each} is there twice`),
    ...ours.filter((each) => !planned.includes(each)).map((each) => `${each} is not in the plan`),
    ...planned.filter((each) => !ours.includes(each)).map((each) => `${each} is only in the plan`),
  ];
  const [ourOutputs, plannedOutputs] = [planned_values.outputs ?? {}, plan.output_changes ?? {}];
  const names = [
    ...unresolved.filter(({ mode }) => mode !== "data").map(({ address, reason }) => `${address}: ${reason}`),
    ...sameNames(instances.map(identity), changes.map(identity)),
    ...sameNames(Object.keys(ourOutputs), Object.keys(plannedOutputs)),
  ];
  const after = ({ after, after_unknown }) => masked(after, after_unknown);
  const resources = new Map<string, unknown>(
    changes.map(({ type, provider_name }) => [
      type,
      typeOf(schemas.provider_schemas[provider_name].resource_schemas[type]),
    ]),
  );
  const rules = { rewrites, resources };
  const values = sum(
    instances.map(({ address, type, values, unknown_values }) => {
      const change = changes.find((each) => each.address === address)?.change;
      if (!change) return NOTHING;
      const at = { where: address, attribute: type };
      return compare(masked(values, unknown_values), after(change), resources.get(type), at, rules);
    }),
  );
  const outputs = sum(
    Object.keys(ourOutputs).map((name) => {
      const { value, partial_value, unknown_values } = ourOutputs[name];
      if (!plannedOutputs[name]) return NOTHING;
      const ours = masked(unknown_values === undefined ? value : partial_value, unknown_values);
      const at = { where: `output.${name}`, attribute: `output.${name}` };
      return compare(ours, after(plannedOutputs[name]), plan.planned_values.outputs?.[name]?.type, at, rules);
    }),
  );
  return {
    instances: instances.length,
    values: values.count,
    outputs: outputs.count,
    rewritten: [...values.rewritten, ...outputs.rewritten],
    differences: [...names, ...values.differences, ...outputs.differences],
  };
}
