import { type Diagnostic, type Source, warning } from "../../core/diagnostics/index.ts";
import type { EngineName } from "../../core/functions/index.ts";
import { type HclFile, parseHcl } from "../../core/hcl/index.ts";
import { parseAddress } from "./address.ts";

export const LOCK_FILE = ".terraform.lock.hcl";

export interface LockedProvider {
  /** The address as the lock file spells it, with its registry. */
  readonly source: string;
  readonly version: string;
}

export interface LockFile {
  readonly providers: ReadonlyMap<string, LockedProvider>;
  /** The engine that wrote it, where that shows. */
  readonly engine: EngineName | undefined;
  readonly diagnostics: readonly Diagnostic[];
}

export function parseLockFile({ name, text }: Source): LockFile {
  const { file, diagnostics } = parseHcl(text, { filename: name });
  const providers = new Map<string, LockedProvider>();
  for (const item of file.body.items) {
    if (item.kind !== "block" || item.type !== "provider") continue;
    const source = item.labels[0]?.value ?? "";
    const address = parseAddress(source);
    const version = item.body.items.find((inner) => inner.kind === "attribute" && inner.name === "version");
    if (
      address &&
      version?.kind === "attribute" &&
      version.value.kind === "string" &&
      /^\d[\w.+-]*$/.test(version.value.value)
    ) {
      providers.set(address, { source, version: version.value.value });
    }
  }
  const detail =
    "The providers that it does not plainly lock are chosen by required_providers. Mend it, or run init again.";
  return {
    providers,
    engine: authorOf(file, providers),
    diagnostics: diagnostics
      .slice(0, 1)
      .map(({ subject }) => warning("schema/lock-file", "The lock file has a syntax error", detail, subject)),
  };
}

/** The header names the command that wrote the file. Either engine can use the other's registry, so that counts only without one. */
function authorOf(file: HclFile, providers: ReadonlyMap<string, LockedProvider>): EngineName | undefined {
  const firstItem = file.body.items[0]?.start ?? Infinity;
  const header = file.comments
    .filter(({ start }) => start < firstItem)
    .map(({ start, end }) => file.text.slice(start, end));
  if (header.some((line) => line.includes('"tofu init"'))) return "opentofu";
  if (header.some((line) => line.includes('"terraform init"'))) return "terraform";
  const usesTofuRegistry = [...providers.values()].some(({ source }) => source.startsWith("registry.opentofu.org/"));
  return usesTofuRegistry ? "opentofu" : undefined;
}

/** An address from `parseAddress` with its registry: the locked one, or else the engine's own. */
export function fullAddress(address: string, engine: EngineName, lock: LockFile | undefined): string {
  if (address.split("/").length > 2) return address;
  return (
    lock?.providers.get(address)?.source ??
    `registry.${engine === "terraform" ? "terraform.io" : "opentofu.org"}/${address}`
  );
}
