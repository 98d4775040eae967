import { existsSync, lstatSync, readFileSync, rmSync, unlinkSync } from "node:fs";
import writeFileAtomic from "write-file-atomic";
import type { Translation } from "../convert/index.ts";
import type { Diagnostic, Source } from "../diagnostics/index.ts";
import { commonMode, describeFailure } from "./read.ts";

/** Whether a file exists with exactly this source's name and text. */
export function isWritten({ name, text }: Source): boolean {
  const stats = lstatSync(name, { throwIfNoEntry: false });
  return (
    stats?.isFile() === true && stats.size === Buffer.byteLength(text) && readFileSync(name).equals(Buffer.from(text))
  );
}

/**
 * Puts each translation in its sources' place. A source goes only once its translation is whole and
 * on disk, so a killed run loses nothing. If a step fails, the steps before it are undone.
 */
export function replaceSources(translations: readonly Translation[]): Diagnostic[] {
  const undo: (() => void)[] = [];
  let current = "";
  try {
    for (const { from, to } of translations) {
      const sources = from.map(({ source }) => source);
      for (const { name, text } of to) {
        current = name;
        const isNew = !existsSync(name);
        const original = sources.find((source) => source.name === name);
        writeFileAtomic.sync(name, text, { mode: commonMode(sources) });
        if (original) undo.push(() => writeFileAtomic.sync(name, original.text));
        else if (isNew) undo.push(() => rmSync(name));
      }
      for (const source of sources.filter((each) => !to.some(({ name }) => name === each.name))) {
        current = source.name;
        unlinkSync(source.name);
        undo.push(() => writeFileAtomic.sync(source.name, source.text, { mode: commonMode([source]) }));
      }
    }
    return [];
  } catch (thrown) {
    const diagnostics = [describeFailure(thrown, current, "write")];
    try {
      for (const step of undo.reverse()) step();
    } catch (again) {
      // Stopping here leaves each file in at least one of its two forms.
      diagnostics.push(describeFailure(again, current, "write"));
    }
    return diagnostics;
  }
}
