// Collects the places where a name changes, and what stands in the way.
import { type Diagnostic, error, locate, type Source, type Span } from "../../core/diagnostics/index.ts";
import { type Embedded, type Expression, spanInFile } from "../../core/hcl/index.ts";
import { type Item, locateItem } from "../decode/index.ts";
import type { Renaming } from "./rename-names.ts";
import type { Folder } from "./rename-project.ts";
import type { TextEdit } from "./text-edits.ts";

/** Where one name is written, without any quotes. */
export interface NamePlace extends Span {
  readonly source: Source;
}

function unquoted(source: Source, { start, end }: Span): NamePlace {
  return source.text[start] === '"' ? { source, start: start + 1, end: end - 1 } : { source, start, end };
}

/** An argument's name, or a block's last label. */
export function placeOfItem(item: Item): NamePlace {
  return unquoted(item.source, (item.kind === "block" && item.labelSpans.at(-1)) || item);
}

/** The name at the end of `a.name`, or the text of a string or a key. `within` is the JSON string that holds the node. */
export function placeOfNode(source: Source, node: Expression, within: Embedded | undefined): NamePlace {
  const quotes = (within?.code ?? source).text[node.start] === '"' ? 1 : 0;
  const span =
    node.kind === "member"
      ? { start: node.end - node.name.length, end: node.end }
      : { start: node.start + quotes, end: node.end - quotes };
  const { start, end } = spanInFile(span, within, source.text);
  return { source, start, end };
}

export class RenameEdits {
  /** The module in which the names are declared. */
  readonly target: Folder;
  readonly renamings: readonly Renaming[];
  readonly byOld: ReadonlyMap<string, Renaming>;
  readonly byNew: ReadonlyMap<string, Renaming>;
  readonly renamesOutputs: boolean;
  readonly diagnostics: Diagnostic[] = [];
  /** By their starts, since several blocks in JSON can share one label. */
  readonly edits = new Map<Source, Map<number, TextEdit>>();

  constructor(target: Folder, renamings: readonly Renaming[]) {
    this.target = target;
    this.renamings = renamings;
    this.byOld = new Map(renamings.map((each) => [each.from, each]));
    this.byNew = new Map(renamings.map((each) => [each.to, each]));
    this.renamesOutputs = renamings.some(({ kind }) => kind === "output");
  }

  /** Notes a use of an address in the target. A use of a new address is refused, since it would gain a meaning. */
  use(address: string, findPlace: () => NamePlace): void {
    const renaming = this.byOld.get(address);
    if (renaming) this.replace(findPlace(), renaming.oldName, renaming.newName);
    else if (this.byNew.has(address)) {
      const detail = "After the renaming this would stand for the renamed object. Remove it, or choose another name.";
      this.refuse(`${address} is in use already`, detail, findPlace());
    }
  }

  replace(place: NamePlace, oldName: string, text: string): void {
    const { source, start, end } = place;
    const written = source.text.slice(start, end);
    // In quotes, a name may be spelled with escapes.
    if (written !== oldName && !written.includes("\\")) {
      this.refuse("This name cannot be rewritten", "Write it as a plain name, and run the command again.", place);
      return;
    }
    const edits = this.edits.get(source) ?? new Map<number, TextEdit>();
    this.edits.set(source, edits.set(start, { start, end, text }));
  }

  refuse(summary: string, detail: string, place: NamePlace): void {
    this.diagnostics.push(error("edit/refused", summary, detail, locate(place.source, place)));
  }

  /** The local module that a call leads to. One that leads to the target for only one engine is refused. */
  callee(caller: Folder, name: string): Folder | undefined {
    const callees = caller.callees(name);
    const [call] = caller.calls(name);
    if (call && callees.length > 1 && callees.includes(this.target)) {
      const detail = "A .tofu file gives it another source, so no one name suits both engines. Rename by hand.";
      this.diagnostics.push(error("edit/refused", `module.${name} has two sources`, detail, locateItem(call)));
    }
    return callees.find((each) => each !== undefined);
  }
}
