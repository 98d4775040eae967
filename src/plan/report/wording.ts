// What all formats say alike.
import type { Counts, Entry, Instance, Kind, PlanReport, Row } from "./model.ts";

export const SIGNS: Readonly<Record<Kind, string>> = {
  delete: "-",
  replace: "±",
  forget: "/",
  other: "?",
  create: "+",
  update: "~",
  import: "←",
  move: "→",
  read: "·",
};

export const LABELS: Readonly<Record<Kind, string>> = {
  delete: "destroy",
  replace: "replace",
  forget: "forget",
  other: "do something unknown to",
  create: "create",
  update: "update",
  import: "import",
  move: "move",
  read: "read",
};

export function plural(count: number, noun: string): string {
  return `${count} ${noun}${count === 1 ? "" : "s"}`;
}

export function totalCounts(reports: readonly PlanReport[]): Counts {
  const keys = Object.keys(reports[0]?.counts ?? {}) as (keyof Counts)[];
  return Object.fromEntries(
    keys.map((key) => [key, reports.reduce((sum, { counts }) => sum + counts[key], 0)]),
  ) as Counts;
}

/** Such as `2 to destroy (1 deposed)`. */
export function countText(counts: Counts, kind: Kind): string {
  const [part, word] =
    kind === "delete"
      ? [Math.min(counts.deposed, counts.delete), "deposed"]
      : kind === "update"
        ? [counts.cosmetic, "only cosmetic"]
        : [0, ""];
  return `${counts[kind]} ${kind === "other" ? "with unknown actions" : `to ${LABELS[kind]}`}${part > 0 ? ` (${part} ${word})` : ""}`;
}

/** The engine's own last line. */
export function planLine(counts: Counts): string {
  const { add, change, destroy, forget, actions, outputs, deferred, drift } = counts;
  if (
    add + change + destroy + forget + actions + deferred + counts.import + counts.move + counts.read + counts.other ===
    0
  )
    return [
      drift > 0 && `${plural(drift, "object")} changed outside the engine.`,
      drift + outputs > 0 ? "No changes to resources." : "No changes.",
      outputs > 0 && `${plural(outputs, "output")} will change.`,
    ]
      .filter(Boolean)
      .join(" ");
  const parts = [
    counts.import > 0 && `${counts.import} to import`,
    `${add} to add`,
    `${change} to change`,
    `${destroy} to destroy`,
    forget > 0 && `${forget} to forget`,
  ];
  return `Plan: ${parts.filter(Boolean).join(", ")}.${actions > 0 ? ` Actions: ${actions} to invoke.` : ""}${deferred > 0 ? ` Deferred: ${deferred}.` : ""}`;
}

/** Beyond this many instances, runs of indexes are written as their ends. */
const LISTED = 24;

/** One text for each instance, or for each run of them. */
export function instanceTexts(instances: readonly Instance[]): string[] {
  const texts: string[] = [];
  let first = "";
  for (const [at, { address, remark }] of instances.entries()) {
    const previous = instances[at - 1];
    const follows =
      instances.length > LISTED &&
      !remark &&
      !previous?.remark &&
      previous?.address.replace(/\d+(?=\]$)/, (index) => String(Number(index) + 1)) === address;
    if (follows && previous?.address !== address) texts[texts.length - 1] = `${first} to ${address}`;
    else {
      first = address;
      texts.push(remark ? `${address} (${remark})` : address);
    }
  }
  return texts;
}

/** As `instanceTexts`, with only what tells one object from another. */
export function addressTexts(instances: readonly Instance[]): string[] {
  return instanceTexts(instances.map(({ address, isDeposed }) => ({ address, remark: isDeposed ? "deposed" : "" })));
}

/** What follows an entry's title. */
export function headline({ instances, verb }: Entry): string {
  const [only] = instances;
  return instances.length > 1
    ? `× ${instances.length}: each ${verb}`
    : `${verb}${only?.remark ? ` (${only.remark})` : ""}`;
}

/** A row without its sign, indentation and note. */
export function rowText({ label, before, after, isText }: Row): string {
  if (isText) return `│ ${label}`;
  const value = before !== undefined && after !== undefined ? `${before} → ${after}` : (before ?? after);
  return value === undefined ? label : `${label}${label && " = "}${value}`;
}

export function moduleName(module: string): string {
  return module || "root module";
}

export function otherDriftText({ otherDrift }: PlanReport): string {
  return `${plural(otherDrift, "other object")} drifted, with no bearing on this plan. --all-drift shows that too.`;
}
