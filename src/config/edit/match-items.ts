// Tells which item of an edited list each old one became.
import { diffArrays } from "diff";
import { appendTo } from "../../core/collections/index.ts";

export interface Likeness<Item> {
  /** The same for items that mean the same. */
  digest(item: Item): string;
  /** The digests of its parts. The more two items share, the likelier one is the other, edited. */
  parts(item: Item): readonly string[];
}

const MOST_DIFFERENCES = 1000;
/** With more pairs of changed items than this, they are paired by position alone. */
const MOST_PAIRS = 250_000;

/** For each new item, the index of the old one that it was, or `undefined` if it was added. */
export function matchItems<Item>(
  old: readonly Item[],
  fresh: readonly Item[],
  { digest, parts }: Likeness<Item>,
): (number | undefined)[] {
  const [before, after] = [old.map(digest), fresh.map(digest)];
  const matches: (number | undefined)[] = fresh.map(() => undefined);
  const free = new Set(old.keys());
  const pair = (from: number, to: number): void => {
    matches[to] = from;
    free.delete(from);
  };
  const open = (): number[] => [...fresh.keys()].filter((at) => matches[at] === undefined);

  // Equal items that kept their order come first, so that of several equal ones each is matched with its own.
  let [from, to] = [0, 0];
  for (const { added, removed, count } of diffArrays(before, after, { maxEditLength: MOST_DIFFERENCES }) ?? []) {
    for (let at = 0; !added && !removed && at < count; at++) pair(from + at, to + at);
    from += added ? 0 : count;
    to += removed ? 0 : count;
  }
  const moved = new Map<string, number[]>();
  for (const at of [...free].reverse()) appendTo(moved, before[at] as string, at);
  for (const at of open()) {
    const equal = moved.get(after[at] as string)?.pop();
    if (equal !== undefined) pair(equal, at);
  }

  const changed = open();
  const oldParts = new Map(
    [...(changed.length * free.size <= MOST_PAIRS ? free : [])].map((at) => [at, new Set(parts(old[at] as Item))]),
  );
  const candidates = changed.flatMap((at) => {
    const own = oldParts.size > 0 ? parts(fresh[at] as Item) : [];
    return [...oldParts].map(([other, its]) => ({
      from: other,
      to: at,
      share: own.filter((part) => its.has(part)).length / Math.max(own.length, its.size, 1),
    }));
  });
  candidates.sort(
    (left, right) => right.share - left.share || Math.abs(left.from - left.to) - Math.abs(right.from - right.to),
  );
  for (const each of candidates)
    if (each.share >= 0.5 && free.has(each.from) && matches[each.to] === undefined) pair(each.from, each.to);

  // What stands where an old item stood is that item with another value.
  for (const at of open()) {
    const previous = at === 0 ? -1 : matches[at - 1];
    if (previous !== undefined && free.has(previous + 1)) pair(previous + 1, at);
  }
  return matches;
}
