// Reads what an address leads to, in its JSON form.
import { appendTo } from "../../core/collections/index.ts";
import { type Diagnostic, hasErrors, type Location } from "../../core/diagnostics/index.ts";
import { type Json, parseJson } from "../../core/json/index.ts";
import { isKey, type Key, printAddress, type Step } from "./address.ts";
import { winningBlocks } from "./block-layers.ts";
import type { BodyPlace } from "./body-place.ts";
import { asWarning, describeComputed, describeDoubt, describeMisfit } from "./describe-found.ts";
import { findAll } from "./find-blocks.ts";
import type { Found, Layers } from "./found.ts";
import type { OpenModule } from "./open-module.ts";
import { locateIn, type ValuePlace } from "./places.ts";
import { codeAsJson } from "./print-drafts.ts";
import { simplify } from "./same-value.ts";
import { HIDDEN, SecretFinder } from "./secret-values.ts";

export interface Match {
  /** With a key in place of each `*`. */
  readonly address: string;
  /** As a file in JSON syntax would have it. */
  readonly value: Json;
  /** For a constant string, the text that the engine reads. */
  readonly text: string | undefined;
  /** As it is written. */
  readonly source: string;
  readonly location: Location;
  /** Whether all of it or a part is left out as a secret. */
  readonly hidden: "all" | "part" | undefined;
}

/** The values and blocks at an address. Secrets are hidden unless `showSensitive` is set. */
export function getValues(
  module: OpenModule,
  steps: readonly Step[],
  showSensitive: boolean = false,
): { matches: Match[]; diagnostics: Diagnostic[] } {
  const [matches, diagnostics]: [Match[], Diagnostic[]] = [[], module.errors()];
  const secrets = showSensitive ? undefined : new SecretFinder(module);
  const isExact = steps.every(isKey);
  for (const { roots } of diagnostics.length > 0 ? [] : module.scopes(steps))
    for (const found of findAll(roots, steps)) {
      if (found.kind === "value" || found.kind === "blocks") matches.push(new Reader(secrets).match(found));
      else if (found.kind === "doubt" && !found.isEarlier) diagnostics.push(describeDoubt(found));
      else if (found.kind === "ambiguous") diagnostics.push(describeMisfit(found.path, found.reason, found.at));
      else if (found.kind === "misfit" && isExact)
        diagnostics.push(asWarning(describeMisfit(found.path, found.reason, found.at)));
      else if (found.kind === "computed") {
        const problem = describeComputed(module, found);
        diagnostics.push(isExact ? problem : asWarning(problem));
      }
    }
  // Decoding tells snippets what they may show.
  if (hasErrors(diagnostics)) module.decoded();
  return { matches, diagnostics };
}

function objectOf<T>(entries: ReadonlyMap<string, T>, read: (value: T, key: string) => Json): Json {
  return { kind: "object", members: [...entries].map(([key, value]) => ({ key, value: read(value, key) })) };
}

class Reader {
  private readonly secrets: SecretFinder | undefined;
  private hasHidden = false;

  constructor(secrets: SecretFinder | undefined) {
    this.secrets = secrets;
  }

  match(found: Found & { kind: "value" | "blocks" }): Match {
    const { path } = found;
    const isValue = found.kind === "value";
    const value = isValue ? this.value(found.place, path) : this.blocks(found.blocks, found.labels, path);
    const spans = isValue
      ? [{ frame: found.place.frame, span: found.place.node }]
      : found.blocks.flat().map(({ frame, header }) => ({ frame, span: header.span }));
    const [first] = spans as [(typeof spans)[number]];
    const constant = isValue && !this.hasHidden ? simplify(found.place.node) : undefined;
    const written = spans.map(({ frame, span }) => frame.code.text.slice(span.start, span.end)).join("\n");
    const isAllHidden = value.kind === "string" && value.value === HIDDEN;
    return {
      address: printAddress(path),
      value,
      text: constant?.kind === "string" ? constant.value : undefined,
      source: this.hasHidden || this.secrets?.isInText(written) ? HIDDEN : written,
      location: locateIn(first.frame, first.span),
      hidden: this.hasHidden ? (isAllHidden ? "all" : "part") : undefined,
    };
  }

  private value(place: ValuePlace, path: readonly Key[]): Json {
    const { frame, rule } = place;
    const node = this.secrets?.hide(place, path) ?? place.node;
    this.hasHidden ||= node !== place.node;
    if (frame.syntax === "hcl" || node !== place.node) return codeAsJson(node, frame.code, rule);
    return parseJson(frame.code.text.slice(node.start, node.end)).root as Json;
  }

  private blocks(blocks: readonly Layers[], depth: number, path: readonly Key[]): Json {
    if (blocks.some(([block]) => block?.header.labels.length === depth)) {
      const items = blocks.map((layers) => this.body(layers, path));
      return items.length === 1 ? (items[0] as Json) : { kind: "array", items };
    }
    const byLabel = new Map<string, Layers[]>();
    for (const layers of blocks) appendTo(byLabel, layers[0]?.header.labels[depth] ?? "", layers);
    return objectOf(byLabel, (same, label) => this.blocks(same, depth + 1, [...path, label]));
  }

  private body(layers: readonly BodyPlace[], path: readonly Key[]): Json {
    const byName = new Map<string, BodyPlace[]>();
    for (const layer of layers) for (const name of layer.names()) appendTo(byName, name, layer);
    return objectOf(byName, (having, name) => {
      const inner = [...path, name];
      const value = having.at(-1)?.members(name).values.at(-1);
      return value ? this.value(value, inner) : this.blocks(winningBlocks(having, name), 0, inner);
    });
  }
}
