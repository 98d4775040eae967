export { type ConvertOptions, type ConvertTextOptions, convert, convertFile } from "./convert-file.ts";
export { type ConvertPathsOptions, type ConvertPathsResult, convertPaths, type ModuleResult } from "./convert-paths.ts";
export { FREE_NAME_ENDING } from "./free-names.ts";
export { convertFiles, convertGeneric, genericSources, parse } from "./hcl2json.ts";
