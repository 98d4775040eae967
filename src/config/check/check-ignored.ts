// The paths in `ignore_changes`, against the resource's schema.
import { type Diagnostic, didYouMean, error } from "../../core/diagnostics/index.ts";
import { asTraversal, type TraversalStep } from "../../core/hcl/index.ts";
import type { Type } from "../../core/value/index.ts";
import { type Argument, type Block, bySchema, describeOwner, locateItem } from "../decode/index.ts";
import type { BlockSchema } from "../schema/index.ts";

type Fault =
  | { readonly kind: "unknown"; readonly name: string; readonly known: readonly string[] }
  | { readonly kind: "step"; readonly detail: string };

const INTO_SET: Fault = { kind: "step", detail: "The items of a set have no index or name. Ignore the whole set." };
const INTO_LIST: Fault = { kind: "step", detail: "An item of a list needs an index, as in name[0].attribute." };
const INTO_BLOCK: Fault = { kind: "step", detail: "What a block holds is named after a dot, and not in brackets." };
const INTO_PRIMITIVE: Fault = { kind: "step", detail: "The path goes on after a string, a number or a bool." };

export function checkIgnored(argument: Argument, resource: Block): Diagnostic[] {
  const { schema, owner } = resource.body.shape;
  // A schema that is borrowed from another provider covers only a part of this one.
  if (argument.expression.kind !== "tuple" || !schema || !owner || owner.provider?.found?.borrowedFrom) return [];
  return argument.expression.items.flatMap((item) => {
    const path = asTraversal(item);
    const fault = path && followBlock(schema, [{ name: path.root }, ...path.steps]);
    if (!fault) return [];
    const at = locateItem(argument, item);
    if (fault.kind === "step")
      return bySchema(error("check/invalid", 'Invalid path in "ignore_changes"', fault.detail, at), owner);
    const detail = `No argument or block here has that name in ${describeOwner(owner)}.${didYouMean(fault.name, fault.known)}`;
    return bySchema(error("config/unknown-name", `Unknown name "${fault.name}"`, detail, at), owner, fault.name);
  });
}

function followBlock(
  { attributes, blocks }: BlockSchema,
  [step, ...rest]: readonly TraversalStep[],
): Fault | undefined {
  if (!step) return undefined;
  if (!("name" in step)) return INTO_BLOCK;
  const attribute = attributes.get(step.name);
  if (attribute) return followType(attribute.type, rest);
  const nested = blocks.get(step.name);
  if (!nested) return { kind: "unknown", name: step.name, known: [...attributes.keys(), ...blocks.keys()] };
  const [next] = rest;
  if (!next || nested.nesting === "single" || nested.nesting === "group") return followBlock(nested.block, rest);
  if (nested.nesting === "set") return INTO_SET;
  return nested.nesting === "list" && "name" in next ? INTO_LIST : followBlock(nested.block, rest.slice(1));
}

function followType(type: Type, [step, ...rest]: readonly TraversalStep[]): Fault | undefined {
  if (!step) return undefined;
  switch (type.kind) {
    case "dynamic":
    case "tuple":
      return undefined;
    case "set":
      return INTO_SET;
    case "list":
      return "name" in step ? INTO_LIST : followType(type.element, rest);
    case "map":
      return followType(type.element, rest);
    case "object": {
      const name = "name" in step ? step.name : String(step.key);
      const field = type.attributes.get(name);
      return field ? followType(field, rest) : { kind: "unknown", name, known: [...type.attributes.keys()] };
    }
    default:
      return INTO_PRIMITIVE;
  }
}
