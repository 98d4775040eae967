// The diagnostics for where an address stops short.
import { type Diagnostic, error, type Location, warning } from "../../core/diagnostics/index.ts";
import { traversals } from "../../core/hcl/index.ts";
import { type Subject, subjectOf } from "../modules/index.ts";
import { type Key, printAddress } from "./address.ts";
import type { BlockPlace } from "./body-place.ts";
import type { Found } from "./found.ts";
import type { OpenModule } from "./open-module.ts";
import { locateIn, type ValuePlace } from "./places.ts";

/** The index would tell too, but decoding a whole module for one warning costs more than the edit. */
function declarationOf(module: OpenModule, { kind, name, address }: Subject): Location | undefined {
  const blocksOf = (type: string): BlockPlace[] => module.configuration().flatMap((root) => root.members(type).blocks);
  if (kind === "local") {
    const value = blocksOf("locals")
      .flatMap((block) => block.members(name).values)
      .at(-1);
    return value && locateIn(value.frame, value.node);
  }
  const names = address.split(".");
  const [type = "", ...labels] =
    kind === "variable"
      ? ["variable", name]
      : names.length === 2 && kind === "resource"
        ? ["resource", ...names]
        : names;
  return blocksOf(type).find(({ header }) => labels.every((label, at) => header.labels[at] === label))?.location;
}

/** Where the first thing that a value refers to is declared, and how to reach it. */
export function originOf(module: OpenModule, { node }: ValuePlace): { advice: string; related?: Location } {
  for (const traversal of traversals(node)) {
    const subject = subjectOf(traversal);
    const related = subject && declarationOf(module, subject);
    if (!subject || !related) continue;
    const place = `${related.source.name}:${related.source.position(related.span?.start ?? 0).line}`;
    const remedy =
      subject.kind === "local"
        ? `, and has the address ${printAddress(["locals", subject.name])}`
        : subject.kind === "variable"
          ? `, and is set by ${printAddress(["variable", subject.name, "default"])}, a variables file or the caller`
          : "";
    return { advice: `It uses ${subject.address}, which is declared at ${place}${remedy}.`, related };
  }
  return { advice: "An expression makes it." };
}

export function describeComputed(module: OpenModule, { path, at, place }: Found & { kind: "computed" }): Diagnostic {
  const summary = `${printAddress(path)} is computed`;
  if (!place) {
    const content = printAddress([...path.slice(0, -1), "dynamic", ...path.slice(-1), "content"]);
    return error("edit/computed", summary, `A dynamic block makes it. Its arguments are under ${content}.`, at);
  }
  const { advice, related } = originOf(module, place);
  const detail = `${advice} An address reaches only what is written out.`;
  return { ...error("edit/computed", summary, detail, at), ...(related && { related }) };
}

export function describeDoubt({ path, at, reason }: Found & { kind: "doubt" }): Diagnostic {
  return warning("edit/computed", `${printAddress(path)} also depends on something else`, reason, at);
}

export function describeMisfit(path: readonly Key[], reason: string, at: Location): Diagnostic {
  return error("edit/address", `The address cannot go on from ${printAddress(path)}`, reason, at);
}

export function asWarning(diagnostic: Diagnostic): Diagnostic {
  return { ...diagnostic, severity: "warning" };
}
