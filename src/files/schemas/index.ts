export { openCatalog, type SchemaOptions } from "./catalog.ts";
export { bundledPacks, cachedPacks } from "./pack-directory.ts";
export { installFolder } from "./pull-local.ts";
export { createPuller, type PullOptions } from "./puller.ts";
