// Gives CDKTF's module assets readable folders in the copy of a tree.
import { basename, join, posix, relative } from "node:path";
import { type DecodeOptions, decodeModule, type Module } from "../../config/decode/index.ts";
import { applyEdits, type TextEdit } from "../../config/edit/index.ts";
import { ModuleTree } from "../../config/modules/index.ts";
import { addIfNew, appendTo } from "../../core/collections/index.ts";
import { type Diagnostic, locatePath, type Source, warning } from "../../core/diagnostics/index.ts";
import { quote } from "../../core/hcl/index.ts";
import { DISK, isWithin, readNeighbour } from "../../files/index.ts";
import { type Directory, engineEntries } from "../../files/trees/index.ts";
import type { Job } from "./convert-job.ts";
import type { Draft } from "./draft.ts";
import { type AssetCall, assetCalls, isFree, reasonToStay } from "./module-assets.ts";

/** An asset's folder, and where its copy goes. */
export interface AssetMove {
  readonly from: string;
  readonly to: string;
  /** The paths of all its files. */
  readonly files: readonly string[];
}

/** Points a stack's calls to the new folders, and gives the moves that must then be made. */
export function moveAssets(
  job: Job,
  draft: Draft,
  options: DecodeOptions,
): { moves: AssetMove[]; diagnostics: Diagnostic[] } {
  const stack = draft.decode();
  const assets = assetCalls(stack);
  const [moves, diagnostics]: [AssetMove[], Diagnostic[]] = [[], []];
  const edits = new Map<Source, TextEdit[]>();
  const chosen = new Set<string>();
  const decode = (directory: Directory): Module => {
    const sources = engineEntries(directory).map(({ path }) => readNeighbour(path));
    return decodeModule(new ModuleTree(DISK).read(directory.path, sources), options);
  };
  for (const [asset, calls] of assets) {
    const from = join(job.directory, asset);
    const folder = folderFor(calls, assets.size === 1);
    const to = job.out === undefined ? undefined : join(job.out, folder);
    const directories = job.within?.tree.directories.filter(({ path }) => isWithin(from, path)) ?? [];
    const findReason = (): string | undefined => {
      if (to === undefined || !job.within) return "folders move only in a copy of a directory, which --out makes";
      if (
        countMentions(stack, basename(from)) > calls.length ||
        !calls.every(({ source }) => draft.isWritten(source.source.name))
      )
        return "something other than the stack's calls names it";
      if (!addIfNew(chosen, folder.toLowerCase()) || DISK.kind(join(job.directory, folder)) || !isFree(to, from))
        return `${folder} is taken`;
      return reasonToStay(from, directories, decode);
    };
    const reason = findReason();
    if (reason !== undefined || to === undefined) {
      diagnostics.push(
        warning("convert/left-alone", "This asset keeps its folder", `The cause: ${reason}.`, locatePath(from)),
      );
      continue;
    }
    moves.push({ from, to, files: directories.flatMap(({ entries }) => entries.map(({ path }) => path)) });
    for (const {
      source: { source, written },
      steps,
    } of calls)
      appendTo(edits, source, {
        start: written.start,
        end: written.end,
        text: quote(`./${posix.join(folder, steps)}`),
      });
  }
  for (const [source, own] of edits) draft.edit(source, applyEdits(source.text, own));
  return { moves, diagnostics };
}

/** An asset that holds several modules has their own folders within it, so alone it needs no name. */
function folderFor(calls: readonly AssetCall[], isOnlyAsset: boolean): string {
  const named = calls.find(({ steps }) => steps === "") ?? (isOnlyAsset ? undefined : calls[0]);
  return named ? `modules/${named.name}` : "modules";
}

/** Wherever the hash stands, in a command or in a comment too, someone relies on the path. */
function countMentions({ files }: Module, hash: string): number {
  return files.reduce((sum, { source }) => sum + source.text.split(hash).length - 1, 0);
}

/** The job of a module within a moved asset, with its translations sent there too. */
export function followMoves(job: Job, moves: readonly AssetMove[]): Job {
  const move = moves.find(({ from }) => isWithin(from, job.directory));
  return move ? { ...job, out: join(move.to, relative(move.from, job.directory)) } : job;
}
