import { children, type Expression, loneInterpolation } from "../../core/hcl/index.ts";
import type { Module } from "../decode/index.ts";
import { indexesForBothEngines, sitesIn, subjectOfPair } from "../modules/index.ts";

// Where the exact text of a string matters, and not just the document in it.

/** These hand their arguments on without looking at the text, or read it as JSON. `try` is not one: a template fails on null, and `jsonencode` does not. */
const PASSING_FUNCTIONS = new Set([
  "jsondecode",
  "merge",
  "concat",
  "tolist",
  "tomap",

  "coalesce",
  "sensitive",
  "nonsensitive",
  "flatten",
]);

/** The parts of an expression that become its value, or parts of that, with their text unread. */
export function passedOn(node: Expression): readonly (Expression | undefined)[] {
  switch (node.kind) {
    case "tuple":
    case "parentheses":
    case "embedded":
      return children(node);
    case "object":
      return node.entries.map(({ value }) => value);
    case "conditional":
      return [node.whenTrue, node.whenFalse];
    case "for":
      return [node.value];
    case "call":
      return PASSING_FUNCTIONS.has(node.name) ? node.args : [];
    case "member":
    case "index":
      return [node.object];
    default:
      return [loneInterpolation(node)];
  }
}

/** The names of the locals whose text some expression reads, directly or through other locals. */
export function localsReadAsText(module: Module): Set<string> {
  const read = new Set<string>();
  const visit = (node: Expression, isRead: boolean): void => {
    const subject = isRead ? subjectOfPair(node) : undefined;
    if (subject?.kind === "local") read.add(subject.name);
    const passed = new Set(passedOn(node));
    // Once decoded, the text is gone.
    const isDecoded = node.kind === "call" && node.name === "jsondecode";
    for (const child of children(node)) visit(child, !isDecoded && (isRead || !passed.has(child)));
  };
  for (const { argument } of sitesIn(module.files.flatMap(({ body }) => body.items))) visit(argument.written, false);
  const indexes = indexesForBothEngines(module);
  // The loop also visits the names that it adds.
  for (const name of read)
    for (const local of indexes.flatMap(({ locals }) => locals.get(name) ?? [])) visit(local.written, true);
  return read;
}
