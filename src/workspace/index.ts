export { bundledPacks, cachedPacks, type SchemaInput } from "./catalog.ts";
export {
  type ConvertOptions,
  type ConvertResult,
  type ConvertTextOptions,
  convert,
  convertFile,
  usageError,
} from "./convert-file.ts";
export { type ConvertPathsOptions, type ConvertPathsResult, convertPaths, type ModuleResult } from "./convert-paths.ts";
export { isDirectory } from "./module-files.ts";
export { readSource, readStream } from "./read.ts";
export { pullSchemas } from "./schema-pull.ts";
export type { ReadOptions } from "./settings.ts";
