// The engine's patterns are RE2's, which match in linear time.
import { RE2JS } from "re2js";
import { DYNAMIC, STRING, stringValue, type Type, typeOf, type Value } from "../value/index.ts";
import { type Builtin, type CallContext, define, listOf, refuse, text } from "./define.ts";

interface Match {
  readonly start: number;
  readonly end: number;
  /** The whole match, and then each group. */
  readonly groups: readonly (string | null)[];
}

const compiled = new Map<string, RE2JS>();

function compile(pattern: string): RE2JS {
  if (compiled.size > 1000) compiled.clear();
  try {
    return compiled.get(pattern) ?? (compiled.set(pattern, RE2JS.compile(pattern)).get(pattern) as RE2JS);
  } catch {
    return refuse("the pattern is not valid RE2 syntax");
  }
}

function* matchesOf(pattern: RE2JS, whole: string): Generator<Match> {
  const matcher = pattern.matcher(whole);
  let previous = -1;
  for (let at = 0; at <= whole.length && matcher.find(at); ) {
    const [start, end] = [matcher.start(), matcher.end()];
    // An empty match that touches the one before it does not count.
    if (end > start || start !== previous)
      yield {
        start,
        end,
        groups: Array.from({ length: pattern.groupCount() + 1 }, (_, group) => matcher.group(group)),
      };
    previous = end;
    at = end > start ? end : end + ((whole.codePointAt(end) ?? 0) > 0xffff ? 2 : 1);
  }
}

/** A match is a string, a tuple of its groups, or an object of its named groups. */
function shaper(pattern: RE2JS): (groups: Match["groups"]) => Value {
  const [names, count] = [Object.entries(pattern.namedGroups()), pattern.groupCount()];
  if (names.length > 0 && names.length < count) refuse("the pattern has both named and unnamed groups");
  const groupValue = (group: string | null | undefined): Value =>
    typeof group === "string" ? stringValue(group) : { kind: "null", type: STRING };
  return (groups) => {
    if (names.length > 0)
      return { kind: "object", entries: new Map(names.map(([name, at]) => [name, groupValue(groups[at])])) };
    return count === 0
      ? groupValue(groups[0])
      : { kind: "tuple", items: Array.from({ length: count }, (_, at) => groupValue(groups[at + 1])) };
  };
}

function replacePattern(whole: string, pattern: RE2JS, replacement: string, { run }: CallContext): string {
  const names = new Map(Object.entries(pattern.namedGroups()));
  let [result, done] = ["", 0];
  for (const { start, end, groups } of matchesOf(pattern, whole)) {
    const expanded = replacement.replace(/\$(?:\$|\{([\p{L}\d_]+)\}|([\p{L}\d_]+))/gu, (all, braced, bare) => {
      const name: string = braced ?? bare;
      return all === "$$"
        ? "$"
        : (groups[/^(?:0|[1-9]\d*)$/.test(name) ? Number(name) : (names.get(name) ?? -1)] ?? "");
    });
    result += whole.slice(done, start) + expanded;
    done = end;
    run.allow(result.length / 8);
  }
  return result + whole.slice(done);
}

export const PATTERNS: Readonly<Record<string, Builtin>> = {
  regex: define([text, text], DYNAMIC, (source, whole) => {
    const shape = shaper(compile(source));
    const [first] = matchesOf(compile(source), whole);
    return shape(first?.groups ?? refuse("the pattern does not match"));
  }),
  regexall: define([text, text], listOf(DYNAMIC), (source, whole) => {
    const shape = shaper(compile(source));
    const element: Type = typeOf(shape([]));
    return {
      kind: "list",
      element,
      items: Array.from(matchesOf(compile(source), whole), ({ groups }) => shape(groups)),
    };
  }),
  replace: define([text, text, text], STRING, (whole, wanted, replacement, context) => {
    if (/^\/.*\/$/s.test(wanted)) return replacePattern(whole, compile(wanted.slice(1, -1)), replacement, context);
    const parts = wanted === "" ? ["", ...whole, ...(whole ? [""] : [])] : whole.split(wanted);
    context.run.allow((parts.length * replacement.length) / 8);
    return parts.length === 1 && wanted === "" ? replacement : parts.join(replacement);
  }),
};
