// What the types of a function's arguments say when their values are not known.
import { DYNAMIC, isCollectionType, type Type, typeOf, type Value } from "../value/index.ts";
import { converted, listOf, refuse } from "./define.ts";

function requireKind(value: Value | undefined, kinds: readonly Type["kind"][], expected: string): Type {
  const type = value ? typeOf(value) : DYNAMIC;
  return kinds.includes(type.kind) ? type : refuse(`${expected} is required`);
}

function elementOf(type: Type): Type {
  return isCollectionType(type) ? type.element : DYNAMIC;
}

function lookup([map, key, fallback, extra]: readonly Value[]): Type {
  if (extra) refuse("it takes at most 3");
  const type = requireKind(map, ["map", "object"], "a map or an object");
  if (type.kind === "map" && fallback) converted(fallback, type.element);
  if (type.kind !== "object" || key?.kind !== "string") return elementOf(type);
  return type.attributes.get(key.value) ?? (fallback ? DYNAMIC : refuse("there is no such key, and no default"));
}

/** Each gives the type of the result, or refuses. The engine does not ask while any argument's type is unknown. */
export const RESULT_TYPES: ReadonlyMap<string, (args: readonly Value[]) => Type> = new Map(
  Object.entries<(args: readonly Value[]) => Type>({
    lookup,
    element: ([list]) => elementOf(requireKind(list, ["list", "tuple"], "a list or a tuple")),
    one: ([list]) => elementOf(requireKind(list, ["list", "set", "tuple"], "a list, a tuple or a set")),
    slice: ([list]) => {
      const type = requireKind(list, ["list", "tuple"], "a list or a tuple");
      return type.kind === "list" ? type : DYNAMIC;
    },
    values: ([map]) => {
      const type = requireKind(map, ["map", "object"], "a map or an object");
      return type.kind === "map" ? listOf(type.element) : DYNAMIC;
    },
  }),
);
