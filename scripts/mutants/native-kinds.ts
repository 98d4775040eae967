// The changes that are made to a file in native syntax. None knows whether its result is valid: the engine says that.
import type { Span } from "../../src/core/diagnostics/index.ts";
import { type Attribute, type Block, children, type Expression, parseHcl, rootName } from "../../src/core/hcl/index.ts";
import { type Chooser, type Edit, insert, replace } from "./edit.ts";

/** An item or an expression, with the blocks around it from the outermost in. */
interface Site<T> {
  readonly node: T;
  readonly within: readonly Block[];
  /** The name of the argument that it is, or is in. */
  readonly argument: string;
}

/** Everything in a file that can be changed. */
export interface Sites {
  readonly text: string;
  readonly blocks: Site<Block>[];
  readonly attributes: Site<Attribute>[];
  readonly expressions: Site<Expression>[];
}

export function sitesOf(text: string): Sites {
  const sites: Sites = { text, blocks: [], attributes: [], expressions: [] };
  const visitExpression = (node: Expression, within: readonly Block[], argument: string): void => {
    sites.expressions.push({ node, within, argument });
    for (const child of children(node)) visitExpression(child, within, argument);
  };
  const visit = (node: Attribute | Block, within: readonly Block[]): void => {
    if (node.kind === "block") {
      sites.blocks.push({ node, within, argument: "" });
      for (const item of node.body.items) visit(item, [...within, node]);
    } else {
      sites.attributes.push({ node, within, argument: node.name });
      visitExpression(node.value, within, node.name);
    }
  };
  for (const item of parseHcl(text).file?.body.items ?? []) visit(item, []);
  return sites;
}

/** Makes one change of its kind, if the file has a place for one. */
export type Mutation = (sites: Sites, choose: Chooser) => Edit | undefined;

type Change<T> = (node: T, choose: Chooser, sites: Sites) => Edit;
type Kind<K extends Expression["kind"]> = Extract<Expression, { kind: K }>;

function at<T>(find: (sites: Sites) => readonly Site<T>[], change: Change<T>): Mutation {
  return (sites, choose) => {
    const found = find(sites);
    return found.length > 0 ? change(choose.pick(found).node, choose, sites) : undefined;
  };
}

const blocks =
  (...types: string[]) =>
  (sites: Sites): Site<Block>[] =>
    sites.blocks.filter(({ node }) => types.includes(node.type));

const nestedBlocks = (sites: Sites): Site<Block>[] => sites.blocks.filter(({ within }) => within.length > 0);

const named =
  (...names: string[]) =>
  (sites: Sites): Site<Attribute>[] =>
    sites.attributes.filter(({ node }) => names.includes(node.name));

const argumentsIn =
  (...types: string[]) =>
  (sites: Sites): Site<Attribute>[] =>
    sites.attributes.filter(({ within }) => within.some(({ type }) => types.includes(type)));

const expressions =
  <K extends Expression["kind"]>(kind: K, test: (node: Kind<K>, site: Site<Expression>) => boolean = () => true) =>
  (sites: Sites): Site<Kind<K>>[] =>
    sites.expressions.filter((site) => site.node.kind === kind && test(site.node as Kind<K>, site)) as Site<Kind<K>>[];

const membersOf = (...roots: string[]) =>
  expressions("member", ({ object }) => object.kind === "variable" && roots.includes(object.name));

const calls = expressions("call", (node, { argument }) => argument !== "type" && node.args.length > 0);
const providerArguments = argumentsIn("resource", "data");
const values = argumentsIn("resource", "data", "locals", "output");

const textOf = ({ text }: Sites, { start, end }: Span): string => text.slice(start, end);

const misspellStart = (start: number, name: string, choose: Chooser): Edit =>
  replace({ start, end: start + name.length }, choose.misspell(name));

const misspellName: Change<{ start: number; name: string }> = ({ start, name }, choose) =>
  misspellStart(start, name, choose);

const misspellMember: Change<Kind<"member">> = ({ end, name }, choose) =>
  misspellStart(end - name.length, name, choose);

const misspellLabel =
  (position: number): Change<Block> =>
  ({ labels, start, type }, choose) => {
    const label = labels.at(position);
    return label ? replace(label, `"${choose.misspell(label.value)}"`) : misspellStart(start, type, choose);
  };

const drop: Change<Span> = (node) => replace(node, "");
const repeat: Change<Span> = (node, _choose, sites) => insert(node.end, `\n${textOf(sites, node)}`);

const setTo =
  (...texts: string[]): Change<Attribute> =>
  ({ value }, choose) =>
    replace(value, choose.pick(texts));

const add =
  (...lines: string[]): Change<Block> =>
  ({ body }, choose) =>
    insert(body.start + 1, `\n${choose.pick(lines)}\n`);

/** How other expressions refer to each thing that the file declares. */
function declared(sites: Sites): string[] {
  const prefixes = new Map([
    ["resource", []],
    ["data", ["data"]],
    ["module", ["module"]],
    ["variable", ["var"]],
  ]);
  return [
    ...sites.blocks.flatMap(({ node, within }) => {
      const prefix = within.length === 0 && prefixes.get(node.type);
      return prefix ? [[...prefix, ...node.labels.map(({ value }) => value)].join(".")] : [];
    }),
    ...argumentsIn("locals")(sites).map(({ argument }) => `local.${argument}`),
  ];
}

const anyDeclared = (choose: Chooser, sites: Sites): string => choose.pick([...declared(sites), "path.module"]);

const CONSTANTS = ['"text"', "3", "true", '["a"]', '{ a = "b" }', "null"];
const BUILT_IN_ROOTS = ["var", "local", "module", "data", "each", "count", "path", "terraform", "self"];
const LISTS_OF_REFERENCES = ["depends_on", "ignore_changes", "replace_triggered_by", "providers", "provider"];

export const NATIVE_KINDS: Readonly<Record<string, Mutation>> = {
  "misspell-variable": at(membersOf("var"), misspellMember),
  "misspell-local": at(membersOf("local"), misspellMember),
  "misspell-module": at(membersOf("module"), misspellMember),
  "misspell-symbol": at(membersOf("each", "count", "path", "terraform", "self"), misspellMember),
  "misspell-resource": at(
    expressions("member", ({ object }) => object.kind === "variable" && !BUILT_IN_ROOTS.includes(object.name)),
    misspellMember,
  ),
  "misspell-attribute": at(
    expressions("member", ({ object }) => object.kind !== "variable"),
    misspellMember,
  ),
  "misspell-output": at(
    expressions("member", (node) => node.object.kind !== "variable" && rootName(node) === "module"),
    misspellMember,
  ),
  "misspell-root": at(expressions("variable"), misspellName),
  "misspell-function": at(calls, misspellName),
  "misspell-argument": at(providerArguments, misspellName),
  "misspell-setting": at(argumentsIn("variable", "output", "module", "lifecycle", "terraform"), misspellName),
  "misspell-block": at(nestedBlocks, ({ start, type }, choose) => misspellStart(start, type, choose)),
  "misspell-type": at(blocks("resource", "data", "dynamic", "provisioner"), misspellLabel(0)),
  "misspell-listed": at(
    expressions("variable", (_node, { argument }) => LISTS_OF_REFERENCES.includes(argument)),
    misspellName,
  ),
  "misspell-target": at(
    expressions("member", (_node, { argument }) => [...LISTS_OF_REFERENCES, "to", "from"].includes(argument)),
    misspellMember,
  ),
  "rename-declaration": at(blocks("variable", "resource", "data", "module", "output"), misspellLabel(-1)),
  "rename-local": at(argumentsIn("locals"), misspellName),
  "drop-declaration": at(blocks("variable", "resource", "data", "module", "output", "provider"), drop),
  "drop-argument": at(({ attributes }) => attributes, drop),
  "drop-block": at(nestedBlocks, drop),
  "drop-repetition": at(named("count", "for_each", "iterator"), drop),
  "drop-index": at(expressions("index"), (node, _choose, sites) => replace(node, textOf(sites, node.object))),
  "drop-prefix": at(membersOf("var", "local", "data", "module"), (node) => replace(node, node.name)),
  "drop-operand": at(calls, (node, _choose, sites) =>
    replace(node, `${node.name}(${node.args.slice(0, -1).map((each) => textOf(sites, each))})`),
  ),
  "add-operand": at(calls, ({ args }, choose) =>
    insert((args.at(-1) as Expression).end, `, ${choose.pick(CONSTANTS)}`),
  ),
  "add-index": at(expressions("member"), ({ end }, choose) => insert(end, choose.pick(["[0]", '["a"]', ".id"]))),
  "repeat-declaration": at(blocks("variable", "resource", "module", "output", "locals", "provider"), repeat),
  "repeat-block": at(nestedBlocks, repeat),
  "swap-repetition": at(named("count", "for_each"), ({ start, name }) =>
    replace({ start, end: start + name.length }, name === "count" ? "for_each" : "count"),
  ),
  "add-repetition": at(blocks("resource", "data", "module"), add("count = 1", 'for_each = toset(["a"])')),
  "repetition-value": at(named("count", "for_each"), setTo(...CONSTANTS)),
  "symbol-out-of-place": at(values, setTo("count.index", "each.key", "each.value", "self.id")),
  "argument-type": at(argumentsIn("resource", "data", "module"), setTo(...CONSTANTS)),
  "default-type": at(named("default"), setTo(...CONSTANTS)),
  "variable-type": at(named("type"), setTo("string", "number", "bool", "list(string)", "map(string)", "any", "list")),
  "operand-type": at(expressions("binary"), ({ right }, choose) => replace(right, choose.pick(CONSTANTS))),
  "condition-type": at(expressions("conditional"), (node, choose) =>
    replace(choose.pick([node.condition, node.whenTrue]), choose.pick(CONSTANTS)),
  ),
  "call-type": at(calls, ({ args }, choose) => replace(choose.pick(args), choose.pick(CONSTANTS))),
  "other-reference": at(membersOf("var", "local"), (node, choose, sites) => replace(node, anyDeclared(choose, sites))),
  "local-cycle": at(argumentsIn("locals"), ({ value, name }, choose, sites) =>
    replace(value, `[${textOf(sites, value)}, ${choose.pick([`local.${name}`, anyDeclared(choose, sites)])}][0]`),
  ),
  "add-dependency": at(blocks("resource", "data", "module", "output"), ({ body }, choose, sites) =>
    insert(body.start + 1, `\ndepends_on = [${anyDeclared(choose, sites)}${choose.pick(["", "", "s", ".id"])}]\n`),
  ),
  "add-lifecycle": at(
    blocks("resource", "data"),
    add(
      ...[
        "ignore_changes = all",
        "ignore_changes = [colour]",
        "create_before_destroy = true",
        "prevent_destroy = var.protected",
        "replace_triggered_by = [terraform_data.absent]",
      ].map((line) => `lifecycle {\n${line}\n}`),
    ),
  ),
  "add-provider": at(blocks("resource", "data"), ({ body, labels }) =>
    insert(body.start + 1, `\nprovider = ${labels[0]?.value.split("_")[0]}.other\n`),
  ),
  "add-move": at(blocks("resource"), ({ end, labels }, choose) => {
    const [type, name] = labels.map(({ value }) => value);
    const statements = [
      `moved {\nfrom = ${type}.former\nto = ${type}.${name}\n}`,
      `moved {\nfrom = module.former\nto = ${type}.${name}\n}`,
      `import {\nto = ${type}.${name}_old\nid = "a"\n}`,
      `import {\nto = ${type}.${name}\n}`,
      `removed {\nfrom = ${type}.${name}\n}`,
      `removed {\nfrom = ${type}.former\n}`,
    ];
    return insert(end, `\n${choose.pick(statements)}\n`);
  }),
  "block-as-argument": at(
    (sites) => nestedBlocks(sites).filter(({ node }) => node.labels.length === 0),
    ({ body }) => insert(body.start, "= "),
  ),
  "add-comment": at(blocks("resource", "variable", "locals", "output"), add("# Was var.former, until local.gone.")),
  "add-parentheses": at(values, ({ value }, _choose, sites) => replace(value, `(${textOf(sites, value)}\n)`)),
  "add-fallback": at(values, ({ value }, _choose, sites) => replace(value, `try(${textOf(sites, value)}\n, null)`)),
  "add-local": at(blocks("variable", "resource", "output"), ({ end }, choose, sites) =>
    insert(end, `\nlocals {\nadded = [for item in [${anyDeclared(choose, sites)}] : item]\n}\n`),
  ),
};
