// What every kind of mutation is made of: a seeded choice, and a replacement of a span.
import { createHash } from "node:crypto";
import type { Span } from "../../src/core/diagnostics/index.ts";

export interface Edit extends Span {
  readonly text: string;
}

export function replace({ start, end }: Span, text: string): Edit {
  return { start, end, text };
}

export function insert(at: number, text: string): Edit {
  return { start: at, end: at, text };
}

export function applyEdit(text: string, edit: Edit): string {
  return text.slice(0, edit.start) + edit.text + text.slice(edit.end);
}

export function digest(value: unknown): string {
  return createHash("sha256").update(JSON.stringify(value)).digest("hex");
}

/** Choices that depend on nothing but the seed. */
export class Chooser {
  private readonly seed: string;
  private drawn = 0;

  constructor(seed: string) {
    this.seed = seed;
  }

  below(limit: number): number {
    return Number.parseInt(digest([this.seed, this.drawn++]).slice(0, 8), 16) % limit;
  }

  /** One of the items, of which there must be some. */
  pick<T>(items: readonly T[]): T {
    return items[this.below(items.length)] as T;
  }

  /** The name with a letter dropped, doubled or moved, or with a plural ending. */
  misspell(name: string): string {
    if (name.length < 3) return `${name}s`;
    const at = 1 + this.below(name.length - 2);
    const [before, letter, next, after] = [name.slice(0, at), name[at], name[at + 1], name.slice(at + 2)];
    const slips = [`${before}${next}${after}`, `${before}${letter}${letter}${next}${after}`, `${name}s`];
    return this.pick(letter === next ? slips : [...slips, `${before}${next}${letter}${after}`]);
  }
}
