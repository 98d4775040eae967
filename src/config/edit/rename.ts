// Renames what a module declares, in that module and in whatever uses it.
import { type Diagnostic, error, hasErrors, locatePath, type Source, warning } from "../../core/diagnostics/index.ts";
import { type ConfigFile, type DecodeOptions, isLanguageNote } from "../decode/index.ts";
import type { FileSystem } from "../modules/index.ts";
import { RenameEdits } from "./rename-edits.ts";
import { planMoves } from "./rename-moves.ts";
import { type RenameRequest, type Renaming, readRenamings } from "./rename-names.ts";
import { describeOutsideUses } from "./rename-notices.ts";
import { type Folder, Project } from "./rename-project.ts";
import { renameInModule } from "./rename-references.ts";
import { renameInTests } from "./rename-tests.ts";
import { renamedText } from "./rename-text.ts";
import { renameInVariables } from "./rename-variables.ts";

export interface RenameSettings extends DecodeOptions {
  /** The directories in which to look for callers, tests and variables files. Default none. */
  readonly others?: readonly string[] | undefined;
}

export interface Renamed {
  /** The files that change, each with its new text. Empty when there is an error. */
  readonly files: readonly { readonly source: Source; readonly text: string }[];
  readonly diagnostics: readonly Diagnostic[];
}

/** Makes all the renamings in one pass, or none. It changes no file. */
export function renameAll(
  fileSystem: FileSystem,
  directory: string,
  requests: readonly RenameRequest[],
  settings: RenameSettings,
): Renamed {
  const { target, searched } = new Project(fileSystem, directory, settings.others ?? [], settings);
  const broken = errorsIn(target, target.module.files);
  if (broken.length > 0) return { files: [], diagnostics: broken };
  const { renamings, diagnostics: refusals } = readRenamings(requests, target.module);
  if (refusals.length > 0) return { files: [], diagnostics: refusals };
  const edits = new RenameEdits(target, renamings);
  const folders = [...searched].filter((folder) => folder === target || mayUse(folder, renamings));
  for (const folder of folders) renameInFolder(folder, edits);
  const moves = planMoves(folders, edits);
  const files = folders
    .flatMap(({ module }) => module.files)
    .flatMap((file) => {
      const { source } = file;
      const own = edits.edits.get(source);
      const text = own && renamedText(file, [...own.values()], moves.get(source) ?? []);
      if (own && text === undefined) {
        const summary = "The new name would be a syntax error in this file";
        edits.diagnostics.push(error("edit/refused", summary, "Choose another name.", locatePath(source.name)));
      }
      return text === undefined ? [] : [{ source, text }];
    });
  const diagnostics = distinct(edits.diagnostics);
  if (hasErrors(diagnostics)) return { files: [], diagnostics };
  return { files, diagnostics: [...diagnostics, ...renamings.flatMap((each) => describeOutsideUses(each, target))] };
}

/** False only if a text has neither name, not even spelled with escapes. This saves decoding most of a repository. */
function mayMention({ text }: Source, renamings: readonly Renaming[]): boolean {
  // Searching for each of many names would cost more than decoding.
  if (renamings.length > 10 || text.includes("\\u")) return true;
  return renamings.some(({ oldName, newName }) => text.includes(oldName) || text.includes(newName));
}

function mayUse({ files }: Folder, renamings: readonly Renaming[]): boolean {
  // A caller can pass an output on without naming it.
  if (renamings.some(({ kind }) => kind === "output")) return true;
  return files.some(({ source, failure }) => failure !== undefined || mayMention(source, renamings));
}

function errorsIn(folder: Folder, files: readonly ConfigFile[]): Diagnostic[] {
  const unread = new Map(folder.files.map(({ source, failure }) => [source, failure]));
  return files.flatMap(({ source, diagnostics }) => unread.get(source) ?? diagnostics);
}

function renameInFolder(folder: Folder, edits: RenameEdits): void {
  const { target } = edits;
  renameInModule(folder, edits);
  const isRelated = folder === target || folder.isCallerOf(target);
  for (const file of folder.module.files) {
    const { kind } = file.role;
    const home = kind === "test" || kind === "mock" ? folder.testedModule : folder.home;
    if (kind === "variables") renameInVariables(file, folder, edits);
    else if (home && (kind === "test" || kind === "mock")) renameInTests(file, home, edits);
    const isNeeded = home === target || (isRelated && kind === "module") || edits.edits.has(file.source);
    reportUnread(folder, file, isNeeded, edits);
  }
}

/** A use may hide in what could not be decoded. That is an error in a file that `isNeeded`, and elsewhere a warning. */
function reportUnread(folder: Folder, file: ConfigFile, isNeeded: boolean, edits: RenameEdits): void {
  const { diagnostics, renamings } = edits;
  const errors = errorsIn(folder, [file]);
  if (isNeeded) for (const each of errors) diagnostics.push(each);
  else if (errors[0] && (file.source.text === "" || mayMention(file.source, renamings))) {
    const detail = `If it uses the old name, edit it by hand. The cause: ${errors[0].summary}.`;
    diagnostics.push(warning("edit/follow-up", "This file could not be searched", detail, errors[0].subject));
  }
  const skipped = file.notes.find(isLanguageNote);
  if (!skipped || !isNeeded || !mayMention(file.source, renamings)) return;
  const detail =
    'The references in it cannot be found. "terrajson check" says what is wrong, and --engine names another engine.';
  diagnostics.push(error("edit/refused", "The engine's language does not have this", detail, skipped.at));
}

function distinct(diagnostics: readonly Diagnostic[]): Diagnostic[] {
  const keyOf = ({ summary, subject }: Diagnostic): string =>
    [summary, subject?.source.name, subject?.span?.start].join();
  return [...new Map(diagnostics.map((each) => [keyOf(each), each])).values()];
}
