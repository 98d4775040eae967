import {
  DYNAMIC,
  equalTypes,
  innerTypes,
  isCollectionType,
  type ObjectType,
  type TupleType,
  type Type,
} from "./type.ts";

/** Where types of several kinds meet, the earliest kind that takes them all wins. */
const PREFERENCE: readonly Type["kind"][] = [
  "string",
  "number",
  "bool",
  "list",
  "set",
  "map",
  "tuple",
  "object",
  "dynamic",
];

/** The one type that all of `types` convert to, as for the two results of a conditional. */
export function unify(types: readonly Type[]): Type | undefined {
  const [first] = types;
  if (!first) return undefined;
  if (types.every((type) => equalTypes(type, first))) return first;
  const kinds = new Set(types.map((type) => type.kind));
  const isOnly = (...allowed: Type["kind"][]): boolean => [...kinds].every((kind) => allowed.includes(kind));
  for (const kind of ["list", "set", "map", "tuple", "object"] as const) {
    if (kinds.has("dynamic") && isOnly(kind, "dynamic")) return DYNAMIC;
  }
  if (kinds.has("tuple") && kinds.has("object")) return undefined;
  if (isOnly("tuple")) return unifyTuples(types as readonly TupleType[]);
  if (isOnly("object")) return unifyObjects(types as readonly ObjectType[]);
  if (isOnly("set")) return collectionOf("set", types);
  const merged = isOnly("list", "tuple")
    ? collectionOf("list", types)
    : isOnly("map", "object")
      ? collectionOf("map", types)
      : undefined;
  if (merged) return merged;
  const candidates = types.toSorted((left, right) => PREFERENCE.indexOf(left.kind) - PREFERENCE.indexOf(right.kind));
  const distinct = candidates.filter((type, at) => at === 0 || !equalTypes(type, candidates[at - 1] as Type));
  return distinct.find((target) => distinct.every((type) => isConvertible(type, target)));
}

function collectionOf(kind: "list" | "set" | "map", types: readonly Type[]): Type | undefined {
  const element = unify(types.flatMap(innerTypes));
  const result = element && { kind, element };
  return result && types.every((type) => isConvertible(type, result)) ? result : undefined;
}

function unifyTuples(types: readonly TupleType[]): Type | undefined {
  const { elements: model } = types[0] as TupleType;
  if (types.some(({ elements }) => elements.length !== model.length)) return collectionOf("list", types);
  const elements = model.map((_, at) => unify(types.map((type) => type.elements[at] as Type)));
  return elements.every((type) => type !== undefined) ? { kind: "tuple", elements } : undefined;
}

function unifyObjects(types: readonly ObjectType[]): Type | undefined {
  const names = [...(types[0] as ObjectType).attributes.keys()];
  const isAlike = ({ attributes }: ObjectType): boolean =>
    attributes.size === names.length && names.every((name) => attributes.has(name));
  if (!types.every(isAlike)) return collectionOf("map", types);
  const attributes = new Map<string, Type>();
  for (const name of names) {
    const unified = unify(types.map((type) => type.attributes.get(name) as Type));
    if (!unified) return undefined;
    attributes.set(name, unified);
  }
  return { kind: "object", attributes };
}

/** The element type that the members of a tuple or object get in a collection of `any`. */
export function unifyElements(types: readonly Type[], kind: "list" | "set" | "map"): Type | undefined {
  const element = types.length === 0 ? DYNAMIC : unify(types);
  const isMixed = element?.kind === "dynamic" && types.some((type) => type.kind !== "dynamic");
  return isMixed && kind !== "map" ? undefined : element;
}

/** Whether some value of type `from` converts to type `to`. */
export function isConvertible(from: Type, to: Type): boolean {
  if (from.kind === "dynamic" || to.kind === "dynamic") return true;
  if (isCollectionType(to)) {
    const sources = to.kind === "map" ? ["map", "object"] : ["list", "set", "tuple"];
    if (!sources.includes(from.kind)) return false;
    const inner = innerTypes(from);
    const element = to.element.kind === "dynamic" ? unifyElements(inner, to.kind) : to.element;
    return element !== undefined && inner.every((type) => isConvertible(type, element));
  }
  if (to.kind === "tuple") {
    if (from.kind !== "tuple" || from.elements.length !== to.elements.length) return false;
    return from.elements.every((type, at) => isConvertible(type, to.elements[at] as Type));
  }
  if (to.kind === "object") {
    return (
      [...to.attributes].every(([name, type]) => {
        if (from.kind === "map") return to.optional?.has(name) || isConvertible(from.element, type);
        const given = from.kind === "object" ? from.attributes.get(name) : undefined;
        return given ? isConvertible(given, type) : to.optional?.has(name);
      }) &&
      (from.kind === "object" || from.kind === "map")
    );
  }
  const isPrimitive = from.kind === "string" || from.kind === "number" || from.kind === "bool";
  return isPrimitive && (from.kind === to.kind || from.kind === "string" || to.kind === "string");
}
