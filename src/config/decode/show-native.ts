import type { Span, Visibility } from "../../core/diagnostics/index.ts";
import {
  type BrokenItem,
  type Block as NativeBlock,
  type Outline,
  showCodeOnly,
  showOutline,
} from "../../core/hcl/index.ts";
import type { Block, ConfigFile } from "./model.ts";
import {
  type Declarations,
  isDeclaration,
  isPublic,
  isSecretBlock,
  itemsByOffset,
  type PlacedItem,
} from "./secrecy.ts";
import { isSecretText, secretParts } from "./secret-hints.ts";
import { argumentSlot } from "./shape.ts";

/** Marks what snippets may show of a file in native syntax. `file` is decoded from the outline. */
export function showNativeFile(
  outline: Outline,
  file: ConfigFile,
  declarations: Declarations,
  visibility: Visibility,
): void {
  // A block that the language knows is configuration, whatever went wrong before it.
  const restarts = file.body.items.filter(({ kind }) => kind === "block").map(({ start }) => start);
  showOutline(outline, visibility, restarts);
  const painter = new NativePainter(outline, file, declarations, visibility);
  painter.showValues();
  for (const item of outline.broken) painter.showBrokenLine(item);
}

class NativePainter {
  private readonly outline: Outline;
  private readonly text: string;
  private readonly file: ConfigFile;
  private readonly items: ReadonlyMap<number, PlacedItem>;
  private readonly declarations: Declarations;
  private readonly visibility: Visibility;

  constructor(outline: Outline, file: ConfigFile, declarations: Declarations, visibility: Visibility) {
    this.outline = outline;
    this.text = outline.file.text;
    this.file = file;
    this.items = itemsByOffset(file.body);
    this.declarations = declarations;
    this.visibility = visibility;
  }

  /** Shows the public values, and the comments of each top-level block that has no other kind. */
  showValues(): void {
    const { file, broken } = this.outline;
    const firstError = broken[0]?.end ?? Infinity;
    for (const item of file.body.items) {
      if (item.kind !== "block") continue;
      const isAllPublic = this.showBlock(item, firstError);
      if (isAllPublic && broken.length === 0) this.visibility.show({ start: item.start, end: this.lineEnd(item.end) });
    }
    for (const comment of file.comments) {
      // A comment of several lines is often configuration that was put out of use.
      const text = this.slice(comment);
      if (text.includes("\n") || isSecretText(text)) this.visibility.hide(comment);
    }
  }

  /** Shows the line of a syntax error, as far as it is sure to hold only a public value or a block's header. */
  showBrokenLine(item: BrokenItem): void {
    // If its name is hidden, the item follows an earlier error, and may be text.
    if (!this.visibility.isShown(item.start)) return;
    const blocks = this.blocksAround(item.start);
    if (!blocks) return;
    const { shape } = blocks.at(-1)?.body ?? this.file.body;
    const firstLine = { start: item.start, end: this.lineEnd(item.start) };
    const line = this.slice(firstLine);
    // There is no tree to ask here, and so any sign of a secret keeps the whole item masked.
    const written = this.slice({ start: item.start, end: this.lineEnd(item.end) });
    if (isSecretText(written) || written.includes("sensitive(")) return;
    const { name = "" } = item;
    if (!item.isArgument) {
      // A top-level header without an argument or a comment on its line holds only labels.
      if (blocks.length === 0 && shape.rule.blocks.has(name) && !/[=:#/]/.test(line)) this.visibility.show(firstLine);
      return;
    }
    const slot = argumentSlot(shape, name);
    const argument = slot && { name, rule: slot.rule, schema: slot.schema };
    if (!argument || !isPublic(argument, blocks, this.declarations)) return;
    // An unclosed bracket takes in the arguments that follow. Only among local values are those all public.
    // A comment or a heredoc that was left open may take in whole blocks.
    const { comments, heredocs } = this.outline.file;
    const isWithin = (span: Span): boolean => span.start > item.start && span.start < item.end;
    const hasLongText = [...comments, ...heredocs].some((span) => isWithin(span) && this.slice(span).includes("\n"));
    const mayContinue = blocks.at(-1)?.type === "locals" && !hasLongText;
    this.visibility.show({ start: item.start, end: mayContinue ? item.end : Math.min(item.end, firstLine.end) });
    // Another equals sign may belong to an argument that lost its line break.
    if (line.indexOf("=") === line.lastIndexOf("=") && !/#|\/[/*]\s/.test(line)) this.visibility.show(firstLine);
  }

  /** Shows the public values that end before `limit`, and tells whether the block has no other kind. */
  private showBlock(block: NativeBlock, limit: number): boolean {
    const decoded = this.items.get(block.start);
    if (decoded?.item.kind !== "block" || isMisplacedValue(decoded)) {
      // It may be a map that lost its equals sign, and then its names are keys.
      const inside = { start: block.body.start + 1, end: block.end - 1 };
      if (limit === Infinity) showCodeOnly(this.text, inside, this.visibility);
      else this.visibility.hide(inside);
      return false;
    }
    let isAllPublic = !isSecretBlock(decoded.item, decoded.blocks.at(-1));
    // A comment in the declaration of a secret may well be about its value.
    if (isDeclaration(decoded.item) && this.declarations.isSensitive(decoded.item)) isAllPublic = false;
    for (const item of block.body.items) {
      const placed = this.items.get(item.start);
      if (item.kind === "block") isAllPublic = this.showBlock(item, limit) && isAllPublic;
      else if (
        placed?.item.kind === "argument" &&
        item.end <= limit &&
        isPublic(placed.item, placed.blocks, this.declarations)
      ) {
        const secrets = secretParts(item.value);
        this.visibility.show(item.value);
        for (const part of secrets) showCodeOnly(this.text, part, this.visibility);
        if (secrets.length > 0)
          for (const comment of placed.item.innerComments) showCodeOnly(this.text, comment, this.visibility);
        isAllPublic &&= secrets.length === 0;
      } else isAllPublic = false;
    }
    return isAllPublic;
  }

  /** The blocks around an offset from the top down, or `undefined` if decoding left one of them out. */
  private blocksAround(offset: number): Block[] | undefined {
    const { file, broken } = this.outline;
    if (broken.some(({ start, end }) => start < offset && offset < end)) return undefined;
    const blocks: Block[] = [];
    for (let body = file.body; ; ) {
      const around = body.items.find(({ start, end }) => start < offset && offset < end);
      if (around?.kind !== "block") return blocks;
      const decoded = this.items.get(around.start)?.item;
      if (decoded?.kind !== "block") return undefined;
      blocks.push(decoded);
      body = around.body;
    }
  }

  private lineEnd(offset: number): number {
    const newline = this.text.indexOf("\n", offset);
    return newline === -1 ? this.text.length : newline;
  }

  private slice({ start, end }: Span): string {
    return this.text.slice(start, end);
  }
}

/** Whether a block has the name of an attribute that cannot be written as blocks. */
function isMisplacedValue({ item, blocks }: PlacedItem): boolean {
  return (
    item.kind === "block" &&
    !item.slot.rule &&
    !item.slot.nested &&
    blocks.at(-1)?.body.shape.schema?.attributes.has(item.type) === true
  );
}
