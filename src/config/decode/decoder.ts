import { type Diagnostic, error, type Location, locate, type Source, type Span } from "../../core/diagnostics/index.ts";
import { DYNAMIC_BLOCK } from "../schema/index.ts";
import { settleDefault } from "./constants.ts";
import {
  addressStep,
  type Block,
  type BlockSlot,
  type Body,
  type Comment,
  type Item,
  type Module,
  type Note,
  type Owner,
  type Shape,
} from "./model.ts";
import { type FindOwner, isLanguageName, languageShape, nestedShape, providerSlot } from "./shape.ts";

/** Takes an ambiguous JSON property as a block or an argument. `path` leads from the resource's type to the property. */
export type Guess = (path: readonly string[], owner: Owner) => Item["kind"] | undefined;

/** Tells the form of a JSON property, whatever a schema says. `path` is as for a guess, and `owner` has the resource's labels. */
export type FindForm = (path: readonly string[], owner: string) => Item["kind"] | undefined;

export interface DecodeSettings {
  readonly findForm?: FindForm | undefined;
  readonly findOwner: FindOwner;
  /** Without it, an ambiguous property is left undecided. */
  readonly guess?: Guess | undefined;
  readonly overridden?: Module["overridden"];
  /** The only top-level block types to decode. */
  readonly only?: readonly string[];
}

/** A block as either syntax finds it, before its body is decoded. */
export interface FoundBlock {
  readonly type: string;
  readonly labels: readonly string[];
  readonly labelSpans: readonly Span[];
  readonly span: Span;
  readonly extent: Span;
  /** The local name in its `provider` argument. */
  provider(): string | undefined;
  decode(shape: Shape): { readonly body: Body; readonly comment: Comment };
}

/** What the two syntaxes share in decoding one file: finding each body's shape, and reporting. */
export class Decoder {
  readonly source: Source;
  readonly settings: DecodeSettings;
  readonly diagnostics: Diagnostic[] = [];
  readonly notes: Note[] = [];

  constructor(source: Source, settings: DecodeSettings) {
    this.source = source;
    this.settings = settings;
  }

  at(span: Span): Location {
    return locate(this.source, span);
  }

  fail(code: Diagnostic["code"], summary: string, detail: string, span: Span): void {
    this.diagnostics.push(error(code, summary, detail, this.at(span)));
  }

  repair(code: Diagnostic["code"], summary: string, detail: string, span: Span, owner?: Owner): void {
    this.notes.push({ kind: "repair", at: this.at(span), problem: { code, summary, detail }, ...(owner && { owner }) });
  }

  /** Notes a name that is not what its body accepts. Where the schema is missing, nothing can be said. */
  unexpected(shape: Shape, name: string, span: Span, expected?: Item["kind"]): void {
    const at = this.at(span);
    if (expected) this.notes.push({ kind: "wrong-form", at, name, shape, expected });
    else if (shape.schema || !shape.rule.hasSchema || isLanguageName(shape, name))
      this.notes.push({ kind: "unknown", at, name, shape });
  }

  private overriddenProvider({ type, labels }: FoundBlock): string | undefined {
    const { overridden } = this.settings;
    return overridden?.size ? overridden.get([type, ...labels].map(addressStep).join("."))?.provider : undefined;
  }

  block(parent: Shape, slot: BlockSlot, found: FoundBlock): Block {
    const { type, labels, span } = found;
    const label = labels[0] ?? "";
    const shape = slot.rule
      ? languageShape(parent, type, slot.rule, label, (kind) =>
          this.settings.findOwner(kind, label, this.overriddenProvider(found) ?? found.provider()),
        )
      : nestedShape(parent, slot.nested);
    const made = slot.rule === DYNAMIC_BLOCK ? providerSlot(parent, label) : undefined;
    if (slot.rule === DYNAMIC_BLOCK && !made)
      this.unexpected(parent, label, span, parent.schema?.attributes.has(label) ? "argument" : undefined);
    const { body, comment } = found.decode(shape);
    const settled = type === "variable" && slot.rule ? settleDefault(body) : body;
    return {
      kind: "block",
      start: span.start,
      end: span.end,
      source: this.source,
      extent: found.extent,
      type,
      labels,
      labelSpans: found.labelSpans,
      slot: made ? { ...slot, ...made } : slot,
      body: settled,
      comment,
    };
  }
}
