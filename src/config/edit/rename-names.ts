// What is to be renamed, and whether the new name may be used.
import { type Diagnostic, didYouMean, error } from "../../core/diagnostics/index.ts";
import { asTraversal, isIdentifier, parseExpression } from "../../core/hcl/index.ts";
import { type Block, findBlocks, type Item, locateItem, type Module } from "../decode/index.ts";
import { resourceAddress, subjectOf } from "../modules/index.ts";

/** Both are references, such as `aws_s3_bucket.logs`, `var.region` or `output.id`. `to` may also be the new name alone. */
export interface RenameRequest {
  readonly from: string;
  readonly to: string;
}

export interface Renaming {
  /** `stateless` is a data source, an ephemeral resource or an action. */
  readonly kind: "resource" | "stateless" | "call" | "variable" | "local" | "output";
  /** The two addresses. */
  readonly from: string;
  readonly to: string;
  /** Their last names. */
  readonly oldName: string;
  readonly newName: string;
}

/** A `module` block uses these names itself, so no variable may have one. */
const CALL_NAMES = [
  "_",
  "count",
  "depends_on",
  "for_each",
  "ignore_nested_deprecations",
  "lifecycle",
  "locals",
  "provider",
  "providers",
  "source",
  "version",
];
const PREFIXES = new Map([
  ["variable", "var"],
  ["output", "output"],
  ["module", "module"],
]);
const RESOURCE_BLOCKS = ["resource", "data", "ephemeral", "action"];

/** Whether the state knows the object by its address, so that a new name needs a `moved` block. */
export function isInState({ kind }: Renaming): boolean {
  return kind === "resource" || kind === "call";
}

/** Every declaration in a module's files, also in overrides and in twins, with the address that it declares. */
export function declarationsIn({ files }: Module): [address: string, item: Item][] {
  const ofBlock = (block: Block): [string, Item][] => {
    const prefix = PREFIXES.get(block.type);
    if (prefix) return [[`${prefix}.${block.labels[0]}`, block]];
    if (RESOURCE_BLOCKS.includes(block.type)) return [[resourceAddress(block), block]];
    if (block.type === "check") return findBlocks(block.body, "data").flatMap(ofBlock);
    if (block.type !== "locals") return [];
    return block.body.items.flatMap((item): [string, Item][] =>
      item.kind === "argument" ? [[`local.${item.name}`, item]] : [],
    );
  };
  return files
    .filter(({ role }) => role.kind === "module")
    .flatMap(({ body }) => body.items.flatMap((item) => (item.kind === "block" ? ofBlock(item) : [])));
}

function readReference(text: string): { kind: Renaming["kind"]; address: string; name: string } | undefined {
  const { expression } = parseExpression(text);
  const traversal = expression && asTraversal(expression);
  const subject = traversal && subjectOf(traversal);
  if (!subject || subject.kind === "context" || traversal.steps.length > subject.length) return undefined;
  const { address, name } = subject;
  if (subject.kind !== "resource") return { kind: subject.kind, address, name };
  if (traversal.root === "output") return { kind: "output", address, name };
  const isManaged = traversal.root === "resource" || subject.length === 1;
  return { kind: isManaged ? "resource" : "stateless", address, name };
}

function readRenaming({ from, to }: RenameRequest): Renaming | Diagnostic {
  const old = readReference(from);
  if (!old) {
    const detail =
      "Name it as a reference with no key or attribute: aws_s3_bucket.logs, data.aws_ami.base, module.vpc, var.region, local.tags or output.id.";
    return error("edit/address", "This is nothing that can be renamed", detail);
  }
  const prefix = old.address.slice(0, -old.name.length);
  const fresh = isIdentifier(to) ? { address: prefix + to, name: to } : readReference(to);
  if (!fresh) {
    const detail = "A name starts with a letter or an underscore, and has only those, digits and dashes.";
    return error("edit/refused", "The new name is not valid", detail);
  }
  if (fresh.address !== prefix + fresh.name)
    return error("edit/refused", "Only the last name can change", `The new address must start with "${prefix}".`);
  if (old.kind === "variable" && CALL_NAMES.includes(fresh.name))
    return error("edit/refused", `No variable may be named "${fresh.name}"`, "A module block uses that name itself.");
  return { kind: old.kind, from: old.address, to: fresh.address, oldName: old.name, newName: fresh.name };
}

/** Reads the requests, and checks them against what a module declares. */
export function readRenamings(
  requests: readonly RenameRequest[],
  module: Module,
): { renamings: Renaming[]; diagnostics: Diagnostic[] } {
  const declared = new Map(declarationsIn(module));
  const renamings: Renaming[] = [];
  const diagnostics: Diagnostic[] = [];
  const used = new Set<string>();
  for (const renaming of requests.map(readRenaming)) {
    if ("severity" in renaming) {
      diagnostics.push(renaming);
      continue;
    }
    const { from, to } = renaming;
    const holder = declared.get(to);
    if (!declared.has(from)) {
      const detail = `Give the directory of the module that declares it.${didYouMean(from, [...declared.keys()])}`;
      diagnostics.push(error("edit/address", `The module does not declare ${from}`, detail));
    } else if (holder)
      diagnostics.push(error("edit/refused", `${to} is taken`, "Choose another name.", locateItem(holder)));
    else if (used.has(from) || used.has(to))
      diagnostics.push(error("edit/refused", `${used.has(from) ? from : to} is named twice`, "Name each only once."));
    else renamings.push(renaming);
    used.add(from).add(to);
  }
  return { renamings, diagnostics };
}
