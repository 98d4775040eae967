export {
  blankSource,
  type DocumentResult,
  type Json,
  type Member,
  memberOf,
  parseDocument,
  printDocument,
} from "./document.ts";
export type { JsonArray, JsonMember, JsonNode, JsonObject, JsonScalar, JsonString } from "./node.ts";
export { type JsonResult, offsetInString, parseJson } from "./parse.ts";
export { jsonList, jsonString } from "./print.ts";
