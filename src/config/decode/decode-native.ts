import {
  type Attribute,
  type HclFile,
  type Block as NativeBlock,
  type Body as NativeBody,
  rootName,
} from "../../core/hcl/index.ts";
import { CommentCursor } from "./comments.ts";
import type { Decoder } from "./decoder.ts";
import { deriveExpression, typedValue } from "./derive-expression.ts";
import {
  type Argument,
  type Block,
  type BlockSlot,
  type Body,
  type Comment,
  type Item,
  NO_COMMENT,
  type Shape,
} from "./model.ts";
import { readValue } from "./read-written.ts";
import { type ArgumentSlot, argumentSlot, blockSlot, isLanguageName, labelCount, languageShape } from "./shape.ts";

/** Decodes a file in native syntax, and gives each comment to the item that it describes. */
export function decodeNative(file: HclFile, shape: Shape, decoder: Decoder): { header: Comment; body: Body } {
  const { only } = decoder.settings;
  if (only) {
    const items = file.body.items.filter((item) => item.kind === "block" && only.includes(item.type));
    return {
      header: NO_COMMENT,
      body: new NativeDecoder({ ...file, comments: [] }, decoder).body({ ...file.body, items }, shape),
    };
  }
  const body = new NativeDecoder(file, decoder).body(file.body, shape);
  const [first] = body.items;
  if (!first) return { header: body.closing, body: { ...body, closing: NO_COMMENT } };
  const blank = first.comment.lastIndexOf("");
  if (blank === -1) return { header: NO_COMMENT, body };
  return {
    header: first.comment.slice(0, blank),
    body: { ...body, items: body.items.with(0, { ...first, comment: first.comment.slice(blank + 1) }) },
  };
}

class NativeDecoder {
  private readonly file: HclFile;
  private readonly decoder: Decoder;
  private readonly comments: CommentCursor;

  constructor(file: HclFile, decoder: Decoder) {
    this.file = file;
    this.decoder = decoder;
    this.comments = new CommentCursor(file);
  }

  body(body: NativeBody, shape: Shape): Body {
    const items: Item[] = [];
    let escaped: { shape: Shape; items: Item[] } | undefined;
    for (const item of body.items) {
      const slot = item.kind === "attribute" ? argumentSlot(shape, item.name) : blockSlot(shape, item.type);
      const within = slot ? undefined : this.escapingShape(item, shape);
      if (within) escaped ??= { shape: within, items: [] };
      const decoded =
        item.kind === "attribute"
          ? this.argument(
              item,
              within ?? shape,
              within ? argumentSlot(within, item.name) : (slot as ArgumentSlot | undefined),
            )
          : this.block(item, within ?? shape, within ? blockSlot(within, item.type) : (slot as BlockSlot | undefined));
      if (decoded) (within && escaped ? escaped.items : items).push(decoded);
    }
    if (escaped) addEscaped(items, escaped.items, shape, escaped.shape);
    return { shape, items: items.slice(), closing: this.comments.before(body.end) };
  }

  /**
   * In native syntax a provider's argument can share its name with one of the language's blocks, and
   * the other way round. JSON cannot tell them apart, so the model keeps such an item in a `_` block.
   */
  private escapingShape(item: Attribute | NativeBlock, shape: Shape): Shape | undefined {
    const rule = shape.rule.blocks.get("_");
    if (!rule) return undefined;
    const isArgument = item.kind === "attribute";
    const name = isArgument ? item.name : item.type;
    if (!(isArgument ? shape.rule.blocks : shape.rule.arguments).has(name) || name === "dynamic") return undefined;
    const within = languageShape(shape, "_", rule, "", () => ({ name }));
    const isKnown = isArgument ? argumentSlot(within, name) : blockSlot(within, name);
    return isKnown || (within.rule.hasSchema && !within.schema) ? within : undefined;
  }

  private argument(item: Attribute, shape: Shape, slot: ArgumentSlot | undefined): Argument | undefined {
    const { name, start, value } = item;
    const end = start + name.length;
    if (!slot) this.decoder.unexpected(shape, name, { start, end }, blockSlot(shape, name) && "block");
    const rule = slot?.rule ?? (isLanguageName(shape, name) ? undefined : shape.rule.rest);
    if (!rule) return undefined;
    const written = readValue(value, rule, this.file);
    const expression = deriveExpression(this.decoder, this.file, name, rule, written);
    const comment = this.comments.before(start);
    const innerComments = this.comments.spansBefore(item.end);
    const trailing = this.comments.restOfLine(item.end);
    const typed = typedValue(rule, value, expression);
    return {
      kind: "argument",
      start,
      end,
      source: this.decoder.source,
      extent: item,
      name,
      rule,
      schema: slot?.schema,
      written,
      expression,
      typed,
      isAmbiguous: false,
      comment,
      trailing,
      innerComments,
    };
  }

  private block(item: NativeBlock, shape: Shape, slot: BlockSlot | undefined): Block | undefined {
    const { type, start } = item;
    const span = { start, end: item.labels.at(-1)?.end ?? start + type.length };
    if (!slot) {
      const isArgument = argumentSlot(shape, type) !== undefined;
      this.decoder.unexpected(shape, type, span, isArgument ? "argument" : undefined);
      if (!shape.rule.hasSchema || isLanguageName(shape, type)) return undefined;
      if (shape.owner && !isArgument)
        this.decoder.notes.push({ kind: "unchecked", at: this.decoder.at(span), name: type, owner: shape.owner });
    } else if (item.labels.length !== labelCount(slot)) {
      const count = labelCount(slot);
      this.decoder.fail(
        "config/structure",
        "Wrong number of labels",
        `A "${type}" block has ${["no labels", "one label"][count] ?? `${count} labels`}.`,
        span,
      );
      return undefined;
    } else if (slot.isAttribute && shape.owner?.provider?.found?.fits === false) {
      this.decoder.notes.push({ kind: "unchecked", at: this.decoder.at(span), name: type, owner: shape.owner });
    }
    return this.decoder.block(shape, slot ?? {}, {
      type,
      labels: item.labels.map(({ value }) => value),
      labelSpans: item.labels,
      span,
      extent: item,
      provider: () => providerName(item.body),
      decode: (inner) => {
        const comment = join(
          join(this.comments.before(start), this.comments.before(item.body.start)),
          this.comments.restOfLine(item.body.start + 1),
        );
        const body = this.body(item.body, inner);
        const after = this.comments.restOfLine(item.end);
        return { comment, body: after.length === 0 ? body : { ...body, closing: join(body.closing, after) } };
      },
    });
  }
}

function join(first: Comment, second: Comment): Comment {
  return second.length === 0 ? first : [...first, ...second];
}

function providerName(body: NativeBody): string | undefined {
  const value = body.items.find(
    (item): item is Attribute => item.kind === "attribute" && item.name === "provider",
  )?.value;
  return value?.kind === "string" ? /^[^.[]*/.exec(value.value)?.[0].trim() : value && rootName(value);
}

function addEscaped(items: Item[], escaped: readonly Item[], parent: Shape, shape: Shape): void {
  const at = items.findIndex((item) => item.kind === "block" && item.type === "_");
  const { start, end, source, extent } = escaped[0] as Item;
  const body: Body = { shape, items: [], closing: NO_COMMENT };
  const block = (items[at] as Block | undefined) ?? {
    kind: "block",
    start,
    end,
    source,
    extent,
    type: "_",
    labels: [],
    labelSpans: [],
    slot: blockSlot(parent, "_") ?? {},
    body,
    comment: NO_COMMENT,
  };
  items[at === -1 ? items.length : at] = {
    ...block,
    body: { ...block.body, items: [...escaped, ...block.body.items] },
  };
}
