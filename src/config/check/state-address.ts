// The addresses in `moved`, `removed`, `import` and a test's overrides, which may reach into called modules.
import { type Diagnostic, error, type Location } from "../../core/diagnostics/index.ts";
import { asTraversal, type Expression, type Traversal, unwrap } from "../../core/hcl/index.ts";
import { type Argument, type Block, findArgument, locateItem } from "../decode/index.ts";
import { type ModuleIndex, type Subject, subjectOf } from "../modules/index.ts";
import type { CheckContext } from "./context.ts";

export interface StateAddress {
  /** The calls on the way to the target. */
  readonly calls: readonly Subject[];
  readonly target: Subject;
  /** The target's first name, such as `module`, `data` or a resource's type. */
  readonly root: string;
  /** In one spelling. A key that is an expression is `[*]`. */
  readonly text: string;
  /** Every key is written out. */
  readonly isConstant: boolean;
}

/** An argument that holds an address. `address` is absent if it names neither a call nor a resource. */
export interface WrittenAddress {
  readonly argument: Argument;
  readonly at: Location;
  readonly address: StateAddress | undefined;
}

/** No constant key is this number, so it can stand for one that is an expression. */
const COMPUTED_KEY = Number.NaN;

/** Gives `undefined` if the argument is absent or is no reference, which other rules report. */
export function readAddress({ body }: Block, name: string): WrittenAddress | undefined {
  const argument = findArgument(body, name);
  const traversal = argument && withComputedKeys(unwrap(argument.expression));
  return (
    argument && traversal && { argument, at: locateItem(argument, argument.expression), address: addressOf(traversal) }
  );
}

function withComputedKeys(node: Expression): Traversal | undefined {
  const constant = asTraversal(node);
  if (constant || (node.kind !== "member" && node.kind !== "index")) return constant;
  const start = withComputedKeys(node.object);
  const step = node.kind === "member" ? { name: node.name } : { key: COMPUTED_KEY };
  return start && { root: start.root, steps: [...start.steps, step] };
}

function addressOf(whole: Traversal): StateAddress | undefined {
  const calls: Subject[] = [];
  let traversal = whole;
  for (let target = subjectOf(traversal); target; target = subjectOf(traversal)) {
    const [next, ...steps] = target.rest;
    if (!next) {
      const parts = [...calls, target];
      const isConstant = !parts.some(({ key }) => Number.isNaN(key));
      return { calls, target, root: traversal.root, text: parts.map(printPart).join("."), isConstant };
    }
    if (target.kind !== "call" || !("name" in next)) return undefined;
    calls.push(target);
    traversal = { root: next.name, steps };
  }
  return undefined;
}

function printPart({ address, key }: Subject): string {
  return key === undefined ? address : `${address}[${Number.isNaN(key) ? "*" : JSON.stringify(key)}]`;
}

/** Whether the target is a resource that the engine creates and destroys. */
export function isManaged({ target, root }: StateAddress): boolean {
  return target.kind !== "call" && !["data", "ephemeral", "action"].includes(root);
}

export function describeWrongAddress({ argument, at }: WrittenAddress, expected: string): Diagnostic {
  return error("config/reference", `Invalid value for "${argument.name}"`, `The engine expects ${expected}.`, at);
}

export type Lookup =
  | { readonly kind: "declared"; readonly block: Block; readonly through: readonly Block[] }
  /** `index` is the module that lacks `part` of the address. */
  | { readonly kind: "undeclared"; readonly part: Subject; readonly index: ModuleIndex }
  /** A module on the way is not at hand, or could not be read whole. */
  | { readonly kind: "unknown" };

export function lookUp({ calls, target }: StateAddress, start: CheckContext): Lookup {
  const through: Block[] = [];
  let context = start;
  for (const part of [...calls, target]) {
    const { index } = context;
    const block = part.kind === "call" ? index.calls.get(part.name) : index.resources.get(part.address);
    if (!block)
      return index.isComplete && index.files.length > 0 ? { kind: "undeclared", part, index } : { kind: "unknown" };
    if (part === target) return { kind: "declared", block, through };
    const called = context.called(block);
    if (typeof called !== "object") break;
    through.push(block);
    context = called;
  }
  return { kind: "unknown" };
}
