// A root module on disk, with the modules that it calls and the values for its variables.
import { existsSync, lstatSync, readlinkSync, realpathSync } from "node:fs";
import { isAbsolute, join, relative, resolve, sep } from "node:path";
import {
  constantOf,
  type DecodeOptions,
  decodeModule,
  fileRole,
  isLanguageNote,
  looksLikeJson,
  type Module,
  requiredProviders,
} from "../../config/decode/index.ts";
import type { Assignment, Tree } from "../../config/resolve/index.ts";
import { LOCK_FILE, parseLockFile, satisfies } from "../../config/schema/index.ts";
import { DiagnosticError, locate, Source, usageError } from "../../core/diagnostics/index.ts";
import { cleanPath } from "../../core/functions/index.ts";
import { itemsAt, parseDocument, stringAt } from "../../core/json/index.ts";
import { engineFiles, isDirectory, readSource } from "../../files/index.ts";
import { calledFiles, decodeOptions, type ReadOptions } from "../../files/trees/index.ts";
import { createHost } from "./host.ts";

export interface ResolveOptions extends ReadOptions {
  /** As `-var` and `-var-file`. Later ones win. */
  readonly variables?:
    | readonly ({ readonly name: string; readonly value: string } | { readonly file: string })[]
    | undefined;
  /** For `TF_VAR_` names, `TF_WORKSPACE` and `TF_DATA_DIR`. Default: this process's. */
  readonly env?: Readonly<Record<string, string | undefined>> | undefined;
  /** Directories that functions may read, besides the root module's. */
  readonly allowRead?: readonly string[] | undefined;
  readonly showSensitive?: boolean | undefined;
}

/** One spelling for a source as it is written and as `init` records it. */
function plainSource(source: string): string {
  return source
    .toLowerCase()
    .replace(/^\w+::|\w+:\/\/|git@|\.git(?=$|[/?])|^registry\.(?:terraform\.io|opentofu\.org)\//g, "")
    .replace(/[:/]+/g, "/");
}

/** A path that exists, without its links. It stays relative to `base` unless a link is absolute. */
function withoutLinks(path: string, base: string): string {
  return path.split("/").reduce(
    (parent, step) => {
      const next = cleanPath(`${parent}/${step}`);
      if (!lstatSync(resolve(base, next)).isSymbolicLink()) return next;
      const target = readlinkSync(resolve(base, next)).replaceAll(sep, "/");
      return withoutLinks(isAbsolute(target) ? target : `${parent}/${target}`, base);
    },
    path.startsWith("/") ? "/" : ".",
  );
}

function assignmentsIn(path: string, options: DecodeOptions): Assignment[] {
  const source = readSource(path);
  // Whatever its name, a file of variables is JSON only if it ends so.
  const named =
    fileRole(path)?.kind === "variables"
      ? source
      : new Source(`${path}.tfvars${looksLikeJson(source.text) ? ".json" : ""}`, source.text);
  const [file] = decodeModule({ files: [named] }, options).files;
  const [problem] = file?.diagnostics ?? [];
  if (problem)
    throw new DiagnosticError({ ...problem, ...(problem.subject && { subject: { ...problem.subject, source } }) });
  if (file?.notes.some(isLanguageNote))
    throw usageError("A file of variables has only assignments", "Remove its blocks.", path);
  return (file?.body.items ?? []).flatMap((item) => {
    const value = item.kind === "argument" && constantOf(item);
    return value && item.kind === "argument"
      ? [{ name: item.name, value, at: locate(source, item), ifUndeclared: "warn" as const }]
      : [];
  });
}

/** Throws a `DiagnosticError` for what cannot be read. */
export function openTree(root: string, options: ResolveOptions): { tree: Tree; assignments: Assignment[] } {
  const { env = process.env, variables = [], allowRead = [] } = options;
  if (!isDirectory(root)) throw usageError("This is not a directory", "Give the directory of a root module.", root);
  const optional = (path: string): Source | undefined => (existsSync(path) ? readSource(path) : undefined);
  const sourcesIn = (directory: string): Source[] =>
    engineFiles(directory)
      .filter((path) => fileRole(path)?.kind === "module")
      .map(readSource);
  const [files, lockSource, decoding] = [sourcesIn(root), optional(join(root, LOCK_FILE)), decodeOptions(options)];
  const lock = lockSource && parseLockFile(lockSource);
  const module = decodeModule({ files, lock, called: calledFiles(root, root, env.TF_DATA_DIR) }, decoding);
  // The engine runs within the directory, so `..` leads up from where it really is.
  const base = realpathSync(root);
  const data = resolve(base, env.TF_DATA_DIR || ".terraform");
  const manifest = itemsAt(parseDocument(optional(join(data, "modules/modules.json"))?.text ?? "").document, "Modules");
  const tree: Tree = {
    root: module,
    lock,
    host: createHost(base, [data, ...allowRead]),
    workspace: env.TF_WORKSPACE || optional(join(data, "environment"))?.text.trim() || "default",
    load(directory): Module | undefined {
      const real = resolve(base, directory);
      if (!existsSync(real) || !isDirectory(real)) return undefined;
      // Files are named from the directory as it was given, unless a link makes that name lead elsewhere.
      const spelled = join(root, relative(base, real));
      const path = existsSync(spelled) && realpathSync(spelled) === realpathSync(real) ? spelled : real;
      return decodeModule(
        {
          files: sourcesIn(path),
          lock,
          inherited: () => requiredProviders(files),
          called: calledFiles(path, root, env.TF_DATA_DIR),
        },
        { ...decoding, engine: module.engine },
      );
    },
    local: (path) => (existsSync(resolve(base, path)) ? withoutLinks(cleanPath(path), base) : cleanPath(path)),
    installed(key, source, version) {
      const entry = manifest.find((each) => stringAt(each, "Key") === key);
      const isCurrent =
        plainSource(stringAt(entry, "Source") ?? "") === plainSource(source) &&
        (!version || satisfies(stringAt(entry, "Version") ?? "", [version]));
      return isCurrent ? stringAt(entry, "Dir")?.replaceAll(sep, "/") : undefined;
    },
  };
  const isFirst = (path: string): number => Number(/(?:^|[/\\])terraform\.tfvars(?:\.json)?$/.test(path));
  const automatic = engineFiles(root)
    .filter((path) => fileRole(path)?.isAutomatic)
    .sort((left, right) => isFirst(right) - isFirst(left));
  const assignments: Assignment[] = [
    ...Object.entries(env).flatMap(([key, value]) =>
      key.startsWith("TF_VAR_") && value !== undefined
        ? [{ name: key.slice("TF_VAR_".length), value, ifUndeclared: "ignore" as const }]
        : [],
    ),
    ...automatic.flatMap((path) => assignmentsIn(path, decoding)),
    ...variables.flatMap((each) =>
      "file" in each ? assignmentsIn(each.file, decoding) : [{ ...each, ifUndeclared: "fail" as const }],
    ),
  ];
  return { tree, assignments };
}
