import { appendTo } from "../collections/index.ts";
import { compareStrings } from "../json/index.ts";
import {
  BOOL,
  boolValue,
  DYNAMIC,
  equalTypes,
  equalValues,
  innerValues,
  isWhollyKnown,
  NUMBER,
  reasonOf,
  STRING,
  sortedEntries,
  stringValue,
  type Type,
  typeOf,
  UNKNOWN,
  unify,
  unknownBecause,
  unknownValue,
  type Value,
  valueKey,
} from "../value/index.ts";
import {
  anything,
  type Builtin,
  bools,
  type CallContext,
  converted,
  counted,
  define,
  integer,
  listOf,
  rearranged,
  refuse,
  stringList,
  text,
  textOf,
  texts,
  valued,
  variadic,
} from "./define.ts";
import { graphemes } from "./strings.ts";

const nullable = valued(DYNAMIC, { takesNull: true, takesUnknown: "whole" });
const anyList = valued(listOf(DYNAMIC));

function sequence(value: Value): readonly Value[] {
  return value.kind === "list" || value.kind === "tuple" ? value.items : refuse("a list or a tuple is required");
}

function entriesOf(value: Value): ReadonlyMap<string, Value> {
  return "entries" in value ? value.entries : refuse("a map or an object is required");
}

/** Other items in a sequence of the same sort. A set becomes a list. */
function like(model: Value, items: readonly Value[]): Value {
  return "element" in model ? { kind: "list", element: model.element, items } : { kind: "tuple", items };
}

function isUnsettled(value: Value): boolean {
  return value.kind === "set" && value.items.length > 1 && !isWhollyKnown(value);
}

function flatten(value: Value, found: Value[], context: CallContext): boolean {
  return (
    !isUnsettled(value) &&
    innerValues(value).every((item) => {
      const { kind } = typeOfTop(item);
      if (kind === "dynamic" && item.kind === "unknown") return false;
      if (item.kind === "null" || (kind !== "list" && kind !== "set" && kind !== "tuple")) return found.push(item);
      return context.run.operand(item).kind !== "unknown" && flatten(item, found, context);
    })
  );
}

function typeOfTop(value: Value): Pick<Type, "kind"> {
  return "type" in value ? value.type : value;
}

function merge(all: readonly Value[]): Value {
  const given = all.filter((each) => typeOfTop(each).kind !== "dynamic" || each.kind === "unknown");
  // The engine looks no further than the first argument whose type is unknown.
  const other = given.find((each) => !["map", "object"].includes(typeOfTop(each).kind));
  if (other && typeOfTop(other).kind !== "dynamic") refuse("maps or objects are required");
  if (given.some(({ kind }) => kind === "unknown")) return UNKNOWN;
  const entries = new Map(given.flatMap((each) => ("entries" in each ? [...each.entries] : [])));
  const type =
    given.length === all.length && given[0] && typeOfTop(given[0]).kind === "map" ? typeOf(given[0]) : undefined;
  return type?.kind === "map" && given.every((each) => equalTypes(typeOf(each), type))
    ? { kind: "map", element: type.element, entries }
    : { kind: "object", entries };
}

function coalesce(all: readonly Value[]): Value {
  const type = unify(all.map(typeOf)) ?? refuse("they must have the same type");
  const first = all
    .map((each) => converted(each, type))
    .find((each) => each.kind !== "null" && !(each.kind === "string" && each.value === ""));
  return first ?? refuse("all are null or empty");
}

/** Whether some item is the value. It is unknown where only an unknown could be. */
function contains(items: readonly Value[], wanted: Value): Value {
  const verdicts = items.map((item) => equalValues(item, wanted));
  return verdicts.includes(true) || !verdicts.includes(undefined)
    ? boolValue(verdicts.includes(true))
    : unknownValue(BOOL);
}

function allOrAny(list: Value, decisive: boolean): Value | boolean {
  const items = innerValues(list);
  const settles = (item: Value): boolean =>
    item.kind === "bool" ? item.value === decisive : item.kind === "null" && !decisive;
  // `alltrue` stops at an unknown, and `anytrue` looks past it.
  const first = items.find((item) => settles(item) || (!decisive && item.kind === "unknown"));
  return first && settles(first)
    ? decisive
    : items.some(({ kind }) => kind === "unknown")
      ? unknownValue(BOOL)
      : !decisive;
}

export const COLLECTIONS: Readonly<Record<string, Builtin>> = {
  alltrue: define([bools], BOOL, (list) => allOrAny(list, false)),
  anytrue: define([bools], BOOL, (list) => allOrAny(list, true)),
  chunklist: define([{ ...rearranged, type: listOf(DYNAMIC) }, integer], listOf(listOf(DYNAMIC)), (list, size) => {
    const items = sequence(list);
    if (size < 0) refuse("the size must not be negative");
    const step = size || items.length;
    const chunks = Array.from({ length: items.length && Math.ceil(items.length / step) }, (_, at) =>
      like(list, items.slice(at * step, at * step + step)),
    );
    return { kind: "list", element: typeOf(list), items: chunks };
  }),
  coalesce: variadic([], nullable, DYNAMIC, coalesce),
  coalescelist: variadic([], nullable, DYNAMIC, (all) => {
    for (const each of all)
      if (each.kind === "unknown") break;
      else if (!["list", "tuple"].includes(typeOfTop(each).kind)) refuse("lists or tuples are required");
    return (
      all.find((each) => each.kind === "unknown" || innerValues(each).length > 0) ?? refuse("all are null or empty")
    );
  }),
  compact: define([valued(listOf(STRING))], listOf(STRING), (list) =>
    like(
      list,
      sequence(list).filter((item) => item.kind === "string" && item.value !== ""),
    ),
  ),
  concat: variadic([], { ...rearranged, takesUnknown: "whole" }, DYNAMIC, (all) => {
    // The engine does not look at any argument while the type of one is unknown.
    if (all.some((each) => typeOfTop(each).kind === "dynamic")) return UNKNOWN;
    for (const each of all) {
      if (!["list", "tuple"].includes(typeOfTop(each).kind)) refuse("lists or tuples are required");
      // Nor does it look past a list of unknown length, unless all are lists.
      if (each.kind === "unknown" && all.some((other) => typeOfTop(other).kind !== "list")) return UNKNOWN;
    }
    if (all.length === 0) refuse("it takes at least 1");
    const type = all.every((each) => typeOfTop(each).kind === "list") ? unify(all.map(typeOf)) : undefined;
    if (all.some(({ kind }) => kind === "unknown")) return unknownValue(type ?? DYNAMIC);
    const items = all.flatMap((each) => sequence(type ? converted(each, type) : each));
    return type?.kind === "list" ? { kind: "list", element: type.element, items } : { kind: "tuple", items };
  }),
  contains: define(
    [valued(DYNAMIC, { takesUnknown: "within" }), valued(DYNAMIC, { takesUnknown: "within" })],
    BOOL,
    (list, wanted) => ("items" in list ? contains(list.items, wanted) : refuse("a list, a tuple or a set is required")),
  ),
  distinct: define([anyList], listOf(DYNAMIC), (list) =>
    like(list, [...new Map(sequence(list).map((item) => [valueKey(item), item])).values()]),
  ),
  element: define([rearranged, integer], DYNAMIC, (list, index) => {
    const items = sequence(list);
    return items.at(index % items.length) ?? refuse("the list is empty");
  }),
  flatten: define([rearranged], DYNAMIC, (list, context) => {
    const items: Value[] = [];
    if (!("items" in list)) refuse("a list, a tuple or a set is required");
    return flatten(list, items, context) ? { kind: "tuple", items } : UNKNOWN;
  }),
  index: define([valued(DYNAMIC, { takesUnknown: "within" }), anything], NUMBER, (list, wanted) => {
    const at = sequence(list).findIndex((item) => equalValues(item, wanted) !== false);
    if (at === -1) refuse("the list has no such item");
    return equalValues(sequence(list)[at] as Value, wanted) ? counted(at) : unknownValue(NUMBER);
  }),
  keys: define([{ ...rearranged, takesUnknown: "whole" }], DYNAMIC, (map) => {
    if (map.kind === "unknown" && (map.type.kind === "map" || map.type.kind === "dynamic"))
      return map.type.kind === "map" ? unknownValue(listOf(STRING)) : UNKNOWN;
    const names = [
      ...(map.kind === "unknown" && map.type.kind === "object" ? map.type.attributes : entriesOf(map)).keys(),
    ].sort(compareStrings);
    return map.kind === "map" ? stringList(names) : { kind: "tuple", items: names.map(stringValue) };
  }),
  length: define([{ ...rearranged, takesUnknown: "whole" }], NUMBER, (value) => {
    if (value.kind === "string") return counted(graphemes(value.value).length);
    if (["number", "bool"].includes(typeOfTop(value).kind)) refuse("a string or a collection is required");
    if ("entries" in value) return counted(value.entries.size);
    if ("items" in value) return isUnsettled(value) ? unknownValue(NUMBER) : counted(value.items.length);
    const type = typeOf(value);
    return type.kind === "tuple"
      ? counted(type.elements.length)
      : type.kind === "object"
        ? counted(type.attributes.size)
        : unknownValue(NUMBER);
  }),
  lookup: variadic(
    [rearranged, text],
    valued(DYNAMIC, { takesNull: true, takesUnknown: "whole", takesMarks: "whole" }),
    DYNAMIC,
    (map, key, [given, extra]) => {
      if (extra) refuse("it takes at most 3");
      const fallback = given && map.kind === "map" ? converted(given, map.element) : given;
      return entriesOf(map).get(key) ?? fallback ?? refuse("there is no such key, and no default");
    },
  ),
  matchkeys: define([anyList, anyList, anyList], listOf(DYNAMIC), (values, keys, wanted) => {
    const type = unify([typeOf(keys), typeOf(wanted)]) ?? refuse("the keys and the search set must have the same type");
    const [have, want] = [keys, wanted].map((each) => sequence(converted(each, type)).map(valueKey));
    if (have?.length !== sequence(values).length) refuse("there must be as many keys as values");
    const chosen = new Set(want);
    return like(
      values,
      sequence(values).filter((_, at) => chosen.has(have[at] as string)),
    );
  }),
  merge: variadic([], { ...rearranged, takesNull: true, takesUnknown: "whole" }, DYNAMIC, merge),
  one: define([valued(DYNAMIC, { takesUnknown: "within" })], DYNAMIC, (list) => {
    if (isUnsettled(list)) return UNKNOWN;
    if (!("items" in list) || list.items.length > 1)
      return refuse("a list, a tuple or a set of at most one item is required");
    return list.items[0] ?? { kind: "null", type: "element" in list ? list.element : DYNAMIC };
  }),
  reverse: define([rearranged], DYNAMIC, (list) =>
    isUnsettled(list) ? UNKNOWN : like(list, (list.kind === "set" ? list.items : sequence(list)).toReversed()),
  ),
  slice: define([rearranged, integer, integer], DYNAMIC, (list, start, end) =>
    start < 0 || start > end || end > sequence(list).length
      ? refuse("the indexes must be in order and within the list")
      : like(list, sequence(list).slice(start, end)),
  ),
  sort: define([valued(listOf(STRING), { takesUnknown: "within" })], listOf(STRING), (list) =>
    isWhollyKnown(list)
      ? stringList(sequence(list).map(textOf).sort(compareStrings))
      : like(
          list,
          sequence(list).map(() => unknownBecause(reasonOf(list), STRING)),
        ),
  ),
  transpose: define(
    [valued({ kind: "map", element: listOf(STRING) })],
    { kind: "map", element: listOf(STRING) },
    (map) => {
      const groups = new Map<string, string[]>();
      for (const [key, list] of sortedEntries(entriesOf(map)))
        for (const item of sequence(list).map(textOf)) appendTo(groups, item, key);
      return {
        kind: "map",
        element: listOf(STRING),
        entries: new Map([...groups].map(([key, all]) => [key, stringList(all)])),
      };
    },
  ),
  values: define([rearranged], DYNAMIC, (map) =>
    like(
      map,
      sortedEntries(entriesOf(map)).map(([, value]) => value),
    ),
  ),
  zipmap: define([texts, rearranged], DYNAMIC, (keys, values) => {
    if (keys.length !== sequence(values).length) refuse("there must be as many keys as values");
    const entries = new Map(sequence(values).map((value, at) => [keys[at] as string, value]));
    return values.kind === "list" ? { kind: "map", element: values.element, entries } : { kind: "object", entries };
  }),
};
