import { distance } from "fastest-levenshtein";

/** ` Did you mean "x"?` for the nearest of the names, if one is near, and otherwise nothing. */
export function didYouMean(name: string, names: readonly string[]): string {
  let best: string | undefined;
  let limit = name.length < 4 ? 2 : name.length < 12 ? 3 : 4;
  for (const candidate of names) {
    const edits = Math.abs(candidate.length - name.length) < limit ? distance(name.toLowerCase(), candidate) : limit;
    if (edits < limit && candidate !== name) [best, limit] = [candidate, edits];
  }
  return best === undefined ? "" : ` Did you mean "${best}"?`;
}
