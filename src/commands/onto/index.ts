export { convertOntoPaths } from "./onto-paths.ts";
export { type ConvertOntoOptions, convertOnto } from "./onto-text.ts";
