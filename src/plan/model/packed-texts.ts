// Texts that a value holds as gzip in base64, as cloud-init's user data does.

/** Gives `undefined` for what is not gzip, or expands beyond `limit` bytes. */
export type Gunzip = (bytes: Uint8Array, limit: number) => Uint8Array | undefined;

/** Every gzip stream starts so. */
const START = "H4sI";
const PACKED = /H4sI[A-Za-z\d+/]{16}[A-Za-z\d+/\r\n]*/g;

/** What one text, and all of them together, may expand to. */
const MAX_TEXT = 4 * 2 ** 20;
const MAX_TOTAL = 256 * 2 ** 20;
const MAX_NESTING = 4;

export class PackedTexts {
  private readonly gunzip: Gunzip;
  private readonly isWanted: (text: string) => boolean;
  private readonly verdicts = new Map<string, boolean>();
  private remaining = MAX_TOTAL;

  constructor(gunzip: Gunzip, isWanted: (text: string) => boolean) {
    this.gunzip = gunzip;
    this.isWanted = isWanted;
  }

  /** Whether a packed text within `text` is wanted. One that cannot be unpacked may be, and so counts. */
  some(text: string, depth: number = 0): boolean {
    if (!text.includes(START)) return false;
    return (text.match(PACKED) ?? []).some((packed) => {
      let verdict = this.verdicts.get(packed);
      if (verdict === undefined) {
        const inner = depth < MAX_NESTING ? this.unpack(packed) : undefined;
        verdict = inner === undefined || this.isWanted(inner) || this.some(inner, depth + 1);
        this.verdicts.set(packed, verdict);
      }
      return verdict;
    });
  }

  private unpack(packed: string): string | undefined {
    const digits = packed.replace(/[\r\n]/g, "");
    if (this.remaining <= 0 || digits.length % 4 === 1) return undefined;
    const bytes = this.gunzip(
      Uint8Array.from(atob(digits), (char) => char.charCodeAt(0)),
      MAX_TEXT,
    );
    this.remaining -= bytes?.length ?? MAX_TEXT;
    return bytes && new TextDecoder().decode(bytes);
  }
}
