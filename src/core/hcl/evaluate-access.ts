import type { Span } from "../diagnostics/index.ts";
import { fromIndex, toSafeInteger } from "../number/index.ts";
import {
  DYNAMIC,
  isCollectionType,
  isWhollyKnown,
  NUMBER,
  numberValue,
  STRING,
  sortedEntries,
  typeOf,
  UNKNOWN,
  unknownValue,
  type Value,
} from "../value/index.ts";
import type { Evaluation } from "./evaluation.ts";

/** `object.name` */
export function getMember(object: Value, name: string, span: Span, run: Evaluation): Value {
  if ("entries" in object)
    return object.entries.get(name.normalize("NFC")) ?? run.fail(span, "The value has no such attribute or key");
  if (object.kind !== "unknown") return run.fail(span, `A ${object.kind} value has no attributes`);
  const known = object.known?.get(name);
  if (known) return known;
  const { type, doubt } = object;
  if (doubt) {
    run.keep([{ start: span.start, end: span.end, message: doubt.detail, doubt }]);
    return UNKNOWN;
  }
  const inner =
    type.kind === "object"
      ? type.attributes.get(name)
      : type.kind === "map"
        ? type.element
        : type.kind === "dynamic" && type;
  return inner ? unknownValue(inner) : run.fail(span, "The value has no such attribute or key");
}

/** `object[key]` */
export function getIndex(object: Value, key: Value, span: Span, run: Evaluation): Value {
  if (object.kind === "null") return run.fail(span, "A null value cannot be indexed");
  const { kind } = object.kind === "unknown" ? object.type : object;
  if (key.kind === "string" && object.kind === "unknown" && object.known)
    return getMember(object, key.value, span, run);
  if (key.kind !== "null" && (kind === "dynamic" || (key.kind === "unknown" && key.type.kind === "dynamic")))
    return UNKNOWN;
  const byName = kind === "object" || kind === "map";
  if (!byName && kind !== "list" && kind !== "tuple") return run.fail(span, `A ${kind} value cannot be indexed`);
  const before = run.problems.length;
  const index = run.require(key, byName ? STRING : NUMBER, span, "index");
  if (index.kind === "string") return getMember(object, index.value, span, run);
  const type = "items" in object && index.kind === "number" ? DYNAMIC : typeOf(object);
  if (index.kind !== "number")
    return isCollectionType(type) && run.problems.length === before ? unknownValue(type.element) : UNKNOWN;
  if (type.kind === "list") return unknownValue(type.element);
  const items = "items" in object ? object.items : type.kind === "tuple" ? type.elements.map(unknownValue) : [];
  return items[toSafeInteger(index.value) ?? -1] ?? run.fail(span, "The index names no item of the collection");
}

/** `object[*]`, with `each` applied to every item. A value that is no sequence counts as its only item. */
export function splat(object: Value, each: (item: Value) => Value, span: Span, run: Evaluation): Value {
  const { kind } = "type" in object ? object.type : object;
  const isSequence = kind === "list" || kind === "set" || kind === "tuple";
  if (object.kind === "null")
    return isSequence ? run.fail(span, "A null sequence cannot be splatted") : { kind: "tuple", items: [] };
  if ((object.kind === "unknown" && !object.known) || isUnsettled(object, run)) return UNKNOWN;
  const before = run.problems.length;
  const items = ("items" in object ? object.items : [object]).map(each);
  if (run.problems.length > before) return unknownValue(typeOf({ kind: "tuple", items }));
  if (object.kind !== "list" && object.kind !== "set") return { kind: "tuple", items };
  return { kind: "list", element: typeOf(items[0] ?? each(unknownValue(object.element))), items };
}

/** The keys and values that a `for` visits, or `undefined` if the collection is unknown or is none. */
export function iterate(collection: Value, span: Span, run: Evaluation): [Value, Value][] | undefined {
  if ("entries" in collection)
    return sortedEntries(collection.entries).map(([key, value]) => [{ kind: "string", value: key }, value]);
  if (isUnsettled(collection, run)) return undefined;
  if (collection.kind === "set") return collection.items.map((item) => [item, item]);
  if ("items" in collection) return collection.items.map((item, index) => [numberValue(fromIndex(index)), item]);
  if (collection.kind !== "unknown") run.fail(span, `A ${collection.kind} value cannot be iterated`);
  return undefined;
}

/** A set with an unknown item has neither a known order nor a known length. */
function isUnsettled(value: Value, run: Evaluation): boolean {
  if (value.kind !== "set" || value.items.length < 2 || isWhollyKnown(value)) return false;
  run.operand(value, true);
  return true;
}
