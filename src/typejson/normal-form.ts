import { type Json, jsonString, type Member, parseDocument } from "../core/json/index.ts";
import { canonicalDecimal } from "../core/number/index.ts";
import { FORMATS } from "./formats.ts";
import type { Place } from "./place.ts";

// The normal form is compact JSON with sorted keys. Two documents are equal exactly when theirs match.

export const EMPTY_OBJECT: Json = { kind: "object", members: [] };

/** Stands for an unknown part. JSON text never has this character bare. */
export const UNKNOWN_MARK = "\0";

/** The document that a string holds, where a rule says that it holds one and it does. */
export function embeddedIn(node: Json, place: Place): Json | undefined {
  return place.rule.embedded && node.kind === "string" ? parseDocument(node.value).document : undefined;
}

/** A node's items, where it is a list or counts as one. */
export function itemsOf(node: Json, place: Place): readonly Json[] | undefined {
  return node.kind === "array" ? node.items : place.rule.wrap && node.kind !== "unknown" ? [node] : undefined;
}

export function normalForm(node: Json, place: Place): string {
  if (place.rule.ignore) return "null";
  const inner = embeddedIn(node, place);
  return inner ? JSON.stringify(contentForm(inner, place)) : contentForm(node, place);
}

function contentForm(node: Json, place: Place): string {
  const items = itemsOf(node, place);
  if (items) return listForm(items, place);
  if (node.kind === "object") return objectForm(node.members, place);
  return scalarForm(node, place.rule);
}

export function scalarForm(node: Json, { coerce, caseless, format }: Place["rule"]): string {
  if (node.kind !== "string" && node.kind !== "number" && node.kind !== "bool")
    return node.kind === "null" ? "null" : UNKNOWN_MARK;
  const text = node.kind === "number" ? numberForm(node.text) : String(node.value);
  if (node.kind !== "string" && !coerce) return text;
  return jsonString(format ? FORMATS[format](text) : caseless ? text.toLowerCase() : text);
}

function numberForm(text: string): string {
  const canonical = canonicalDecimal(text);
  return canonical === "-0" ? "0" : canonical;
}

function listForm(items: readonly Json[], place: Place): string {
  if (place.item().rule.ignore && !place.hasIndexes) return "[]";
  const forms = items.map((item, index) => normalForm(item, place.item(index)));
  return `[${(place.isUnordered ? forms.sort() : forms).join(",")}]`;
}

function objectForm(members: readonly Member[], place: Place): string {
  const all = members.slice();
  for (const fallback of place.defaults) if (!members.some(({ key }) => key === fallback.key)) all.push(fallback);
  sortMembers(all);
  let text = "";
  for (const { key, value } of all) {
    const form = memberForm(value, place.member(key), place.keys.size > 0 && place.keys.has(key));
    if (form !== undefined) text += `${text === "" ? "" : ","}${jsonString(key)}:${form}`;
  }
  return `{${text}}`;
}

/** Most objects are small, and for those an insertion sort is several times as quick as the built-in one. */
function sortMembers(members: Member[]): void {
  if (members.length > 16) members.sort((left, right) => (left.key < right.key ? -1 : 1));
  for (let at = 1; at < members.length; at++) {
    const member = members[at] as Member;
    let to = at;
    for (; to > 0 && (members[to - 1] as Member).key > member.key; to--) members[to] = members[to - 1] as Member;
    members[to] = member;
  }
}

/** A member's normal form, or `undefined` if it is left out. A default under `*` has no key to be filled in at, so there it is what is left out. */
export function memberForm(node: Json | undefined, place: Place, isNamed: boolean): string | undefined {
  const { ignore, default: fallback, omitempty } = place.rule;
  if (ignore) return undefined;
  const form = node && normalForm(node, place);
  if (node && !omitempty && (isNamed || !fallback)) return form;
  const usual = fallback && presentForm(fallback, normalForm(fallback, place), place);
  const actual = (node && presentForm(node, form as string, place)) ?? usual;
  return !isNamed && actual === usual ? undefined : actual;
}

function presentForm(node: Json, form: string, place: Place): string | undefined {
  if (!place.rule.omitempty) return form;
  // An object that holds only its defaults says no more than an empty one.
  const isEmpty =
    form === "[]" ||
    form === normalForm({ kind: "null" }, place) ||
    (node.kind !== "string" && form.length > 1 && /^\[?\{/.test(form) && form === normalForm(EMPTY_OBJECT, place));
  return isEmpty ? undefined : form;
}

/** What a member means: itself, or its default if it is absent or counts as absent. */
export function effectiveMember(node: Json | undefined, place: Place): Json | undefined {
  const present = (each: Json | undefined): Json | undefined =>
    each && (!place.rule.omitempty || presentForm(each, normalForm(each, place), place) !== undefined)
      ? each
      : undefined;
  return present(node) ?? present(place.rule.default);
}
