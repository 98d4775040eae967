import {
  DYNAMIC,
  deeplyUnmarked,
  hasSensitivePart,
  innerValues,
  isWhollyKnown,
  markSensitive,
  setValue,
  type Type,
  typeOf,
  UNKNOWN,
  unify,
  type Value,
  valueKey,
} from "../value/index.ts";
import { type Builtin, converted, define, rearranged, refuse, valued, variadic } from "./define.ts";

const SET: Type = { kind: "set", element: DYNAMIC };
const set = valued(SET);

/** Combines sets in the type that they share. An empty literal has no say in that. */
function combine(sets: readonly Value[], pick: (members: Map<string, Value>[]) => Value[]): Value {
  const types = sets.flatMap((each) =>
    each.kind === "set" && (each.items.length > 0 || each.element.kind !== "dynamic") ? [each.element] : [],
  );
  const element = types.length === 0 ? DYNAMIC : (unify(types) ?? refuse("the sets must have the same type"));
  const members = sets.map((each) => innerValues(converted(each, { kind: "set", element })));
  return setValue(
    element,
    pick(
      members.map((items) => new Map(items.map((item, at) => [isWhollyKnown(item) ? valueKey(item) : `?${at}`, item]))),
    ),
  );
}

function filtered([first, ...others]: Map<string, Value>[], isShared: boolean): Value[] {
  return [...(first ?? [])]
    .filter(([key]) => others.every((other) => other.has(key) === isShared))
    .map(([, item]) => item);
}

export const SETS: Readonly<Record<string, Builtin>> = {
  setintersection: variadic([set], set, SET, (first, rest) =>
    combine([first, ...rest], (members) => filtered(members, true)),
  ),
  setsubtract: define([set, set], SET, (first, second) =>
    combine([first, second], (members) => filtered(members, false)),
  ),
  setunion: variadic([{ ...set, takesUnknown: "within" }], { ...set, takesUnknown: "within" }, SET, (first, rest) =>
    combine([first, ...rest], (members) => members.flatMap((each) => [...each.values()])),
  ),
  setproduct: variadic([], rearranged, DYNAMIC, (all, { run }) => {
    if (all.length < 2) refuse("it takes at least 2");
    const factors = all.map((each) => {
      if (!("items" in each)) return refuse("sets or lists are required");
      const element =
        "element" in each
          ? each.element
          : each.items.length === 0
            ? DYNAMIC
            : (unify(each.items.map(typeOf)) ?? refuse("the items of each must have one type"));
      return { element, items: each.items.map((item) => converted(item, element)) };
    });
    if (all.some((each) => each.kind === "set" && each.items.length > 1 && !isWhollyKnown(each))) return UNKNOWN;
    const count = factors.reduce((product, { items }) => product * items.length, 1) || 0;
    run.allow(count * (factors.length + 1));
    const rows =
      count === 0
        ? []
        : factors.reduce(
            (heads: Value[][], { items }) => heads.flatMap((head) => items.map((item) => [...head, item])),
            [[]],
          );
    const element: Type = { kind: "tuple", elements: factors.map((factor) => factor.element) };
    const items = rows.map((row): Value => ({ kind: "tuple", items: row }));
    return all.some(({ kind }) => kind === "set")
      ? markSensitive(setValue(element, items.map(deeplyUnmarked)), items.some(hasSensitivePart))
      : { kind: "list", element, items };
  }),
};
