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
  type Owner,
} from "../decode/index.ts";
import { blockType, type Engine } from "../schema/index.ts";
import type { Declarations } from "./declarations.ts";

const NO_ATTRIBUTE = "No such attribute";

export function schemaFindings(declarations: Declarations, engine: Engine): Diagnostic[] {
  const { notes, variables, locals, outputs, calls, resources } = declarations;
  const blocks = Object.values(resources).flatMap((types) => [...types.values()].flatMap((all) => [...all.values()]));
  const items = [...variables.values(), ...locals.values(), ...blocks, ...calls.values(), ...outputs.values()];
  return [
    ...blocks.flatMap((block) => describeUnknownType(block, declarations.locate(block)) ?? []),
    ...notes.flatMap((note) => describeRejection(note, engine) ?? []),
    ...items
      .flatMap(argumentsIn)
      .flatMap((argument) =>
        traversals(argument.expression).flatMap((each) => referenceFinding(each, argument, declarations) ?? []),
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

function referenceFinding(
  { root, steps }: Traversal,
  argument: Argument,
  declarations: Declarations,
): Diagnostic | undefined {
  const hasKind = root === "resource" || root === "data" || root === "ephemeral";
  const [type, name, ...rest] = hasKind ? steps : [{ name: root }, ...steps];
  if (!type || !name || !("name" in type && "name" in name)) return undefined;
  const { schema, owner } =
    declarations.resources[hasKind ? root : "resource"].get(type.name)?.get(name.name)?.body.shape ?? {};
  if (!schema || !owner) return undefined;
  const missing = missingAttribute(blockType(schema), rest[0] && "key" in rest[0] ? rest.slice(1) : rest);
  if (!missing) return undefined;
  const detail = `${type.name} has no "${missing.path.join(".")}" in ${describeOwner(owner)}.${missing.hint}`;
  return describeDoubt(bySchema<Doubt>({ severity: "error", detail }, owner), declarations.locate(argument));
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
