// The names in a module that it does not declare, or that its providers' schemas do not have. The engine refuses them before it evaluates anything.

import { type Diagnostic, error, type Location } from "../../core/diagnostics/index.ts";
import type { Doubt } from "../../core/value/index.ts";
import { checkReferences } from "../check/index.ts";
import {
  bySchema,
  describeOwner,
  describeRejection,
  describeUnknownType,
  locateItem,
  type Owner,
} from "../decode/index.ts";
import type { ModuleIndex } from "../modules/index.ts";
import type { Engine } from "../schema/index.ts";
import { evaluatedResources } from "./resource-types.ts";

const NO_ATTRIBUTE = "No such attribute";

export function schemaFindings(index: ModuleIndex, engine: Engine): Diagnostic[] {
  // A fault that the engine finds only if it gets there is found here in the same way, by evaluation.
  const references = checkReferences({ index, called: () => undefined }).filter(
    ({ severity, code }) => severity === "error" || code === "config/unknown-name",
  );
  return [
    ...evaluatedResources(index).flatMap((block) => describeUnknownType(block, locateItem(block)) ?? []),
    ...index.files.flatMap((file) => file.notes).flatMap((note) => describeRejection(note, engine) ?? []),
    ...references.map((each): Diagnostic => ({ ...each, code: "resolve/invalid" })),
  ];
}

/** What it amounts to when evaluation, as in a splat or a loop, asks a resource for an attribute that its schema lacks. */
export function doubtOf(type: string, owner: Owner): Doubt {
  return bySchema<Doubt>(
    { severity: "error", detail: `${type} has none of that name in ${describeOwner(owner)}.` },
    owner,
  );
}

/** It has the summary and the place of the finding on a plain reference, so that the two are reported once. */
export function describeDoubt({ severity, detail }: Doubt, at: Location): Diagnostic {
  return { ...error("resolve/invalid", NO_ATTRIBUTE, detail, at), severity };
}
