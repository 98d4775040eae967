// Whether two plans would do the same.
import { itemsAt, type Json, memberOf, membersOf, nodeAt, printGoJson, stringAt, withMember } from "../json/index.ts";
import { configAddress, type Plan, type ResourceChange } from "../plan/index.ts";
import { diff, flatten } from "../typejson/index.ts";
import { configuredResources } from "./build.ts";
import { type ReportInput, redactForReport } from "./hidden.ts";
import type { Row } from "./model.ts";
import { RowWriter } from "./rows.ts";

export interface Difference {
  /** An address, or a name such as `output.url` or `provider.aws`. */
  readonly subject: string;
  /** Such as `only the first plan has it: delete`. */
  readonly summary: string;
  /** From the first plan to the second. */
  readonly rows: readonly Row[];
}

const UNKNOWN: Json = { kind: "string", value: "\0unknown" };

/** Two unknowns in the same place are no difference. */
function settled(node: Json): Json {
  if (node.kind === "array") return { kind: "array", items: node.items.map(settled) };
  if (node.kind === "object")
    return { kind: "object", members: node.members.map(({ key, value }) => ({ key, value: settled(value) })) };
  return node.kind === "unknown" ? UNKNOWN : node;
}

function hasUnknown(node: Json): boolean {
  return (
    node.kind === "unknown" || itemsAt(node).some(hasUnknown) || membersOf(node).some(({ value }) => hasUnknown(value))
  );
}

function objectOf(members: Readonly<Record<string, Json | undefined>>): Json {
  return Object.entries(members).reduce((node: Json, [key, value]) => withMember(node, key, value), {
    kind: "object",
    members: [],
  });
}

/** In JSON syntax, a template has its text as a constant beside its references. */
function bare(node: Json): Json {
  if (node.kind === "array") return { kind: "array", items: node.items.map(bare) };
  if (itemsAt(node, "references").length > 0) return withMember(node, "constant_value", undefined);
  return node.kind === "object"
    ? {
        kind: "object",
        members: node.members.map(({ key, value }) => ({ key, value: key === "constant_value" ? value : bare(value) })),
      }
    : node;
}

function referencesIn(node: Json | undefined): string[] {
  return [
    ...itemsAt(node, "references").map((each) => stringAt(each) ?? ""),
    ...[...itemsAt(node), ...membersOf(node).map(({ value }) => value)].flatMap(referencesIn),
  ];
}

/** All that a plan will do, by subject. A redacted plan gives the same subjects in the same order. */
function effectsOf(plan: Plan): [string, Json][] {
  const configuration = memberOf(plan.document, "configuration");
  const blocks = configuredResources(memberOf(configuration, "root_module"));
  /** What is evaluated only at apply, and so may depend on variables in ways that no value shows. */
  const pending: Json[] = [];
  const later = (node: Json | undefined): Json | undefined => node && bare(pending[pending.push(node) - 1] as Json);
  const ofChange = ({
    actions,
    before,
    after,
    previousAddress,
    provider,
    document,
    parsedAddress,
  }: ResourceChange): Json => {
    const block = blocks.get(configAddress(parsedAddress));
    const sources = membersOf(after).flatMap(({ key, value }) =>
      hasUnknown(value) ? (later(nodeAt(block, ["expressions", key])) ?? []) : [],
    );
    return objectOf({
      actions: flatten(actions.join(", ")),
      provider: flatten(
        [
          provider.replace(/^registry\.(?:terraform\.io|opentofu\.org)\//, ""),
          stringAt(block, "provider_config_key") ?? [],
        ]
          .flat()
          .join(" as "),
      ),
      moved_from: previousAddress === undefined ? undefined : flatten(previousAddress),
      importing: nodeAt(document, ["change", "importing"]),
      before,
      after,
      unknown_from: flatten([...new Set(sources.flatMap(referencesIn))].sort()),
      provisioners: later(memberOf(block, "provisioners")),
    });
  };
  const changes = plan.changes.filter(({ kind }) => kind !== "no-op" && kind !== "open");
  const effects: [string, Json][] = [
    ...changes.map((change): [string, Json] => [
      change.address + (change.deposed ? ` (deposed ${change.deposed})` : ""),
      ofChange(change),
    ]),
    ...plan.deferred.map(({ change }): [string, Json] => [`${change.address} (deferred)`, ofChange(change)]),
    ...plan.outputs
      .filter(({ action }) => action !== "no-op")
      .map(({ name, actions, after }): [string, Json] => [
        `output.${name}`,
        objectOf({ actions: flatten(actions.join()), after }),
      ]),
    ...itemsAt(plan.document, "action_invocations").map((each): [string, Json] => [
      `${stringAt(each, "address")} ${printGoJson(memberOf(each, "lifecycle_action_trigger") ?? { kind: "null" })}`,
      objectOf({ actions: flatten("invoke"), values: memberOf(each, "config_values") }),
    ]),
  ];
  for (const { key, value } of effects.length > 0 ? membersOf(memberOf(configuration, "provider_config")) : []) {
    const expressions = later(memberOf(value, "expressions"));
    if (expressions) effects.push([`provider.${key}`, expressions]);
  }
  // A local value or a module may lead to any variable, and the plan does not say which.
  const references = new Set(pending.flatMap(referencesIn));
  const isIndirect = [...references].some(
    (each) =>
      each.startsWith("local.") ||
      each.startsWith("module.") ||
      (each.startsWith("var.") && nodeAt(configuration, ["root_module", "module_calls"])),
  );
  for (const [name, value] of plan.variables)
    if (isIndirect || references.has(`var.${name}`)) effects.push([`var.${name}`, objectOf({ value })]);
  return [...effects, ["the plan", flatten({ errored: plan.isErrored })]];
}

/** The verdict comes from the real values, and what is shown from the redacted ones. */
export function compareInputs(first: ReportInput, second: ReportInput): Difference[] {
  const redacted = redactForReport([first, second]).map(effectsOf);
  const [left, right] = [first, second].map(
    ({ plan }, side) =>
      new Map(effectsOf(plan).map(([subject, real], at) => [subject, { real, shown: redacted[side]?.[at] }])),
  );
  return [...new Set([...(left?.keys() ?? []), ...(right?.keys() ?? [])])].flatMap((key): Difference[] => {
    const [one, other] = [left?.get(key), right?.get(key)];
    const [subject = "", before] = one?.shown ?? other?.shown ?? [];
    const after = other?.shown?.[1];
    if (!one || !other || !before || !after)
      return [
        {
          subject,
          summary: `only the ${one ? "first" : "second"} plan has it${stringAt(before, "actions")?.replace(/^/, ": ") ?? ""}`,
          rows: [],
        },
      ];
    if (diff(settled(one.real), settled(other.real)).edits.length === 0) return [];
    const writer = new RowWriter(() => undefined);
    writer.change("", before, after);
    const rows = writer.rows.filter((row) => row.before !== "(known after apply)" || row.after !== row.before);
    return [{ subject, summary: rows.length > 0 ? "it differs" : "a secret differs", rows }];
  });
}
