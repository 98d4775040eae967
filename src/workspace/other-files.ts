import { existsSync, lstatSync, readFileSync, readlinkSync, statSync } from "node:fs";
import { basename, join, sep } from "node:path";
import { isEngineFile } from "../config/index.ts";
import { type Diagnostic, error, locatePath } from "../diagnostics/index.ts";
import { accessing } from "./read.ts";
import type { Tree } from "./tree.ts";
import { type Entry, walk } from "./walk.ts";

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

function otherFiles(tree: Tree): Map<string, Entry> {
  const isOther = (entry: Entry): boolean => !isEngineFile(entry.name) || tree.isData(entry);
  return new Map(
    tree.directories.flatMap(({ relative, entries }) =>
      entries.filter(isOther).map((entry) => [join(relative, entry.name), entry]),
    ),
  );
}

function haveSameContent(left: string, right: string): boolean {
  const [first, second] = [left, right].map((path) => (existsSync(path) ? statSync(path) : undefined));
  if (first?.isFile() && second?.isFile())
    return first.size === second.size && accessing(left, () => readFileSync(left).equals(readFileSync(right)));
  const targets = [left, right].map((path) =>
    lstatSync(path, { throwIfNoEntry: false })?.isSymbolicLink() ? join(readlinkSync(path), ".", "/") : path,
  );
  return (first !== undefined && first.ino === second?.ino) || targets[0] === targets[1];
}

/** A doubt if two files that are no configuration differ. */
export function compareContent(left: string, right: string): Diagnostic[] {
  if (haveSameContent(left, right)) return [];
  return [
    {
      ...error("verify/cannot-tell", "A file that the configuration may read differs", "", locatePath(left)),
      related: locatePath(right),
    },
  ];
}

/** Doubts about every file that differs between two directories of data. */
export function compareDirectories(left: string, right: string): Diagnostic[] {
  const paths = [left, right].flatMap((root) =>
    walk(root, { ignore: false }).flatMap(({ relative, entries }) => entries.map(({ name }) => join(relative, name))),
  );
  return [...new Set(paths)].flatMap((path) => compareContent(join(left, path), join(right, path)));
}

/** Doubts about the files that are no configuration, such as templates and scripts, where they differ and may be used. */
export function compareOtherFiles(left: Tree, right: Tree, mentions: Mentions): Diagnostic[] {
  const [lefts, rights] = [otherFiles(left), otherFiles(right)];
  return [...new Set([...lefts.keys(), ...rights.keys()])].flatMap((path) => {
    const [first, second] = [lefts.get(path), rights.get(path)];
    const present = (first ?? second) as Entry;
    const isNamed = (first ? left : right).references.has(present.path);
    if (first && second) return isNamed || mentions.mayUse(path) ? compareContent(first.path, second.path) : [];
    if (!isNamed && (present.isIgnored || !mentions.mayUse(path))) return [];
    return [
      error(
        "verify/cannot-tell",
        `A file that the configuration may read is only in the ${first ? "first" : "second"}`,
        "",
        locatePath(present.path),
      ),
    ];
  });
}
