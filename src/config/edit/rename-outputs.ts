// Follows a reference to a module call as far as the name of an output.
import { warning } from "../../core/diagnostics/index.ts";
import {
  type Call,
  children,
  type Expression,
  innermostFirst,
  loneInterpolation,
  traversals,
} from "../../core/hcl/index.ts";
import { type Argument, type Block, findArgument } from "../decode/index.ts";
import { locateReference, type Reference, referencesAt, sitesIn } from "../modules/index.ts";
import { placeOfNode, type RenameEdits } from "./rename-edits.ts";

/** What an expression holds: one instance's outputs, or a list or a map of instances. */
export type Holding = "instance" | "list" | "map";

export function holdingOf({ body }: Block): Holding {
  return findArgument(body, "count") ? "list" : findArgument(body, "for_each") ? "map" : "instance";
}

const parentsByArgument = new WeakMap<Argument, Map<Expression, Expression>>();

function parentsIn(argument: Argument): Map<Expression, Expression> {
  const known = parentsByArgument.get(argument);
  if (known) return known;
  const parents = new Map<Expression, Expression>();
  for (const node of innermostFirst(argument.written, () => true))
    for (const child of children(node)) parents.set(child, node);
  parentsByArgument.set(argument, parents);
  return parents;
}

/** The node that a chain of attributes, keys and splats starts from. */
function startOf(node: Expression): Expression {
  return node.kind === "member" || node.kind === "index" || node.kind === "splat" ? startOf(node.object) : node;
}

/**
 * Renames the outputs that are read through a reference whose first two names, such as `module.a`, hold instances of
 * the target. Where the instances go somewhere that cannot be followed, it warns.
 */
export function renameOutputs(reference: Reference, holding: Holding, edits: RenameEdits): void {
  const follower = new OutputFollower(reference, edits);
  if (follower.start(holding) || reference.role !== "value") return;
  const detail =
    "Whatever reads the output from this value must be renamed by hand. Within try() or lookup(), the old name gives the fallback and no error.";
  edits.diagnostics.push(
    warning("edit/follow-up", "The module is used whole here", detail, locateReference(reference)),
  );
}

/** Each method tells whether every use of the value was found. */
class OutputFollower {
  private readonly reference: Reference;
  private readonly edits: RenameEdits;
  private readonly parents: ReadonlyMap<Expression, Expression>;

  constructor(reference: Reference, edits: RenameEdits) {
    this.reference = reference;
    this.edits = edits;
    this.parents = parentsIn(reference.site.argument);
  }

  start(holding: Holding): boolean {
    const pair = this.parents.get(startOf(this.reference.traversal.node));
    return pair !== undefined && this.follow(pair, holding);
  }

  private follow(node: Expression, holding: Holding): boolean {
    const parent = this.parents.get(node);
    if (!parent) return holding === "map" && this.followForEach();
    switch (parent.kind) {
      case "parentheses":
      case "embedded":
        return this.follow(parent, holding);
      case "template":
        return loneInterpolation(parent) === node && this.follow(parent, holding);
      case "member":
        return holding === "instance" ? this.rename(parent.name, parent) : this.follow(parent, "instance");
      case "index":
        if (parent.object !== node) return false;
        return holding === "instance" ? this.renameKey(parent.key) : this.follow(parent, "instance");
      case "splat":
        if (parent.each === node) return holding === "instance" && this.follow(parent, "list");
        // A splat takes anything but a list as a list of one.
        return this.follow(startOf(parent.each), holding === "list" ? "instance" : holding);
      case "call":
        return parent.args[0] === node && !parent.expands && this.followCall(parent, holding);
      case "for": {
        if (parent.collection !== node || holding === "instance") return false;
        const uses = children(parent).flatMap((child) => (child === node ? [] : traversals(child)));
        return uses
          .filter(({ root }) => root === parent.valueName)
          .map((use) => this.follow(startOf(use.node), "instance"))
          .every(Boolean);
      }
      default:
        return false;
    }
  }

  private followCall(call: Call, holding: Holding): boolean {
    const [, key] = call.args;
    if (call.name === "length") return true;
    if (holding === "instance") return call.name === "lookup" && key !== undefined && this.renameKey(key);
    if (holding === "list") return (call.name === "one" || call.name === "element") && this.follow(call, "instance");
    return call.name === "keys" || (call.name === "values" && this.follow(call, "list"));
  }

  /** With `for_each = module.a`, `each.value` is an instance. */
  private followForEach(): boolean {
    const { argument, blocks } = this.reference.site;
    if (argument.name !== "for_each" || blocks.length !== 1) return false;
    const uses = sitesIn(blocks).flatMap(referencesAt);
    for (const use of uses) if (use.subject?.address === "each.value") renameOutputs(use, "instance", this.edits);
    return true;
  }

  private renameKey(key: Expression): boolean {
    return key.kind === "string" && this.rename(key.value, key);
  }

  private rename(name: string, node: Expression): true {
    const { site, traversal } = this.reference;
    this.edits.use(`output.${name}`, () => placeOfNode(site.argument.source, node, traversal.within));
    return true;
  }
}
