import { goString } from "../json/index.ts";

/** From this length on, a secret is found within any longer text too. */
const WITHIN = 6;
/** From this length on, a value that equals a secret is a copy wherever it is. A shorter one is only in the same resource. */
const EQUAL = 4;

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

  add(secret: string, owner: string | undefined): void {
    const trimmed = secret.trim();
    if (trimmed === "") return;
    if (trimmed.length < WITHIN && owner !== undefined)
      this.short.set(owner, (this.short.get(owner) ?? new Set<string>()).add(trimmed));
    if (trimmed.length < EQUAL || this.texts.has(secret)) return;
    const bytes = Array.from(new TextEncoder().encode(secret), (byte) => String.fromCharCode(byte)).join("");
    const inUrl = encodeURIComponent(trimmed.toWellFormed());
    const encoded = [
      JSON.stringify(trimmed).slice(1, -1),
      goString(trimmed).slice(1, -1),
      inUrl,
      inUrl.replaceAll("%20", "+"),
      btoa(bytes).replace(/=+$/, ""),
    ];
    for (const form of [secret, trimmed, ...encoded]) {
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
    return this.contains(text);
  }

  private contains(text: string): boolean {
    for (let at = 0; at + WITHIN <= text.length; at++) {
      const lengths = this.starts[pairAt(text, at)] ? this.lengths.get(hashAt(text, at)) : undefined;
      if (lengths) for (const length of lengths) if (this.texts.has(text.slice(at, at + length))) return true;
    }
    return false;
  }
}
