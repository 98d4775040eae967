/** A Terraform type. `dynamic` is `any`: a type that the value decides. */
export type Type = PrimitiveType | CollectionType | TupleType | ObjectType;

export type PrimitiveType =
  { readonly kind: "string" } | { readonly kind: "number" } | { readonly kind: "bool" } | { readonly kind: "dynamic" };

export interface CollectionType {
  readonly kind: "list" | "set" | "map";
  readonly element: Type;
}

export interface TupleType {
  readonly kind: "tuple";
  readonly elements: readonly Type[];
}

export interface ObjectType {
  readonly kind: "object";
  readonly attributes: ReadonlyMap<string, Type>;
  /** Attributes that a value may leave out when it is converted to this type. */
  readonly optional?: ReadonlySet<string>;
}

export const STRING: Type = { kind: "string" };
export const NUMBER: Type = { kind: "number" };
export const BOOL: Type = { kind: "bool" };
export const DYNAMIC: Type = { kind: "dynamic" };

export function isCollectionType(type: Type): type is CollectionType {
  return "element" in type;
}

/** The types directly inside a type. */
export function innerTypes(type: Type): readonly Type[] {
  if (type.kind === "tuple") return type.elements;
  if (type.kind === "object") return [...type.attributes.values()];
  return isCollectionType(type) ? [type.element] : [];
}

export function hasDynamic(type: Type): boolean {
  return type.kind === "dynamic" || innerTypes(type).some(hasDynamic);
}

/** The type in Terraform's syntax, with attributes sorted. Equal types give equal text. */
export function printType(type: Type): string {
  if (isCollectionType(type)) return `${type.kind}(${printType(type.element)})`;
  if (type.kind === "tuple") return `tuple([${type.elements.map(printType).join(", ")}])`;
  if (type.kind !== "object") return type.kind === "dynamic" ? "any" : type.kind;
  const attributes = [...type.attributes].map(([name, inner]) => {
    const key = /^[\w-]+$/.test(name) ? name : JSON.stringify(name);
    return `${key} = ${type.optional?.has(name) ? `optional(${printType(inner)})` : printType(inner)}`;
  });
  return `object({${attributes.sort().join(", ")}})`;
}

export function equalTypes(left: Type, right: Type): boolean {
  return left === right || (left.kind === right.kind && printType(left) === printType(right));
}

/** The type that a converted value has: the same, with no attribute optional. */
export function withoutOptional(type: Type): Type {
  if (isCollectionType(type)) return { kind: type.kind, element: withoutOptional(type.element) };
  if (type.kind === "tuple") return { kind: "tuple", elements: type.elements.map(withoutOptional) };
  if (type.kind !== "object") return type;
  return {
    kind: "object",
    attributes: new Map([...type.attributes].map(([name, inner]) => [name, withoutOptional(inner)])),
  };
}

/** Reads a type in the JSON form of provider schemas and plans, such as `["list", "string"]`. */
export function decodeType(json: unknown): Type | undefined {
  if (!Array.isArray(json)) return [STRING, NUMBER, BOOL, DYNAMIC].find((type) => type.kind === json);
  const [kind, inner, optional] = json as unknown[];
  if (kind === "list" || kind === "set" || kind === "map") {
    const element = decodeType(inner);
    return element && { kind, element };
  }
  if (typeof inner !== "object" || inner === null) return undefined;
  const entries = Object.entries(inner).map(([name, each]) => [name, decodeType(each)] as const);
  if (!entries.every((entry): entry is readonly [string, Type] => entry[1] !== undefined)) return undefined;
  if (kind === "tuple") return { kind, elements: entries.map(([, type]) => type) };
  if (kind !== "object") return undefined;
  return {
    kind,
    attributes: new Map(entries),
    ...(Array.isArray(optional) && { optional: new Set(optional.map(String)) }),
  };
}

/** The inverse of `decodeType`. */
export function encodeType(type: Type): unknown {
  if (isCollectionType(type)) return [type.kind, encodeType(type.element)];
  if (type.kind === "tuple") return ["tuple", type.elements.map(encodeType)];
  if (type.kind !== "object") return type.kind;
  const attributes = Object.fromEntries([...type.attributes].map(([name, inner]) => [name, encodeType(inner)]));
  return type.optional?.size ? ["object", attributes, [...type.optional]] : ["object", attributes];
}
