import { isIdentifier } from "../../core/hcl/index.ts";
import type { JsonNode } from "../../core/json/index.ts";
import type { Item } from "./model.ts";

/** Whether the engine could read a JSON value as blocks, given a schema that asked for them. */
export function mayBeBlocks(node: JsonNode): boolean {
  return node.kind === "array"
    ? node.items.every((item) => (item.kind === "array" ? item.items : [item]).every(mayBeBody))
    : mayBeBody(node);
}

function mayBeBody(node: JsonNode): boolean {
  if (node.kind !== "object") return node.kind === "null";
  // A key that is no name could still be a label, but only with a body under it.
  return node.members.every(({ key, value }) => isIdentifier(key) || key === "//" || mayBeBlocks(value));
}

const MAP_NAME =
  /(?:^|_)(?:tags|labels|annotations|env|environment_variables|variables|vars|headers|parameters|properties|triggers|keepers|data|map|body|manifest)$/;

/** The likelier reading of an ambiguous property, by how providers usually name and shape things. */
export function guessByLook(name: string, node: JsonNode): Item["kind"] {
  if (node.kind === "null" || (node.kind === "array" && node.items.length === 0)) return "argument";
  const bodies = node.kind === "array" ? node.items : [node];
  const hasOddKey = bodies.some(
    (body) => body.kind === "object" && body.members.some(({ key }) => !/^(?:[a-z_][a-z\d_]*|\/\/)$/.test(key)),
  );
  return hasOddKey || (node.kind === "object" && MAP_NAME.test(name)) ? "argument" : "block";
}
