import { printNumber } from "../../core/number/index.ts";
import { innerValues, type Value } from "../../core/value/index.ts";
import { type Field, type Fields, nestedFields } from "./fields.ts";
import { type Attributes, attributeOf, attributesOf } from "./plain.ts";

/** The texts of all strings and numbers in a value. */
export function leavesOf(value: Value): string[] {
  if (value.kind === "number") return [printNumber(value.value)];
  if (value.kind !== "string") return innerValues(value).flatMap(leavesOf);
  // A string may be a JSON document, of which a server quotes only parts.
  const parts = /^\s*[[{]/.test(value.value) ? [...value.value.matchAll(/"((?:[^"\\]|\\.)*)"(\s*:)?|[\d.]+/g)] : [];
  return [value.value, ...parts.flatMap(([whole, text, colon]) => (colon ? [] : [text ?? whole]))];
}

/** The leaves of the attributes that pass a test, at any depth. */
export function leavesWhere(
  fields: Fields,
  attributes: Attributes | undefined,
  test: (field: Field) => unknown,
): string[] {
  return Object.entries(fields).flatMap(([name, field]) => {
    const value = attributeOf(attributes, name);
    const nested = nestedFields(field);
    if (test(field)) return leavesOf(value);
    if (!nested) return [];
    return (value.kind === "object" ? [value] : innerValues(value)).flatMap((item) =>
      leavesWhere(nested, attributesOf(item), test),
    );
  });
}

/** A secret of fewer characters is hidden only where it stands alone, since it is part of many words. */
const SHORT = 6;

/** A text without the secrets, in any letter case, whether bare or escaped for JSON or a URL. */
export function conceal(text: string, secrets: Iterable<string>): string {
  const hidden = new Uint8Array(text.length);
  const fold = (each: string): string => each.replace(/\p{Lu}/gu, (char) => char.toLowerCase().slice(0, char.length));
  const folded = fold(text);
  const isLetter = (at: number): boolean => /[\p{L}\d]/u.test(text.charAt(at));
  for (const secret of new Set(secrets)) {
    const escaped = JSON.stringify(secret).slice(1, -1);
    const inUrl = new URLSearchParams([["", secret]]).toString().slice(1);
    for (const form of new Set([secret, escaped, inUrl, inUrl.replaceAll("+", "%20")].map(fold))) {
      for (let at = form ? folded.indexOf(form) : -1; at !== -1; at = folded.indexOf(form, at + 1))
        if (form.length >= SHORT || !(isLetter(at - 1) || isLetter(at + form.length)))
          hidden.fill(1, at, at + form.length);
    }
  }
  let result = "";
  for (let at = 0; at < text.length; at++) result += !hidden[at] ? text.charAt(at) : hidden[at - 1] ? "" : "(hidden)";
  return result;
}
