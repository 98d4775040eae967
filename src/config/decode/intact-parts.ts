// What can be trusted of a file that has a syntax error.
import type { Diagnostic, Location, Span } from "../../core/diagnostics/index.ts";
import type { HclFile } from "../../core/hcl/index.ts";
import type { JsonNode } from "../../core/json/index.ts";
import type { ConfigFile, Item } from "./model.ts";

/** What a parser read of a file in spite of its errors. */
export interface PartialTree {
  readonly native?: HclFile;
  readonly json?: JsonNode;
  /** An item that overlaps one of these may lack a part, or hold what belongs to its neighbour. */
  readonly damage: readonly Span[];
}

export function partialNative(file: HclFile, diagnostics: readonly Diagnostic[]): PartialTree {
  const errors = diagnostics
    .filter(({ code }) => code !== "hcl/duplicate-argument")
    .flatMap(({ subject }) => subject?.span ?? []);
  // After a first error, the parser does not report a block that is still open at the end of the file.
  const last = file.body.items.at(-1);
  const isOpen =
    last?.kind === "block" && (file.text[last.end - 1] !== "}" || last.body.items.at(-1)?.end === last.end);
  return { native: file, damage: isOpen ? [...errors, last] : errors };
}

export function partialJson(root: JsonNode, text: string, errorAt: number): PartialTree {
  const from = (start: number): PartialTree => ({ json: root, damage: [{ start, end: text.length }] });
  const last = root.kind === "object" ? root.members.at(-1) : undefined;
  // A closing bracket is missing somewhere, so the last property has taken in all that followed.
  if (errorAt >= text.length) return from(last?.start ?? 0);
  // The document closed early. With a bracket too many somewhere, anything may be on the wrong level.
  const closesEarly =
    errorAt >= root.end && /[}\]]/.test(text[root.end - 1] ?? "") && (!last || last.value.end < root.end);
  return from(closesEarly ? 0 : root.end);
}

/** Each item of these blocks has its meaning without the others. */
const LISTS = new Set(["locals", "terraform", "required_providers"]);

type Decoded = Pick<ConfigFile, "body" | "diagnostics" | "notes">;

/**
 * Leaves out the damaged items, and all that decoding said about anything but the intact ones. A resource that lost its
 * `count` to a syntax error would otherwise make errors of the references to it.
 */
export function intactParts({ body, diagnostics, notes }: Decoded, damage: readonly Span[]): Decoded {
  const intact: Span[] = [];
  const keep = (item: Item): Item[] => {
    const { extent } = item;
    if (!damage.some(({ start, end }) => start <= extent.end && end > extent.start)) {
      intact.push(extent);
      return [item];
    }
    if (item.kind !== "block" || !LISTS.has(item.type)) return [];
    return [{ ...item, body: { ...item.body, items: item.body.items.flatMap(keep) } }];
  };
  const items = body.items.flatMap(keep);
  const isIntact = (at: Location | undefined): boolean =>
    intact.some(({ start, end }) => at?.span !== undefined && at.span.start >= start && at.span.end <= end);
  return {
    body: { ...body, items },
    diagnostics: diagnostics.filter(({ subject }) => isIntact(subject)),
    // No schema is pulled for such a file, so nothing is said about the lack of one.
    notes: notes.filter(({ kind, at }) => kind !== "unchecked" && kind !== "ambiguous" && isIntact(at)),
  };
}
