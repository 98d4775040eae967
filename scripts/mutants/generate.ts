// Seeded mutants of a module, in both syntaxes.
import { readdirSync, readFileSync } from "node:fs";
import { basename, join, posix } from "node:path";
import { fileURLToPath } from "node:url";
import { hasErrors } from "../../src/core/diagnostics/index.ts";
import { parseHcl } from "../../src/core/hcl/index.ts";
import { convert } from "../../src/entries/index.ts";
import { applyEdit, Chooser, digest } from "./edit.ts";
import { JSON_KINDS } from "./json-kinds.ts";
import { NATIVE_KINDS, sitesOf } from "./native-kinds.ts";

/** Texts by relative path. */
export type Files = Readonly<Record<string, string>>;

export interface Baseline {
  readonly name: string;
  readonly files: Files;
}

export interface Mutant {
  readonly kind: string;
  /** The file that was changed. */
  readonly file: string;
  /** What was replaced, and with what. */
  readonly change: string;
  readonly files: Files;
}

/** A module's native files, and those of the local modules that it calls. */
export function readBaseline(root: string): Baseline {
  const files: Record<string, string> = {};
  const folders = new Set(["."]);
  for (const folder of folders) {
    for (const name of readdirSync(join(root, folder)).sort()) {
      if (!name.endsWith(".tf")) continue;
      const text = readFileSync(join(root, folder, name), "utf8");
      files[posix.join(folder, name)] = text;
      for (const { node, within } of sitesOf(text).attributes) {
        const source = node.name === "source" && within[0]?.type === "module" ? node.value : undefined;
        if (source?.kind === "string" && source.value.startsWith("./")) folders.add(posix.join(folder, source.value));
      }
    }
  }
  return { name: basename(root), files };
}

/** The modules that were written for this test. */
export function ownBaselines(): Baseline[] {
  const root = fileURLToPath(new URL("../../test/cases/mutation", import.meta.url));
  return readdirSync(root)
    .sort()
    .map((name) => readBaseline(join(root, name)));
}

function toJson(text: string, filename: string): string | undefined {
  return convert(text, { filename, to: "json" }).text;
}

const KINDS = [...Object.keys(NATIVE_KINDS), ...Object.keys(JSON_KINDS)];

function mutate({ files }: Baseline, kind: string, choose: Chooser): Mutant | undefined {
  const name = choose.pick(Object.keys(files));
  const { [name]: native = "", ...others } = files;
  const inJson = JSON_KINDS[kind];
  const before = inJson ? toJson(native, name) : native;
  if (before === undefined) return undefined;
  const edit = inJson ? inJson(before, choose) : NATIVE_KINDS[kind]?.(sitesOf(before), choose);
  if (!edit) return undefined;
  const after = applyEdit(before, edit);
  // Syntax errors are too easy to find, and would flatter the result.
  if (after === before || (!inJson && hasErrors(parseHcl(after).diagnostics))) return undefined;
  // A third of the native mutants are translated. Those that JSON cannot say stay as they are.
  const json = inJson ? after : choose.below(3) === 0 ? toJson(after, name) : undefined;
  const file = json === undefined ? name : `${name}.json`;
  const brief = (text: string): string => JSON.stringify(text.slice(0, 70));
  const change = `${brief(before.slice(edit.start, edit.end))} to ${brief(edit.text)}`;
  return { kind, file, change, files: { ...others, [file]: json ?? after } };
}

/** Distinct mutants, each with one change. A larger count gives the same ones first. */
export function mutantsOf(baseline: Baseline, count: number, seed: string): Mutant[] {
  const mutants = new Map<string, Mutant>();
  for (let attempt = 0; mutants.size < count && attempt < count * 50; attempt++) {
    const choose = new Chooser(`${seed} ${baseline.name} ${attempt}`);
    const mutant = mutate(baseline, choose.pick(KINDS), choose);
    if (mutant) mutants.set(digest(mutant.files), mutant);
  }
  return [...mutants.values()];
}
