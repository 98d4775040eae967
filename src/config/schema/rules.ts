import type { Type } from "../../core/value/index.ts";
import type { Engine } from "./engine.ts";
import type { SchemaKind } from "./provider-schema.ts";

/** How the engine reads an argument's JSON value. docs/language.md gives an example of each. */
export type Reading =
  /** Strings and object keys are templates. */
  | "template"
  /** Nothing is interpreted, so native syntax must be a constant. */
  | "literal"
  /** A string holds a bare reference. */
  | "reference"
  | "references"
  /** The keyword `all`, or references. */
  | "all-or-references"
  /** An object whose keys and values are references. */
  | "reference-map"
  /** A bare reference if the string is one, and otherwise a template. */
  | "reference-or-template"
  | "keyword"
  | "keywords"
  /** A string holds a type in native syntax. */
  | "type"
  /** An entry of `required_providers`: literal, except for the references in `configuration_aliases`. */
  | "requirement";

export interface ArgumentRule {
  readonly reading: Reading;
  readonly required?: boolean;
  /** What the engine converts the value to. */
  readonly type?: Type;
  /**
   * What else the value must be: a name, a version constraint, a number of instances, a map or set of them,
   * a collection of any kind, or a condition that refers to something.
   */
  readonly holds?: "name" | "versions" | "count" | "instances" | "collection" | "condition";
  /** The value is not converted, so a list differs from a tuple. */
  readonly keepsType?: boolean;
  readonly keywords?: readonly string[];
  /** A reference's index may be any expression. */
  readonly anyIndex?: boolean;
  /** Native syntax still takes the reference or keyword in quotes, as Terraform 0.11 wrote it. */
  readonly mayBeQuoted?: boolean;
  /** In JSON, a string that is no valid template is plain text, as it was before Terraform 1.2. */
  readonly mayBePlainText?: boolean;
  /** Terraform and OpenTofu read it differently. */
  readonly dependsOnEngine?: boolean;
}

export interface BlockRule {
  readonly labels: number;
  readonly body: BodyRule;
  /** Bodies that take the place of `body`, by the first label. */
  readonly variants?: ReadonlyMap<string, BodyRule>;
  /** Its last label must be a name, as references have them. */
  readonly isNamed?: boolean;
  /** A body may have only one such block. */
  readonly isSingle?: boolean;
  /** In an override file, such a top-level block is merged into an original that must exist, or is refused. */
  readonly inOverride?: "merged" | "refused" | undefined;
  /** The order of such blocks has meaning. */
  readonly isOrdered?: boolean;
  /** The provider schema that the first label names. It applies to this block and those within it. */
  readonly schema?: SchemaKind;
  /** Names that expressions can use alone within it, and nowhere else. */
  readonly symbols?: readonly string[];
}

export interface BodyRule {
  readonly arguments: ReadonlyMap<string, ArgumentRule>;
  readonly blocks: ReadonlyMap<string, BlockRule>;
  /** How arguments that are not listed are read. Without it there are none. */
  readonly rest?: ArgumentRule;
  /** A schema decides what else is an argument or a block. Without it, `rest` takes any name as an argument. */
  readonly hasSchema?: boolean;
  /** Names that the engine claims and then rejects. */
  readonly reserved?: readonly string[];
  /** Only an `init` that sets up the backend reads it, so `validate` may accept anything here. */
  readonly isReadByInit?: boolean;
  /** In JSON, the body is one object and never an array of them. */
  readonly isSingleObject?: boolean;
}

/** An entry that is `false` does not exist in the engine at hand. */
type Entries<T> = Readonly<Record<string, T | false>>;

export function body(
  args: Entries<ArgumentRule>,
  blocks: Entries<BlockRule> = {},
  extra: Omit<BodyRule, "arguments" | "blocks"> = {},
): BodyRule {
  const present = <T>(entries: Entries<T>): Map<string, T> =>
    new Map(Object.entries(entries).filter((entry): entry is [string, T] => entry[1] !== false));
  return { arguments: present(args), blocks: present(blocks), ...extra };
}

export function block(labels: number, content: BodyRule, extra: Omit<BlockRule, "labels" | "body"> = {}): BlockRule {
  return { labels, body: content, ...extra };
}

/** A block without labels, of which a body may have only one. */
export function single(content: BodyRule): BlockRule {
  return block(0, content, { isSingle: true });
}

/** The same rule for each of the space-separated names. */
export function each(names: string, rule: ArgumentRule): Record<string, ArgumentRule> {
  return Object.fromEntries(names.split(" ").map((name) => [name, rule]));
}

/** Tells whether an engine has a feature, from the 1.N that brought it to Terraform and to OpenTofu. */
export type Since = (terraform: number, opentofu: number) => boolean;

export const NEVER: number = Infinity;

export function sinceFor(engine: Engine): Since {
  return (terraform, opentofu) => engine.minor >= (engine.name === "terraform" ? terraform : opentofu);
}
