// Where things are written, in terms that hold for both syntaxes.
import { type Location, locate, type Span } from "../../core/diagnostics/index.ts";
import { type Code, type Embedded, type Expression, spanInFile } from "../../core/hcl/index.ts";
import type { Type } from "../../core/value/index.ts";
import type { ParsedFile, Syntax } from "../decode/index.ts";
import type { ArgumentRule } from "../schema/index.ts";
import type { BodyPlace } from "./body-place.ts";
import type { Sequence } from "./sequence.ts";

export interface OpenFile extends ParsedFile {
  /** It was asked for. The module's other files only tell what is declared and overridden. */
  readonly isWanted: boolean;
  /** It is in HCL's syntax, but not in Terraform's language. */
  readonly isForeign: boolean;
}

/** The text that offsets count in: a file, or the native code within one of a JSON file's strings. */
export interface Frame {
  readonly file: OpenFile;
  readonly code: Code;
  readonly syntax: Syntax;
  readonly within?: Embedded;
}

/** A body, an object or a list. */
export interface Container {
  readonly frame: Frame;
  readonly sequence: Sequence;
  /** What is removed along with its last entry. In JSON, a level of labels may not be empty. */
  readonly owner?: Entry | undefined;
}

export interface Entry {
  readonly container: Container;
  readonly index: number;
}

/** What the engine wants of a value. */
export interface Expectation {
  readonly rule: ArgumentRule;
  readonly type: Type | undefined;
}

export interface ValuePlace extends Expectation {
  readonly frame: Frame;
  readonly node: Expression;
  readonly entry: Entry;
  /** The argument that it is, or is a part of. */
  readonly argument: { readonly name: string; readonly body: BodyPlace };
  /** It is JSON that may stand for blocks. */
  readonly mayBeBlocks?: boolean;
  /** It is within a call of `sensitive`. */
  readonly isMarked?: boolean;
}

export function locateIn(frame: Frame, span: Span): Location {
  return locate(frame.file.source, spanInFile(span, frame.within, frame.file.source.text));
}

/** What is expected of the item or the member of a value. */
export function expectedWithin({ rule, type }: Expectation, key: string | number): Expectation {
  const inner =
    type && "element" in type ? type.element : type?.kind === "object" ? type.attributes.get(String(key)) : undefined;
  return { rule: ruleWithin(rule, key), type: inner };
}

function ruleWithin(rule: ArgumentRule, key: string | number): ArgumentRule {
  switch (rule.reading) {
    case "references":
    case "all-or-references":
    case "reference-map":
      return { ...rule, reading: "reference" };
    case "keywords":
      return { ...rule, reading: "keyword" };
    case "requirement":
      return { reading: key === "configuration_aliases" ? "references" : "literal" };
    case "reference-or-template":
      return { reading: "template" };
    default:
      return rule;
  }
}

/** Whether the engine reads references, keywords or a type here, and no value. */
export function readsCode({ reading }: ArgumentRule): boolean {
  return !["template", "reference-or-template", "literal", "requirement"].includes(reading);
}
