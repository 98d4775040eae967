// Deciding what is hidden in one value of a plan.

import type { BlockSchema, NestedSchema } from "../../config/schema/index.ts";
import { type Json, type Member, membersOf, printGoJson, stringAt } from "../../core/json/index.ts";
import { hideInDocument } from "./hide-in-document.ts";
import type { Gunzip } from "./packed-texts.ts";
import { SecretIndex } from "./secret-index.ts";
import { isTrue, partsOf } from "./view.ts";

/** What is known of one place in a value. */
export interface Guard {
  /** The engine's masks for it, from every section and both sides of the change. */
  readonly masks: readonly Json[];
  /** The schema of the object here, or with a nesting, of the objects in the collection here. */
  readonly schema?: BlockSchema | NestedSchema | undefined;
  /** An attribute that the schema lacks may be a secret that nothing marks. */
  readonly isDoubted?: boolean | undefined;
  readonly verdict?: "secret" | "uncovered" | undefined;
}

export const OPEN: Guard = { masks: [] };
export const SECRET: Guard = { masks: [], verdict: "secret" };

/** Values that no schema covers are mostly harmless, so only long ones count as secrets whose copies are hidden. */
const DOUBTFUL_LENGTH = 8;

/** A shorter secret may be part of an attribute's name by chance. */
const UNLIKELY_LENGTH = 12;
/** Short words joined by underscores, as the fields of an object are named. */
const WORDS = /^(?:[A-Za-z]{1,14}\d{0,3}(?:_|$))+$/;

const secretive = new WeakMap<BlockSchema, boolean>();

export function declaresSecrets(block: BlockSchema): boolean {
  let result = secretive.get(block);
  if (result === undefined) {
    const attributes = [...block.attributes.values()];
    result =
      attributes.some(({ flags }) => flags.includes("sensitive") || flags.includes("write_only")) ||
      [...attributes.map(({ nested }) => nested), ...block.blocks.values()].some(
        (nested) => nested && declaresSecrets(nested.block),
      );
    secretive.set(block, result);
  }
  return result;
}

export function verdictOf({ verdict, masks }: Guard): Guard["verdict"] {
  return masks.some(isTrue) ? "secret" : verdict;
}

/** The guards of the parts of a value. */
export function stepper({ masks, schema, isDoubted, verdict }: Guard): (step: string | number) => Guard {
  if (masks.length === 0 && !schema && !verdict) return () => OPEN;
  const lookups = masks.map(partsOf);
  const isCollection = schema && "nesting" in schema && schema.nesting !== "single" && schema.nesting !== "group";
  const block = schema && "nesting" in schema ? schema.block : schema;
  return (step) => {
    const inner =
      lookups.length === 0 ? masks : lookups.map((lookup) => lookup(step)).filter((mask) => mask !== undefined);
    if (!block || isCollection) return { masks: inner, schema: block, isDoubted, verdict };
    const attribute = block.attributes.get(String(step));
    const nested = attribute?.nested ?? block.blocks.get(String(step));
    const isSecret = attribute?.flags.some((flag) => flag === "sensitive" || flag === "write_only");
    return {
      masks: inner,
      schema: nested,
      isDoubted,
      verdict: isSecret ? "secret" : isDoubted && !attribute && !nested ? "uncovered" : verdict,
    };
  };
}

/** A node with its parts rewritten. It is the same object if none changes. */
export function mapParts(
  node: Json,
  rewrite: (inner: Json, step: string | number) => Json,
  rename?: (key: string) => string,
): Json {
  if (node.kind === "array") {
    const items = node.items.map(rewrite);
    return items.every((item, at) => item === node.items[at]) ? node : { kind: "array", items };
  }
  const given = membersOf(node);
  let members: Member[] | undefined;
  for (let at = 0; at < given.length; at++) {
    const { key, value } = given[at] as Member;
    const [name, rewritten] = [rename?.(key) ?? key, rewrite(value, key)];
    if (name === key && rewritten === value) continue;
    members ??= [...given];
    members[at] = { key: name, value: rewritten };
  }
  return members ? { kind: "object", members } : node;
}

function leavesOf(node: Json): string[] {
  if (node.kind === "array") return node.items.flatMap(leavesOf);
  if (node.kind === "object") return node.members.flatMap(({ value }) => leavesOf(value));
  return node.kind === "number" ? [node.text] : node.kind === "string" ? [node.value] : [];
}

function keysOf(node: Json): string[] {
  if (node.kind === "array") return node.items.flatMap(keysOf);
  return membersOf(node).flatMap(({ key, value }) => [key, ...keysOf(value)]);
}

/** Why a value is hidden: it is marked, no schema covers it, or it repeats a secret. */
export type Cause = "secret" | "uncovered" | "copy";

export interface HidingOptions {
  readonly gunzip: Gunzip;
  /** What stands for a hidden value. Equal values get the same number. */
  readonly placeholder: (number: number, cause: Cause) => Json;
  /** In a string that holds JSON, hide only the leaves and keys with a copy, where that is enough. */
  readonly keepsDocuments?: boolean;
}

/** Goes over the plans twice: first to collect their secrets, and then to hide those and their copies. */
export class Hider {
  isCollecting = true;
  private readonly secrets: SecretIndex;
  /** The lists and objects that are secrets, by the resource that has them. */
  private readonly wholes = new Map<string, Set<string>>();
  private readonly cleanKeys = new Set<string>();
  private readonly numbers = new Map<string, number>();
  private readonly options: HidingOptions;
  private readonly isAttribute: (key: string) => boolean;

  constructor(options: HidingOptions, isAttribute: (key: string) => boolean) {
    this.secrets = new SecretIndex(options.gunzip);
    this.isAttribute = isAttribute;
    this.options = options;
  }

  /** `owner` is the resource that the value belongs to. */
  value(node: Json, guard: Guard, owner: string): Json {
    if (node.kind === "null") return node;
    const verdict = verdictOf(guard);
    if (this.isCollecting && verdict === "secret") this.collect(node, owner);
    else if (this.isCollecting && verdict)
      for (const text of leavesOf(node))
        if (text.length >= DOUBTFUL_LENGTH) this.secrets.add(text, owner, node.kind !== "string");
    if (this.isCollecting && (verdict || (guard.masks.length === 0 && !guard.schema))) return node;
    if (verdict) return this.hidden(node, verdict);
    if (!this.isCollecting && this.isCopy(node, owner)) return this.withoutCopies(node, owner);
    if (node.kind !== "array" && node.kind !== "object") return node;
    const step = stepper(guard);
    return mapParts(node, (inner, at) => this.value(inner, step(at), owner), this.isCollecting ? undefined : this.key);
  }

  /** Hides a value without taking it for a secret whose copies are hidden too. */
  hidden(node: Json, cause: Cause): Json {
    return this.isCollecting || node.kind === "null"
      ? node
      : this.options.placeholder(this.numberOf(printGoJson(node)), cause);
  }

  mayHaveCopies(root: Json, owner: string): boolean {
    const visitMember = ({ key, value }: Member): boolean => this.isCopiedKey(key) || visit(value);
    const visit = (node: Json): boolean => {
      if (node.kind === "array") return node.items.some(visit);
      return node.kind === "object" ? node.members.some(visitMember) : this.isCopy(node, owner);
    };
    // An address may have a short secret as a key.
    return (
      this.wholes.has(owner) ||
      stringAt(root, "address") !== this.address(stringAt(root, "address") ?? "") ||
      visit(root)
    );
  }

  /** A key of a map or of an instance. An attribute's name stays, and so does a likely one that only overlaps a short secret. */
  readonly key = (key: string): string => {
    if (this.isCollecting || !this.secrets.isCopy(key)) return key;
    const isChance = /^[a-z_]+\d*$/.test(key) && !this.secrets.isPlainCopy(key, UNLIKELY_LENGTH);
    return isChance || this.isAttribute(key) ? key : this.hiddenKey(key);
  };

  address(text: string): string {
    return text.includes('["') ? text.replace(/(?<=\[")(?:[^"\\]|\\.)*(?="\])/gs, this.key) : text;
  }

  /** The same few keys are in every resource, so the verdicts are kept. */
  private isCopiedKey(key: string): boolean {
    if (this.cleanKeys.has(key)) return false;
    if (this.secrets.isCopy(key)) return true;
    if (this.cleanKeys.size < 10_000) this.cleanKeys.add(key);
    return false;
  }

  private hiddenKey(key: string): string {
    return `(sensitive ${this.numberOf(key)})`;
  }

  private withoutCopies(node: Json, owner: string): Json {
    const value =
      this.options.keepsDocuments && node.kind === "string"
        ? hideInDocument(node.value, {
            placesIn: (text) => this.secrets.placesIn(text, owner),
            isCopy: (inner) => this.isCopy(inner, owner),
            hideLeaf: (leaf) => this.hidden(leaf, "copy"),
            hideKey: (key) => this.hiddenKey(key),
          })
        : undefined;
    return value === undefined ? this.hidden(node, "copy") : { kind: "string", value };
  }

  /** A short text within a secret says little on its own, so it counts only with the whole. */
  private collect(secret: Json, owner: string): void {
    const isLeaf = secret.kind !== "array" && secret.kind !== "object";
    const leaves = leavesOf(secret);
    for (const text of leaves) this.secrets.add(text, isLeaf || text.length > 3 ? owner : undefined, !isLeaf);
    for (const key of keysOf(secret))
      if (key.length >= DOUBTFUL_LENGTH && !WORDS.test(key) && !this.isAttribute(key))
        this.secrets.add(key, undefined, true);
    if (!isLeaf && leaves.length > 0)
      this.wholes.set(owner, (this.wholes.get(owner) ?? new Set<string>()).add(printGoJson(secret)));
  }

  private isCopy(node: Json, owner: string): boolean {
    if (node.kind === "array" || node.kind === "object") return this.wholes.get(owner)?.has(printGoJson(node)) === true;
    return node.kind === "string"
      ? this.secrets.isCopy(node.value, owner)
      : node.kind === "number" && this.secrets.isCopy(node.text, owner);
  }

  private numberOf(text: string): number {
    return this.numbers.get(text) ?? this.numbers.set(text, this.numbers.size + 1).size;
  }
}
