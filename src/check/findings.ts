import type { Owner } from "../config/index.ts";
import type { Diagnostic } from "../diagnostics/index.ts";

/** A finding that rests on a provider's schema. It is only a warning if the engine will use another version. */
export function bySchema(finding: Diagnostic, owner: Owner | undefined): Diagnostic {
  const provider = owner?.provider;
  if (!provider?.found || provider.found.fits) return finding;
  const other = provider.locked ? `The lock file has ${provider.locked}` : "The module asks for another version";
  return {
    ...finding,
    severity: "warning",
    detail: `${finding.detail} ${other}, which may differ; "terrajson schema pull" gets its schema.`,
  };
}
