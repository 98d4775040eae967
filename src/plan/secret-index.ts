import { goString } from "../json/index.ts";
import { type Gunzip, PackedTexts } from "./packed-texts.ts";

/** From this length on, a secret is found within any longer text too. */
const WITHIN = 6;
/** From this length on, a value that equals a secret is a copy wherever it is. A shorter one is only in the same resource. */
const EQUAL = 4;

/** From this length on, the longest line of a secret stands for it, since a copy may be indented. */
const LINE = 16;

function toBase64(bytes: string): string {
  return btoa(bytes).replace(/=+$/, "");
}

/** One character for each byte of UTF-8. */
function bytesOf(text: string): string {
  return /^[ -~]*$/.test(text)
    ? text
    : Array.from(new TextEncoder().encode(text), (byte) => String.fromCharCode(byte)).join("");
}

/** A text within longer base64, at each of its three alignments, without the digits that its neighbours share. */
function alignments(text: string): string[] {
  const bytes = bytesOf(text);
  return [0, 1, 2].map((shift) =>
    btoa("\0".repeat(shift) + bytes).slice(Math.ceil((shift * 4) / 3), Math.floor(((shift + bytes.length) * 4) / 3)),
  );
}

function longestLine(text: string): string {
  return text.split("\n").reduce((longest, line) => (line.trim().length > longest.length ? line.trim() : longest), "");
}

function pairAt(text: string, at: number): number {
  return ((text.charCodeAt(at) & 127) << 7) | (text.charCodeAt(at + 1) & 127);
}

function hashAt(text: string, start: number): number {
  let hash = 0;
  for (let at = start; at < start + WITHIN; at++) hash = (hash * 31 + text.charCodeAt(at)) | 0;
  return hash;
}

/** The secrets of a plan, to find their copies. The time of a search does not grow with their number. */
export class SecretIndex {
  private readonly texts = new Set<string>();
  /** The lengths of the secrets that start alike. */
  private readonly lengths = new Map<number, Set<number>>();
  /** The short ones, by the resource that has them. */
  private readonly short = new Map<string, Set<string>>();
  /** The pairs of characters with which secrets start, which rule out most places at once. */
  private readonly starts = new Uint8Array(1 << 14);

  private readonly packed: PackedTexts;

  constructor(gunzip: Gunzip) {
    this.packed = new PackedTexts(gunzip, (text) => this.contains(text));
  }

  add(secret: string, owner: string | undefined): void {
    const trimmed = secret.trim();
    if (trimmed === "") return;
    if (trimmed.length < WITHIN && owner !== undefined)
      this.short.set(owner, (this.short.get(owner) ?? new Set<string>()).add(trimmed));
    if (trimmed.length < EQUAL || this.texts.has(secret)) return;
    const inUrl = encodeURIComponent(trimmed.toWellFormed());
    const line = trimmed.includes("\n") ? longestLine(trimmed) : "";
    const spellings = new Set([
      trimmed,
      JSON.stringify(trimmed).slice(1, -1),
      goString(trimmed).slice(1, -1),
      inUrl,
      inUrl.replaceAll("%20", "+"),
      line.length >= LINE ? line : trimmed,
    ]);
    const encoded = trimmed.length >= WITHIN ? [...spellings].flatMap(alignments) : [toBase64(bytesOf(secret))];
    for (const form of secret === trimmed ? [...spellings, ...encoded] : [secret, ...spellings, ...encoded]) {
      this.texts.add(form);
      this.starts[pairAt(form, 0)] = 1;
      if (form.length >= WITHIN)
        this.lengths.set(hashAt(form, 0), (this.lengths.get(hashAt(form, 0)) ?? new Set<number>()).add(form.length));
    }
  }

  /** Ask only once all secrets are added. */
  isCopy(text: string, owner?: string): boolean {
    const own = owner === undefined ? undefined : this.short.get(owner);
    if ((text.length < WITHIN && this.texts.has(text)) || own?.has(text)) return true;
    for (const secret of own && own.size < 64 ? own : [])
      if (secret.length >= EQUAL && text.includes(secret)) return true;
    if (this.lengths.size === 0 || text.length < WITHIN) return false;
    return this.contains(text) || this.packed.some(text);
  }

  /** Whether the text is a secret, or holds one of at least `shortest` characters. */
  isPlainCopy(text: string, shortest: number): boolean {
    return this.texts.has(text) || this.contains(text, shortest);
  }

  private contains(text: string, shortest: number = WITHIN): boolean {
    for (let at = 0; at + WITHIN <= text.length; at++) {
      const lengths = this.starts[pairAt(text, at)] ? this.lengths.get(hashAt(text, at)) : undefined;
      if (lengths)
        for (const length of lengths)
          if (length >= shortest && this.texts.has(text.slice(at, at + length))) return true;
    }
    return false;
  }
}
