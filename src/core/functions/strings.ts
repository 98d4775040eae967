import { BOOL, STRING } from "../value/index.ts";
import { type Builtin, define, integer, listOf, refuse, stringList, text, texts, variadic } from "./define.ts";

let segmenter: Intl.Segmenter | undefined;
/** The segmenter takes time in the square of a text's length, so it gets a long one in parts. */
const PART = 512;

/** What a reader takes for characters. */
export function graphemes(whole: string): string[] {
  if (!/[^\t\n -~]/.test(whole)) return whole.split("");
  segmenter ??= new Intl.Segmenter("en");
  const found: string[] = [];
  for (let [at, size] = [0, PART]; at < whole.length; ) {
    const part = Array.from(segmenter.segment(whole.slice(at, at + size)), ({ segment }) => segment);
    // The last may be cut short, and the one before it may belong with what was cut.
    const sure = at + size < whole.length ? part.slice(0, -2) : part;
    size = sure.length > 0 ? PART : size * 2;
    for (const each of sure) at += found[found.push(each) - 1]?.length ?? 0;
  }
  return found;
}

/** The engine changes the case of each character on its own, and never makes two of one. */
function recased(whole: string, change: (char: string) => string): string {
  return whole.replace(/[\0-\x7f]+|./gsu, (part) => {
    const changed = change(part);
    return part.charCodeAt(0) < 0x80 || [...changed].length === 1 ? changed : part === "İ" ? "i" : part;
  });
}

function upper(whole: string): string {
  return recased(whole, (char) => char.toUpperCase());
}

function trimmed(whole: string, isCut: (char: string) => boolean): string {
  const chars = [...whole];
  const start = chars.findIndex((char) => !isCut(char));
  return start === -1 ? "" : chars.slice(start, chars.findLastIndex((char) => !isCut(char)) + 1).join("");
}

/** Four letters are two in one, and in a title only their first half is a capital. */
const TITLES = "ǅǈǋǲ";

export const STRINGS: Readonly<Record<string, Builtin>> = {
  chomp: define([text], STRING, (whole) => trimmed(`.${whole}`, (char) => char === "\r" || char === "\n").slice(1)),
  endswith: define([text, text], BOOL, (whole, end) => whole.endsWith(end)),
  indent: define([integer, text], STRING, (count, whole, { run }) => {
    const lines = whole.split("\n");
    if (count < 0) refuse("the number of spaces must not be negative");
    run.allow((count * lines.length) / 8);
    return lines.join(`\n${" ".repeat(count)}`);
  }),
  join: variadic([text], texts, STRING, (separator, lists, { run }) => {
    if (lists.length === 0) refuse("it takes at least one list");
    run.allow((separator.length * lists.flat().length) / 8);
    return lists.flat().join(separator);
  }),
  lower: define([text], STRING, (whole) => recased(whole, (char) => char.toLowerCase())),
  split: define([text, text], listOf(STRING), (separator, whole) =>
    stringList(separator === "" ? [...whole] : whole.split(separator)),
  ),
  startswith: define([text, text], BOOL, (whole, start) => whole.startsWith(start)),
  strcontains: define([text, text], BOOL, (whole, part) => whole.includes(part)),
  strrev: define([text], STRING, (whole) => graphemes(whole).reverse().join("")),
  substr: define([text, integer, integer], STRING, (whole, offset, length) => {
    const rest = graphemes(whole).slice(offset);
    return (length < 0 || (length === 0 && offset < 0) ? rest : rest.slice(0, length)).join("");
  }),
  title: define([text], STRING, (whole) =>
    whole.replace(
      /(?<=^|[\0-/:-@[-^`{-\x7f\p{White_Space}])\p{L}/gu,
      (char) => [...TITLES].find((each) => upper(each) === upper(char)) ?? upper(char),
    ),
  ),
  trim: define([text, text], STRING, (whole, cut) => trimmed(whole, (char) => cut.includes(char))),
  trimprefix: define([text, text], STRING, (whole, start) =>
    whole.startsWith(start) ? whole.slice(start.length) : whole,
  ),
  trimspace: define([text], STRING, (whole) => trimmed(whole, (char) => /\p{White_Space}/u.test(char))),
  trimsuffix: define([text, text], STRING, (whole, end) =>
    whole.endsWith(end) ? whole.slice(0, whole.length - end.length) : whole,
  ),
  upper: define([text], STRING, upper),
};
