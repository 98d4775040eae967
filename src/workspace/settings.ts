import type { DecodeOptions } from "../config/index.ts";
import { parseEngine } from "../schema/index.ts";
import { openCatalog, type SchemaInput } from "./catalog.ts";

/** How configuration is read. */
export interface ReadOptions {
  /** Provider schemas that come before the cache and the bundled packs. */
  readonly schemas?: readonly SchemaInput[] | undefined;
  /** `terraform` or `opentofu`, with an optional `@VERSION`. By default it follows from the module, or else is Terraform 1.15. */
  readonly engine?: string | undefined;
}

/** Throws a `DiagnosticError` for an unknown engine or an unusable schema. */
export function decodeOptions({ schemas, engine }: ReadOptions): DecodeOptions {
  return { engine: engine === undefined ? undefined : parseEngine(engine), catalog: openCatalog(schemas) };
}
