import { appendTo } from "../../core/collections/index.ts";
import { type Diagnostic, error, locate, type Span } from "../../core/diagnostics/index.ts";
import { jsonExpression } from "../../core/hcl/index.ts";
import { type JsonNode, jsonList, jsonString, parseJson } from "../../core/json/index.ts";
import {
  type Argument,
  type Block,
  type Body,
  blockAddress,
  type Comment,
  type ConfigFile,
  commentLines,
  hasInexactNumber,
  type Item,
  isDynamic,
  isOrdered,
  isTemplate,
  itemName,
  labelClosing,
  labelComment,
  labelOwn,
  type Overridden,
} from "../decode/index.ts";
import { withoutAttributeBlocks } from "./attribute-blocks.ts";
import { JsonValuePrinter } from "./json-value.ts";
import { displacedComment } from "./report.ts";

const LARGE_FILE = 1 << 20;

/** The engine scans JSON strings by graphemes. These characters join the next one, even a closing quote or a backslash. */
const PREPEND =
  /[\u0600-\u0605\u06dd\u070f\u0890\u0891\u08e2\u0d4e\u{110bd}\u{110cd}\u{111c2}\u{111c3}\u{113d1}\u{1193f}\u{11941}\u{11a3a}\u{11a84}-\u{11a89}\u{11d46}\u{11f02}]/gu;

/** A character as JSON's escapes of its UTF-16 units. */
export function escapeUnits(char: string): string {
  return char.replace(/./gs, (unit) => `\\u${unit.charCodeAt(0).toString(16).padStart(4, "0")}`);
}

/** A file in JSON syntax. */
export function printJsonFile(
  file: ConfigFile,
  overridden: ReadonlyMap<string, Overridden>,
  diagnostics: Diagnostic[],
): string {
  const text = `${new JsonPrinter(file, overridden, diagnostics).body(file.body, file.header, 0, true)}\n`;
  return text.replace(PREPEND, escapeUnits);
}

class JsonPrinter {
  private readonly file: ConfigFile;
  private readonly overridden: ReadonlyMap<string, Overridden>;
  private readonly diagnostics: Diagnostic[];
  private readonly values: JsonValuePrinter;
  /** Set while within a block that an override file touches. */
  private override: Overridden | undefined;
  private hasDisplaced = false;

  constructor(file: ConfigFile, overridden: ReadonlyMap<string, Overridden>, diagnostics: Diagnostic[]) {
    this.file = file;
    this.overridden = overridden;
    this.diagnostics = diagnostics;
    this.values = new JsonValuePrinter(file.code);
  }

  /** A body as one object, or as an array of objects where one could not keep the order of its blocks. */
  body(
    body: Body,
    own: Comment,
    depth: number,
    isRoot: boolean = false,
    parts: (readonly Item[])[] = this.parts(body),
  ): string {
    const inner = parts.length > 1 ? depth + 1 : depth;
    const labelled: string[] = [];
    const first = this.members(parts[0] as Item[], labelled, inner + 1, isRoot);
    const others: string[] = [];
    for (let at = 1; at < parts.length; at++)
      others.push(jsonList("{", this.members(parts[at] as Item[], labelled, inner + 1, isRoot), inner));
    if (own.length > 0 || labelled.length > 0 || body.closing.length > 0)
      first.unshift(commentMember(body, own, labelled));
    const object = jsonList("{", first, inner);
    return others.length === 0 ? object : jsonList("[", [object, ...others], depth);
  }

  /** Splits a body's items wherever blocks of one ordered type change between written out and dynamic. */
  private parts(body: Body): (readonly Item[])[] {
    // Only a provider's blocks come in several forms.
    if (!body.shape.rule.hasSchema) return [body.items];
    const items = withoutAttributeBlocks(body, this.override !== undefined, this.displace);
    if (!items.some(isDynamic)) return [items];
    const parts: Item[][] = [[]];
    const forms = new Map<string, boolean>();
    for (const item of items) {
      if (item.kind === "block" && isOrdered(item) !== false) {
        if (forms.get(itemName(item)) === !isDynamic(item)) {
          parts.push([]);
          forms.clear();
        }
        forms.set(itemName(item), isDynamic(item));
      }
      parts.at(-1)?.push(item);
    }
    return parts;
  }

  private members(items: readonly Item[], labelled: string[], depth: number, isRoot: boolean): string[] {
    const members: string[] = [];
    let groups: Map<string, { place: number; blocks: Block[] }> | undefined;
    for (const item of items) {
      if (item.kind === "argument") {
        members.push(`${this.key(item.name)}${this.value(item, depth)}`);
        this.comment(item, labelled);
        continue;
      }
      groups ??= new Map();
      const group = groups.get(item.type);
      if (group) group.blocks.push(item);
      else groups.set(item.type, { place: members.push("") - 1, blocks: [item] });
    }
    groups?.forEach(({ place, blocks }, type) => {
      members[place] = `${this.key(type)}${this.blocks(blocks, 0, depth, isRoot)}`;
    });
    return members;
  }

  /** A name from native syntax needs no escape. */
  private key(name: string): string {
    return this.file.syntax === "hcl" ? `"${name}": ` : `${jsonString(name)}: `;
  }

  private value(argument: Argument, depth: number): string {
    const { name, expression, typed } = argument;
    if (argument.isAmbiguous && expression.kind === "string") {
      const { source, root } = parseJson(expression.value);
      return this.values.print(jsonExpression(root as JsonNode, false, { source, diagnostics: [] }), false, depth);
    }
    if (typed) {
      const detail = hasInexactNumber(typed)
        ? "It has a number that no decimal gives exactly, such as infinity."
        : "It computes a list, a map or a typed null, where JSON has only tuples, objects and plain null. Write the value out, or give the variable a type.";
      this.diagnostics.push(
        error(
          "convert/inexpressible",
          `JSON cannot express the value of "${name}"`,
          detail,
          locate(this.file.source, argument),
        ),
      );
    }
    return this.values.print(expression, isTemplate(argument.rule), depth);
  }

  private comment({ name, comment, trailing, innerComments }: Argument, labelled: string[]): void {
    if (comment.length === 0 && trailing.length === 0 && innerComments.length === 0) return;
    const loose = innerComments.filter((span) => !this.values.kept.has(span));
    if (loose[0]) this.displace(loose[0]);
    const lines = [
      ...labelComment(name, [...comment, ...commentLines(this.file.code.text, loose)]),
      ...labelComment(name, trailing, true),
    ];
    for (const line of lines) labelled.push(line);
  }

  private readonly displace = (span: Span): void => {
    if (!this.hasDisplaced) this.diagnostics.push(displacedComment(locate(this.file.source, span)));
    this.hasDisplaced = true;
  };

  /** Blocks of one type whose first `level` labels are the same. */
  private blocks(blocks: readonly Block[], level: number, depth: number, isRoot: boolean): string {
    const first = blocks[0] as Block;
    const inner = depth + 1;
    if (level === 0 && blocks.length > 1 && blocks.some(({ labels }) => labels.length !== first.labels.length)) {
      const detail = "JSON needs the same number of labels on all blocks of one type.";
      this.diagnostics.push(
        error(
          "convert/inexpressible",
          `The "${first.type}" blocks differ in their labels`,
          detail,
          locate(this.file.source, first),
        ),
      );
      return "null";
    }
    if (level === first.labels.length) return this.bodies(blocks, depth, isRoot);
    if (first.slot.rule?.isOrdered && blocks.length > 1)
      return jsonList(
        "[",
        blocks.map((block) => this.blocks([block], level, inner, isRoot)),
        depth,
      );
    if (blocks.length === 1)
      return jsonList(
        "{",
        [`${jsonString(first.labels[level] as string)}: ${this.blocks(blocks, level + 1, inner, isRoot)}`],
        depth,
      );
    const byLabel = new Map<string, Block[]>();
    for (const block of blocks) {
      const label = block.labels[level] as string;
      appendTo(byLabel, label, block);
    }
    const members: string[] = [];
    byLabel.forEach((same, label) => {
      members.push(`${jsonString(label)}: ${this.blocks(same, level + 1, inner, isRoot)}`);
    });
    return jsonList("{", members, depth);
  }

  private enter(block: Block): void {
    this.override = this.overridden.size > 0 ? this.overridden.get(blockAddress(block)) : undefined;
    const mixed =
      this.override &&
      block.body.items.find(
        (item) => item.kind === "block" && item.slot.isAttribute && this.override?.argumentNames.has(item.type),
      );
    if (!mixed) return;
    const detail =
      "Another definition of this resource sets it as an argument, and in JSON the two would merge differently. Write it the same way in both files.";
    this.diagnostics.push(
      error(
        "convert/inexpressible",
        `JSON cannot express these "${itemName(mixed)}" blocks`,
        detail,
        locate(this.file.source, mixed),
      ),
    );
  }

  private bodies(blocks: readonly Block[], depth: number, isRoot: boolean): string {
    const printed: string[] = [];
    for (const block of blocks) {
      if (isRoot) this.enter(block);
      const parts = this.parts(block.body);
      // With no schema an array is the safer form: an attribute written as blocks takes nothing else.
      const standsAlone = blocks.length === 1 && parts.length === 1 && (block.slot.rule ?? block.slot.nested);
      const text = this.body(block.body, block.comment, standsAlone ? depth : depth + 1, false, parts);
      // Reading a character makes V8 copy a concatenated text into one piece, which takes a fraction of the memory.
      if (isRoot && this.file.source.text.length > LARGE_FILE) text.charCodeAt(0);
      if (standsAlone) return text;
      printed.push(text);
    }
    return jsonList("[", printed, depth);
  }
}

function commentMember(body: Body, own: Comment, labelled: readonly string[]): string {
  const isArgument = (name: string): boolean =>
    !body.shape.rule.blocks.has(name) && body.items.some((item) => itemName(item) === name);
  return `"//": ${JSON.stringify(labelOwn(own, isArgument).concat(labelled, labelClosing(body.closing)).join("\n"))}`;
}
