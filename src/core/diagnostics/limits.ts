/** How deep brackets, blocks and templates may nest. Real modules stay under 30. */
export const MAX_DEPTH = 256;

/** The largest text that a parser takes, in UTF-16 code units; for a file, in bytes. */
export const MAX_SIZE: number = 100 * 1024 * 1024;

/** Options that every parser takes. */
export interface ParseOptions {
  /** The name that diagnostics show. Default `<input>`. */
  readonly filename?: string;
  /** Deeper nesting is refused. Default 256. */
  readonly maxDepth?: number;
  /** A longer text is refused. Default 100 MiB. */
  readonly maxSize?: number;
}

/** The detail of a refusal for size. */
export function describeSizeLimit(maxSize: number): string {
  const limit = maxSize % 2 ** 20 === 0 ? `${maxSize / 2 ** 20} MiB` : `${maxSize} characters`;
  return `The limit is ${limit}. Split it into several files.`;
}
