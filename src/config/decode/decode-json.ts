import { error, type Source, type Span } from "../../core/diagnostics/index.ts";
import { type Expression, jsonBlocks, jsonMembers, parseExpression, readTypeConstraint } from "../../core/hcl/index.ts";
import { type JsonMember, type JsonNode, printDocument } from "../../core/json/index.ts";
import { DYNAMIC, type Type } from "../../core/value/index.ts";
import { DYNAMIC_BLOCK, TEMPLATE } from "../schema/index.ts";
import { guessByLook, mayBeBlocks } from "./ambiguity.ts";
import { type BodyComments, readBodyComments } from "./comments.ts";
import type { Decoder } from "./decoder.ts";
import { deriveExpression } from "./derive-expression.ts";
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
import { readJsonValue, readValue } from "./read-written.ts";
import { fillFields, unwrapObjects } from "./repair-json.ts";
import { type ArgumentSlot, argumentSlot, blockSlot, isLanguageName, labelCount, providerSlot } from "./shape.ts";

const NO_SPANS: readonly Span[] = [];
const ANY_MAP: Type = { kind: "map", element: DYNAMIC };

/** One JSON body while it is decoded. */
interface Level {
  readonly source: Source;
  readonly shape: Shape;
  readonly members: readonly JsonMember[];
  readonly comments: BodyComments | undefined;
  /** The types of the blocks around it, from the provider's type down. */
  readonly path: readonly string[];
  /** The labels of the resource or the like that it is in. */
  readonly owner: string;
  /** The block types that its `dynamic` blocks make. */
  readonly dynamicTypes: ReadonlySet<string> | undefined;
}

/** Decodes a file in JSON syntax. The schema decides what each property is. */
export function decodeJson(root: JsonNode, shape: Shape, decoder: Decoder): { header: Comment; body: Body } {
  if (root.kind === "null")
    decoder.fail("config/structure", "Expected a JSON object", "A configuration file is one JSON object.", root);
  if (root.kind === "array") decoder.notes.push({ kind: "wrapped", at: decoder.at(root) });
  const { only } = decoder.settings;
  const members = membersOf(root, shape, decoder).filter(({ key }) => !only || only.includes(key));
  const { comment, body } = decodeBody(members, shape, { path: [], owner: "" }, decoder);
  return { header: comment, body };
}

function membersOf(node: JsonNode, shape: Shape, decoder: Decoder): readonly JsonMember[] {
  if (shape.rule.isSingleObject && node.kind !== "object") {
    decoder.fail("config/structure", "Expected a JSON object", "These arguments are written as one JSON object.", node);
    return [];
  }
  return jsonMembers(node, decoder);
}

function decodeBody(
  members: readonly JsonMember[],
  shape: Shape,
  { path, owner }: Pick<Level, "path" | "owner">,
  decoder: Decoder,
): { comment: Comment; body: Body } {
  const level: Level = {
    source: decoder.source,
    shape,
    members,
    comments: commentsOf(members, shape, decoder),
    path,
    owner,
    dynamicTypes: dynamicTypesOf(members, shape),
  };
  const items: Item[] = [];
  const seen = new Map<string, Span>();
  for (const member of members) {
    const { key } = member;
    if (key === "//") continue;
    const slot = argumentSlot(shape, key);
    const decoded =
      decodeAsTold(member, level, decoder) ??
      (slot ? decodeArgument(member, slot, level, decoder) : decodeOther(member, level, decoder));
    if (Array.isArray(decoded)) {
      for (const block of decoded) items.push(block);
      continue;
    }
    const first = decoded.isAmbiguous ? undefined : seen.get(key);
    if (first) {
      const problem = error(
        "config/duplicate",
        `Argument "${key}" is set twice`,
        "An argument may be set only once in a body.",
        decoder.at(member),
      );
      decoder.diagnostics.push({ ...problem, related: decoder.at(first) });
    }
    seen.set(key, member);
    items.push(decoded);
  }
  return {
    comment: level.comments?.own ?? NO_COMMENT,
    body: { shape, items: items.slice(), closing: level.comments?.closing ?? NO_COMMENT },
  };
}

function commentsOf(members: readonly JsonMember[], shape: Shape, decoder: Decoder): BodyComments | undefined {
  let texts: string[] | undefined;
  for (const { key, value } of members) {
    if (key !== "//") continue;
    const lines = value.kind === "array" ? value.items : [value];
    texts ??= [];
    if (lines.every((line) => line.kind === "string")) for (const line of lines) texts.push(line.value);
    else decoder.notes.push({ kind: isCdktfMetadata(value) ? "generated" : "comment-dropped", at: decoder.at(value) });
  }
  if (!texts) return undefined;
  const names = new Set(members.map(({ key }) => key));
  return readBodyComments(texts, (name) => names.has(name) && !shape.rule.blocks.has(name));
}

function isCdktfMetadata(node: JsonNode): boolean {
  return node.kind === "object" && node.members.every(({ key }) => key === "metadata" || key === "outputs");
}

function dynamicTypesOf(members: readonly JsonMember[], shape: Shape): Set<string> | undefined {
  let types: Set<string> | undefined;
  for (const { key, value } of members) {
    if (key !== "dynamic" || shape.rule.blocks.get(key) !== DYNAMIC_BLOCK) continue;
    types ??= new Set();
    for (const member of quietMembers(value)) types.add(member.key);
  }
  return types;
}

/** The properties of a body or label level, for a look ahead. Decoding it later reports what is wrong with it. */
function quietMembers(node: JsonNode): readonly JsonMember[] {
  return node.kind === "object" ? node.members : node.kind === "array" ? node.items.flatMap(quietMembers) : [];
}

function findText(members: readonly JsonMember[], name: string): string | undefined {
  const value = members.find(({ key }) => key === name)?.value;
  return value?.kind === "string" ? value.value : undefined;
}

function decodeArgument(member: JsonMember, slot: ArgumentSlot, level: Level, decoder: Decoder): Argument {
  const { key: name } = member;
  const { owner } = level.shape;
  const type =
    member.value.kind === "array" || member.value.kind === "object" ? expectedType(name, slot, level) : undefined;
  const written = readJsonValue(member.value, slot.rule, decoder);
  const unwrapped = type ? unwrapObjects(written, type, name, decoder, slot.schema && owner) : written;
  // The references of an object that was wrapped in an array have not been read yet.
  const wasWrapped = unwrapped.kind !== written.kind;
  const value = wasWrapped ? readValue(unwrapped, slot.rule, undefined) : unwrapped;
  let expression = deriveExpression(decoder, undefined, name, slot.rule, value);
  if (slot.schema && providerSlot(level.shape, name)) {
    if (level.dynamicTypes?.has(name)) {
      const detail =
        "It is an attribute, and JSON cannot mix its value with dynamic blocks. Write each item as a dynamic block with one iteration.";
      decoder.fail("config/duplicate", `"${name}" stands beside a dynamic block of the same name`, detail, member);
    }
    const missing = new Set<string>();
    expression = fillFields(expression, slot.schema.type, missing);
    if (missing.size > 0) {
      const detail = `It is an attribute and not a block, so in JSON the engine needs every field. Write null for: ${[...missing].join(", ")}.`;
      decoder.repair("config/fields-left-out", `"${name}" leaves out fields`, detail, member, owner);
    }
  }
  return argumentOf(member, slot, written, expression, level, false);
}

function argumentOf(
  { key: name, start, end, value }: JsonMember,
  { rule, schema }: ArgumentSlot,
  written: Expression,
  expression: Expression,
  { comments, source }: Level,
  isAmbiguous: boolean,
): Argument {
  const comment = comments?.above.get(name) ?? NO_COMMENT;
  const trailing = comments?.inline.get(name) ?? NO_COMMENT;
  return {
    kind: "argument",
    start,
    end,
    source,
    extent: { start, end: value.end },
    name,
    rule,
    schema,
    written,
    expression,
    typed: undefined,
    isAmbiguous,
    comment,
    trailing,
    innerComments: NO_SPANS,
  };
}

function expectedType(name: string, { rule, schema }: ArgumentSlot, { members, shape }: Level): Type | undefined {
  if (schema) return schema.type;
  if (rule.reading === "requirement" || rule.reading === "reference-map") return ANY_MAP;
  const declared =
    name === "default" && shape.rule.arguments.get("type")?.reading === "type" ? findText(members, "type") : undefined;
  const { expression, text } = parseExpression(declared?.replace(/^\$\{(.*)\}$/s, "$1") ?? "any");
  return expression && declared ? readTypeConstraint(expression, text).type : undefined;
}

/** A provider's property whose form the settings give. */
function decodeAsTold(member: JsonMember, level: Level, decoder: Decoder): Argument | Block[] | undefined {
  const { findForm } = decoder.settings;
  const { shape, path, owner } = level;
  if (!findForm || !shape.rule.hasSchema || isLanguageName(shape, member.key)) return undefined;
  const form = findForm([...path, member.key], owner);
  if (form === "argument") return decodeArgument(member, { rule: shape.rule.rest ?? TEMPLATE }, level, decoder);
  return form && mayBeBlocks(member.value) ? decodeBlocks(member, {}, level, decoder) : undefined;
}

/** The path of what is within a block: the provider's type, and the types of the provider's blocks from there down. */
export function pathWithin(
  outer: readonly string[],
  { type, labels, slot }: Pick<Block, "type" | "labels" | "slot">,
): readonly string[] {
  if (slot.rule?.schema) return [type, ...labels.slice(0, 1)];
  return [...outer, ...(slot.rule === DYNAMIC_BLOCK ? labels : slot.rule ? [] : [type])];
}

/** A property that is not known to be an argument. */
function decodeOther(member: JsonMember, level: Level, decoder: Decoder): Argument | Block[] {
  const { key: name, value } = member;
  const { shape } = level;
  const slot = blockSlot(shape, name);
  if (slot && (value.kind === "array" || value.kind === "object" || value.kind === "null"))
    return decodeBlocks(member, slot, level, decoder);
  if (slot) {
    const detail = "Write a JSON object or an array of them. To make blocks from an expression, use a dynamic block.";
    decoder.fail("config/wrong-form", `"${name}" is a block, not an argument`, detail, member);
    return [];
  }
  decoder.unexpected(shape, name, member);
  if (!shape.rule.hasSchema || !shape.owner || isLanguageName(shape, name)) return [];
  const rest = { rule: shape.rule.rest ?? TEMPLATE };
  if (!mayBeBlocks(value)) return decodeArgument(member, rest, level, decoder);
  const { owner } = shape;
  if (level.dynamicTypes?.has(name)) {
    decoder.notes.push({ kind: "unchecked", at: decoder.at(member), name, owner });
    return decodeBlocks(member, {}, level, decoder);
  }
  const guess =
    decoder.settings.guess && (decoder.settings.guess([...level.path, name], owner) ?? guessByLook(name, value));
  decoder.notes.push({ kind: "ambiguous", at: decoder.at(member), name, owner, guess });
  if (guess)
    return guess === "block" ? decodeBlocks(member, {}, level, decoder) : decodeArgument(member, rest, level, decoder);
  return argumentOf(
    member,
    rest,
    // As a block it could hold comments and repeated keys, so what is wrong with it as a value is no error.
    readJsonValue(value, TEMPLATE, { source: decoder.source, diagnostics: [] }),
    { kind: "string", start: value.start, end: value.end, value: printDocument(value) },
    level,
    true,
  );
}

function decodeBlocks(member: JsonMember, slot: BlockSlot, level: Level, decoder: Decoder): Block[] {
  const { key: type } = member;
  const count = labelCount(slot);
  if (count > 0 && !slot.rule?.isOrdered && isWrapped(member.value, count, type === "provider"))
    decoder.notes.push({ kind: "wrapped", at: decoder.at(member) });
  // These describe an attribute that JSON had as one value, or a block that a person commented on from outside.
  const above = [...(level.comments?.above.get(type) ?? []), ...(level.comments?.inline.get(type) ?? [])];
  return jsonBlocks(member, count, decoder).map(({ labels, labelSpans, span, body }, at) =>
    decoder.block(level.shape, slot, {
      type,
      labels,
      labelSpans,
      span,
      extent: { start: span.start, end: body.end },
      provider: () => findText(quietMembers(body), "provider")?.match(/[\p{ID_Continue}-]+/u)?.[0],
      decode: (shape) => {
        const path = pathWithin(level.path, { type, labels, slot });
        const owner = slot.rule?.schema ? labels.join(".") : level.owner;
        const decoded = decodeBody(membersOf(body, shape, decoder), shape, { path, owner }, decoder);
        return at === 0 && above.length > 0 ? { ...decoded, comment: [...above, ...decoded.comment] } : decoded;
      },
    }),
  );
}

/** Whether a label level is an array, or a lone body is in one. Generators commonly list even a single provider. */
function isWrapped(node: JsonNode, labels: number, mayListBodies: boolean): boolean {
  if (labels === 0)
    return !mayListBodies && node.kind === "array" && node.items.length === 1 && node.items[0]?.kind === "object";
  return (
    node.kind === "array" ||
    (node.kind === "object" && node.members.some(({ value }) => isWrapped(value, labels - 1, mayListBodies)))
  );
}
