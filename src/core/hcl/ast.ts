import type { Source, Span } from "../diagnostics/index.ts";
import type { JsonScalar } from "../json/index.ts";

/** A text in native syntax, with what is needed to copy parts of it safely. */
export interface Code {
  readonly text: string;
  /** In source order. A line comment's span stops before the line break. */
  readonly comments: readonly Span[];
  /** In order of their ends. A span runs from `<<` to the end of the closing marker's line. */
  readonly heredocs: readonly Span[];
}

export interface HclFile extends Code {
  readonly source: Source;
  readonly body: Body;
}

/** The span of a block's body includes its braces. */
export interface Body extends Span {
  readonly items: readonly (Attribute | Block)[];
}

/** The name starts at `start`. */
export interface Attribute extends Span {
  readonly kind: "attribute";
  readonly name: string;
  readonly value: Expression;
}

/** The type starts at `start`. */
export interface Block extends Span {
  readonly kind: "block";
  readonly type: string;
  readonly labels: readonly Label[];
  readonly body: Body;
}

export interface Label extends Span {
  readonly value: string;
}

/**
 * An expression. A `string` is a template that holds only text, with escapes, strip markers and
 * heredoc indentation already applied. A `number` keeps its digits as written.
 */
export type Expression =
  | JsonScalar
  | Template
  | TupleExpression
  | ObjectExpression
  | ForExpression
  | Call
  | Unary
  | Binary
  | Conditional
  | Splat
  | Embedded
  | (Span & { readonly kind: "variable"; readonly name: string })
  | (Span & { readonly kind: "member"; readonly object: Expression; readonly name: string })
  | (Span & { readonly kind: "index"; readonly object: Expression; readonly key: Expression })
  | (Span & { readonly kind: "parentheses"; readonly inner: Expression })
  | (Span & { readonly kind: "splat-item" });

export interface Template extends Span {
  readonly kind: "template";
  /** No text part is empty, and no two are adjacent. */
  readonly parts: readonly TemplatePart[];
  /** The template was written as exactly one interpolation, so it keeps that value's type. */
  readonly unwraps: boolean;
}

export type TemplatePart =
  | { readonly kind: "text"; readonly value: string }
  | { readonly kind: "interpolation"; readonly value: Expression }
  | {
      readonly kind: "if";
      readonly condition: Expression;
      readonly whenTrue: readonly TemplatePart[];
      readonly whenFalse: readonly TemplatePart[];
    }
  | (Iteration & { readonly kind: "for"; readonly parts: readonly TemplatePart[] });

/** The head of a `for`: `for keyName, valueName in collection`. */
export interface Iteration {
  readonly keyName: string | undefined;
  readonly valueName: string;
  readonly collection: Expression;
}

export interface TupleExpression extends Span {
  readonly kind: "tuple";
  readonly items: readonly Expression[];
}

export interface ObjectExpression extends Span {
  readonly kind: "object";
  readonly entries: readonly ObjectEntry[];
  /** Colliding keys are an error in a JSON object. In native syntax the last one wins. */
  readonly isJson: boolean;
}

/** A key written as a bare name is a `string`. */
export interface ObjectEntry {
  readonly key: Expression;
  readonly value: Expression;
}

export interface ForExpression extends Span, Iteration {
  readonly kind: "for";
  /** Present when the result is an object. */
  readonly key: Expression | undefined;
  readonly value: Expression;
  /** The value is followed by `...`. */
  readonly groups: boolean;
  readonly condition: Expression | undefined;
}

export interface Call extends Span {
  readonly kind: "call";
  /** With any namespace, as in `provider::aws::arn_parse`. */
  readonly name: string;
  readonly args: readonly Expression[];
  /** The last argument is followed by `...`. */
  readonly expands: boolean;
}

export interface Unary extends Span {
  readonly kind: "unary";
  readonly operator: "-" | "!";
  readonly operand: Expression;
}

export type BinaryOperator = "||" | "&&" | "==" | "!=" | "<" | "<=" | ">" | ">=" | "+" | "-" | "*" | "/" | "%";

export interface Binary extends Span {
  readonly kind: "binary";
  readonly operator: BinaryOperator;
  readonly left: Expression;
  readonly right: Expression;
}

export interface Conditional extends Span {
  readonly kind: "conditional";
  readonly condition: Expression;
  readonly whenTrue: Expression;
  readonly whenFalse: Expression;
}

/** `object[*]...` or `object.*...`. In `each`, a `splat-item` stands for one item of `object`. */
export interface Splat extends Span {
  readonly kind: "splat";
  readonly object: Expression;
  readonly each: Expression;
}

/**
 * Native syntax carried by a JSON string. The offsets within `inner` count in `code`, while the
 * node's own span is the string's. The native parser never makes one.
 */
export interface Embedded extends Span {
  readonly kind: "embedded";
  readonly code: Code;
  readonly inner: Expression;
}
