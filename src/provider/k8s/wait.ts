import { setTimeout as sleep } from "node:timers/promises";
import { itemsAt, type Json, nodeAt, stringAt } from "../../core/json/index.ts";

const UNITS: Readonly<Record<string, number>> = { h: 3600, m: 60, s: 1, ms: 0.001 };
const PART = /(\d+(?:\.\d+)?)(h|ms|m|s)/g;

/** The seconds of a duration such as `1m30s`. */
export function parseDuration(text: string): number | undefined {
  if (text === "" || text.replace(PART, "") !== "") return undefined;
  return [...text.matchAll(PART)].reduce((sum, [, amount, unit = ""]) => sum + Number(amount) * (UNITS[unit] ?? 0), 0);
}

/** Asks until there is a result, at growing intervals. Gives `undefined` when the time is up. */
export async function poll<T>(
  seconds: number,
  signal: AbortSignal,
  ask: () => Promise<T | undefined>,
): Promise<T | undefined> {
  const deadline = performance.now() + seconds * 1000;
  for (let pause = 100; ; pause = Math.min(pause * 1.5, 3000)) {
    const result = await ask();
    const left = deadline - performance.now();
    if (result !== undefined || left <= 0) return result;
    await sleep(Math.min(pause, left), undefined, { signal });
  }
}

export interface Condition {
  readonly condition: string;
  readonly status: string;
}

/** Why an object does not meet a condition yet, if it does not. A condition from before the latest change does not count. */
export function unmet(
  object: Json | undefined,
  { condition: type, status }: Condition,
  conceal: (text: string) => string,
): string | undefined {
  const number = (node: Json | undefined): number | undefined =>
    node?.kind === "number" ? Number(node.text) : undefined;
  const same = (given: string | undefined, wanted: string): boolean => given?.toLowerCase() === wanted.toLowerCase();
  const condition = itemsAt(object, "status", "conditions").find((each) => same(stringAt(each, "type"), type));
  if (!condition) return `It has no condition ${type}.`;
  const observed =
    number(nodeAt(condition, ["observedGeneration"])) ?? number(nodeAt(object, ["status", "observedGeneration"]));
  if ((observed ?? Infinity) < (number(nodeAt(object, ["metadata", "generation"])) ?? 0))
    return `Its condition ${type} is from before the latest change.`;
  const reason = stringAt(condition, "reason");
  return same(stringAt(condition, "status"), status)
    ? undefined
    : `Its condition ${type} is ${stringAt(condition, "status")}${reason ? ` (${conceal(reason)})` : ""}.`;
}
