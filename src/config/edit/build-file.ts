// Writes a file from nothing, for generators.
import { error, isDiagnosticError, Source } from "../../core/diagnostics/index.ts";
import { formatHcl } from "../../core/hcl/index.ts";
import { argumentSlot, blockSlot, labelCount } from "../decode/index.ts";
import { indexOf } from "../modules/index.ts";
import { printAddress } from "./address.ts";
import { problemsOf } from "./apply-operation.ts";
import type { BodyPlace } from "./body-place.ts";
import { type Draft, draftArgument, requireOpen, type Site, siteWithin } from "./drafts.ts";
import { type EditOptions, openTexts, type TextResult } from "./edit-texts.ts";
import { Refusal } from "./fit-value.ts";
import { holdsItems } from "./holds-drafts.ts";
import type { OpenFile } from "./places.ts";
import { bodyAsJson, printJson, printNativeDrafts } from "./print-drafts.ts";
import { TextStyle } from "./text-style.ts";
import { readUserMembers, type Values } from "./user-values.ts";

interface BlockParts {
  readonly type: string;
  readonly labels: readonly string[];
  readonly content: readonly Content[];
}

/** A block for `build`. No data can pass for one, since its field is private. */
export class NewBlock {
  readonly #parts: BlockParts;

  constructor(parts: BlockParts) {
    this.#parts = parts;
  }

  static partsOf(value: unknown): BlockParts | undefined {
    return typeof value === "object" && value !== null && #parts in value ? value.#parts : undefined;
  }
}

/** A block, or arguments by their names. */
export type Content = NewBlock | Values;

/** A block with its arguments and nested blocks, in the order in which they are to be written. */
export function block(type: string, labels: readonly string[], ...content: readonly Content[]): NewBlock {
  return new NewBlock({ type, labels, content });
}

/** The text of a new file, in the syntax that the ending of `filename` stands for. It is read back before it is returned. */
export function build(filename: string, content: readonly Content[], options: EditOptions = {}): TextResult {
  const syntax = filename.endsWith(".json") ? "json" : "hcl";
  const empty = openTexts([{ filename, text: syntax === "json" ? "{}" : "" }], options);
  const [file] = empty.files as [OpenFile];
  const [{ shape, findOwner }] = empty.rootOf(file) as [BodyPlace];
  const path: string[] = [];
  try {
    const drafts = draftContent({ shape, syntax, findOwner, types: [], shown: () => undefined }, content, path);
    const style = new TextStyle({ text: "" });
    const text =
      syntax === "json"
        ? `${printJson(bodyAsJson(drafts), style, { indent: "", isInline: false })}\n`
        : formatHcl(printNativeDrafts(drafts, style, ""));
    const built = empty.withSources(new Map([[file, new Source(filename, text)]]));
    const [root] = built.rootOf(built.files[0] as OpenFile);
    const model = built.decoded();
    const [problem] = [...problemsOf(built), ...(model && !file.role.isOverride ? indexOf(model).diagnostics : [])];
    if (problem) throw new Refusal("unfit", `The engine would reject it. ${problem.summary}. ${problem.detail}`);
    if (!root || !holdsItems(root, drafts)) throw new Refusal("unfit", "Read back, it would not have these values.");
    return { text, diagnostics: [] };
  } catch (thrown) {
    if (isDiagnosticError(thrown)) return { text: undefined, diagnostics: [thrown.diagnostic] };
    if (!(thrown instanceof Refusal)) throw thrown;
    const summary = `Cannot build ${path.length > 0 ? printAddress(path) : "the file"}`;
    return { text: undefined, diagnostics: [error("edit/refused", summary, thrown.message)] };
  }
}

/** `path` follows the work, so that after a refusal it tells where that was. */
function draftContent(site: Site, content: readonly Content[], path: string[]): Draft[] {
  const kinds = new Map<string, Draft["kind"]>();
  const at = (names: readonly string[], draft: () => Draft): Draft => {
    path.push(...names);
    const made = draft();
    const earlier = kinds.get(made.name);
    if (earlier && (earlier === "argument" || made.kind === "argument")) throw new Refusal("unfit", "It is set twice.");
    kinds.set(made.name, made.kind);
    path.length -= names.length;
    return made;
  };
  return content.flatMap((each) => {
    const parts = NewBlock.partsOf(each);
    if (!parts) return readUserMembers(each).map(([name, value]) => at([name], () => draftArgument(site, name, value)));
    if (!Array.isArray(parts.labels) || [parts.type, ...parts.labels].some((name) => typeof name !== "string"))
      throw new Refusal("unfit", "The type and the labels of a block must be strings.");
    return at([parts.type, ...parts.labels], () => draftBlock(site, parts, path));
  });
}

function draftBlock(site: Site, { type, labels, content }: BlockParts, path: string[]): Draft {
  const { shape, syntax } = site;
  const slot = shape && blockSlot(shape, type);
  if (shape && argumentSlot(shape, type) && (!slot || syntax === "json"))
    throw new Refusal("unfit", "It is an argument, not a block.");
  if (shape && !slot) requireOpen(shape, type);
  if (slot && labelCount(slot) !== labels.length)
    throw new Refusal("unfit", `The number of its labels must be ${labelCount(slot)}.`);
  return {
    kind: "block",
    name: type,
    labels,
    slot,
    items: draftContent(siteWithin(site, type, labels), content, path),
  };
}
