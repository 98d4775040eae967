import { type Input, type ReadOptions, readStream, usageError } from "../workspace/index.ts";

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

/** The paths, with the text of standard input in place of `-`. */
export async function readInputs(
  paths: readonly string[],
  { stdinName: filename = "<stdin>" }: Pick<ReadFlags, "stdinName">,
): Promise<Input[]> {
  if (paths.indexOf("-") !== paths.lastIndexOf("-"))
    throw usageError("Standard input is named twice", "Give - only once.");
  const text = paths.includes("-") ? (await readStream(process.stdin, filename)).text : "";
  return paths.map((path) => (path === "-" ? { text, filename } : path));
}
