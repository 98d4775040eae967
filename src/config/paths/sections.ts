// Any file as plain nested objects. Looking for paths needs no schema, and must work on files that only look like configuration.
import {
  type Body,
  type Expression,
  jsonBlocks,
  jsonExpression,
  jsonMembers,
  type ObjectEntry,
} from "../../core/hcl/index.ts";
import type { ParsedFile } from "../decode/index.ts";
import { fileRule, TERRAFORM } from "../schema/index.ts";

/** A top-level block, or a top-level argument, whose name is then its type. */
export interface Section {
  readonly type: string;
  readonly labels: readonly string[];
  /** A nested block is an entry, with an object for each of its labels, as in JSON. */
  readonly value: Expression;
}

/** In native syntax, only those that are `isWanted`. */
export function sectionsOf(
  { source, role, native, json }: ParsedFile,
  isWanted: (item: Body["items"][number]) => boolean = () => true,
): Section[] {
  if (native)
    return native.body.items
      .filter(isWanted)
      .map((item) =>
        item.kind === "block"
          ? { type: item.type, labels: item.labels.map(({ value }) => value), value: bodyObject(item.body) }
          : { type: item.name, labels: [], value: item.value },
      );
  // Decoding reports what is wrong with the file.
  const quiet = { source, diagnostics: [] };
  const { blocks } = fileRule(role.kind, TERRAFORM);
  return (json ? jsonMembers(json, quiet) : []).flatMap((member) => {
    const { key: type } = member;
    const rule = blocks.get(type);
    if (type === "//") return [];
    if (!rule) return { type, labels: [], value: jsonExpression(member.value, role.kind !== "variables", quiet) };
    return jsonBlocks(member, rule.labels, quiet).map(({ labels, body }) => ({
      type,
      labels,
      value: jsonExpression(body, true, quiet),
    }));
  });
}

function bodyObject({ start, end, items }: Body): Expression {
  const entries = items.map((item): ObjectEntry => {
    const entry = (name: string, value: Expression): ObjectEntry => ({
      key: { kind: "string", start: item.start, end: item.start, value: name },
      value,
    });
    if (item.kind === "attribute") return entry(item.name, item.value);
    const value = item.labels.reduceRight(
      (inner: Expression, label): Expression => ({
        kind: "object",
        start: item.start,
        end: item.end,
        entries: [entry(label.value, inner)],
        isJson: false,
      }),
      bodyObject(item.body),
    );
    return entry(item.type, value);
  });
  return { kind: "object", start, end, entries, isJson: false };
}

/** The entries of a body, which JSON may split into an array of objects. */
export function entriesOf(body: Expression): readonly ObjectEntry[] {
  return body.kind === "object" ? body.entries : body.kind === "tuple" ? body.items.flatMap(entriesOf) : [];
}

export function entryValue(body: Expression, name: string): Expression | undefined {
  return entriesOf(body).findLast(({ key }) => key.kind === "string" && key.value === name)?.value;
}
