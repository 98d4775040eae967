// An expression as `configuration` shows it: its value if it is constant, and what it refers to.

import { type Argument, type Block, type Body, type Item, isDynamic } from "../../config/decode/index.ts";
import { type BlockSchema, NEVER } from "../../config/schema/index.ts";
import { printAddressKey, printFields, printList } from "../../core/address/index.ts";
import { Source } from "../../core/diagnostics/index.ts";
import {
  type Expression,
  evaluate,
  jsonExpression,
  someExpression,
  type Traversal,
  type TraversalStep,
  traversals,
} from "../../core/hcl/index.ts";
import { goString, parseJson } from "../../core/json/index.ts";
import { isInfinite } from "../../core/number/index.ts";
import {
  convertValue,
  innerValues,
  isWhollyKnown,
  NULL,
  printMembers,
  printValueJson,
  type Value,
} from "../../core/value/index.ts";
import type { SavedModule } from "./modules.ts";
import { type Saved, since } from "./saved.ts";

/** How many names follow the root in what a reference names. A root that is not here is a resource's type. */
const NAMES = new Map(
  Object.entries({
    self: 0,
    var: 1,
    local: 1,
    count: 1,
    each: 1,
    path: 1,
    terraform: 1,
    tofu: 1,
    module: 1,
    data: 2,
    ephemeral: 2,
    resource: 2,
    action: 2,
  }),
);

/** The object that a traversal names, what holds that object, and the steps into it. */
function subjectOf({
  root,
  steps,
}: Traversal): { subject: string; holder?: string; rest: readonly TraversalStep[] } | undefined {
  const count = NAMES.get(root) ?? 1;
  const names = steps.slice(0, count).flatMap((step) => ("name" in step ? step.name : []));
  if (names.length < count) return undefined;
  const plain = [...(root === "resource" ? [] : [root]), ...names].join(".");
  const [next, ...after] = steps.slice(count);
  const hasInstances = root === "module" || count === 2 || !NAMES.has(root);
  const key = hasInstances && next && "key" in next ? next.key : undefined;
  const instance = key === undefined ? plain : `${plain}[${typeof key === "string" ? printAddressKey(key) : key}]`;
  const rest = key === undefined ? steps.slice(count) : after;
  const [output] = rest;
  if (root === "module" && output && "name" in output)
    return { subject: `${instance}.${output.name}`, holder: instance, rest: rest.slice(1) };
  return { subject: instance, ...(key !== undefined && { holder: plain }), rest };
}

function referencesOf(traversal: Traversal): string[] {
  const { subject, holder, rest = [] } = subjectOf(traversal) ?? {};
  if (!subject) return [];
  const all = [...(holder ? [holder] : []), subject];
  for (const step of rest)
    all.push(
      all.at(-1) +
        ("name" in step
          ? `.${step.name}`
          : typeof step.key === "string"
            ? `[${printAddressKey(step.key, false)}]`
            : `[${step.key}]`),
    );
  return all.reverse();
}

export function printDependencies(argument: Argument | undefined): string | undefined {
  return printList(
    (argument ? traversals(argument.expression) : []).flatMap((each) => subjectOf(each)?.subject ?? []).map(goString),
  );
}

export class ExpressionPrinter {
  private readonly saved: Saved;
  private readonly module: SavedModule;

  constructor(saved: Saved, module: SavedModule) {
    this.saved = saved;
    this.module = module;
  }

  argument(argument: Argument): string {
    return this.print(this.constant(argument), [argument.expression]);
  }

  /** The arguments and blocks of a body that are not the language's own. */
  body(body: Body): string {
    const byName = new Map<string, Item[]>();
    for (const item of ownItems(body)) {
      const name = item.kind === "argument" ? item.name : item.type;
      if (!byName.get(name)?.push(item)) byName.set(name, [item]);
    }
    return printMembers(byName, (items) => {
      const last = items.at(-1) as Item;
      if (last.kind === "argument") return this.argument(last);
      const blocks = items as Block[];
      if (last.slot.isAttribute) return this.print(this.blocksConstant(blocks), blocks.flatMap(expressionsIn));
      const nesting = last.slot.nested?.nesting ?? (last.labels.length > 0 ? "map" : "list");
      if (nesting === "map")
        return printMembers(new Map(blocks.map((block) => [block.labels[0] ?? "", block.body])), (inner) =>
          this.body(inner),
        );
      return nesting === "list" || nesting === "set"
        ? printList(blocks.map((block) => this.body(block.body)))
        : this.body(last.body);
    });
  }

  /** The language table knows the arguments of the built-in provisioners too. */
  provisioner({ items }: Body): string {
    const all = items.flatMap((item) =>
      item.kind === "argument"
        ? ["when", "on_failure"].includes(item.name)
          ? []
          : [item]
        : item.type === "_"
          ? item.body.items
          : [],
    );
    return printMembers(
      new Map(all.flatMap((item) => (item.kind === "argument" ? [[item.name, item] as const] : []))),
      (argument) => this.argument(argument),
    );
  }

  private print(constant: Value | undefined, expressions: readonly Expression[]): string {
    const references = expressions.flatMap(traversals).flatMap(referencesOf);
    for (const expression of since(this.saved, NEVER, 7) ? expressions : [])
      someExpression(
        expression,
        (node) => node.kind === "call" && node.name.startsWith("provider::") && references.push(node.name) < 0,
      );
    return printFields({
      constant_value: constant && printValueJson(constant),
      references: printList(references.map(goString)),
    });
  }

  /** Without a scope the engine takes a JSON string as it stands, templates and all. */
  private constant(argument: Argument): Value | undefined {
    const { start, end } = argument.expression;
    const text = this.module.jsonFiles.get(argument)?.source.text.slice(start, end);
    const written = text === undefined ? undefined : parseJson(text).root;
    const { value, problems } = evaluate(
      written ? jsonExpression(written, false, { source: new Source("", ""), diagnostics: [] }) : argument.expression,
    );
    return problems.length === 0 && isWhollyKnown(value) && !hasInfinity(value) ? value : undefined;
  }

  /** Blocks that stand for an attribute are one list, in which every field is present. */
  private blocksConstant(blocks: readonly Block[]): Value | undefined {
    const items = blocks.map(({ body, slot }) => this.objectConstant(body, slot.nested?.block as BlockSchema));
    return items.every((item) => item !== undefined) ? { kind: "tuple", items } : undefined;
  }

  private objectConstant(body: Body, schema: BlockSchema): Value | undefined {
    const entries = new Map<string, Value>();
    for (const [name, { type }] of schema.attributes) {
      const items = ownItems(body).filter((item) => (item.kind === "argument" ? item.name : item.type) === name);
      const [first] = items;
      const value = !first
        ? NULL
        : first.kind === "argument"
          ? this.constant(first)
          : this.blocksConstant(items as Block[]);
      const converted = value && convertValue(value, type);
      if (!converted || converted.kind === "mismatch") return undefined;
      entries.set(name, converted);
    }
    return { kind: "object", entries };
  }
}

function hasInfinity(value: Value): boolean {
  return value.kind === "number" ? isInfinite(value.value) : innerValues(value).some(hasInfinity);
}

function ownItems({ items, shape: { rule } }: Body): Item[] {
  return items.flatMap((item) => {
    if (item.kind === "argument") return rule.arguments.has(item.name) ? [] : [item];
    return item.type === "_"
      ? item.body.items.filter((inner) => !isDynamic(inner))
      : rule.blocks.has(item.type)
        ? []
        : [item];
  });
}

function expressionsIn({ body }: Block): Expression[] {
  return ownItems(body).flatMap((item) => (item.kind === "argument" ? [item.expression] : expressionsIn(item)));
}
