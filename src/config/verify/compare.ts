import { appendTo } from "../../core/collections/index.ts";
import { type Diagnostic, error, type Location } from "../../core/diagnostics/index.ts";
import { type Owner, schemaRemedy } from "../decode/index.ts";
import type { Entry, Group } from "./normal-form.ts";

/** What tells two entries apart. Each diagnostic has the first one's position as its subject, and the second's as related. */
export function compareEntries(left: Entry, right: Entry): Diagnostic[] {
  const found: Diagnostic[] = [];
  compare(left, right, "", found);
  return found;
}

function at({ source, span }: Entry): Location {
  return span ? { source, span } : { source };
}

function different(summary: string, left: Entry, right: Entry): Diagnostic {
  return { ...error("verify/different", summary, "", at(left)), related: at(right) };
}

function undecided(summary: string, detail: string, left: Entry, right: Entry): Diagnostic {
  return { ...error("verify/cannot-tell", summary, detail, at(left)), related: at(right) };
}

function join(path: string, step: string): string {
  return path === "" || step === "" ? path + step : `${path}.${step}`;
}

function compare(left: Entry, right: Entry, parent: string, found: Diagnostic[]): void {
  if (left.digest === right.digest) return;
  const path = join(parent, left.step);
  if (left.groups && right.groups && left.step === right.step) {
    for (const name of new Set([...left.groups.keys(), ...right.groups.keys()])) {
      compareGroups(left, right, left.groups.get(name), right.groups.get(name), path, found);
    }
  } else if (left.groups || right.groups) {
    const form = ({ groups, step }: Entry): string => (groups ? `the block ${step}` : "an argument");
    found.push(
      different(`${parent || "The top level"} has ${form(left)} where the second has ${form(right)}`, left, right),
    );
  } else if (left.lenientDigest === right.lenientDigest) {
    const detail =
      'A JSON object fails if its computed keys collide or are sensitive, and a native one does not. In JSON, "${{ ... }}" is read as native syntax is.';
    found.push(undecided(`${path} has an object with computed keys`, detail, left, right));
  } else found.push(different(`${path} has another value`, left, right));
}

function compareGroups(
  left: Entry,
  right: Entry,
  leftGroup: Group | undefined,
  rightGroup: Group | undefined,
  path: string,
  found: Diagnostic[],
): void {
  const [lefts, rights] = [leftGroup?.entries ?? [], rightGroup?.entries ?? []];
  const order = leftGroup?.order || rightGroup?.order || false;
  const [leftRest, rightRest] = [without(lefts, rights), without(rights, lefts)];
  const open = [...leftRest, ...rightRest].find(({ undecidedBy }) => undecidedBy);
  if (open) {
    const summary = `${join(path, open.step)} may be a block or an argument`;
    found.push(undecided(summary, schemaRemedy(open.undecidedBy as Owner), lefts[0] ?? left, rights[0] ?? right));
    return;
  }
  if (leftRest.length === 0 && rightRest.length === 0) {
    const moved = order ? lefts.findIndex(({ digest }, place) => digest !== rights[place]?.digest) : -1;
    const [first, second] = [lefts[moved], rights[moved]];
    if (!first || !second) return;
    const summary = `${join(path, first.step)} stands at another place among its siblings`;
    found.push(
      typeof order === "boolean"
        ? different(summary, first, second)
        : undecided(summary, `In a set that would not matter. ${schemaRemedy(order)}`, first, second),
    );
    return;
  }
  const partners = new Map<string, Entry[]>();
  for (const entry of rightRest.toReversed()) appendTo(partners, entry.step, entry);
  for (const entry of leftRest) {
    const partner = partners.get(entry.step)?.pop();
    if (partner) compare(entry, partner, path, found);
    else found.push(different(`${join(path, entry.step)} is only in the first`, entry, right));
  }
  for (const entry of [...partners.values()].flat().reverse())
    found.push(different(`${join(path, entry.step)} is only in the second`, left, entry));
}

/** The entries that remain when each of `others` takes away one with its digest. */
function without(entries: readonly Entry[], others: readonly Entry[]): Entry[] {
  const counts = new Map<number, number>();
  for (const { digest } of others) counts.set(digest, (counts.get(digest) ?? 0) + 1);
  return entries.filter(({ digest }) => {
    const count = counts.get(digest) ?? 0;
    counts.set(digest, count - 1);
    return count <= 0;
  });
}
