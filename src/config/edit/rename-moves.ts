// The `moved` blocks that a renaming needs.
//
// Those that are there keep their names, and the new one continues their chain. Rewriting `x -> old` as `x -> new`
// beside `old -> new` would move two objects to one address, which the engine refuses.
import { appendTo } from "../../core/collections/index.ts";
import { error, type Source } from "../../core/diagnostics/index.ts";
import { findArgument, findString, locateItem } from "../decode/index.ts";
import { isSatisfiable } from "../schema/index.ts";
import { type AddressPart, readAddresses } from "./rename-addresses.ts";
import type { RenameEdits } from "./rename-edits.ts";
import { declarationsIn, isInState, type Renaming } from "./rename-names.ts";
import type { Folder } from "./rename-project.ts";
import { blocksIn } from "./rename-references.ts";

/** A `moved` block that is there. */
interface Move {
  readonly from: readonly AddressPart[];
  readonly to: readonly AddressPart[];
}

/** A part of one of a move's addresses that is in the target. */
interface Mention {
  readonly move: Move;
  readonly end: "from" | "to";
  readonly part: AddressPart;
  /** The move is of all of that object, and not of one instance or of something within it. */
  readonly isWhole: boolean;
}

/** By the address in the target. */
type History = ReadonlyMap<string, readonly Mention[]>;

/** Mends the moves in some folders, and gives the moves that each file must gain. */
export function planMoves(folders: readonly Folder[], edits: RenameEdits): Map<Source, Renaming[]> {
  const added = new Map<Source, Renaming[]>();
  if (!edits.renamings.some(isInState)) return added;
  refuseOldEngines(edits);
  const history = readHistory(folders, edits);
  const unrecorded = new Set(edits.renamings.filter((each) => isInState(each) && !mendHistory(each, history, edits)));
  const { module } = edits.target;
  const overrides = new Set(module.files.filter(({ role }) => role.isOverride).map(({ source }) => source));
  // Each file that declares it gets the block, since an engine reads only one of two twins.
  for (const [address, { source }] of declarationsIn(module)) {
    const renaming = edits.byOld.get(address);
    if (renaming && unrecorded.has(renaming) && !overrides.has(source)) appendTo(added, source, renaming);
  }
  return added;
}

function refuseOldEngines({ target, diagnostics }: RenameEdits): void {
  for (const { body } of blocksIn(target).filter(({ type }) => type === "terraform")) {
    const [argument, constraint] = [findArgument(body, "required_version"), findString(body, "required_version")];
    if (!argument || constraint === undefined || isSatisfiable([constraint, ">= 1.1.0"])) continue;
    const detail = "Without a moved block, the new name would destroy the object. Allow Terraform 1.1 or later.";
    diagnostics.push(error("edit/refused", "This version has no moved blocks", detail, locateItem(argument)));
  }
}

function readHistory(folders: readonly Folder[], edits: RenameEdits): History {
  const history = new Map<string, Mention[]>();
  for (const folder of folders)
    for (const { body } of blocksIn(folder).filter(({ type }) => type === "moved")) {
      const read = (name: string): AddressPart[] => {
        const argument = findArgument(body, name);
        return argument ? readAddresses(argument, folder, edits).flat() : [];
      };
      const move = { from: read("from"), to: read("to") };
      const hasKey = move.from.at(-1)?.hasKey || move.to.at(-1)?.hasKey;
      for (const end of ["from", "to"] as const)
        for (const part of move[end].filter((each) => each.folder === edits.target))
          appendTo(history, part.address, { move, end, part, isWhole: !hasKey && part === move[end].at(-1) });
    }
  return history;
}

/** The whole moves that start at an address. */
function movesFrom(address: string, history: History): Move[] {
  return (history.get(address) ?? []).filter(({ end, isWhole }) => end === "from" && isWhole).map(({ move }) => move);
}

/** The addresses that the object had after its new one, if it had that before, and has only been renamed since. */
function namesSince({ from, to }: Renaming, history: History): string[] | undefined {
  const names = new Set<string>();
  for (let address = to; address !== from; ) {
    const moves = movesFrom(address, history);
    const next = moves[0]?.to[0]?.address;
    const isRenaming = (move: Move): boolean =>
      move.from.length === 1 && move.to.length === 1 && move.to[0]?.address === next;
    if (next === undefined || names.has(next) || !moves.every(isRenaming)) return undefined;
    names.add(next);
    address = next;
  }
  return [...names];
}

/** Tells whether the history now records the renaming, or else stands in its way. */
function mendHistory(renaming: Renaming, history: History, edits: RenameEdits): boolean {
  const { from, to, oldName, newName } = renaming;
  const refuse = ({ place }: AddressPart, summary: string): true => {
    const detail = "Choose another name, or remove this block once every state has been through it.";
    edits.refuse(summary, detail, place);
    return true;
  };
  const [competing] = movesFrom(from, history).flatMap((move) => move.from.slice(-1));
  if (competing) return refuse(competing, `${from} is moved elsewhere already`);
  const mentions = history.get(to) ?? [];
  if (!mentions[0]) return false;
  const since = namesSince(renaming, history);
  const prefix = to.slice(0, -newName.length);
  if (!since?.[0]?.startsWith(prefix)) return refuse(mentions[0].part, `${to} is part of another move`);
  // A state that still has the first name would no longer pass through these moves.
  const partial = since.flatMap((name) => history.get(name) ?? []).find((each) => each.end === "from" && !each.isWhole);
  if (partial) return refuse(partial.part, `A part was moved since the name was ${to}`);
  const firstMoves = movesFrom(to, history);
  const sources = new Set(firstMoves.map((move) => move.from[0]?.place.source));
  const readByBoth = edits.target.indexes.every(({ files }) => files.some(({ source }) => sources.has(source)));
  if (!readByBoth) return refuse(mentions[0].part, "Only one engine reads this move");
  // The chain x -> a -> b -> c becomes x -> b -> c -> a. A state at any of its names ends up at a, and there is no cycle.
  const second = since[0].slice(prefix.length);
  for (const { end, isWhole, part } of mentions)
    if (end === "to" && isWhole) edits.replace(part.place, newName, second);
  for (const move of firstMoves) {
    for (const { place } of move.from) edits.replace(place, newName, oldName);
    for (const { place } of move.to) edits.replace(place, second, newName);
  }
  return true;
}
