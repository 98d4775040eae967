// Addresses in the state, such as `module.a["k"].aws_vpc.main`, which may lead through calls into the target.
import { type Embedded, type Expression, loneInterpolation } from "../../core/hcl/index.ts";
import type { Argument } from "../decode/index.ts";
import { subjectOf } from "../modules/index.ts";
import { type NamePlace, placeOfNode, type RenameEdits } from "./rename-edits.ts";
import type { Folder } from "./rename-project.ts";

/** One call or resource of an address. */
export interface AddressPart {
  /** Within its module, such as `module.a` or `aws_vpc.main`. */
  readonly address: string;
  readonly name: string;
  readonly place: NamePlace;
  readonly hasKey: boolean;
  /** The module that declares it, and for a call the one that it leads to, if they are local. */
  readonly folder: Folder | undefined;
  readonly callee: Folder | undefined;
}

/** The parts of each address in an argument, which holds one or a list. They start in `start`. */
export function readAddresses({ written, source }: Argument, start: Folder, edits: RenameEdits): AddressPart[][] {
  return (written.kind === "tuple" ? written.items : [written]).map((node) => {
    const within: Embedded | undefined = node.kind === "embedded" ? node : undefined;
    const names = namesOf(within ? (loneInterpolation(within.inner) ?? within.inner) : node);
    const parts: AddressPart[] = [];
    let folder: Folder | undefined = start;
    for (let at = 0; at < names.length; ) {
      const [root, ...steps] = names.slice(at, at + 3);
      const subject = root && subjectOf({ root: root.name, steps });
      const last = subject && names[at + subject.length];
      if (!subject || !last) break;
      const { address, name } = subject;
      const callee: Folder | undefined = folder && subject.kind === "call" ? edits.callee(folder, name) : undefined;
      parts.push({ address, name, place: placeOfNode(source, last.node, within), hasKey: last.hasKey, folder, callee });
      folder = callee;
      at += subject.length + 1;
    }
    return parts;
  });
}

function namesOf(node: Expression, hasKey: boolean = false): { name: string; node: Expression; hasKey: boolean }[] {
  if (node.kind === "index") return namesOf(node.object, true);
  if (node.kind === "member") return [...namesOf(node.object), { name: node.name, node, hasKey }];
  return node.kind === "variable" ? [{ name: node.name, node, hasKey }] : [];
}

/** Renames what the addresses in an argument name in the target. */
export function renameAddresses(argument: Argument, start: Folder, edits: RenameEdits): void {
  for (const { folder, address, place } of readAddresses(argument, start, edits).flat())
    if (folder === edits.target) edits.use(address, () => place);
}
