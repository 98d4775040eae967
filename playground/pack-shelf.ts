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

/** A download is given up when nothing has arrived for this many seconds. */
const PATIENCE = 15;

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
      this.loaded.set(
        pack,
        decodePack(await fetchGzipped(path), (chunk) => chunk, path),
      );
    } catch (thrown) {
      this.loading.delete(pack);
      const summary = `Cannot load the schema of ${pack.address} ${pack.version}`;
      const hasStalled = thrown instanceof DOMException && thrown.name === "AbortError";
      const cause = hasStalled ? `Nothing arrived for ${PATIENCE} seconds. ` : "";
      const detail = `${cause}Check that the page's server is running. The next edit tries again.`;
      throw new DiagnosticError(error("input/unreadable", summary, detail));
    }
  }
}

/** Rejects with an `AbortError` if the download stalls. One that is only slow may take as long as it needs. */
async function fetchGzipped(path: string): Promise<Uint8Array> {
  const controller = new AbortController();
  const startTimer = (): ReturnType<typeof setTimeout> => setTimeout(() => controller.abort(), PATIENCE * 1000);
  let timer = startTimer();
  try {
    const { body } = await fetch(path, { signal: controller.signal });
    const watched = new TransformStream<BufferSource, BufferSource>({
      transform(chunk, output) {
        clearTimeout(timer);
        timer = startTimer();
        output.enqueue(chunk);
      },
    });
    // The body of a refusal is no gzip stream, so it fails here too.
    const unzipped = body?.pipeThrough(watched).pipeThrough(new DecompressionStream("gzip"));
    return new Uint8Array(await new Response(unzipped).arrayBuffer());
  } catch (thrown) {
    controller.signal.throwIfAborted();
    throw thrown;
  } finally {
    clearTimeout(timer);
  }
}
