// What is wrong with a reference, whatever the values. The engine finds these in every branch, and `try` excuses none.
import { type Diagnostic, didYouMean, error } from "../../core/diagnostics/index.ts";
import { type Expression, someExpression, type TraversalStep } from "../../core/hcl/index.ts";
import type { Type } from "../../core/value/index.ts";
import { type Block, bySchema, describeOwner, findArgument, type Item } from "../decode/index.ts";
import { declarationOf, locateReference, type ModuleIndex, type Reference, type Subject } from "../modules/index.ts";
import { blockType } from "../schema/index.ts";
import { checkContextual, checkPlacement, ownerOfSelf } from "./reference-scopes.ts";

/** The blocks whose expressions have names of their own, and not the module's. */
const OTHER_NAMESPACES = ["terraform", "language"];

export function checkReference(reference: Reference, index: ModuleIndex): Diagnostic | undefined {
  const { subject, role, site } = reference;
  if (role === "address" || OTHER_NAMESPACES.includes(site.blocks[0]?.type ?? "")) return undefined;
  // With no schema, a JSON property may hold dynamic blocks, whose iterators look like resources.
  if (site.argument.isAmbiguous && mayBeIterator(reference)) return undefined;
  if (!subject) return describeIncomplete(reference);
  if (subject.kind === "context") {
    const self = subject.name === "self" ? ownerOfSelf(site) : undefined;
    return (
      checkContextual(reference, subject, index) ??
      checkPlacement(reference, subject, index) ??
      (self && checkAttributes(reference, subject, self))
    );
  }
  const declared = declarationOf(subject, index);
  if (!declared) return index.isComplete ? describeUndeclared(reference, subject, index) : undefined;
  const resource = subject.kind === "resource" && declared.kind === "block" ? declared : undefined;
  return (
    checkPlacement(reference, subject, index) ??
    checkWhole(reference, subject) ??
    (resource && (checkKey(reference, subject, resource) ?? checkAttributes(reference, subject, resource)))
  );
}

function mayBeIterator({ traversal: { steps }, subject }: Reference): boolean {
  const [first] = steps;
  return (
    !subject ||
    (subject.kind === "resource" && first !== undefined && "name" in first && ["key", "value"].includes(first.name))
  );
}

/** The second argument of `convert` is a type, whose parts look like names and calls. */
export function takesType(node: Expression): boolean {
  return node.kind === "call" && (node.name === "convert" || node.name === "core::convert");
}

function describeIncomplete(reference: Reference): Diagnostic | undefined {
  const { name, expression } = reference.site.argument;
  if (someExpression(expression, takesType)) return undefined;
  const detail = 'A reference has two parts or more, as in var.name. Text needs quotes, and a literal "${" is "$${".';
  return error("config/reference", `"${name}" has a name that refers to nothing`, detail, locateReference(reference));
}

const NOUNS = {
  variable: "variable",
  local: "local value",
  call: "module call",
  resource: "resource",
  context: "value",
} as const;

function describeUndeclared(
  reference: Reference,
  { kind, name, address, length }: Subject,
  index: ModuleIndex,
): Diagnostic {
  const tables: readonly [string, ReadonlyMap<string, Item>][] = [
    ["var.", index.variables],
    ["local.", index.locals],
    ["module.", index.calls],
    ["", index.resources],
  ];
  const prefix = address.slice(0, address.length - name.length);
  const addresses = tables.flatMap(([start, table]) => [...table.keys()].map((key) => start + key));
  const siblings = addresses.filter((each) => each.startsWith(prefix)).map((each) => each.slice(prefix.length));
  const elsewhere =
    addresses.find((each) => each === `data.${address}` || `data.${each}` === address) ??
    (kind === "resource" ? undefined : [`var.${name}`, `local.${name}`].find((each) => addresses.includes(each)));
  const hint = elsewhere
    ? ` Did you mean "${elsewhere}"?`
    : didYouMean(name, siblings) ||
      didYouMean(
        address,
        addresses.filter((each) => each.endsWith(`.${name}`)),
      );
  const noun = address.startsWith("data.") ? "data source" : NOUNS[kind];
  return error(
    "check/undeclared",
    `${address} is not declared`,
    `The module has no such ${noun}.${hint}`,
    locateReference(reference, length),
  );
}

/** `depends_on` names whole objects. A module's output counts as one. */
function checkWhole(reference: Reference, { kind, rest, address }: Subject): Diagnostic | undefined {
  if (
    reference.site.argument.name !== "depends_on" ||
    reference.role !== "dependency" ||
    rest.length <= (kind === "call" ? 1 : 0)
  )
    return undefined;
  return error(
    "config/reference",
    '"depends_on" names a part of an object',
    `It takes whole ones, such as ${address}.`,
    locateReference(reference),
  );
}

/** Which of `count` and `for_each` gives a block its instances. */
export function repetitionOf({ body }: Block): "count" | "for_each" | undefined {
  return findArgument(body, "count") ? "count" : findArgument(body, "for_each") ? "for_each" : undefined;
}

function checkKey(
  reference: Reference,
  { key, rest, address, length }: Subject,
  resource: Block,
): Diagnostic | undefined {
  const by = repetitionOf(resource);
  const at = (): ReturnType<typeof locateReference> => locateReference(reference, length + 1);
  if (key !== undefined && !by)
    return error(
      "check/out-of-place",
      `${address} has no instance keys`,
      "It has neither count nor for_each. Remove the brackets.",
      at(),
    );
  if (key !== undefined || !by || rest.length === 0) return undefined;
  const example = `${address}[${by === "count" ? "0" : '"name"'}]`;
  return error(
    "check/out-of-place",
    `${address} needs an instance key`,
    `It has ${by}, so an attribute belongs to one instance, as in ${example}.`,
    at(),
  );
}

function checkAttributes(reference: Reference, { rest }: Subject, resource: Block): Diagnostic | undefined {
  const { schema, owner } = resource.body.shape;
  const fault = schema && owner && resource.type !== "action" ? findFault(blockType(schema), rest) : undefined;
  if (!fault || !owner) return undefined;
  const names = rest.slice(0, fault.at + 1).flatMap((step) => ("name" in step ? step.name : []));
  const detail = `${resource.labels[0]} has no "${names.join(".")}" in ${describeOwner(owner)}.${fault.hint}`;
  const at = locateReference(reference, reference.traversal.steps.length - rest.length + fault.at + 1);
  const step = rest[fault.at];
  const finding =
    step && "name" in step
      ? error("config/unknown-name", "No such attribute", detail, at)
      : error(
          "check/wrong-type",
          "This key cannot be used here",
          `In ${describeOwner(owner)}, "${names.join(".")}" does not take it.${fault.hint}`,
          at,
        );
  // A schema that is borrowed from a related provider does not have all of this one's names.
  return owner.provider?.found?.borrowedFrom ? undefined : bySchema(finding, owner, names.at(-1));
}

/** The first step that a type does not allow. */
function findFault(start: Type, steps: readonly TraversalStep[]): { at: number; hint: string } | undefined {
  let type = start;
  for (const [at, step] of steps.entries()) {
    if (type.kind === "dynamic" || type.kind === "tuple") return undefined;
    if (type.kind === "object") {
      const inner = type.attributes.get(String("name" in step ? step.name : step.key));
      if (!inner) return { at, hint: "name" in step ? didYouMean(step.name, [...type.attributes.keys()]) : "" };
      type = inner;
    } else if (type.kind === "map" || (type.kind === "list" && "key" in step && !Number.isNaN(Number(step.key))))
      type = type.element;
    else
      return { at, hint: type.kind === "list" ? " It is a list, so take an item with [0]." : ` It is a ${type.kind}.` };
  }
  return undefined;
}
