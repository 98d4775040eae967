// Renames within a test file or a mock file. Each `run` block may test another module.
import { unwrap } from "../../core/hcl/index.ts";
import { type Block, type ConfigFile, findArgument, findBlocks, findString, type Item } from "../decode/index.ts";
import { type Reference, referencesAt, type Site, sitesIn } from "../modules/index.ts";
import { readAddresses, renameAddresses } from "./rename-addresses.ts";
import { placeOfItem, placeOfNode, type RenameEdits } from "./rename-edits.ts";
import { declarationsIn } from "./rename-names.ts";
import { renameOutputs } from "./rename-outputs.ts";
import type { Folder } from "./rename-project.ts";
import { renameReference, renameSubject } from "./rename-references.ts";

/** `home` is the module in which the tests are run. */
export function renameInTests(file: ConfigFile, home: Folder, edits: RenameEdits): void {
  new TestFile(file, home, edits).rename();
}

class TestFile {
  private readonly file: ConfigFile;
  private readonly edits: RenameEdits;
  /** The module of each run, by the run's name, if it is local. */
  private readonly runs = new Map<string, Folder | undefined>();
  /** The modules that the blocks outside any run apply to. */
  private readonly tested: readonly Folder[];
  private readonly declared = new Map<Folder, ReadonlySet<string>>();

  constructor(file: ConfigFile, home: Folder, edits: RenameEdits) {
    this.file = file;
    this.edits = edits;
    for (const { labels, body } of findBlocks(file.body, "run")) {
      const [other] = findBlocks(body, "module");
      this.runs.set(labels[0] ?? "", other ? home.at(findString(other.body, "source")) : home);
    }
    this.tested = this.runs.size === 0 ? [home] : [...new Set(this.runs.values())].filter((each) => each !== undefined);
  }

  rename(): void {
    for (const block of findBlocks(this.file.body, "variable")) this.renameShared(block.labels[0] ?? "", block);
    for (const site of sitesIn(this.file.body.items)) {
      const { argument, blocks } = site;
      const [top, block] = [blocks[0], blocks.at(-1)];
      const folder = top?.type === "run" ? this.runs.get(top.labels[0] ?? "") : undefined;
      const folders = top?.type !== "run" ? this.tested : folder ? [folder] : [];
      if (block?.type === "variables" && block === top) this.renameShared(argument.name, argument);
      else if (block?.type === "variables" && folder === this.edits.target)
        this.edits.use(`var.${argument.name}`, () => placeOfItem(argument));
      const references = referencesAt(site);
      if (block && references.some(({ role }) => role === "address")) this.renameTarget(site, block, folders);
      for (const reference of references) if (reference.role !== "address") this.renameUse(reference, folder);
    }
  }

  /** A variable that the file gives to all its runs. */
  private renameShared(name: string, item: Item): void {
    if (!this.tested.includes(this.edits.target)) return;
    this.edits.use(`var.${name}`, () => placeOfItem(item));
    this.refuseIfShared(`var.${name}`, item, this.tested);
  }

  private refuseIfShared(address: string, item: Item, folders: readonly Folder[]): void {
    const renaming = this.edits.byOld.get(address);
    const isShared = (folder: Folder): boolean =>
      folder !== this.edits.target && [address, renaming?.to ?? ""].some((each) => this.declares(folder, each));
    if (!renaming || !folders.some(isShared)) return;
    const detail = "Another module that this file runs declares the old or the new name. Move it into the run blocks.";
    this.edits.refuse("This applies to several modules", detail, placeOfItem(item));
  }

  /** The `target` of an override or of a plan, and the outputs that an override gives to the target. */
  private renameTarget({ argument }: Site, { body }: Block, folders: readonly Folder[]): void {
    const { edits } = this;
    const outputs = findArgument(body, "outputs");
    const given = outputs && unwrap(outputs.written);
    for (const folder of folders) {
      renameAddresses(argument, folder, edits);
      const [parts = []] = readAddresses(argument, folder, edits);
      if (folder === edits.target && parts[0]) this.refuseIfShared(parts[0].address, argument, folders);
      if (!outputs || given?.kind !== "object" || parts.at(-1)?.callee !== edits.target) continue;
      const within = outputs.written.kind === "embedded" ? outputs.written : undefined;
      for (const { key } of given.entries)
        if (key.kind === "string") edits.use(`output.${key.value}`, () => placeOfNode(outputs.source, key, within));
    }
  }

  /** `folder` is the module of the run that the reference is in. */
  private renameUse(reference: Reference, folder: Folder | undefined): void {
    const { edits } = this;
    const { subject, traversal, site } = reference;
    if (!subject) return;
    if (traversal.root === "run") {
      if (edits.renamesOutputs && this.runs.get(subject.name) === edits.target)
        renameOutputs(reference, "instance", edits);
    } else if (subject.kind === "variable") {
      // An assertion sees the variables of its own module first, and then those of the file.
      const isOfOther =
        folder !== undefined &&
        folder !== edits.target &&
        site.blocks.at(-1)?.type !== "variables" &&
        this.declares(folder, subject.address);
      if (!isOfOther && this.tested.includes(edits.target)) renameSubject(reference, edits);
    } else if (folder) renameReference(reference, folder, edits);
  }

  private declares(folder: Folder, address: string): boolean {
    const declared = this.declared.get(folder) ?? new Set(declarationsIn(folder.module).map(([each]) => each));
    this.declared.set(folder, declared);
    return declared.has(address);
  }
}
