// What the source in a saved plan says of the expressions that are evaluated at apply.
import { type Block, findArgument, findBlocks, findString, type Item, isDynamic } from "../../config/decode/index.ts";
import { type Expression, loneInterpolation, traversals } from "../../core/hcl/index.ts";
import { compareStrings } from "../../core/json/index.ts";
import { type Definition, type Definitions, usedBy } from "../report/index.ts";
import { named } from "./configuration.ts";
import type { SavedModule } from "./modules.ts";

/** The fields of a node that tell only where and how it was written. */
const LAYOUT = new Set(["start", "end", "isJson"]);

function essence(node: Expression): Expression {
  const inner = node.kind === "embedded" || node.kind === "parentheses" ? node.inner : loneInterpolation(node);
  return inner ? essence(inner) : node;
}

/** The same whatever the syntax, the layout and the comments. */
function expressionMeaning(expression: Expression): string {
  return JSON.stringify(expression, (_, value: unknown) => {
    if (typeof value !== "object" || value === null || Array.isArray(value)) return value;
    const fields = Object.entries("start" in value ? essence(value as Expression) : value);
    return Object.fromEntries(
      fields.filter(([key]) => !LAYOUT.has(key)).sort(([left], [right]) => compareStrings(left, right)),
    );
  });
}

function nameOf(item: Item): string {
  return item.kind === "argument" ? item.name : isDynamic(item) ? (item.labels[0] ?? "") : item.type;
}

/** Only blocks of one name have an order. */
function meaningOf(items: readonly Item[]): string {
  return items
    .toSorted((left, right) => compareStrings(nameOf(left), nameOf(right)))
    .map((item) =>
      item.kind === "argument"
        ? `${item.name}=${expressionMeaning(item.expression)}`
        : `${item.type}${JSON.stringify(item.labels)}{${meaningOf(item.body.items)}}`,
    )
    .join();
}

function expressionsIn(item: Item): Expression[] {
  return item.kind === "argument" ? [item.expression] : item.body.items.flatMap(expressionsIn);
}

/** The items of a block by name, with those of its escaping block. */
function itemsByName({ body }: Block): Map<string, Item[]> {
  const byName = new Map<string, Item[]>();
  for (const item of body.items.flatMap((each) =>
    each.kind === "block" && each.type === "_" ? each.body.items : each,
  ))
    if (!byName.get(nameOf(item))?.push(item)) byName.set(nameOf(item), [item]);
  return byName;
}

export function sourceDefinitions(root: SavedModule): Definitions {
  const found = new Map<string, Definition>();
  const define = (name: string, items: readonly (Item | undefined)[], prefix: string, block: string = ""): void => {
    const given = items.filter((item) => item !== undefined);
    const uses = given
      .flatMap(expressionsIn)
      .flatMap(traversals)
      .flatMap(({ root: first, steps }) =>
        usedBy([first, ...steps.flatMap((step) => ("name" in step ? step.name : []))], prefix, block),
      );
    found.set(name, { ...(given.length > 0 && { meaning: { kind: "string", value: meaningOf(given) } }), uses });
  };
  const visit = (module: SavedModule, prefix: string): void => {
    const blocksOf = (type: string): readonly Block[] => module.blocks.get(type) ?? [];
    for (const item of blocksOf("locals").flatMap(({ body }) => body.items))
      define(`${prefix}local.${nameOf(item)}`, [item], prefix);
    for (const [name, { body }] of named(module, "output"))
      define(`${prefix}output.${name}`, [findArgument(body, "value")], prefix);
    for (const { labels, body } of blocksOf("provider"))
      define(`${prefix}provider.${[labels[0], findString(body, "alias") ?? []].flat().join(".")}`, body.items, prefix);
    const checked = blocksOf("check").flatMap(({ body }) => findBlocks(body, "data"));
    for (const resource of [...blocksOf("resource"), ...blocksOf("data"), ...checked]) {
      const block = `${prefix}${resource.type === "data" ? "data." : ""}${resource.labels.join(".")}`;
      const byName = itemsByName(resource);
      byName.get("provisioner")?.push(...(byName.get("connection") ?? []));
      for (const [name, items] of byName) define(`${block}.${name}`, items, prefix, block);
    }
    for (const [name, call] of named(module, "module")) {
      const [block, child, given] = [`${prefix}module.${name}`, module.child(name), itemsByName(call)];
      found.set(block, {
        uses: [...named(child, "output").keys()].map((key) => `${block}.output.${key}`),
      });
      define(`${block}.for_each`, given.get("for_each") ?? [], prefix);
      for (const [key, { body }] of named(child, "variable")) {
        const declared = ["type", "nullable", "default"].map((argument) => findArgument(body, argument));
        define(`${block}.var.${key}`, [...(given.get(key) ?? []), ...declared], prefix, block);
      }
      visit(child, `${block}.`);
    }
  };
  visit(root, "");
  return found;
}
