import { firstIndex, type Visibility } from "../../core/diagnostics/index.ts";
import { type Expression, hasTemplateSyntax, parseTemplate, showEmbeddedCode } from "../../core/hcl/index.ts";
import type { JsonMember, JsonNode, JsonResult, JsonString } from "../../core/json/index.ts";
import type { ConfigFile } from "./model.ts";
import { type Declarations, isPublic, itemsByOffset, type PlacedItem } from "./secrecy.ts";
import { isSecretName, isSecretText, secretParts } from "./secret-hints.ts";

/** Marks what snippets may show of a file in JSON syntax. `file` is decoded from as much of it as parsed. */
export function showJsonFile(
  { root, partial, diagnostics }: JsonResult,
  file: ConfigFile,
  declarations: Declarations,
  visibility: Visibility,
): void {
  const { text } = file.source;
  const tree = root ?? partial;
  if (!tree) return;
  // Between the keys and values of a tree there is only punctuation. Those are hidden one by one.
  visibility.show(tree);
  new JsonPainter(file, root !== undefined, declarations, visibility).structure(tree);
  const errorAt = diagnostics[0]?.subject?.span?.start;
  if (errorAt === undefined) return;
  if ('{}[],:"'.includes(text.charAt(errorAt))) visibility.show({ start: errorAt, end: errorAt + 1 });
}

class JsonPainter {
  private readonly text: string;
  private readonly isWhole: boolean;
  private readonly items: ReadonlyMap<number, PlacedItem>;
  private readonly offsets: readonly number[];
  private readonly declarations: Declarations;
  private readonly visibility: Visibility;

  constructor(file: ConfigFile, isWhole: boolean, declarations: Declarations, visibility: Visibility) {
    this.text = file.source.text;
    this.isWhole = isWhole;
    this.items = itemsByOffset(file.body);
    this.offsets = [...this.items.keys()].sort((left, right) => left - right);
    this.declarations = declarations;
    this.visibility = visibility;
  }

  /** A body or a level of labels. Its keys are names, and stay readable. */
  structure(node: JsonNode): void {
    if (node.kind === "array") for (const item of node.items) this.structure(item);
    else if (node.kind === "object") for (const member of node.members) this.member(member);
    else this.mask(node);
  }

  private member(member: JsonMember): void {
    const { start, value } = member;
    const placed = this.items.get(start);
    if (placed?.item.kind === "argument") {
      // After a lost bracket, an object or an array may have taken in the rest of the file.
      const isSure = this.isWhole || (value.kind !== "object" && value.kind !== "array");
      if (isSure && isPublic(placed.item, placed.blocks, this.declarations)) this.maskHinted(value);
      else this.mask(value);
      return;
    }
    const nextItem = this.offsets[firstIndex(this.offsets, (offset) => offset >= start)] ?? Infinity;
    if (nextItem < value.end) {
      this.structure(value);
      return;
    }
    this.mask(value);
    // After a stray bracket, an unknown name may be a key of a secret value.
    if (!this.isWhole && (value.kind === "string" || value.kind === "number")) this.mask(keyOf(member));
  }

  /** Masks those parts of a public value that look like secrets. */
  private maskHinted(node: JsonNode): void {
    if (node.kind === "array") for (const item of node.items) this.maskHinted(item);
    else if (node.kind === "object")
      for (const member of node.members) {
        this.maskHinted(keyOf(member));
        if (isSecretName(member.key)) this.mask(member.value);
        else this.maskHinted(member.value);
      }
    else if (node.kind === "string") {
      const template = templateOf(node);
      const isSecret = template
        ? secretParts(template).length > 0
        : isSecretText(node.value) || node.value.includes("sensitive(");
      if (isSecret) this.mask(node);
    }
  }

  /** Masks the keys and scalars of a value, except for the code in its templates. */
  private mask(node: JsonNode): void {
    if (node.kind === "array") for (const item of node.items) this.mask(item);
    else if (node.kind === "object")
      for (const member of node.members) {
        this.mask(keyOf(member));
        this.mask(member.value);
      }
    else if (node.kind === "string") {
      this.visibility.hide({ start: node.start + 1, end: node.end - 1 });
      const template = templateOf(node);
      if (template) showEmbeddedCode(this.text, node, template, this.visibility);
    } else if (node.kind !== "null") this.visibility.hide(node);
  }
}

function keyOf({ start, end, key }: JsonMember): JsonString {
  return { kind: "string", start, end, value: key };
}

function templateOf({ value }: JsonString): Expression | undefined {
  return hasTemplateSyntax(value) ? parseTemplate(value).expression : undefined;
}
