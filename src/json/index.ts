export type { JsonArray, JsonMember, JsonNode, JsonObject, JsonScalar, JsonString } from "./node.ts";
export { type JsonResult, offsetInString, parseJson } from "./parse.ts";
