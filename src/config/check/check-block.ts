import { type Diagnostic, error, locate, warning } from "../../core/diagnostics/index.ts";
import {
  type Block,
  type Body,
  bySchema,
  type ConfigFile,
  describeOwner,
  describeUnknownType,
  findBlocks,
  type Item,
  isDynamic,
  itemName,
  type Shape,
  schemaRemedy,
} from "../decode/index.ts";
import { checkJsonText } from "./check-json-text.ts";
import { checkConstant, checkNames } from "./check-language.ts";
import { checkDynamic, checkRepetition, checkSingleBlocks } from "./check-repetition.ts";
import { checkArgument } from "./check-values.ts";

/** Where an item stands. */
export interface Place {
  readonly file: ConfigFile;
  readonly parent: Body;
  /** Another file may supply what a provider requires. */
  readonly isPartial: boolean;
  /** The item is merged into another, and may lack anything. */
  readonly isOverride: boolean;
  /** It is within a dynamic block, so whether its type matters is for evaluation to tell. */
  readonly isDynamic?: boolean;
  readonly referable: ReadonlySet<string>;
}

/** Checks an item and all within it. */
export function checkItem(item: Item, place: Place): Diagnostic[] {
  const { file, parent } = place;
  if (item.kind === "argument")
    return item.isAmbiguous
      ? []
      : [
          ...(file.syntax === "json" ? checkJsonText(item, place.referable, file.source) : []),
          ...checkArgument(item, parent, file.source).filter(
            ({ code }) => !place.isDynamic || code !== "check/wrong-type",
          ),
          ...checkConstant(item, file),
        ];
  const own = [
    ...checkNames(item, parent.shape.rule, file),
    ...checkOwner(item, file),
    ...checkSingleBlocks(item.body),
    ...checkRepetition(item),
    ...checkDynamic(item),
    ...(place.isOverride || item.type === "_" ? [] : checkPresence(item, file, place.isPartial)),
  ];
  // An override replaces nested blocks whole, so those must be complete.
  const within: Place = {
    ...place,
    parent: item.body,
    isPartial: false,
    isOverride: false,
    isDynamic: place.isDynamic || isDynamic(item),
  };
  return [...own, ...item.body.items.flatMap((inner) => checkItem(inner, within))];
}

function checkOwner(block: Block, { source }: ConfigFile): Diagnostic[] {
  const kind = block.slot.rule?.schema;
  const { owner } = block.body.shape;
  if (!kind || !owner?.provider || owner.root) return [];
  const at = locate(source, block);
  return [
    describeUnknownType(block, at) ??
      warning("schema/missing", `Blocks of ${owner.name} were not checked`, schemaRemedy(owner), at),
  ];
}

const misplacedByFile = new WeakMap<ConfigFile, Map<Shape, string[]>>();

/** The names that a file has in the wrong form, by the body that they are in. */
function misplacedNames(file: ConfigFile): Map<Shape, string[]> {
  let names = misplacedByFile.get(file);
  if (!names) {
    names = new Map();
    misplacedByFile.set(file, names);
    for (const note of file.notes) {
      if (note.kind !== "wrong-form") continue;
      const inBody = names.get(note.shape) ?? [];
      names.set(note.shape, inBody);
      inBody.push(note.name);
    }
  }
  return names;
}

/** Required arguments, and how many blocks of each type there may be. */
function checkPresence(block: Block, file: ConfigFile, isPartial: boolean): Diagnostic[] {
  const { rule, schema, owner } = block.body.shape;
  const at = locate(file.source, block);
  const items = [block.body, ...findBlocks(block.body, "_").map(({ body }) => body)].flatMap((body) => body.items);
  // A name in the wrong form is reported as that.
  const misplaced = misplacedNames(file).get(block.body.shape) ?? [];
  const present = new Set([...items.map(itemName), ...misplaced]);
  const missing = (name: string, what: string, by: string): Diagnostic =>
    error("check/missing", `Missing ${what} "${name}"`, `It is required in ${by}.`, at);
  const findings = [...rule.arguments].flatMap(([name, { required }]) =>
    required && !present.has(name) ? [missing(name, "argument", `every "${block.type}" block`)] : [],
  );
  if (isDynamic(block) && !present.has("content")) findings.push(missing("content", "block", 'every "dynamic" block'));
  // A provider's settings may come from the environment, or from the module that calls this one.
  if (isPartial || !rule.hasSchema || !schema || !owner || block.slot.rule?.schema === "provider") return findings;
  for (const [name, { flags }] of schema.attributes) {
    if (flags.includes("required") && !present.has(name))
      findings.push(bySchema(missing(name, "argument", describeOwner(owner)), owner, name));
  }
  for (const [name, { nesting, minItems, maxItems }] of schema.blocks) {
    if (minItems === 0 && !present.has(name)) continue;
    const same = items.filter((item) => itemName(item) === name);
    const most = nesting === "single" || nesting === "group" ? 1 : maxItems;
    if (same.some((item) => item.kind === "argument" || isDynamic(item))) continue;
    if (same.length < minItems)
      findings.push(
        bySchema(
          missing(name, minItems > 1 ? `blocks: at least ${minItems} of` : "block", describeOwner(owner)),
          owner,
          name,
        ),
      );
    // Equal blocks count once in a set.
    const extra = most > 0 && nesting !== "set" ? same[most] : undefined;
    const detail = `At most ${most} may be given in ${describeOwner(owner)}.`;
    if (extra)
      findings.push(
        bySchema(error("check/too-many", `Too many "${name}" blocks`, detail, locate(file.source, extra)), owner, name),
      );
  }
  return findings;
}
