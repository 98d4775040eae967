// One description of a document gives either its text, as Go writes it, or its nodes, which saves parsing that text.
import type { Json, Member } from "./document.ts";
import { parseJson } from "./parse.ts";
import { goString } from "./print-go.ts";

export interface JsonWriter<T> {
  readonly null: T;
  readonly true: T;
  readonly false: T;
  string(value: string): T;
  number(text: string): T;
  list(items: readonly T[]): T;
  /** The members for which `write` gives something. */
  object<V>(entries: ReadonlyMap<string, V>, write: (value: V, key: string) => T | undefined): T;
  /** Members whose keys need no escapes, without those that are `undefined`, false or an empty text. */
  fields(fields: Readonly<Record<string, T | undefined | false>>): T;
  /** A part that is valid JSON text already. */
  printed(text: string): T;
}

export const AS_TEXT: JsonWriter<string> = {
  null: "null",
  true: "true",
  false: "false",
  string: goString,
  number: (text) => text,
  list: (items) => `[${items.join(",")}]`,
  object(entries, write) {
    let text = "";
    for (const [key, value] of entries) {
      const written = write(value, key);
      if (written !== undefined) text += `${text ? "," : ""}${goString(key)}:${written}`;
    }
    return `{${text}}`;
  },
  fields(fields) {
    // A join gives one string. Concatenation would keep every piece alive until the text is written.
    const members: string[] = [];
    for (const key in fields) if (fields[key]) members.push(`"${key}":${fields[key]}`);
    return `{${members.join(",")}}`;
  },
  printed: (text) => text,
};

const EMPTY: Json = { kind: "object", members: [] };

/** The copy has no room to grow, which would be most of a small object's size. */
function objectOf(members: Member[]): Json {
  return members.length === 0 ? EMPTY : { kind: "object", members: members.slice() };
}

export const AS_NODES: JsonWriter<Json> = {
  null: { kind: "null" },
  true: { kind: "bool", value: true },
  false: { kind: "bool", value: false },
  string: (value) => ({ kind: "string", value }),
  number: (text) => ({ kind: "number", text }),
  list: (items) => ({ kind: "array", items }),
  object(entries, write) {
    const members: Member[] = [];
    entries.forEach((each, key) => {
      const value = write(each, key);
      if (value) members.push({ key, value });
    });
    return objectOf(members);
  },
  fields(fields) {
    const members: Member[] = [];
    for (const key in fields) {
      const value = fields[key];
      if (value) members.push({ key, value });
    }
    return objectOf(members);
  },
  printed: (text) => parseJson(text, { maxSize: Infinity, maxDepth: Infinity }).root as Json,
};
