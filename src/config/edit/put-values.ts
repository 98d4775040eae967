// Puts new values and items into their places.
import { type Expression, printKey } from "../../core/hcl/index.ts";
import type { Json, JsonMember, JsonNode } from "../../core/json/index.ts";
import type { BodyPlace } from "./body-place.ts";
import type { ChangeSet } from "./change-set.ts";
import type { Draft, DraftBlock } from "./drafts.ts";
import { Refusal, requireFit } from "./fit-value.ts";
import { endsLine, printNativeValue } from "./native-text.ts";
import { NO_CODE } from "./new-value.ts";
import { type Container, expectedWithin, type Frame, type ValuePlace } from "./places.ts";
import {
  blocksAsJson,
  bodyAsJson,
  printJson,
  printJsonString,
  printNativeDraft,
  textAsJson,
  valueAsJson,
} from "./print-drafts.ts";
import { formatKeepingLineEnds } from "./realign.ts";
import type { Position } from "./sequence.ts";
import { jsonSequence } from "./sequences.ts";

/** Whether only indentation comes before an offset on its line. */
function startsLine(text: string, offset: number): boolean {
  let at = offset;
  while (text[at - 1] === " " || text[at - 1] === "\t") at--;
  return at === 0 || text[at - 1] === "\n" || text[at - 1] === "\ufeff";
}

export function replaceValue(changes: ChangeSet, place: ValuePlace, value: Expression): void {
  const { frame, node, entry } = place;
  requireFit(value, place, frame.syntax);
  const style = changes.styleOf(frame);
  const isInEntry = entry.container.frame.within === frame.within;
  const start = (isInEntry && entry.container.sequence.entries[entry.index]?.start) || 0;
  const isInline = !isInEntry || !startsLine(style.text, start);
  const position = { indent: style.indentAt(node.start), isInline };
  const text =
    frame.syntax === "json"
      ? printJson(valueAsJson(value, place.rule), style, position)
      : printNativeValue(value, NO_CODE, style, { ...position, endsLine: !frame.within && endsLine(style, node.end) });
  changes.replace(frame, node, text);
}

/** Adds a member to a map, or with a number for a key an item to a list. */
export function addPart(
  changes: ChangeSet,
  place: ValuePlace,
  container: Container,
  key: string | number,
  value: Expression,
): void {
  const { frame, type } = place;
  const expected = expectedWithin(place, key);
  if (type?.kind === "object" && !expected.type)
    throw new Refusal("lacking", `Its only fields are: ${[...type.attributes.keys()].join(", ")}.`);
  requireFit(value, expected, frame.syntax);
  if (frame.syntax === "json") {
    if (key === "//" && place.mayBeBlocks) throw new Refusal("unfit", 'In a block, "//" would be a comment.');
    const name = typeof key === "string" ? textAsJson(key, place.rule) : undefined;
    addJson(changes, container, name, valueAsJson(value, expected.rule));
    return;
  }
  const style = changes.styleOf(frame);
  const prefix = typeof key === "string" ? `${printKey(key)} = ` : "";
  changes.add(container, { print: (position) => prefix + printNativeValue(value, NO_CODE, style, position) });
}

function addJson(changes: ChangeSet, container: Container, key: string | undefined, value: Json): void {
  const style = changes.styleOf(container.frame);
  const prefix = key === undefined ? "" : `${printJsonString(key)}: `;
  changes.add(container, { print: (position: Position) => prefix + printJson(value, style, position) });
}

/** Adds items of one name. An argument follows the body's first run of arguments, and a block its last like block. */
export function addItems(changes: ChangeSet, body: BodyPlace, drafts: readonly Draft[]): void {
  const [first] = drafts;
  const containers = body.containers();
  const last = containers.at(-1);
  if (!first) return;
  if (!last) throw new Refusal("unfit", "Its body is not a JSON object.");
  const { container, items } = last;
  if (body.frame.syntax === "json") {
    const member = containers.flatMap((each) => each.items as JsonMember[]).findLast(({ key }) => key === first.name);
    if (member) addJsonBlocks(changes, body.frame, member.value, drafts as DraftBlock[], 0);
    else
      addJson(
        changes,
        container,
        first.name,
        (bodyAsJson(drafts) as Json & { kind: "object" }).members[0]?.value as Json,
      );
    return;
  }
  const style = changes.styleOf(body.frame);
  const firstArgument = items.findIndex((item) => "name" in item);
  const endOfRun = items.findIndex((item, at) => at > firstArgument && !("name" in item));
  const lastLike = items.findLastIndex((item) => "type" in item && item.type === first.name);
  const before = first.kind === "argument" ? (endOfRun === -1 ? items.length : endOfRun) : lastLike + 1 || items.length;
  const standsApart = first.kind === "block" || (firstArgument === -1 && items.length > 0);
  for (const draft of drafts) {
    const print = ({ indent }: Position): string => {
      const text = printNativeDraft(draft, style, indent);
      return draft.kind === "block" && indent === "" && style.unit === "  " ? formatKeepingLineEnds(text) : text;
    };
    changes.add(container, { print, standsApart }, before);
  }
}

/** Adds blocks to JSON that has others of their type, below the labels that they share. */
function addJsonBlocks(changes: ChangeSet, frame: Frame, node: JsonNode, blocks: DraftBlock[], depth: number): void {
  const [first] = blocks as [DraftBlock];
  const label = first.labels[depth];
  if (node.kind === "object" && label !== undefined && !first.slot?.rule?.isOrdered) {
    for (const name of new Set(blocks.map(({ labels }) => labels[depth]))) {
      const same = blocks.filter(({ labels }) => labels[depth] === name);
      const member = node.members.findLast(({ key }) => key === name);
      if (member) addJsonBlocks(changes, frame, member.value, same, depth + 1);
      else addJson(changes, { frame, sequence: jsonSequence(node) }, name, blocksAsJson(same, depth + 1));
    }
    return;
  }
  const json = blocksAsJson(blocks, depth);
  const added = json.kind === "array" ? json.items : [json];
  if (node.kind === "array") {
    const container = { frame, sequence: { ...jsonSequence(node), startsInline: false } };
    for (const item of added) addJson(changes, container, undefined, item);
    return;
  }
  // One block becomes the first of an array.
  const style = changes.styleOf(frame);
  const old = style.text.slice(node.start, node.end);
  const indent = style.indentAt(node.start);
  const position = { indent: indent + style.unit, isInline: !old.includes("\n") };
  const items = [
    ...(node.kind === "null" ? [] : [old.replaceAll("\n", `\n${style.unit}`)]),
    ...added.map((item) => printJson(item, style, position)),
  ];
  const lineBreak = style.eol + position.indent;
  changes.replace(
    frame,
    node,
    position.isInline ? `[${items.join(", ")}]` : `[${lineBreak}${items.join(`,${lineBreak}`)}${style.eol}${indent}]`,
  );
}
