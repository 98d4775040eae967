import type { ReadOptions } from "../workspace/index.ts";

/** The flags of every command that reads configuration. */
export interface ReadFlags {
  readonly schema?: readonly string[];
  readonly engine?: string;
  readonly format: string;
  readonly ignore: boolean;
  readonly stdinName?: string;
}

export function readOptions({ schema, engine, ignore }: ReadFlags): ReadOptions & { readonly ignore: boolean } {
  return { schemas: schema, engine, ignore };
}
