import { decodePack, type ProviderSchema, type Shelf } from "../src/config/schema/index.ts";
import { DiagnosticError, error } from "../src/core/diagnostics/index.ts";

export interface Pack {
  readonly address: string;
  readonly version: string;
}

/** Where the site keeps a pack: with plain chunks, and gzipped as a whole. Some servers would undo a `.gz` on the way. */
export function packPath({ address, version }: Pack): string {
  return `packs/${address}/${version}.bin`;
}

/** The site's packs. Only a listed pack is ever asked for, so no typed text can reach a URL. */
export class PackShelf {
  private readonly listed: readonly Pack[];
  private readonly loaded = new Map<Pack, ProviderSchema>();
  private readonly loading = new Map<Pack, Promise<void>>();

  constructor(listed: readonly Pack[]) {
    this.listed = listed;
  }

  /**
   * Runs synchronous `work` that opens packs. If it opens one that is not here yet, its result is void,
   * and `missing` is the pack to load before the next try.
   */
  attempt<T>(work: (shelf: Shelf) => T): { readonly result: T; readonly used: Pack[] } | { readonly missing: Pack } {
    const opened = new Set<Pack>();
    const result = work({
      versions: (address) => this.listed.filter((pack) => pack.address === address).map(({ version }) => version),
      open: (address, version) => {
        const pack = this.listed.find((each) => each.address === address && each.version === version) as Pack;
        opened.add(pack);
        return this.loaded.get(pack) ?? { get: () => undefined, names: () => [] };
      },
    });
    const used = [...opened];
    // Packs after the first missing one may have been opened only for want of it.
    const missing = used.find((pack) => !this.loaded.has(pack));
    return missing ? { missing } : { result, used };
  }

  /** Fetches a pack once. A failure rejects with a `DiagnosticError`, and the next call tries again. */
  load(pack: Pack): Promise<void> {
    const loading = this.loading.get(pack) ?? this.download(pack);
    this.loading.set(pack, loading);
    return loading;
  }

  private async download(pack: Pack): Promise<void> {
    const path = packPath(pack);
    try {
      // The body of a refusal is no gzip stream, so it fails here too.
      const { body } = await fetch(path);
      const bytes = await new Response(body?.pipeThrough(new DecompressionStream("gzip"))).arrayBuffer();
      this.loaded.set(
        pack,
        decodePack(new Uint8Array(bytes), (chunk) => chunk, path),
      );
    } catch {
      this.loading.delete(pack);
      const summary = `Cannot load the schema of ${pack.address} ${pack.version}`;
      const detail = "Check that the page's server is running. The next edit tries again.";
      throw new DiagnosticError(error("input/unreadable", summary, detail));
    }
  }
}
