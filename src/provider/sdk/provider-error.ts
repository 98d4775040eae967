import type { Path } from "../../core/value/index.ts";

/** A failure that the user should read. Anything else that is thrown is reported as a fault of the provider. */
export class ProviderError extends Error {
  override readonly name = "ProviderError";
  readonly summary: string;
  readonly detail: string;
  /** The attribute that the engine points at, such as `["rule", 0, "port"]`. */
  readonly path: Path | undefined;

  constructor(summary: string, detail: string = "", path?: Path) {
    super(detail ? `${summary}: ${detail}` : summary);
    this.summary = summary;
    this.detail = detail;
    this.path = path;
  }
}

export function isProviderError(thrown: unknown): thrown is ProviderError {
  return thrown instanceof Error && thrown.name === "ProviderError";
}
