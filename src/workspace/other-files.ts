import { readFileSync, readlinkSync, statSync } from "node:fs";
import { basename, join, sep } from "node:path";
import { isEngineFile } from "../config/index.ts";
import { type Diagnostic, error, locatePath } from "../diagnostics/index.ts";
import { accessing } from "./read.ts";
import type { Directory, Entry } from "./walk.ts";

/** What the configuration of two trees says of other files: the words in its strings. */
export class Mentions {
  private readonly words = new Set<string>();
  /** Some path is computed, so it may lead to any file. */
  private readsAnyFile = false;

  add(text: string): void {
    this.readsAnyFile ||=
      /\bfileset\(|\b(?:template)?file(?:base64|exists|md5|sha\d+|base64sha\d+)?\(\s*(?!\\?"(?:\$\{path\.\w+\})?[^"$%]*"\s*[,)])/.test(
        text,
      );
    for (const [path] of text.matchAll(/(?<=["/}])[^"/\\{}\n]+(?=\\?["/])/g)) this.words.add(path);
  }

  /** Whether the configuration may use the file at a path from the root of its tree. */
  mayUse(path: string): boolean {
    const steps = path.split(sep);
    const isAside =
      steps.some((step) => step.startsWith(".")) || /^(?:README|LICEN[CS]E|CHANGELOG)/i.test(basename(path));
    return steps.some((step) => this.words.has(step)) || (this.readsAnyFile && !isAside);
  }
}

function otherFiles(directories: readonly Directory[]): Map<string, Entry> {
  return new Map(
    directories.flatMap(({ relative, entries }) =>
      entries.filter(({ name }) => !isEngineFile(name)).map((entry) => [join(relative, entry.name), entry]),
    ),
  );
}

function haveSameContent(left: Entry, right: Entry): boolean {
  const [first, second] = [left, right].map(({ path }) =>
    accessing(path, () => statSync(path, { throwIfNoEntry: false })),
  );
  if (!first?.isFile() || !second?.isFile())
    return (
      left.isLink &&
      right.isLink &&
      (first?.ino === second?.ino || join(readlinkSync(left.path), "x") === join(readlinkSync(right.path), "x"))
    );
  return (
    first.size === second.size && accessing(left.path, () => readFileSync(left.path).equals(readFileSync(right.path)))
  );
}

/** Doubts about the files that are no configuration, such as templates and scripts, where they differ and may be used. */
export function compareOtherFiles(
  left: readonly Directory[],
  right: readonly Directory[],
  mentions: Mentions,
): Diagnostic[] {
  const [lefts, rights] = [otherFiles(left), otherFiles(right)];
  return [...new Set([...lefts.keys(), ...rights.keys()])].flatMap((path) => {
    const [first, second] = [lefts.get(path), rights.get(path)];
    const present = (first ?? second) as Entry;
    if (!mentions.mayUse(path) || (first && second ? haveSameContent(first, second) : present.isIgnored)) return [];
    const summary =
      first && second
        ? "A file that the configuration may read differs"
        : `A file that the configuration may read is only in the ${first ? "first" : "second"}`;
    return [
      {
        ...error("verify/cannot-tell", summary, "", locatePath(present.path)),
        ...(first && second && { related: locatePath(second.path) }),
      },
    ];
  });
}
