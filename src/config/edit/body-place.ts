// A body in either syntax. It is read on demand, so an address costs only what lies on its way.
import { appendTo } from "../../core/collections/index.ts";
import type { Location, Span } from "../../core/diagnostics/index.ts";
import { type Attribute, type Block, type Body, type HclFile, rootName } from "../../core/hcl/index.ts";
import type { JsonMember, JsonNode } from "../../core/json/index.ts";
import {
  argumentSlot,
  type BlockSlot,
  blockSlot,
  type FindOwner,
  labelCount,
  languageShape,
  nestedShape,
  readJsonValue,
  type Shape,
} from "../decode/index.ts";
import { TEMPLATE } from "../schema/index.ts";
import { type Container, type Entry, type Expectation, type Frame, locateIn, type ValuePlace } from "./places.ts";
import { bodySequence, jsonSequence } from "./sequences.ts";

/** What a block is, apart from its content. */
export interface Header {
  readonly parent: BodyPlace;
  readonly type: string;
  readonly labels: readonly string[];
  readonly slot: BlockSlot | undefined;
  readonly entry: Entry;
  /** All of a native block, or the body of a JSON one. */
  readonly span: Span;
}

export interface Members {
  readonly values: readonly ValuePlace[];
  readonly blocks: readonly BlockPlace[];
}

export type BlockPlace = BodyPlace & { readonly header: Header };

interface Written {
  readonly item: Attribute | Block | JsonMember;
  readonly entry: Entry;
}

/** The shape of a block's body, or `undefined` where no language is known. */
export function shapeWithin(
  parent: Shape | undefined,
  { type, labels: [label = ""], slot }: Pick<Header, "type" | "labels" | "slot">,
  findOwner: FindOwner,
  provider: () => string | undefined,
): Shape | undefined {
  if (!parent) return undefined;
  if (slot?.rule) return languageShape(parent, type, slot.rule, label, (kind) => findOwner(kind, label, provider()));
  return parent.rule.hasSchema ? nestedShape(parent, slot?.nested) : undefined;
}

export function expectationOf(shape: Shape | undefined, name: string): Expectation {
  const slot = shape && argumentSlot(shape, name);
  const rule = slot?.rule ?? shape?.rule.rest ?? TEMPLATE;
  return { rule, type: slot?.schema?.type ?? rule.type };
}

const NO_MEMBERS: Members = { values: [], blocks: [] };

export class BodyPlace {
  readonly frame: Frame;
  readonly findOwner: FindOwner;
  /** Absent for the top level of a file. */
  readonly header: Header | undefined;
  private readonly node: Body | JsonNode;
  private known: { readonly shape: Shape | undefined } | undefined;
  private written: Map<string, Written[]> | undefined;
  private readonly read = new Map<string, Members>();

  constructor(
    frame: Frame,
    node: Body | JsonNode,
    findOwner: FindOwner,
    origin: Header | { shape: Shape | undefined },
  ) {
    this.frame = frame;
    this.node = node;
    this.findOwner = findOwner;
    if ("shape" in origin) this.known = origin;
    else this.header = origin;
  }

  get shape(): Shape | undefined {
    const header = this.header as Header;
    this.known ??= { shape: shapeWithin(header.parent.shape, header, this.findOwner, () => this.providerName()) };
    return this.known.shape;
  }

  get location(): Location {
    const { start } = this.header?.span ?? this.node;
    const length = this.frame.syntax === "hcl" ? (this.header?.type.length ?? 0) : 1;
    return locateIn(this.frame, { start, end: start + length });
  }

  /** In JSON, a body may be an array of objects. */
  containers(): { readonly container: Container; readonly items: readonly Written["item"][] }[] {
    const { frame, node } = this;
    if ("kind" in node) return objectsOf(frame, node, undefined);
    return [{ container: { frame, sequence: bodySequence(node, frame.file.native as HclFile) }, items: node.items }];
  }

  /** The names of its arguments and the types of its blocks, in order. */
  names(): string[] {
    return [...this.index().keys()];
  }

  has(name: string): boolean {
    return this.index().has(name);
  }

  members(name: string): Members {
    const written = this.index().get(name);
    if (!written) return NO_MEMBERS;
    const members = this.read.get(name) ?? this.readMembers(name, written);
    this.read.set(name, members);
    return members;
  }

  /** The text of an argument that is a plain string. It needs no shape. */
  text(name: string): string | undefined {
    const item = this.index().get(name)?.[0]?.item;
    return item && "value" in item && item.value.kind === "string" ? item.value.value : undefined;
  }

  private providerName(): string | undefined {
    const item = this.index().get("provider")?.[0]?.item;
    const text = this.text("provider");
    if (text !== undefined) return /[\p{ID_Continue}-]+/u.exec(text)?.[0];
    return item && "name" in item ? rootName(item.value) : undefined;
  }

  private index(): Map<string, Written[]> {
    if (this.written) return this.written;
    const written = new Map<string, Written[]>();
    for (const { container, items } of this.containers())
      for (const [index, item] of items.entries())
        appendTo(written, "key" in item ? item.key : "name" in item ? item.name : item.type, {
          item,
          entry: { container, index },
        });
    written.delete("//");
    this.written = written;
    return written;
  }

  private readMembers(name: string, written: readonly Written[]): Members {
    const { frame, shape } = this;
    const [values, blocks]: [ValuePlace[], BlockPlace[]] = [[], []];
    const slot = shape && blockSlot(shape, name);
    const expected = expectationOf(shape, name);
    const argument = { name, body: this };
    const addBlock: AddBlock = (labels, node, entry, span) => {
      const header = { parent: this, type: name, labels, slot, entry, span };
      blocks.push(new BodyPlace(frame, node, this.findOwner, header) as BlockPlace);
    };
    for (const { item, entry } of written) {
      if ("name" in item) values.push({ ...expected, frame, node: item.value, entry, argument });
      else if ("labels" in item)
        addBlock(
          item.labels.map(({ value }) => value),
          item.body,
          entry,
          item,
        );
      else if (shape && slot && !argumentSlot(shape, name))
        readJsonBlocks(item.value, entry, [], labelCount(slot), addBlock);
      else {
        const node = readJsonValue(item.value, expected.rule, { source: frame.file.source, diagnostics: [] });
        const mayBeBlocks = !shape || slot !== undefined || !argumentSlot(shape, name);
        values.push({ ...expected, frame, node, entry, argument, mayBeBlocks });
      }
    }
    return { values, blocks };
  }
}

type AddBlock = (labels: readonly string[], node: Body | JsonNode, entry: Entry, span: Span) => void;

function objectsOf(
  frame: Frame,
  node: JsonNode,
  owner: Entry | undefined,
): { container: Container; items: readonly JsonMember[] }[] {
  if (node.kind !== "object" && node.kind !== "array") return [];
  const container = { frame, sequence: jsonSequence(node), owner };
  if (node.kind === "object") return [{ container, items: node.members }];
  return node.items.flatMap((item, index) => objectsOf(frame, item, owner && { container, index }));
}

function readJsonBlocks(node: JsonNode, owner: Entry, labels: readonly string[], count: number, add: AddBlock): void {
  const { frame } = owner.container;
  if (labels.length < count) {
    for (const { container, items } of objectsOf(frame, node, owner))
      for (const [index, { key, value }] of items.entries())
        readJsonBlocks(value, { container, index }, [...labels, key], count, add);
  } else if (node.kind === "array") {
    const container = { frame, sequence: jsonSequence(node), owner };
    for (const [index, body] of node.items.entries()) add(labels, body, { container, index }, body);
  } else if (node.kind === "object") add(labels, node, owner, node);
}
