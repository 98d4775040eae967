export {
  blankSource,
  type DocumentResult,
  type Json,
  type Member,
  memberOf,
  parseDocument,
  printDocument,
} from "./document.ts";
export type { JsonMember, JsonNode, JsonScalar, JsonString } from "./node.ts";
export { offsetInString, parseJson } from "./parse.ts";
export { jsonList, jsonString } from "./print.ts";
