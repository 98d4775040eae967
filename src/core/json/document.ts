import { addIfNew } from "../collections/index.ts";
import { type Diagnostic, describeNotText, error, locate, type ParseOptions, Source } from "../diagnostics/index.ts";
import type { JsonMember, JsonNode } from "./node.ts";
import { parseJson } from "./parse.ts";
import { jsonList, jsonString } from "./print.ts";

/** A JSON document with exact numbers and no repeated keys. Parts of it may be unknown until apply. */
export type Json =
  | { readonly kind: "null" | "unknown" }
  | { readonly kind: "bool"; readonly value: boolean }
  | { readonly kind: "number"; readonly text: string }
  | { readonly kind: "string"; readonly value: string }
  | { readonly kind: "array"; readonly items: readonly Json[] }
  | { readonly kind: "object"; readonly members: readonly Member[] };

export interface Member {
  readonly key: string;
  readonly value: Json;
}

export interface DocumentResult {
  /** Absent when there is an error. */
  readonly document?: Json;
  readonly diagnostics: readonly Diagnostic[];
}

/** A source with the same lines and columns and no content. Any part of a document may be secret, so none goes into a snippet. */
export function blankSource(name: string, text: string): Source {
  return new Source(
    name,
    text.replace(/[^\n\ufeff]+/g, (run) => " ".repeat(run.length)),
  );
}

/** Parses JSON text. A repeated key is an error, since readers disagree on which value counts. */
export function parseDocument(text: string, options: ParseOptions = {}): DocumentResult {
  if (typeof text !== "string") return { diagnostics: [describeNotText(text, options.filename)] };
  const { source, root, diagnostics } = parseJson(text, options);
  const repeated = root && findRepeat(root);
  if (root && !repeated) return { document: root, diagnostics };
  const blank = blankSource(source.name, text);
  const found = repeated
    ? [error("json/duplicate-key", "Repeated key", "An object may have each key only once.", locate(blank, repeated))]
    : diagnostics;
  return { diagnostics: found.map((each) => ({ ...each, subject: { ...each.subject, source: blank } })) };
}

function findRepeat(node: JsonNode): JsonMember | undefined {
  if (node.kind === "array") {
    for (const item of node.items) {
      const found = findRepeat(item);
      if (found) return found;
    }
  } else if (node.kind === "object") {
    const { members } = node;
    // In a small object, a search beats a set.
    const seen = members.length > 12 ? new Set<string>() : undefined;
    for (let at = 0; at < members.length; at++) {
      const member = members[at] as JsonMember;
      let isRepeat = seen !== undefined && !addIfNew(seen, member.key);
      for (let earlier = 0; !seen && earlier < at; earlier++) isRepeat ||= members[earlier]?.key === member.key;
      const found = isRepeat ? member : findRepeat(member.value);
      if (found) return found;
    }
  }
  return undefined;
}

export function memberOf(node: Json | undefined, key: string): Json | undefined {
  if (node?.kind === "object") for (const member of node.members) if (member.key === key) return member.value;
  return undefined;
}

/** A document as text, on one line or indented by two spaces. An unknown part is written `(known after apply)`, which is not JSON. */
export function printDocument(document: Json, options: { readonly pretty?: boolean | undefined } = {}): string {
  const print = (node: Json, depth: number): string => {
    switch (node.kind) {
      case "null":
        return "null";
      case "unknown":
        return "(known after apply)";
      case "bool":
        return String(node.value);
      case "number":
        return node.text;
      case "string":
        return jsonString(node.value);
      case "array": {
        const items = node.items.map((item) => print(item, depth + 1));
        return options.pretty ? jsonList("[", items, depth) : `[${items.join(",")}]`;
      }
      case "object": {
        const members = node.members.map(
          ({ key, value }) => `${jsonString(key)}:${options.pretty ? " " : ""}${print(value, depth + 1)}`,
        );
        return options.pretty ? jsonList("{", members, depth) : `{${members.join(",")}}`;
      }
    }
  };
  return print(document, 0);
}

/** The part of a document that some keys or indexes lead to. */
export function nodeAt(node: Json | undefined, steps: readonly string[]): Json | undefined {
  let inner = node;
  for (const step of steps)
    inner = inner?.kind === "array" && /^\d+$/.test(step) ? inner.items[Number(step)] : memberOf(inner, step);
  return inner;
}

/** The string that some keys lead to. */
export function stringAt(node: Json | undefined, ...steps: string[]): string | undefined {
  const value = nodeAt(node, steps);
  return value?.kind === "string" ? value.value : undefined;
}

/** The items of the array that some keys lead to, or none. */
export function itemsAt(node: Json | undefined, ...steps: string[]): readonly Json[] {
  const value = nodeAt(node, steps);
  return value?.kind === "array" ? value.items : [];
}

export function membersOf(node: Json | undefined): readonly Member[] {
  return node?.kind === "object" ? node.members : [];
}

/** An object with one member set, or without it. A member that was there keeps its position. */
export function withMember(node: Json | undefined, key: string, value: Json | undefined): Json {
  const members = membersOf(node);
  const at = members.findIndex((member) => member.key === key);
  return {
    kind: "object",
    members: members.toSpliced(at === -1 ? members.length : at, 1, ...(value ? [{ key, value }] : [])),
  };
}
