import type { Span } from "../../core/diagnostics/index.ts";
import { goString } from "../../core/json/index.ts";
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

  /** The secret behind each spelling that is not encoded. */
  private readonly secretOf = new Map<string, string>();
  /** What stands for more than itself: a part of a secret, around which the other parts may be. */
  private readonly parts = new Set<string>();
  /** The secrets with a structure of their own, in which other secrets are yet to be looked for. */
  private readonly composed: string[] = [];

  private readonly packed: PackedTexts;

  constructor(gunzip: Gunzip) {
    this.packed = new PackedTexts(gunzip, (text) => this.contains(text));
  }

  /** `isPart` is for a leaf or a key of a list or an object that is secret as a whole. */
  add(secret: string, owner: string | undefined, isPart: boolean): void {
    const trimmed = secret.trim();
    if (trimmed === "") return;
    if (isPart) this.parts.add(trimmed);
    if (trimmed.length < WITHIN && owner !== undefined)
      this.short.set(owner, (this.short.get(owner) ?? new Set<string>()).add(trimmed));
    if (trimmed.length < EQUAL || this.secretOf.get(secret) === trimmed) return;
    if (/^[[{]|\n/.test(trimmed)) this.composed.push(trimmed);
    const inUrl = encodeURIComponent(trimmed.toWellFormed());
    const line = trimmed.includes("\n") ? longestLine(trimmed) : "";
    const plain = [secret, trimmed, JSON.stringify(trimmed).slice(1, -1), goString(trimmed).slice(1, -1)];
    for (const form of plain) this.secretOf.set(form, trimmed);
    if (line.length >= LINE) this.parts.add(line);
    const spellings = new Set([
      ...plain.slice(1),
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
    if (own && this.soughtWithin(owner).some((secret) => text.includes(secret))) return true;
    if (this.lengths.size === 0 || text.length < WITHIN) return false;
    return this.contains(text) || this.packed.some(text);
  }

  /** Whether the text is a secret, or holds one of at least `shortest` characters. */
  isPlainCopy(text: string, shortest: number): boolean {
    return this.texts.has(text) || this.contains(text, shortest);
  }

  /** Where a text spells out secrets, or `undefined` if it has one that is encoded or is only part of a secret. */
  placesIn(text: string, owner: string): Span[] | undefined {
    for (const whole of this.composed.splice(0))
      for (const inner of this.secretsIn(whole)) if (inner !== whole) this.parts.add(inner);
    const places = this.matchesIn(text, owner);
    const isWhole = ({ start, end }: Span): boolean => {
      const secret = this.secretOf.get(text.slice(start, end));
      return secret !== undefined && !this.parts.has(secret);
    };
    return places.every(isWhole) && !this.packed.some(text) ? places : undefined;
  }

  private secretsIn(text: string): string[] {
    return this.matchesIn(text).flatMap(({ start, end }) => this.secretOf.get(text.slice(start, end)) ?? []);
  }

  private matchesIn(text: string, owner?: string): Span[] {
    const found: Span[] = [];
    this.contains(text, WITHIN, found);
    for (const secret of this.soughtWithin(owner))
      for (let start = text.indexOf(secret); start >= 0; start = text.indexOf(secret, start + 1))
        found.push({ start, end: start + secret.length });
    return found;
  }

  /** The short secrets that count within the longer texts of their own resource. */
  private soughtWithin(owner: string | undefined): readonly string[] {
    const own = owner === undefined ? undefined : this.short.get(owner);
    return own && own.size < 64 ? [...own].filter(({ length }) => length >= EQUAL) : [];
  }

  /** Whether the text holds a long secret. Given `found`, the search goes on past the first, and adds each there. */
  private contains(text: string, shortest: number = WITHIN, found?: Span[]): boolean {
    for (let start = 0; start + WITHIN <= text.length; start++) {
      const lengths = this.starts[pairAt(text, start)] ? this.lengths.get(hashAt(text, start)) : undefined;
      if (!lengths) continue;
      for (const length of lengths) {
        const end = start + length;
        if (length < shortest || end > text.length || !this.texts.has(text.slice(start, end))) continue;
        if (!found) return true;
        found.push({ start, end });
      }
    }
    return Boolean(found?.length);
  }
}
