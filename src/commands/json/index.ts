export { readDocument, readRules } from "./documents.ts";
