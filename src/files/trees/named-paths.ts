// The places on disk that the paths in a configuration may lead to.
import { dirname, isAbsolute, parse, resolve, sep } from "node:path";
import { fileRole } from "../../config/decode/index.ts";
import {
  EVERY_NAME,
  EVERY_PATH,
  GAPS,
  hasGap,
  MODULE_DIRECTORY,
  type PathUse,
  UNKNOWN_TEXT,
} from "../../config/paths/index.ts";
import { isWithin } from "../index.ts";

export interface NamedPath extends Omit<PathUse, "outline"> {
  /** The absolute path of the directory of the module that names it. */
  readonly user: string;
  /** Absolute. Of a path with gaps, this is the directory that it starts in. */
  readonly path: string;
  /** For a path with gaps: the rest of it, from `path` on. */
  readonly rest?: string;
  /** Nothing says where it starts, so `path` is a guess. */
  readonly isAdrift: boolean;
  /** It is written as an absolute path. */
  readonly isAbsolute?: boolean;
}

/** A path that no system takes. */
const MAX_LENGTH = 4096;

/** Where a use may lead. `roots` are the directories from which the engine may run the module. */
export function placesOf({ kind, outline, at }: PathUse, user: string, roots: readonly string[]): NamedPath[] {
  if (outline.length > MAX_LENGTH) return [];
  // Such a text is mostly a path in a URL or on another machine, and would match all that is here.
  if ((kind === "mention" || kind === "word") && isAbsolute(outline) && hasGap(outline)) return [];
  const anchor = outline.lastIndexOf(MODULE_DIRECTORY);
  const written = anchor === -1 ? outline : `.${outline.slice(anchor + 1)}`;
  const gap = Math.min(...GAPS.map((each) => (written + each).indexOf(each)));
  const fixed = gap === written.length ? gap : written.lastIndexOf("/", gap) + 1;
  const rest = written.slice(fixed);
  const isAdrift = written.startsWith(UNKNOWN_TEXT);
  const places = (anchor === -1 ? roots : [user]).map((base): NamedPath => {
    const path = resolve(base, written.slice(0, fixed));
    // A directory that holds the module itself is mostly where a program runs, and not something that is read whole.
    const isAround = kind === "mention" && rest === "" && isWithin(path, user);
    return {
      kind: isAround ? "word" : kind,
      at,
      user,
      path,
      ...(rest !== "" && { rest }),
      isAdrift,
      isAbsolute: isAbsolute(written),
    };
  });
  if (!isAdrift) return places;
  const isSpelledOut = kind !== "mention" && !GAPS.includes(rest.slice(-1));
  return [...places, { kind: isSpelledOut ? kind : "word", at, user, path: parse(user).root, rest, isAdrift }];
}

/** Whether the configuration leaves no doubt that it means a file which this path matches. */
export function isCertain({ kind, rest, path, isAdrift }: NamedPath, file: string): boolean {
  if (kind === "word" || kind === "module" || isAdrift) return false;
  if (rest === undefined) return path === file;
  return !rest.includes(UNKNOWN_TEXT) || fileRole(rest) !== undefined;
}

/** Whether nothing at all is known of a path, except perhaps that it starts in its own module. */
export function isBlank({ rest, path, user, isAdrift }: NamedPath): boolean {
  return (
    rest !== undefined &&
    (isAdrift || path === user) &&
    [...rest].every((char) => char === UNKNOWN_TEXT || char === "/")
  );
}

interface Prepared {
  readonly pattern: string;
  /** The text between its gaps and slashes. */
  readonly pieces: readonly string[];
}

const MAX_PREPARED = 100_000;
const preparedOutlines = new Map<string, Prepared>();

function prepared(outline: string): Prepared {
  const known = preparedOutlines.get(outline);
  if (known) return known;
  // A gap before a slash may be the directory itself, and `..` may lead anywhere.
  const pattern = outline.replace(/^.*\/\.\.\//s, `${UNKNOWN_TEXT}/`).replace(/\/(?:\.?\/)+/g, "/");
  const pieces = [...pattern]
    .map((char) => (GAPS.includes(char) ? "/" : char))
    .join("")
    .split("/");
  if (preparedOutlines.size === MAX_PREPARED) preparedOutlines.clear();
  preparedOutlines.set(outline, { pattern, pieces });
  return { pattern, pieces };
}

/** Whether a path from `NamedPath.path` fits an outline. It keeps all the ways to match at once, so it never backtracks. */
function fits(outline: string, path: string): boolean {
  const { pattern, pieces } = prepared(outline);
  // Most paths lack one of its pieces of plain text.
  if (!path.endsWith(pieces.at(-1) ?? "") || !pieces.every((piece) => path.includes(piece))) return false;
  let reached = [0];
  for (let at = 0; at < pattern.length && reached.length > 0; at++) {
    const char = pattern.charAt(at);
    const next = new Set<number>();
    if (char === EVERY_PATH || char === UNKNOWN_TEXT)
      for (let end = Math.min(...reached); end <= path.length; end++) next.add(end);
    for (const start of reached) {
      if (char === EVERY_NAME)
        for (let end = start; end <= path.length && (end === start || path[end - 1] !== "/"); end++) next.add(end);
      else if (char === path[start]) next.add(start + 1);
      if (char === "/" && (start === 0 || path[start - 1] === "/")) next.add(start);
    }
    reached = [...next];
  }
  return reached.includes(path.length);
}

/** Named paths, looked up by the files that they may lead to. */
export class NamedPaths {
  readonly all: NamedPath[] = [];
  private readonly byPath = new Map<string, Map<string, NamedPath>>();

  add(named: NamedPath): void {
    const others = this.byPath.get(named.path) ?? new Map<string, NamedPath>();
    // The same path says more when it comes from another directory.
    const key = `${named.kind} ${named.isAdrift || named.path === named.user} ${named.rest}`;
    if (others.has(key)) return;
    this.byPath.set(named.path, others.set(key, named));
    this.all.push(named);
  }

  /** Those that may mean the file at an absolute path. */
  matching(file: string, withWords: boolean = true): NamedPath[] {
    const found: NamedPath[] = [];
    for (let path = file, isTop = false; !isTop; path = dirname(path)) {
      isTop = dirname(path) === path;
      for (const named of this.byPath.get(path)?.values() ?? [])
        if ((withWords || named.kind !== "word") && leadsTo(named, file)) found.push(named);
    }
    return found;
  }
}

/** Whether a named path may mean a file, which is at or below its `path`. */
export function leadsTo({ kind, path, rest, isAbsolute: isElsewhere }: NamedPath, file: string): boolean {
  if (kind === "module") return false;
  // An absolute directory, such as /tmp, is mostly on the machine that is being set up.
  if (rest === undefined) return path === file || ((kind === "mention" || kind === "word") && !isElsewhere);
  const tail = file.slice(path.length + (path.endsWith(sep) ? 0 : 1));
  const below = sep === "/" ? tail : tail.replaceAll(sep, "/");
  return (
    below !== "" &&
    (rest === UNKNOWN_TEXT || fits(rest, below) || (kind === "mention" && fits(`${rest}/${EVERY_PATH}`, below)))
  );
}
