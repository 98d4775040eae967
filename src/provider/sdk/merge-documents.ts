import type { Json } from "../../core/json/index.ts";
import { innerValues, isWhollyKnown, mapInner, UNKNOWN, type Value } from "../../core/value/index.ts";

/** A planned document with each unknown taken from the same place of another. */
export function fillFrom(planned: Json, source: Json | undefined): Json {
  if (planned.kind === "array")
    return {
      kind: "array",
      items: planned.items.map((item, at) => fillFrom(item, source?.kind === "array" ? source.items[at] : undefined)),
    };
  if (planned.kind !== "object") return planned.kind === "unknown" ? (source ?? { kind: "null" }) : planned;
  const sources = byKey(source);
  return {
    kind: "object",
    members: planned.members.map(({ key, value }) => ({ key, value: fillFrom(value, sources.get(key)) })),
  };
}

/** A drifted document with the members back in that `prepare` took out of the written one. */
export function withDropped(drifted: Json, written: Json | undefined, prepared: Json | undefined): Json {
  if (written === prepared) return drifted;
  if (drifted.kind === "array" && written?.kind === "array" && prepared?.kind === "array")
    return {
      kind: "array",
      items: drifted.items.map((item, at) => withDropped(item, written.items[at], prepared.items[at])),
    };
  if (drifted.kind !== "object" || written?.kind !== "object") return drifted;
  const [olds, sent, news] = [byKey(written), byKey(prepared), byKey(drifted)];
  const members = [...new Set([...olds.keys(), ...news.keys()])].flatMap((key) => {
    const [old, value] = [olds.get(key), news.get(key)];
    return value
      ? [{ key, value: withDropped(value, old, sent.get(key)) }]
      : old && !sent.has(key)
        ? [{ key, value: old }]
        : [];
  });
  return { kind: "object", members };
}

function byKey(node: Json | undefined): Map<string, Json> {
  return new Map(node?.kind === "object" ? node.members.map(({ key, value }) => [key, value]) : []);
}

/** The engine's mark on a map's value does not find it in an object, or the other way round. Nor does one on a set find a list. */
export function keepsMaps(before: Value, after: Value | undefined): boolean {
  if (!after || !("entries" in before || "items" in before)) return true;
  if (before.kind !== after.kind) return "type" in after || [before.kind, after.kind].sort().join() === "list,tuple";
  if ("entries" in before && "entries" in after)
    return [...before.entries].every(([key, inner]) => keepsMaps(inner, after.entries.get(key)));
  return innerValues(before).every((inner, at) => keepsMaps(inner, innerValues(after)[at]));
}

/** With an unknown item, neither the order nor the length of a set is known. */
export function withoutUnsettledSets(value: Value): Value {
  return value.kind === "set" && !isWhollyKnown(value) ? UNKNOWN : mapInner(value, withoutUnsettledSets);
}
