// One change in words, and what differs in it.
import { itemsAt, type Json, memberOf, membersOf, nodeAt, printGoJson, stringAt } from "../json/index.ts";
import {
  type Change,
  type Coverage,
  configAddress,
  hasMark,
  partsOf,
  REDACTED,
  type Reason,
  type ResourceChange,
  viewOf,
} from "../plan/index.ts";
import { BUILT_IN, blockType } from "../schema/index.ts";
import { diff } from "../typejson/index.ts";
import { memberType } from "../value/index.ts";
import { type RuleBook, rulesOfSets } from "./document-rules.ts";
import { hiddenText } from "./hidden.ts";
import { type Entry, FORCES, type Kind, type Row } from "./model.ts";
import { printPath, printValue } from "./print-value.ts";
import { documentIn, isSame, RowWriter } from "./rows.ts";

const NULL: Json = { kind: "null" };

const VERBS: Readonly<Record<ResourceChange["kind"], readonly [Kind, string] | undefined>> = {
  "no-op": undefined,
  open: undefined,
  create: ["create", "will be created"],
  read: ["read", "will be read during apply"],
  update: ["update", "will be updated"],
  delete: ["delete", "will be destroyed"],
  "delete-then-create": ["replace", "will be replaced: destroyed, then created"],
  "create-then-delete": ["replace", "will be replaced: created, then the old one destroyed"],
  forget: ["forget", "will be forgotten, and not destroyed"],
  "create-then-forget": ["replace", "will be replaced, and the old one forgotten"],
  "forget-then-create": ["replace", "will be forgotten, and a new one created"],
  import: ["import", "will be imported"],
  move: ["move", "moves, and is otherwise unchanged"],
  other: ["other", "has actions that this terrajson does not know"],
};

const REASONS: Readonly<Record<Reason, string | undefined>> = {
  unspecified: undefined,
  replace_because_tainted: "It is tainted: its creation failed, or it was marked so.",
  replace_by_request: "The replacement was asked for with -replace.",
  replace_because_cannot_update: undefined,
  replace_by_triggers: "Something in its replace_triggered_by changes.",
  delete_because_no_resource_config: "It is no longer in the configuration.",
  delete_because_wrong_repetition: "Its block changed between count, for_each and neither.",
  delete_because_count_index: "Its index is beyond the count.",
  delete_because_each_key: "Its key is no longer in for_each.",
  delete_because_no_module: "Its module is no longer in the configuration.",
  delete_because_no_move_target: "It was moved to an address that is not in the configuration.",
  delete_because_enabled_false: "Its enabled is false.",
  forgot_because_lifecycle_destroy_in_state: "Its state has destroy = false.",
  forgot_because_lifecycle_destroy_in_config: "Its lifecycle has destroy = false.",
  read_because_config_unknown: "Its arguments are not all known yet.",
  read_because_dependency_pending: "It depends on something that changes.",
  read_because_check_nested: "It belongs to a check block.",
};

const NO_DIFFERENCE =
  "No known value differs. A type may, as when a set becomes a list, or something that only the provider sees.";

export interface Surroundings {
  readonly book: RuleBook;
  readonly coverage: Coverage;
  readonly isRedacted: boolean;
  /** The `expressions` of a block of the configuration, by its address. */
  expressionsOf(address: string): Json | undefined;
  driftOf(address: string): ResourceChange | undefined;
}

export function kindOf({ kind }: ResourceChange): Kind | undefined {
  return VERBS[kind]?.[0];
}

function isEmpty(node: Json): boolean {
  return (
    node.kind === "null" ||
    (node.kind === "array" && node.items.length === 0) ||
    (node.kind === "object" && node.members.length === 0)
  );
}

function hasHidden(node: Json): boolean {
  return (
    stringAt(node) === REDACTED ||
    hiddenText(node) !== undefined ||
    itemsAt(node).some(hasHidden) ||
    membersOf(node).some(({ value }) => hasHidden(value))
  );
}

function list(names: readonly string[]): string {
  const unique = [...new Set(names)];
  return unique.slice(0, 12).join(", ") + (unique.length > 12 ? ` and ${unique.length - 12} more` : "");
}

/** Of two printed paths. */
function isWithin(inner: string, outer: string): boolean {
  return inner.startsWith(outer) && /^[.[]?$/.test(inner.charAt(outer.length));
}

function marksOf(mask: Json | undefined): string {
  return mask && hasMark(mask) ? printGoJson(mask) : "";
}

/** A document that the configuration has as it was last applied, and that the server has changed since. */
function driftedPaths(name: string, after: Json, drift: ResourceChange | undefined): string[] {
  const [wanted, applied, found] = [after, memberOf(drift?.before, name), memberOf(drift?.after, name)].map(documentIn);
  if (!wanted || !applied || !found || diff(wanted, applied).edits.length > 0) return [];
  return diff(applied, found).edits.map(({ path }) => printPath(path));
}

function namesIn(objects: readonly (Json | undefined)[]): string[] {
  const names = new Set<string>();
  for (const object of objects) for (const { key } of membersOf(object)) names.add(key);
  return [...names].sort();
}

function describe(
  change: ResourceChange,
  around: Surroundings,
  isDrift: boolean,
): Pick<Entry, "rows" | "notes" | "isCosmetic"> {
  const { parsedAddress: address, replacePaths } = change;
  // Most attributes do not change, so the masks are joined only to those that have an unknown part.
  const partOf = partsOf(memberOf(change.document, "change"));
  const before = partOf("before") ?? NULL;
  const after = partOf("after") ?? NULL;
  const unknown = partOf("after_unknown");
  const unknownAt = partsOf(unknown);
  const oldMarkAt = partsOf(partOf("before_sensitive"));
  const newMarkAt = partsOf(partOf("after_sensitive"));
  const schema = around.coverage.schemaOf(
    change.provider,
    address.mode === "managed" ? "resource" : "data",
    address.type,
  );
  const expressions = around.expressionsOf(configAddress(address));
  const [oldAt, newAt] = [partsOf(before), partsOf(after)];
  const [rows, notes, computed, remarked]: [Row[], string[], string[], string[]] = [[], [], [], []];
  let isReal = false;
  for (const name of namesIn(after.kind === "null" ? [unknown] : [after, unknown, before])) {
    const old = oldAt(name) ?? NULL;
    const next = hasMark(unknownAt(name)) ? viewOf(newAt(name), unknownAt(name)) : (newAt(name) ?? NULL);
    const forcing = replacePaths.filter(([first]) => first === name).map((path) => printPath(path));
    if (isSame(old, next)) {
      if (around.isRedacted && hasHidden(old)) {
        rows.push({ sign: "~", depth: 0, label: printPath([name]), note: "redacted, so it may or may not change" });
        isReal = true;
      }
      if (!isEmpty(old) && marksOf(oldMarkAt(name)) !== marksOf(newMarkAt(name))) remarked.push(name);
      continue;
    }
    if (isEmpty(old) && isEmpty(next) && (isDrift || before.kind === "null")) continue;
    // What the provider computes is unknown as a matter of course. What the configuration sets may be a real change.
    const isBlock = before.kind !== "null" && (schema?.blocks.has(name) || itemsAt(old)[0]?.kind === "object");
    if (next.kind === "unknown" && expressions && !memberOf(expressions, name) && !isBlock && forcing.length === 0) {
      computed.push(name);
      continue;
    }
    const writer = new RowWriter((document) => around.book.rulesFor(address.type, name, document), forcing.length > 0);
    const type = schema && memberType(blockType(schema), name);
    if (before.kind === "null") writer.whole("+", printPath([name]), next);
    else writer.change(printPath([name]), old, next, type && rulesOfSets(type));
    isReal ||= writer.isReal;
    const forces = ({ label, depth }: Row): boolean =>
      depth === 0 && forcing.some((path) => isWithin(label, path) || isWithin(path, label));
    // A refresh often turns an absent collection into an empty one.
    const isNoise = ({ sign, depth, after: value }: Row): boolean =>
      isDrift && sign === "+" && depth === 0 && (value === "{}" || value === "[]");
    for (const row of writer.rows.filter((each) => !isNoise(each)))
      rows.push(forces(row) ? { ...row, note: [row.note, FORCES].filter(Boolean).join("; ") } : row);
    const drifted =
      isDrift || !around.driftOf(change.address) ? [] : driftedPaths(name, next, around.driftOf(change.address));
    if (drifted.length > 0)
      notes.push(
        `${name} is configured as it was last applied. If this returns after each apply, it is a perpetual diff: the server changes ${list(drifted)}.`,
      );
    else if (writer.rewritten.length > 0 && !isDrift && change.provider !== BUILT_IN)
      notes.push(`If ${name} was not edited, this is a perpetual diff: the server changes ${list(writer.rewritten)}.`);
  }
  if (remarked.length > 0 && !isDrift)
    rows.push({ sign: " ", depth: 0, label: "", note: `only the sensitivity changes: ${list(remarked)}` });
  const isCosmetic = change.action === "update" && !isReal && rows.length > 0;
  if (change.action === "update" && !isDrift && rows.length === 0) notes.push(NO_DIFFERENCE);
  if (computed.length > 0) rows.push({ sign: " ", depth: 0, label: "", note: `known after apply: ${list(computed)}` });
  return { rows, notes, isCosmetic };
}

function remarkOf({ deposed, previousAddress, isImport, document, kind }: ResourceChange): string {
  const importing = nodeAt(document, ["change", "importing"]);
  const source = memberOf(importing, "id") ?? memberOf(importing, "identity");
  const id = kind === "delete" || kind === "forget" ? nodeAt(document, ["change", "before", "id"]) : undefined;
  return [
    deposed && `deposed object ${deposed}`,
    previousAddress && `moved from ${previousAddress}`,
    isImport && `import${source ? ` of ${printValue(source)}` : ""}`,
    stringAt(id) && !hiddenText(id) && `id ${printValue(id as Json)}`,
  ]
    .filter(Boolean)
    .join(", ");
}

function entryOf(
  change: ResourceChange,
  kind: Kind,
  verb: string,
  { rows, notes, isCosmetic }: Pick<Entry, "rows" | "notes" | "isCosmetic">,
): Entry {
  const { address, parsedAddress } = change;
  const also = [...(change.isImport ? ["import" as const] : []), ...(change.previousAddress ? ["move" as const] : [])];
  const module = parsedAddress.modules.map(({ name }) => `module.${name}`).join(".");
  return {
    kind,
    verb,
    title: address,
    block: configAddress(parsedAddress),
    module,
    type: parsedAddress.type,
    instances: [{ address, remark: remarkOf(change), isDeposed: change.deposed !== undefined, also }],
    rows,
    notes,
    isCosmetic,
  };
}

/** Gives `undefined` for what does not change. */
export function explainChange(change: ResourceChange, around: Surroundings): Entry | undefined {
  const [kind, verb] = VERBS[change.kind] ?? [];
  if (!kind || !verb) return undefined;
  const { rows, notes, isCosmetic } = describe(change, around, false);
  const forcing = change.replacePaths.map((path) => printPath(path));
  const why = [
    REASONS[change.reason],
    kind === "replace" && forcing.length > 0 && `The provider cannot update ${list(forcing)}.`,
    change.deposed && "It was left over when a replacement failed.",
    kind === "other" && `The actions are: ${change.actions.join(", ")}.`,
    stringAt(change.document, "change", "generated_config") && "Its configuration is generated.",
  ].filter((note) => typeof note === "string" && note !== "") as string[];
  return entryOf(change, kind, isCosmetic ? `${verb}, and the change is only cosmetic` : verb, {
    rows,
    notes: [...why, ...notes],
    isCosmetic,
  });
}

export function explainDrift(change: ResourceChange, around: Surroundings): Entry {
  const [kind, verb]: [Kind, string] =
    change.action === "delete"
      ? ["delete", "was deleted"]
      : change.action === "no-op"
        ? ["move", "has moved"]
        : ["update", "has changed"];
  return entryOf(change, kind, verb, { ...describe(change, around, true), isCosmetic: false });
}

/** The rows of an output, or of anything else that has one value. */
export function explainValue(
  name: string,
  { action, before, after }: Pick<Change, "action" | "before" | "after">,
  book: RuleBook,
): Row[] {
  const writer = new RowWriter((document) => book.rulesFor("output", name, document));
  if (action === "create" || action === "delete")
    writer.whole(action === "create" ? "+" : "-", printPath([name]), action === "create" ? after : before);
  else writer.change(printPath([name]), before, after);
  return writer.rows.length > 0
    ? writer.rows
    : [{ sign: "~", depth: 0, label: printPath([name]), note: "only its type or sensitivity changes" }];
}
