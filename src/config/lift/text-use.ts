import { children, type Expression, loneInterpolation } from "../../core/hcl/index.ts";
import { type Argument, type Body, findBlocks, type Module } from "../decode/index.ts";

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

/** The locals whose text some expression reads, directly or through other locals. */
export function localsReadAsText({ files }: Module): Set<Argument> {
  const locals = new Map<string, Argument[]>();
  for (const item of files.flatMap(({ body }) => findBlocks(body, "locals")).flatMap(({ body }) => body.items)) {
    if (item.kind === "argument") locals.set(item.name, [...(locals.get(item.name) ?? []), item]);
  }
  const read = new Set<Argument>();
  const visit = (node: Expression, isRead: boolean): void => {
    if (isRead && node.kind === "member" && node.object.kind === "variable" && node.object.name === "local") {
      for (const local of locals.get(node.name) ?? []) read.add(local);
    }
    const passed = new Set(passedOn(node));
    // Once decoded, the text is gone.
    const isDecoded = node.kind === "call" && node.name === "jsondecode";
    for (const child of children(node)) visit(child, !isDecoded && (isRead || !passed.has(child)));
  };
  const visitBody = ({ items }: Body): void => {
    for (const item of items) {
      if (item.kind === "block") visitBody(item.body);
      else visit(item.expression, false);
    }
  };
  for (const { body } of files) visitBody(body);
  for (const local of read) visit(local.expression, true);
  return read;
}
