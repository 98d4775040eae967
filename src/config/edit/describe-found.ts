// The diagnostics for where an address stops short.
import { type Diagnostic, error, type Location, warning } from "../../core/diagnostics/index.ts";
import { traversals } from "../../core/hcl/index.ts";
import { locateItem } from "../decode/index.ts";
import { declarationOf, indexOf, subjectOf } from "../modules/index.ts";
import { type Key, printAddress } from "./address.ts";
import type { Found } from "./found.ts";
import type { OpenModule } from "./open-module.ts";
import type { ValuePlace } from "./places.ts";

/** Where the first thing that a value refers to is declared, and how to reach it. */
export function originOf(module: OpenModule, { node }: ValuePlace): { advice: string; related?: Location } {
  const model = module.decoded();
  for (const traversal of traversals(node)) {
    const subject = subjectOf(traversal);
    const declaration = subject && model && declarationOf(subject, indexOf(model));
    if (!subject || !declaration) continue;
    const related = locateItem(declaration);
    const place = `${related.source.name}:${related.source.position(declaration.start).line}`;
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
