import type { Decimal, Plain, RulesInput } from "../../typejson/index.ts";

/** How an attribute behaves. With neither `required` nor `computed` it is optional. */
export interface Flags<T = never> {
  readonly required?: boolean;
  /** Only needed beside `computed`, to let the user set it too. */
  readonly optional?: boolean;
  /** The provider sets it, and it is then kept. `"volatile"` is unknown again at every write. */
  readonly computed?: boolean | "volatile";
  /** Planned where the user gives no value. */
  readonly default?: T;
  readonly sensitive?: boolean;
  /** It reaches `create` and `update`, and is in no plan or state. It needs Terraform or OpenTofu 1.11. */
  readonly writeOnly?: boolean;
  /** A warning for whoever sets it. */
  readonly deprecated?: string;
  /** A change replaces the resource. */
  readonly forceNew?: boolean;
  /** A change is recorded without a call of `update`. */
  readonly stateOnly?: boolean;
  readonly description?: string;
  /** Its key in `flattenFields` and `expandFields`. Default: its own name. */
  readonly jsonName?: string;
  /** Gives what is wrong with a value, if anything. It is called once the value is known, and not for null. */
  validate?(value: T): string | undefined;
}

export interface JsonFlags extends Omit<Flags<string>, "default" | "writeOnly" | "computed" | "optional"> {
  readonly rules?: RulesInput;
  /** Whether the server may add fields that no rule declares. Default: true for a document, false for a lone string. */
  readonly undeclared?: boolean;
}

export interface DocumentFlags extends JsonFlags {
  /** The name of the twin that takes a JSON string, or false for none. Default: its own name and `_json`. */
  readonly twin?: string | false;
  /** A warning for whoever uses the twin. */
  readonly twinDeprecated?: string;
  /** The name of the attribute with the defaults and computed paths, or false for none. Default `object`. */
  readonly object?: string | false;
  /** The name of the sensitive attribute with the server's whole answer, or false for none. Default `response`. */
  readonly response?: string | false;
}

/** A document as an author's functions get it. They give one back as JSON text. */
export interface Document {
  /** What the user wrote, with the defaults filled in, as compact JSON with exact numbers. */
  readonly text: string;
  /** The server's latest answer, if the state has one. */
  readonly response: string | undefined;
  /** The attribute holds a JSON string itself, and neither a value nor its twin's string. */
  readonly isString: boolean;
}

export type Shape =
  | { readonly kind: "string" | "number" | "decimal" | "bool" | "dynamic" }
  | { readonly kind: "list" | "set" | "map"; readonly element: Field }
  | { readonly kind: "object"; readonly fields: Fields }
  | { readonly kind: "document"; readonly flags: DocumentFlags; readonly isLone: boolean };

export interface BlockLimits {
  readonly min?: number;
  readonly max?: number;
}

/** An attribute or a block. `types` exists only for the type checker. */
export interface Field<Types extends FieldTypes = FieldTypes, F = object> {
  readonly shape: Shape;
  readonly flags: F & Flags<unknown>;
  readonly block?: BlockLimits;
  readonly types?: Types;
}

interface FieldTypes {
  readonly config: unknown;
  readonly state: unknown;
  readonly result: unknown;
}

export type Fields = Readonly<Record<string, Field>>;

type TypesOf<Each extends Field> = NonNullable<Each["types"]>;
type Same<T> = { config: T; state: T; result: T };
type Always = { required: true } | { default: NonNullable<unknown> };
type Present<Each extends Field, When, T> = Each["flags"] extends When ? T : T | null;

/** The values that a user gives. What the provider is yet to compute is null. */
export type Config<S extends Fields> = { -readonly [K in keyof S]: Present<S[K], Always, TypesOf<S[K]>["config"]> };

/** The values of a resource that exists. */
export type State<S extends Fields> = {
  -readonly [K in keyof S]: S[K]["flags"] extends { writeOnly: true }
    ? TypesOf<S[K]>["state"] | null
    : Present<S[K], Always | { computed: true }, TypesOf<S[K]>["state"]>;
};

/** What an author's function gives back. An attribute that is left out keeps its value. */
export type Result<S extends Fields> = { readonly [K in keyof S]?: TypesOf<S[K]>["result"] | null | undefined };

type ListOf<E extends Field> = {
  config: TypesOf<E>["config"][];
  state: TypesOf<E>["state"][];
  result: readonly TypesOf<E>["result"][];
};
type MapOf<E extends Field> = { [Use in keyof FieldTypes]: Record<string, TypesOf<E>[Use]> };

type Maker<T> = <const F extends Flags<T>>(flags?: F) => Field<Same<T>, NoInfer<F>>;

/** The makers of fields. The flags of a collection's element count for nothing. */
export interface FieldMakers {
  readonly string: Maker<string>;
  /** A number that a double holds exactly. Any other is refused. */
  readonly number: Maker<number>;
  /** Any number, without loss. */
  readonly decimal: Maker<number | bigint | Decimal>;
  readonly bool: Maker<boolean>;
  /** A value of any type. It cannot be within a collection. */
  readonly dynamic: Maker<Plain>;
  list<E extends Field, const F extends Flags<ListOf<E>["config"]>>(
    element: E,
    flags?: F,
  ): Field<ListOf<E>, NoInfer<F>>;
  set<E extends Field, const F extends Flags<ListOf<E>["config"]>>(element: E, flags?: F): Field<ListOf<E>, NoInfer<F>>;
  map<E extends Field, const F extends Flags<MapOf<E>["config"]>>(element: E, flags?: F): Field<MapOf<E>, NoInfer<F>>;
  /** Nested attributes. */
  object<S extends Fields, const F extends Flags<Config<S>>>(
    fields: S,
    flags?: F,
  ): Field<{ config: Config<S>; state: State<S>; result: Result<S> }, NoInfer<F>>;
  /** An object, or a collection of objects, written as blocks. */
  block<E extends Field>(
    field: E,
    limits?: BlockLimits,
  ): Field<TypesOf<E>, TypesOf<E>["config"] extends unknown[] ? { required: true } : E["flags"]>;
  /** A lone string of JSON that is compared by rules. */
  json<const F extends JsonFlags>(flags?: F): Field<Same<string>, NoInfer<F>>;
  /** A TypeJSON declaration: a dynamic attribute, its string twin, `object` and `response`. */
  document<const F extends DocumentFlags>(
    flags?: F,
  ): Field<{ config: Document; state: Document; result: string }, NoInfer<F>>;
}

function scalar(kind: "string" | "number" | "decimal" | "bool" | "dynamic"): (flags?: object) => Field {
  return (flags = {}) => ({ shape: { kind }, flags });
}

function collection(kind: "list" | "set" | "map"): (element: Field, flags?: object) => Field {
  return (element, flags = {}) => ({ shape: { kind, element }, flags });
}

export const t = {
  string: scalar("string"),
  number: scalar("number"),
  decimal: scalar("decimal"),
  bool: scalar("bool"),
  dynamic: scalar("dynamic"),
  list: collection("list"),
  set: collection("set"),
  map: collection("map"),
  object: (fields: Fields, flags: object = {}): Field => ({ shape: { kind: "object", fields }, flags }),
  block: (field: Field, block: BlockLimits = {}): Field => ({ ...field, block }),
  json: (flags: JsonFlags = {}): Field => ({
    shape: {
      kind: "document",
      flags: { undeclared: false, ...flags, twin: false, object: false, response: false },
      isLone: true,
    },
    flags,
  }),
  document: (flags: DocumentFlags = {}): Field => ({ shape: { kind: "document", flags, isLone: false }, flags }),
} as FieldMakers;

/** The attributes of an object, or of the objects in a collection. */
export function nestedFields({ shape }: Field): Fields | undefined {
  const inner = "element" in shape ? shape.element.shape : shape;
  return inner.kind === "object" ? inner.fields : undefined;
}
