// Seeded damage to bytes.

/** Gives a whole number below `bound`. */
export type Random = (bound: number) => number;

/** The same seed and round always give the same numbers, so that one round can be run again alone. */
export function randomFor(seed: number, round: number): Random {
  let state = Math.imul(seed, 0x2c9277b5) ^ Math.imul(round, 0x9e3779b1);
  return (bound) => {
    state = (state + 0x7f4a7c15) | 0;
    const mixed = Math.imul(state ^ (state >>> 16), 0x45d9f3b);
    const again = Math.imul(mixed ^ (mixed >>> 15), 0x45d9f3b);
    return ((again ^ (again >>> 16)) >>> 0) % Math.max(bound, 1);
  };
}

export function pick<T>(random: Random, items: readonly T[]): T {
  return items[random(items.length)] as T;
}

/** One to four edits, each of which drops, repeats, changes or inserts a piece. Insertions come from `words` or another sample. */
export function mutate(random: Random, sample: Buffer, samples: readonly Buffer[], words: readonly Buffer[]): Buffer {
  let bytes = sample;
  for (let edits = 1 + random(2) * random(4); edits > 0; edits--) {
    const start = random(bytes.length + 1);
    const end = Math.min(start + random(2 ** random(6)), bytes.length);
    const [other, piece] = [pick(random, samples), bytes.subarray(start, end)];
    const from = random(other.length);
    const replacement = pick<() => readonly Buffer[]>(random, [
      () => [],
      () => Array(2 + random(4 ** random(6))).fill(piece),
      () => [Buffer.from(piece.map((byte, at) => (at === 0 ? random(256) : byte)))],
      () => [pick(random, words), piece],
      () => [pick(random, words)],
      () => [other.subarray(from, from + random(200))],
    ])();
    bytes = Buffer.concat([bytes.subarray(0, start), ...replacement, bytes.subarray(end)]);
  }
  return bytes;
}

/** Puts one of `values` in the place of a part of a JSON document. The text stays valid, and so gets past the parser. */
export function replacePart(random: Random, text: string, values: readonly unknown[]): string {
  const holders: [Record<string, unknown>, string][] = [];
  const root = JSON.parse(text, function (this: Record<string, unknown>, key, value) {
    holders.push([this, key]);
    return value;
  });
  for (let edits = 1 + random(3); edits > 0; edits--) {
    const [[holder, key], [donor, name]] = [pick(random, holders), pick(random, holders)];
    holder[key] = structuredClone(random(2) ? pick(random, values) : donor[name]);
  }
  return JSON.stringify(root);
}
