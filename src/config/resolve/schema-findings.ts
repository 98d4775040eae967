// The names in a module that its providers' schemas do not have. The engine refuses them before it evaluates anything.

import { type Diagnostic, didYouMean, error, type Location } from "../../core/diagnostics/index.ts";
import { type Traversal, type TraversalStep, traversals } from "../../core/hcl/index.ts";
import type { Doubt, Type } from "../../core/value/index.ts";
import {
  type Argument,
  bySchema,
  describeOwner,
  describeRejection,
  describeUnknownType,
  type Item,
  locateItem,
  type Owner,
} from "../decode/index.ts";
import type { ModuleIndex } from "../modules/index.ts";
import { subjectOf } from "../modules/index.ts";
import { blockType, type Engine } from "../schema/index.ts";
import { evaluatedResources } from "./resource-types.ts";

const NO_ATTRIBUTE = "No such attribute";

export function schemaFindings(index: ModuleIndex, engine: Engine): Diagnostic[] {
  const { files, variables, locals, outputs, calls } = index;
  const [notes, blocks] = [files.flatMap((file) => file.notes), evaluatedResources(index)];
  const items = [...variables.values(), ...locals.values(), ...blocks, ...calls.values(), ...outputs.values()];
  return [
    ...blocks.flatMap((block) => describeUnknownType(block, locateItem(block)) ?? []),
    ...notes.flatMap((note) => describeRejection(note, engine) ?? []),
    ...items
      .flatMap(argumentsIn)
      .flatMap((argument) =>
        traversals(argument.expression).flatMap((each) => referenceFinding(each, argument, index) ?? []),
      ),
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

function argumentsIn(item: Item): Argument[] {
  return item.kind === "argument" ? [item] : item.body.items.flatMap(argumentsIn);
}

function referenceFinding(traversal: Traversal, argument: Argument, index: ModuleIndex): Diagnostic | undefined {
  const subject = subjectOf(traversal);
  const block = subject?.kind === "resource" ? index.resources.get(subject.address) : undefined;
  if (!subject || !block) return undefined;
  const { schema, owner } = block.body.shape;
  if (!schema || !owner) return undefined;
  const missing = missingAttribute(blockType(schema), subject.rest);
  if (!missing) return undefined;
  const detail = `${block.labels[0]} has no "${missing.path.join(".")}" in ${describeOwner(owner)}.${missing.hint}`;
  return describeDoubt(bySchema<Doubt>({ severity: "error", detail }, owner), locateItem(argument));
}

/** The names up to the first step that an object type lacks. */
function missingAttribute(start: Type, steps: readonly TraversalStep[]): { path: string[]; hint: string } | undefined {
  let type = start;
  const path: string[] = [];
  for (const step of steps) {
    if (type.kind === "map" || (type.kind === "list" && "key" in step)) type = type.element;
    else if (type.kind === "object" && "name" in step) {
      const inner = type.attributes.get(step.name);
      path.push(step.name);
      if (!inner) return { path, hint: didYouMean(step.name, [...type.attributes.keys()]) };
      type = inner;
    } else break;
  }
  return undefined;
}
