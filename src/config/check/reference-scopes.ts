// Where a reference may stand.
import { type Diagnostic, didYouMean, error } from "../../core/diagnostics/index.ts";
import { type Expression, rootName, someExpression } from "../../core/hcl/index.ts";
import { type Block, findArgument, findBlocks, isDynamic, isFlagSet } from "../decode/index.ts";
import {
  locateReference,
  type ModuleIndex,
  type Reference,
  resourceAddress,
  type Site,
  type Subject,
} from "../modules/index.ts";

const MEMBERS = new Map([
  ["count", ["index"]],
  ["each", ["key", "value"]],
  ["path", ["module", "root", "cwd"]],
  ["terraform", ["workspace", "applying"]],
  ["tofu", ["workspace", "applying"]],
]);

const WITH_SELF = ["provisioner", "connection", "postcondition", "action_trigger"];

/** The block that `count`, `each` and `self` speak of. A check's data source has its own. */
export function holderOf({ blocks: [top, inner] }: Site): Block | undefined {
  return top?.type === "check" && inner?.type === "data" ? inner : top;
}

/** The block that `self` stands for at a site, if it can be used there. */
export function ownerOfSelf(site: Site): Block | undefined {
  const holder = holderOf(site);
  const isWithin = site.blocks.some(({ type, slot }) => slot.rule !== undefined && WITH_SELF.includes(type));
  return isWithin && holder?.type !== "output" ? holder : undefined;
}

function outOfPlace(reference: Reference, subject: Subject, detail: string): Diagnostic {
  return error(
    "check/out-of-place",
    `${subject.address} cannot be used here`,
    detail,
    locateReference(reference, subject.length),
  );
}

/** A reference to what the engine supplies. */
export function checkContextual(
  reference: Reference,
  subject: Subject,
  { module }: ModuleIndex,
): Diagnostic | undefined {
  const {
    site,
    traversal: { root },
  } = reference;
  if (root === "self")
    return ownerOfSelf(site)
      ? undefined
      : outOfPlace(reference, subject, "Only provisioners, connections and postconditions have it.");
  const members =
    root === "tofu" && module.engine.name !== "opentofu" && !module.isEngineAssumed ? [] : (MEMBERS.get(root) ?? []);
  if (!members.includes(subject.name)) {
    const detail =
      members.length > 0
        ? `"${root}" has ${members.join(", ")}.${didYouMean(subject.name, members)}`
        : "Only OpenTofu has it.";
    return error("check/undeclared", `There is no ${subject.address}`, detail, locateReference(reference, 1));
  }
  const [holder, needed] = [holderOf(site), root === "count" ? "count" : "for_each"];
  // The provisioners of a removed resource get the keys that its instances had.
  if ((root !== "count" && root !== "each") || holder?.type === "removed") return undefined;
  const repetition = holder?.body.shape.rule.arguments.has(needed) ? findArgument(holder.body, needed) : undefined;
  if (repetition && repetition !== site.argument) return undefined;
  const finding = outOfPlace(
    reference,
    subject,
    repetition ? `It comes from this very "${needed}".` : `Only a block with "${needed}" has it.`,
  );
  // The engine validates a module's inputs as if the call had instances, and fails only when it plans.
  const isInput = holder?.type === "module" && !holder.body.shape.rule.arguments.has(site.argument.name);
  return isInput ? { ...finding, severity: "warning" } : finding;
}

function runsOnDestroy({ body }: Block): boolean {
  const when = findArgument(body, "when")?.expression;
  return when !== undefined && rootName(when) === "destroy";
}

/** The provisioners that use the argument at a site: the one that it is in, or those that share its connection. */
export function provisionersAt({ blocks: [top, inner] }: Site): Block[] {
  if (inner?.type === "provisioner" && inner.slot.rule) return [inner];
  return top && inner?.type === "connection" && inner.slot.rule ? findBlocks(top.body, "provisioner") : [];
}

function isEphemeral({ kind, name, address }: Subject, { variables }: ModuleIndex): boolean {
  const variable = kind === "variable" ? variables.get(name) : undefined;
  return variable ? isFlagSet(variable.body, "ephemeral") : address.startsWith("ephemeral.");
}

/** Whether all that an argument uses surely goes into the state. */
function isStored({ argument: { name, schema, expression }, blocks }: Site): boolean {
  const [top, inner] = blocks;
  const isOfProvider =
    (top?.type === "resource" || top?.type === "data") &&
    schema &&
    !schema.nested &&
    !schema.flags.includes("write_only");
  const isOutput = top?.type === "output" && !inner && name === "value" && !isFlagSet(top.body, "ephemeral");
  const mayDropIt = ({ kind }: Expression): boolean => ["call", "conditional", "for", "object", "tuple"].includes(kind);
  return (isOfProvider === true || isOutput) && !blocks.some(isDynamic) && !someExpression(expression, mayDropIt);
}

const AT_DESTROY = new Set(["self", "count.index", "each.key"]);

export function checkPlacement(reference: Reference, subject: Subject, index: ModuleIndex): Diagnostic | undefined {
  const { site, traversal } = reference;
  const isAtHand = AT_DESTROY.has(subject.address) || ["path", "terraform", "tofu"].includes(traversal.root);
  if (!isAtHand && provisionersAt(site).some(runsOnDestroy))
    return outOfPlace(
      reference,
      subject,
      "A provisioner that runs on destroy, and its connection, can use only self, count.index, each.key and path.",
    );
  if (isEphemeral(subject, index) && isStored(site))
    return outOfPlace(
      reference,
      subject,
      "It is ephemeral, and this would keep it in the state. Use a write-only argument.",
    );
  if (subject.kind !== "resource") return undefined;
  const [holder, target] = [holderOf(site), index.resources.get(subject.address)];
  const check =
    target?.type === "data" ? index.blocks("check").find(({ body }) => body.items.includes(target)) : undefined;
  if (check && check !== site.blocks[0])
    return outOfPlace(reference, subject, `It belongs to the check "${check.labels[0]}".`);
  if (!holder?.slot.rule?.schema || resourceAddress(holder) !== subject.address || provisionersAt(site).length > 0)
    return undefined;
  if (site.blocks.some(({ type }) => type === "precondition" || type === "postcondition"))
    return outOfPlace(reference, subject, "A block cannot refer to itself. In a postcondition, use self.");
  // The engine finds this only when it plans.
  return { ...outOfPlace(reference, subject, "A block cannot refer to itself."), severity: "warning" };
}
