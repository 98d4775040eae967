export { calledFiles } from "./called-files.ts";
export { openCatalog, type SchemaInput, type SchemaOptions } from "./catalog.ts";
export { type CheckOptions, type CheckResult, check } from "./check-paths.ts";
export {
  type ConvertOptions,
  type ConvertTextOptions,
  convert,
  convertFile,
  usageError,
} from "./convert-file.ts";
export { type ConvertPathsOptions, type ConvertPathsResult, convertPaths, type ModuleResult } from "./convert-paths.ts";
export { readDocument, readRules } from "./documents.ts";
export { convertFiles, convertGeneric, genericSources, parse } from "./hcl2json.ts";
export { liftPaths } from "./lift-paths.ts";
export { engineFiles, isDirectory } from "./module-files.ts";
export { bundledPacks, cachedPacks } from "./pack-directory.ts";
export { buildProvider, type Installed, installProvider, requirement, SHIPPED_PROVIDERS } from "./provider-mirror.ts";
export { describeFailure, readSource, readStream } from "./read.ts";
export { pullSchemas } from "./schema-pull.ts";
export { decodeOptions, type Input, type ReadOptions } from "./settings.ts";
export { type VerifyOptions, type VerifyResult, verify } from "./verify-paths.ts";
