import { type Dirent, existsSync, readdirSync } from "node:fs";
import { join, relative, resolve, sep } from "node:path";
import ignore, { type Ignore } from "ignore";
import { isEngineFile } from "../../config/decode/index.ts";
import type { Diagnostic } from "../../core/diagnostics/index.ts";
import { ancestors, describeFailure, readSource, realPath } from "../index.ts";
import { isWorkArea, settle } from "../write/index.ts";

export interface Entry {
  readonly name: string;
  readonly path: string;
  readonly isLink: boolean;
  readonly isIgnored: boolean;
}

export interface Directory {
  readonly path: string;
  /** From the root of the walk. Empty for the root. */
  readonly relative: string;
  /** Files and symbolic links, in order of name. */
  readonly entries: readonly Entry[];
  /** The paths of its subdirectories that are ignored. */
  readonly ignored?: readonly string[];
  /** Why it could not be read. */
  readonly failure?: Diagnostic;
}

export interface WalkOptions {
  /** Whether ignore files count. Default true. */
  readonly ignore?: boolean | undefined;
  /** A directory to stay out of. */
  readonly exclude?: string | undefined;
  /** The names of directories to stay out of. */
  readonly skips?: readonly string[];
  /** Stop after this many directories, which are then those nearest to the root. */
  readonly limit?: number;
  /** The files are about to be changed, so wait for other runs, and clear what killed ones left. */
  readonly write?: boolean | undefined;
}

const IGNORE_FILES = [".gitignore", ".terraformignore", ".terrajsonignore"];

/** Version control, downloads and state. They are never converted or copied. */
const NEVER = /^(?:\.git|\.terraform|\.terragrunt-cache|terraform\.tfstate\.d)$|\.tfstate(?:\.[\w.-]+)?$/;

interface Rules {
  /** The absolute path of the directory that the patterns start from. */
  readonly base: string;
  readonly matcher: Ignore;
}

/** The directories of a tree, parents first. Symbolic links to directories are not followed, so no loop can arise. */
export function walk(root: string, options: WalkOptions = {}): Directory[] {
  const usesRules = options.ignore ?? true;
  const excluded = options.exclude === undefined ? undefined : realPath(options.exclude);
  const real = excluded === undefined ? root : realPath(root);
  const directories: Directory[] = [];
  const pending = [{ path: root, relative: "", absolute: resolve(root), inherited: usesRules ? rulesAbove(root) : [] }];
  const { limit = Infinity, skips = [] } = options;
  const take = (): (typeof pending)[number] | undefined => (limit === Infinity ? pending.pop() : pending.shift());
  for (let next = take(); next && directories.length < limit; next = take()) {
    const { path, absolute, inherited } = next;
    try {
      if (options.write) settle(path);
      const found = readdirSync(path, { withFileTypes: true }).filter(({ name }) => !isNeverCopied(name));
      found.sort((left, right) => (left.name < right.name ? -1 : 1));
      const rules = usesRules
        ? [...inherited, ...rulesIn(absolute, (name) => found.some((entry) => entry.name === name))]
        : [];
      const isIgnored = (entry: Dirent): boolean => matches(rules, join(absolute, entry.name), entry.isDirectory());
      const files = found.filter((entry) => entry.isFile() || entry.isSymbolicLink());
      const entries = files.map((entry) => ({
        name: entry.name,
        path: join(path, entry.name),
        isLink: entry.isSymbolicLink(),
        isIgnored: isIgnored(entry),
      }));
      const inner = found.filter((entry) => entry.isDirectory());
      const ignored = new Set(inner.filter(isIgnored));
      directories.push({
        path,
        relative: next.relative,
        entries,
        ignored: [...ignored].map(({ name }) => join(path, name)),
      });
      for (const { name } of inner.filter((entry) => !ignored.has(entry)).reverse()) {
        if (join(real, next.relative, name) !== excluded && !skips.includes(name))
          pending.push({
            path: join(path, name),
            relative: join(next.relative, name),
            absolute: join(absolute, name),
            inherited: rules,
          });
      }
    } catch (thrown) {
      directories.push({ path, relative: next.relative, entries: [], failure: describeFailure(thrown, path) });
    }
  }
  return directories;
}

export function isNeverCopied(name: string): boolean {
  return (NEVER.test(name) && !isEngineFile(name)) || isWorkArea(name);
}

/** The files of a directory that the engine reads. */
export function engineEntries({ entries }: Directory): Entry[] {
  return entries.filter(({ name }) => isEngineFile(name));
}

function rulesIn(base: string, exists: (name: string) => boolean): Rules[] {
  const texts = IGNORE_FILES.filter(exists).map((name) => readSource(join(base, name)).text);
  return texts.length === 0
    ? []
    : [
        {
          base,
          matcher: ignore({ ignoreCase: false, allowRelativePaths: true }).add(
            texts.join("\n").replaceAll("\ufeff", ""),
          ),
        },
      ];
}

/** The ignore files between a tree and the root of its repository. One that ignores the whole tree yields to the user, who named it. */
function rulesAbove(root: string): Rules[] {
  const chain = ancestors(root);
  if (!existsSync(join(chain.at(-1) ?? root, ".git"))) return [];
  const rules = chain
    .slice(1)
    .reverse()
    .flatMap((base) => rulesIn(base, (name) => existsSync(join(base, name))));
  return rules.filter((each) => !matches([each], resolve(root), true));
}

/** The innermost rule that speaks of a path decides. */
function matches(rules: readonly Rules[], absolute: string, isDirectory: boolean): boolean {
  for (const { base, matcher } of rules.toReversed()) {
    const { ignored, unignored } = matcher.test(
      relative(base, absolute).replaceAll(sep, "/") + (isDirectory ? "/" : ""),
    );
    if (ignored || unignored) return ignored;
  }
  return false;
}
