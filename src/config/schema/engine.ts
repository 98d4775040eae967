import { DiagnosticError, error } from "../../core/diagnostics/index.ts";
import type { EngineName } from "../../core/functions/index.ts";

/** An engine and the `N` of its version 1.N. */
export interface Engine {
  readonly name: EngineName;
  readonly minor: number;
}

// The releases that are assumed, which are those that the tests run.
export const TERRAFORM: Engine = { name: "terraform", minor: 15 };
export const OPENTOFU: Engine = { name: "opentofu", minor: 11 };

/** The newest release in the language table. */
export const NEWEST_TERRAFORM: Engine = { name: "terraform", minor: 16 };
const NEWEST_OPENTOFU: Engine = { name: "opentofu", minor: 12 };

/** The newer release that a module may turn out to need. There is none for an engine whose version the user named. */
export function newerRelease(engine: Engine): Engine | undefined {
  return engine === TERRAFORM ? NEWEST_TERRAFORM : engine === OPENTOFU ? NEWEST_OPENTOFU : undefined;
}

/** Reads `terraform`, `opentofu` or `tofu`, with an optional `@1.9` or `@1.9.8`. Throws a `DiagnosticError` for anything else. */
export function parseEngine(text: string): Engine {
  const match = /^(terraform|opentofu|tofu)(?:@v?1\.(\d+)(?:\.[\w.+-]+)?)?$/i.exec(text.trim());
  if (!match) {
    throw new DiagnosticError(
      error(
        "input/usage",
        "Unknown engine",
        "Name terraform or opentofu, with an optional version from 1.0 on, as in terraform@1.9.8.",
      ),
    );
  }
  const engine = match[1]?.toLowerCase() === "terraform" ? TERRAFORM : OPENTOFU;
  return match[2] ? { name: engine.name, minor: Number(match[2]) } : engine;
}

export function describeEngine({ name, minor }: Engine): string {
  return `${name === "terraform" ? "Terraform" : "OpenTofu"} 1.${minor}`;
}
