// Gives a body in native syntax the meaning of another, by changing only the items that differ.
import { appendTo } from "../../core/collections/index.ts";
import { type HclFile, type Block as NativeBlock, type Body as NativeBody, quote } from "../../core/hcl/index.ts";
import {
  type Argument,
  argumentAsBlocks,
  type Block,
  type Body,
  dynamicAsBlock,
  type Item,
  isDynamic,
  isOrdered,
  itemName,
} from "../decode/index.ts";
import { fingerprintOfArgument } from "../verify/index.ts";
import { matchItems } from "./match-items.ts";
import { ValueEditor } from "./onto-value.ts";
import { changeEntries, type Position, type Wanted } from "./sequence.ts";
import { bodySequence } from "./sequences.ts";
import type { TextEdit } from "./text-edits.ts";
import { TextStyle } from "./text-style.ts";

/** The blocks that are taken for renamed if nothing but their name has changed. */
const RENAMEABLE = ["resource", "data", "module"];

export class BodyEditor {
  private readonly file: HclFile;
  private readonly style: TextStyle;
  private readonly print: (item: Item, style: TextStyle, position: Position) => string;
  private readonly digests = new WeakMap<Item, string>();

  /** `print` gives the text of an item that is new. */
  constructor(file: HclFile, print: BodyEditor["print"]) {
    this.file = file;
    this.style = new TextStyle(file);
    this.print = print;
  }

  /** `old` is what `written` was decoded to. Where `holdsFields`, it stands for an object, in which null is as good as absent. */
  edit(written: NativeBody, old: Body, fresh: Body, holdsFields: boolean = false): TextEdit[] {
    const places = new Map(written.items.map(({ start }, at) => [start, at]));
    const isEscaped = old.items.some(
      (item) => item.kind === "block" && item.type === "_" && this.file.text[item.start] !== "_",
    );
    // Decoding puts some items into a `_` block that is not written.
    const unescaped = ({ items }: Body): Item[] =>
      items.flatMap((item) => (isEscaped && item.kind === "block" && item.type === "_" ? item.body.items : item));
    const before = unescaped(old).sort((left, right) => left.start - right.start);
    const setAsArguments = new Set(before.flatMap((item) => (item.kind === "argument" ? item.name : [])));
    const after = unescaped(fresh).flatMap((item) =>
      item.kind === "argument" && setAsArguments.has(item.name) ? [item] : plainForm(item, fresh),
    );
    const origins = this.match(before, after);
    const stays = (item: Item): boolean =>
      holdsFields && isNull(item) && !after.some((other) => itemName(other) === itemName(item));
    const wanted = arrange(before, after, origins, stays, written === this.file.body).map((item): Wanted => {
      const origin = origins.get(item) ?? (item.source === before[0]?.source ? item : undefined);
      const kept = origin && places.get(origin.start);
      if (!origin || kept === undefined)
        return { print: (position) => this.print(item, this.style, position), standsApart: item.kind === "block" };
      return {
        kept,
        edits: origin === item ? [] : this.editItem(written.items[kept] as NativeBody["items"][number], origin, item),
      };
    });
    return changeEntries(this.style, bodySequence(written, this.file), wanted);
  }

  private editItem(written: NativeBody["items"][number], old: Item, fresh: Item): TextEdit[] {
    if (this.digest(old) === this.digest(fresh)) return [];
    if (written.kind === "attribute") {
      const { rule, expression } = fresh as Argument;
      return new ValueEditor(this.style, rule.reading === "literal").edit(written.value, expression, this.file);
    }
    const [from, to] = [old as Block, fresh as Block];
    return [
      ...relabel(written, to),
      ...this.edit(written.body, from.body, to.body, from.slot.isAttribute === true && !isDynamic(from)),
    ];
  }

  /** The old item that each new one was. */
  private match(before: readonly Item[], after: readonly Item[]): Map<Item, Item> {
    const kinOf = (item: Item): string =>
      item.kind === "argument" ? item.name : JSON.stringify([item.type, ...item.labels]);
    const origins = new Map<Item, Item>();
    const pairBy = (keyOf: (item: Item) => string | undefined): void => {
      const taken = new Set(origins.values());
      const [olds, news] = [new Map<string | undefined, Item[]>(), new Map<string | undefined, Item[]>()];
      for (const item of before) if (!taken.has(item)) appendTo(olds, keyOf(item), item);
      for (const item of after) if (!origins.has(item)) appendTo(news, keyOf(item), item);
      for (const [key, group] of news) {
        const candidates = key === undefined ? [] : (olds.get(key) ?? []);
        const likeness = { digest: (item: Item) => this.digest(item), parts: (item: Item) => this.partsOf(item) };
        const matches = group.length === 1 && candidates.length === 1 ? [0] : matchItems(candidates, group, likeness);
        for (const [at, match] of matches.entries())
          if (match !== undefined) origins.set(group[at] as Item, candidates[match] as Item);
      }
    };
    // A static block that JSON could write only as a dynamic one comes back static, so the same goes for the old ones.
    pairBy((item) => (item.kind === "block" && item.slot.isAttribute ? this.digest(item) : undefined));
    pairBy(kinOf);
    pairBy((item) =>
      item.kind === "block" && item.slot.rule && RENAMEABLE.includes(item.type) && item.body.items.length > 0
        ? JSON.stringify([item.type, item.labels.slice(0, -1), this.partsOf(item)])
        : undefined,
    );
    return origins;
  }

  private digest(item: Item): string {
    let digest = this.digests.get(item);
    if (digest === undefined) {
      const block = item.kind === "block" ? (staticForm(item) ?? item) : undefined;
      digest = block
        ? `${JSON.stringify([block.type, block.labels])}{${this.partsOf(block).join()}}`
        : `${itemName(item)}=${fingerprintOfArgument(item as Argument)}`;
      this.digests.set(item, digest);
    }
    return digest;
  }

  /** Only blocks of one name have an order. */
  private partsOf(item: Item): string[] {
    if (item.kind === "argument") return [];
    const holdsFields = item.slot.isAttribute && !isDynamic(item);
    return item.body.items
      .filter((each) => !holdsFields || !isNull(each))
      .flatMap((each) => plainForm(each, item.body))
      .sort((left, right) => (itemName(left) === itemName(right) ? 0 : itemName(left) < itemName(right) ? -1 : 1))
      .map((each) => this.digest(each));
  }
}

function isNull(item: Item): boolean {
  return item.kind === "argument" && item.schema !== undefined && item.expression.kind === "null";
}

function staticForm(block: Block): Block | undefined {
  return isDynamic(block) && block.slot.isAttribute ? dynamicAsBlock(block) : undefined;
}

/** An attribute that people write as blocks, as those. */
function plainForm(item: Item, body: Body): readonly Item[] {
  return item.kind === "argument" ? (argumentAsBlocks(item, body.shape) ?? [item]) : [staticForm(item) ?? item];
}

function relabel({ labels }: NativeBlock, fresh: Block): TextEdit[] {
  return labels.flatMap(({ start, end, value }, at) =>
    value === fresh.labels[at] ? [] : { start, end, text: quote(fresh.labels[at] ?? value) },
  );
}

/**
 * The new items in the order in which they are written. Each takes its old one's place, except that blocks whose order
 * has meaning follow the new order. A new block follows others of its name, and a new argument the last argument.
 */
function arrange(
  before: readonly Item[],
  after: readonly Item[],
  origins: ReadonlyMap<Item, Item>,
  stays: (item: Item) => boolean,
  isFile: boolean,
): Item[] {
  const successors = new Map([...origins].map(([fresh, old]) => [old, fresh]));
  const hasOrder = (item: Item): boolean => item.kind === "block" && isOrdered(item) !== false;
  const ordered = new Map<string, Item[]>();
  for (const item of after.toReversed())
    if (origins.has(item) && hasOrder(item)) appendTo(ordered, itemName(item), item);
  const kept = before.flatMap((old) => {
    const fresh = successors.get(old);
    return !fresh ? (stays(old) ? [old] : []) : hasOrder(fresh) ? (ordered.get(itemName(fresh))?.pop() ?? []) : fresh;
  });
  const firstBlock = kept.findIndex((item) => item.kind === "block");
  const lastArgument = kept
    .slice(0, firstBlock === -1 || isFile ? undefined : firstBlock)
    .findLast((item) => item.kind === "argument");
  const [first, last]: [Item[], Item[]] = [[], []];
  const [following, preceding] = [new Map<Item, Item[]>(), new Map<Item, Item[]>()];
  const [latest, earliest] = [
    new Map<string, Item>(),
    new Map(kept.toReversed().map((item) => [itemName(item), item])),
  ];
  for (const item of after) {
    const name = itemName(item);
    const [previous, next] = [latest.get(name), earliest.get(name)];
    if (origins.has(item)) latest.set(name, item);
    else if (item.kind === "argument") lastArgument ? appendTo(following, lastArgument, item) : first.push(item);
    // At the top of a file the JSON's order is that of its keys, which a tool may have sorted.
    else if (isFile && !hasOrder(item)) last.push(item);
    else if (previous) appendTo(following, previous, item);
    else next ? appendTo(preceding, next, item) : last.push(item);
  }
  return [
    ...first,
    ...kept.flatMap((item) => [...(preceding.get(item) ?? []), item, ...(following.get(item) ?? [])]),
    ...last,
  ];
}
