import { resolve, sep } from "node:path";

/** A string that is a path: one that starts from the module, or is the first argument of a function that reads a file. */
const PATH =
  /"(?:\$\{path\.(?:module|root|cwd)\}\/|(?=\.\.?\/)|(?<=file\w{0,12}\(\s{0,40}\\?"))((?:\$\{[^{}\n]*\}|[^"\\\n])*)/g;
const INTERPOLATION = /\$\{[^{}\n]*\}/;

/** A path that a module's configuration names, such as that of a template or a local module. */
export interface Reference {
  /** From the module's directory. Of a computed path, this is the directory that it starts in. */
  readonly path: string;
  /** It is the value of a `source` argument. */
  readonly isModule: boolean;
  /** For a computed path: what the absolute paths that it may be look like. */
  readonly pattern?: RegExp;
}

/** The paths that a text names, in either syntax. It is not parsed, so a comment may add one. */
export function findReferences(text: string, directory: string): Reference[] {
  return Array.from(text.matchAll(PATH), ({ 1: path = "", index }) => {
    const isModule = /\bsource"?\s*[=:]\s*(?:"\$\{\s*\\?)?$/.test(text.slice(Math.max(index - 80, 0), index));
    const pieces = path.split(INTERPOLATION);
    if (pieces.length === 1) return { path, isModule };
    const absolute = resolve(directory, pieces.join("\0")).split("\0");
    const pattern = new RegExp(`^${absolute.map((piece) => piece.replace(/[^\w/]/g, "\\$&")).join(".*")}$`);
    return { path: (pieces[0] ?? "").replace(/[^/]*$/, ""), isModule, pattern };
  });
}

/** All the paths that the modules of a tree name. */
export class References {
  /** Absolute. */
  readonly paths = new Set<string>();
  private readonly patterns = new Map<string, RegExp>();

  add(directory: string, references: readonly Reference[]): void {
    for (const { path, pattern } of references) {
      if (pattern) this.patterns.set(pattern.source, pattern);
      else this.paths.add(resolve(directory, path));
    }
  }

  /** Whether a file may be one of them. With `byEnding`, a computed path counts only if it spells out how the name ends. */
  has(path: string, byEnding: boolean = false): boolean {
    if (this.paths.has(resolve(path))) return true;
    const candidates = [...this.patterns.values()].filter(
      ({ source }) => !byEnding || /\\\.(?:tf\w*|tofu\w*|hcl)(?:\\\.json)?\$$/.test(source),
    );
    return candidates.some((pattern) => pattern.test(resolve(path)));
  }
}

export function isWithin(root: string, path: string): boolean {
  const [outer, inner] = [resolve(root), resolve(path)];
  return inner === outer || inner.startsWith(outer.endsWith(sep) ? outer : outer + sep);
}
