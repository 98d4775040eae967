// What `--readable-names` and `--lift` do to a module's translations, after those have been verified.
import { basename, join } from "node:path";
import { readableNames, type Translation } from "../../config/convert/index.ts";
import type { DecodeOptions } from "../../config/decode/index.ts";
import { applyEdits, renameAll } from "../../config/edit/index.ts";
import { liftModule } from "../../config/lift/index.ts";
import { indexesForBothEngines } from "../../config/modules/index.ts";
import { type Diagnostic, error, hasErrors, locatePath, warning } from "../../core/diagnostics/index.ts";
import { DISK } from "../../files/index.ts";
import { type AssetMove, moveAssets } from "./asset-moves.ts";
import type { Job } from "./convert-job.ts";
import { Draft } from "./draft.ts";

export { followMoves } from "./asset-moves.ts";

export interface PolishSettings extends DecodeOptions {
  readonly readableNames?: boolean | undefined;
  readonly lift?: boolean | undefined;
}

export interface Polished {
  readonly translations: readonly Translation[];
  readonly diagnostics: readonly Diagnostic[];
  readonly moves: readonly AssetMove[];
}

export function polish(job: Job, translations: readonly Translation[], settings: PolishSettings): Polished {
  const draft = new Draft(job.directory, translations, settings);
  const generated = translations
    .flatMap(({ from }) => from)
    .filter(({ notes }) => notes.some(({ kind }) => kind === "generated"));
  const isStack = settings.readableNames === true && generated.length > 0;
  const names = isStack ? readableNames(generated, indexesForBothEngines(draft.decode())) : new Map<string, string>();
  const renamed = names.size > 0 ? renameInDraft(job, draft, names, settings) : [];
  if (hasErrors(renamed)) return { translations: [], diagnostics: renamed, moves: [] };
  const { moves, diagnostics } = isStack ? moveAssets(job, draft, settings) : { moves: [], diagnostics: [] };
  const lifted = settings.lift ? liftDraft(draft) : [];
  return { translations: draft.translations, diagnostics: [...renamed, ...diagnostics, ...lifted], moves };
}

function renameInDraft(
  job: Job,
  draft: Draft,
  names: ReadonlyMap<string, string>,
  settings: DecodeOptions,
): readonly Diagnostic[] {
  const requests = [...names].map(([from, to]) => ({ from, to }));
  const others = [join(job.directory, "tests")].filter((path) => DISK.kind(path) === "directory");
  const { files, diagnostics } = renameAll(draft.fileSystem, job.directory, requests, { ...settings, others });
  if (hasErrors(diagnostics)) return diagnostics;
  const own = new Set(job.candidates.map((path) => join(job.directory, basename(path))));
  const strangers = files.filter(({ source }) => !draft.isWritten(source.name) && !own.has(source.name));
  if (strangers.length > 0) {
    const detail =
      'It is not among the files that are being converted with the stack. Leave out --readable-names, and use "terrajson edit rename" afterwards.';
    return strangers.map(({ source }) =>
      error("edit/refused", "This file uses a name that would change", detail, locatePath(source.name)),
    );
  }
  for (const { source, text } of files) draft.edit(source, text);
  // One notice stands for those of all the names.
  const detail =
    "For a stack whose last synthesis was applied, it has only moves. Remote modules are installed anew, in the newest version that each call allows.";
  return [
    warning("edit/follow-up", 'Names have changed, so run "init" and read the plan', detail, locatePath(job.directory)),
  ];
}

function liftDraft(draft: Draft): Diagnostic[] {
  const files = liftModule(draft.decode()).filter(({ source }) => draft.isWritten(source.name));
  for (const { source, edits } of files) draft.edit(source, applyEdits(source.text, edits));
  const strings = files.reduce((sum, file) => sum + file.strings, 0);
  const skipped = files.flatMap(({ diagnostics }) => diagnostics).length;
  const at = locatePath(draft.directory);
  const notice =
    "Each document stays the same, but the string's spacing and key order change, and <, > and & become escapes. A provider that compares the text will plan an update or a replacement.";
  // Their places would be those in a text that is never written.
  const advice = 'Run "terrajson lift" on the result to see why. With --unproven it takes more.';
  return [
    ...(strings > 0 ? [warning("lift/rewritten", `JSON strings that became jsonencode: ${strings}`, notice, at)] : []),
    ...(skipped > 0
      ? [warning("lift/skipped", `JSON strings that were left as they are: ${skipped}`, advice, at)]
      : []),
  ];
}
