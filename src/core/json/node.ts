import type { Span } from "../diagnostics/index.ts";

/** A JSON value as written: key order, repeated keys, number spelling and offsets are all kept. */
export type JsonNode = JsonScalar | JsonArray | JsonObject;

export type JsonScalar =
  | (Span & { readonly kind: "null" })
  | (Span & { readonly kind: "bool"; readonly value: boolean })
  | (Span & { readonly kind: "number"; readonly text: string })
  | JsonString;

export interface JsonString extends Span {
  readonly kind: "string";
  readonly value: string;
}

export interface JsonArray extends Span {
  readonly kind: "array";
  readonly items: readonly JsonNode[];
}

export interface JsonObject extends Span {
  readonly kind: "object";
  readonly members: readonly JsonMember[];
}

/** A property. Its span is that of the key, quotes included. */
export interface JsonMember extends Span {
  readonly key: string;
  readonly value: JsonNode;
}
