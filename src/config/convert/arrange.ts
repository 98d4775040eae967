import { type Block, type Body, baseName, type ConfigFile, type Item, NO_COMMENT } from "../decode/index.ts";

/** The customary file for each top-level block. All others go in `main`. */
const FILES: Readonly<Record<string, string>> = {
  terraform: "versions",
  language: "versions",
  provider: "providers",
  variable: "variables",
  output: "outputs",
};

const TOP_ORDER = [
  "terraform",
  "provider",
  "variable",
  "locals",
  "data",
  "ephemeral",
  "module",
  "resource",
  "action",
  "check",
  "import",
  "moved",
  "removed",
  "output",
];
const FIRST = [
  "source",
  "version",
  "alias",
  "count",
  "for_each",
  "iterator",
  "provider",
  "providers",
  "required_version",
  "description",
  "type",
  "default",
  "value",
  "from",
  "to",
];
const LAST = ["connection", "provisioner", "lifecycle", "depends_on"];

/** A generated file, whose keys are in alphabetical order, in the order in which people write. Blocks of one type keep theirs. */
export function arrange(file: ConfigFile): ConfigFile {
  const items = sortBy(file.body.items, (item) => (item.kind === "block" ? TOP_ORDER.indexOf(item.type) : 0));
  return { ...file, body: { ...file.body, items: items.map(arrangeItem) } };
}

function sortBy(items: readonly Item[], rank: (item: Item) => number): Item[] {
  return items.toSorted((left, right) => rank(left) - rank(right));
}

function arrangeItem(item: Item): Item {
  return item.kind === "argument"
    ? item
    : {
        ...item,
        body: { ...item.body, items: sortBy(item.body.items, (inner) => rank(inner, item.body)).map(arrangeItem) },
      };
}

function rank(item: Item, { shape }: Body): number {
  const name = item.kind === "argument" ? item.name : item.type;
  const isOwn = shape.rule.arguments.has(name) || shape.rule.blocks.has(name);
  if (isOwn && FIRST.includes(name)) return FIRST.indexOf(name) - FIRST.length;
  if (isOwn && LAST.includes(name)) return 3 + LAST.indexOf(name);
  if (name === "required_providers") return 1;
  return item.kind === "block" ||
    (item.schema && item.expression.kind === "tuple" && item.expression.items[0]?.kind === "object")
    ? 2
    : 0;
}

/** Whether a file's blocks can move to other files. The names of override and `.tofu` files have meaning. */
export function isSplittable({ role }: ConfigFile): boolean {
  return role.kind === "module" && !role.isOverride && !role.hides;
}

/** Files' blocks, sorted into the customary files. For each path, the pieces that make up that file. */
export function splitFiles(files: readonly ConfigFile[]): Map<string, ConfigFile[]> {
  const result = new Map<string, ConfigFile[]>();
  for (const file of files) {
    const directory = file.role.stem.slice(0, file.role.stem.length - baseName(file.role.stem).length);
    const stemOf = (item: Item): string => FILES[(item as Block).type] ?? "main";
    const stems = [...new Set(file.body.items.map(stemOf))];
    const commented = stems.includes("main") ? "main" : (stems[0] ?? "main");
    for (const stem of stems.length === 0 ? ["main"] : stems) {
      const [header, closing] = stem === commented ? [file.header, file.body.closing] : [NO_COMMENT, NO_COMMENT];
      const piece = {
        ...file,
        header,
        body: { ...file.body, closing, items: file.body.items.filter((item) => stemOf(item) === stem) },
      };
      const path = `${directory}${stem}.tf`;
      result.set(path, [...(result.get(path) ?? []), piece]);
    }
  }
  return result;
}
