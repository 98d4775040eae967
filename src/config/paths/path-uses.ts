// The paths that a module's expressions name.
import type { Location, Source } from "../../core/diagnostics/index.ts";
import { type Expression, parseTemplate } from "../../core/hcl/index.ts";
import { baseName, fileRole, type ParsedFile, parseSyntax, roleOf } from "../decode/index.ts";
import type { Names } from "./evaluate-outlines.ts";
import { UNKNOWN_TEXT } from "./outline.ts";
import { entriesOf, entryValue, sectionsOf } from "./sections.ts";
import { configurationNames, type PathUse, UseFinder } from "./use-finder.ts";

export interface ModulePaths {
  readonly uses: readonly PathUse[];
  /** The sources of the modules that it calls and that are not local. */
  readonly remoteCalls: readonly Location[];
  /** It has all that a module needs: providers or settings, and something to make with them. */
  readonly isComplete: boolean;
}

/** The paths that the files of one directory name. With `withWords`, also the uses of the kind `word`, which are many. */
export function findPaths(parsed: readonly ParsedFile[], withWords: boolean): ModulePaths {
  const files = parsed.map((file) => ({ ...file, sections: sectionsOf(file) }));
  const [locals, values] = [new Map<string, Expression[]>(), new Map<string, Expression[]>()];
  const define = (all: Map<string, Expression[]>, name: string, value: Expression | undefined): void => {
    if (value) all.set(name, [...(all.get(name) ?? []), value]);
  };
  for (const { role, sections } of files) {
    for (const { type, labels, value } of sections) {
      if (role.kind === "variables") define(values, type, value);
      else if (type === "variable") define(values, labels[0] ?? "", entryValue(value, "default"));
      else if (type === "locals")
        for (const entry of entriesOf(value))
          if (entry.key.kind === "string") define(locals, entry.key.value, entry.value);
    }
  }
  const names: Names = { local: (name) => locals.get(name) ?? [], variable: (name) => values.get(name) ?? [] };
  const finder = new UseFinder(names, withWords);
  for (const { source, sections } of files) for (const section of sections) finder.section(section, source);
  const types = new Set(
    files.flatMap(({ role, sections }) => (role.kind === "module" ? sections.map(({ type }) => type) : [])),
  );
  const isComplete =
    (types.has("terraform") || types.has("provider")) && (types.has("resource") || types.has("module"));
  return { uses: finder.found(), remoteCalls: finder.remoteCalls, isComplete };
}

const NO_NAMES: Names = { local: () => [], variable: () => [] };

/** The files that a template reads. */
export function templateUses(source: Source): PathUse[] {
  const { expression } = parseTemplate(source.text);
  const finder = new UseFinder(NO_NAMES, false);
  if (expression) finder.section({ type: "locals", labels: [], value: expression }, source);
  return finder.found().filter(({ kind }) => kind !== "mention");
}

/** The configuration files that a script names outside its comments. They count as named where the script is, `at`. */
export function scriptUses({ text }: Source, at: Location): PathUse[] {
  const code = text.replace(/(?:^|[ \t])#.*/gm, "").replace(/\$\{\w+\}|\$\w+/g, UNKNOWN_TEXT);
  return [...new Set(configurationNames(code))].map((outline) => ({ kind: "mention", outline, at }));
}

/** What a Terragrunt or Stacks file may use: any file, and configuration with a name that it spells out, wherever that is. */
export function foreignUses(source: Source): PathUse[] {
  const finder = new UseFinder(NO_NAMES, true);
  for (const section of sectionsOf(parseSyntax(source, roleOf(source)))) finder.section(section, source);
  const named = finder.found().filter(({ outline }) => fileRole(outline));
  return [
    { kind: "word", outline: UNKNOWN_TEXT, at: { source } },
    ...named.map(({ outline, at }): PathUse => ({ kind: "read", outline: `${UNKNOWN_TEXT}/${baseName(outline)}`, at })),
  ];
}
