// The plan of ordinary attributes and blocks, and how a provider's results go into it.
import {
  innerValues,
  isWhollyKnown,
  type Path,
  setValue,
  unknownValue,
  type Value,
  valueKey,
} from "../../core/value/index.ts";
import { type Field, type Fields, nestedFields } from "./fields.ts";
import { hasFlag, typeOfField } from "./layout.ts";
import { type Attributes, attributeOf, attributesOf, fromAuthor, isSame } from "./plain.ts";

/** The configuration with defaults and computed attributes. Those are kept from `prior`, except the volatile ones if `isWriting`. */
export function planFields(
  fields: Fields,
  config: Attributes | undefined,
  prior: Attributes | undefined,
  isWriting: boolean,
): Map<string, Value> {
  const planned = new Map<string, Value>();
  for (const name in fields)
    planned.set(name, planField(fields[name] as Field, attributeOf(config, name), prior?.get(name), isWriting));
  return planned;
}

function planField(field: Field, config: Value, prior: Value | undefined, isWriting: boolean): Value {
  const { computed, writeOnly, default: fallback } = field.flags;
  if (writeOnly) return { kind: "null", type: typeOfField(field) };
  if (config.kind === "null" && computed)
    return !prior || (isWriting && computed === "volatile") ? unknownValue(typeOfField(field)) : prior;
  const given = config.kind === "null" && fallback !== undefined ? fromAuthor(field, fallback, [], prior) : config;
  return mapObjects(field, given, prior, (fields, object, partner) => planFields(fields, object, partner, isWriting));
}

/** Rewrites each nested object of a value, given its partner in another value. */
function mapObjects(
  field: Field,
  value: Value,
  other: Value | undefined,
  rewrite: (fields: Fields, object: Attributes, partner: Attributes | undefined) => Attributes,
  pairsByIndex: boolean = false,
): Value {
  const fields = nestedFields(field);
  if (!fields) return value;
  const visit = (object: Value, partner: Value | undefined): Value =>
    object.kind === "object"
      ? { kind: "object", entries: rewrite(fields, object.entries, attributesOf(partner)) }
      : object;
  if (value.kind === "map")
    return {
      ...value,
      entries: new Map([...value.entries].map(([key, inner]) => [key, visit(inner, attributesOf(other)?.get(key))])),
    };
  if (!("items" in value)) return visit(value, other);
  const others = other ? innerValues(other) : [];
  if (pairsByIndex && value.kind === "list")
    return { ...value, items: value.items.map((item, at) => visit(item, others[at])) };
  // An item that changed is another item, and what was computed for the old one says nothing of it.
  const unpaired = new Map<string, Value[]>();
  for (const item of others.toReversed()) {
    const key = identity(fields, item);
    unpaired
      .set(key, unpaired.get(key) ?? [])
      .get(key)
      ?.push(item);
  }
  const items = value.items.map((item) => visit(item, unpaired.get(identity(fields, item))?.pop()));
  return value.kind === "set" ? setValue(value.element, items) : { ...value, items };
}

/** What tells an item from the others: all that is not computed. */
function identity(fields: Fields, item: Value): string {
  const strip = (inner: Fields, object: Attributes): Attributes =>
    new Map(
      Object.entries(inner)
        .filter(([, { flags }]) => !flags.computed)
        .map(([name, field]) => [
          name,
          mapObjects(field, planField(field, attributeOf(object, name), undefined, false), undefined, strip),
        ]),
    );
  return valueKey(item.kind === "object" ? { kind: "object", entries: strip(fields, item.entries) } : item);
}

/** The paths of the changed attributes that have `forceNew`. One within a collection is reported as that collection. */
export function replacedPaths(fields: Fields, planned: Attributes | undefined, prior: Attributes | undefined): Path[] {
  return Object.entries(fields).flatMap(([name, field]): Path[] => {
    if (!hasFlag(field, "forceNew")) return [];
    const [after, before] = [attributeOf(planned, name), attributeOf(prior, name)];
    if (field.shape.kind === "object" && !field.flags.forceNew && after.kind === "object" && before.kind === "object")
      return replacedPaths(field.shape.fields, after.entries, before.entries).map((path) => [name, ...path]);
    return isSame(replacingPart(field, after), replacingPart(field, before)) ? [] : [[name]];
  });
}

function replacingPart(field: Field, value: Value): Value {
  if (field.flags.forceNew) return value;
  return mapObjects(field, value, undefined, (fields, object) => {
    const replacing = Object.entries(fields).filter(([, inner]) => hasFlag(inner, "forceNew"));
    return new Map(replacing.map(([name, inner]) => [name, replacingPart(inner, attributeOf(object, name))]));
  });
}

/** The planned value with just its unknowns taken from the result. The engine refuses any other change. */
export function fillUnknowns(field: Field, planned: Value, result: Value | undefined): Value {
  if (isWhollyKnown(planned)) return planned;
  if (!nestedFields(field) || planned.kind === "unknown")
    return withoutWriteOnly(field, result ?? { kind: "null", type: typeOfField(field) });
  const fill = (fields: Fields, object: Attributes, partner: Attributes | undefined): Attributes =>
    new Map(
      Object.entries(fields).map(([name, inner]) => [
        name,
        fillUnknowns(inner, attributeOf(object, name), partner?.get(name)),
      ]),
    );
  return mapObjects(field, planned, result, fill, true);
}

/** A planned value with the write-only parts of the configuration in it, or with none given, without any. */
export function withWriteOnly(field: Field, planned: Value, config: Value | undefined): Value {
  if (field.flags.writeOnly) return config ?? { kind: "null", type: typeOfField(field) };
  if (!hasFlag(field, "writeOnly")) return planned;
  const merge = (fields: Fields, object: Attributes, partner: Attributes | undefined): Attributes =>
    new Map(
      Object.entries(fields).map(([name, inner]) => [
        name,
        withWriteOnly(inner, attributeOf(object, name), partner?.get(name)),
      ]),
    );
  return mapObjects(field, planned, config, merge, true);
}

export function withoutWriteOnly(field: Field, value: Value): Value {
  return withWriteOnly(field, value, undefined);
}
