import { existsSync, realpathSync } from "node:fs";
import { join } from "node:path";
import {
  type DecodeOptions,
  decodeModule,
  findBlocks,
  findString,
  type Module,
  type ModuleInput,
} from "../config/index.ts";
import { type Diagnostic, error, locatePath, warning } from "../diagnostics/index.ts";
import { compareFiles, compareModules, type Side, type Verdict, verdictOf } from "../verify/index.ts";
import { noConfiguration } from "./convert-file.ts";
import { engineFiles, isDirectory, ModuleLoader } from "./module-files.ts";
import { compareOtherFiles, Mentions } from "./other-files.ts";
import { describeFailure, readSource } from "./read.ts";
import { decodeOptions, type Input, type ReadOptions, sourceOf } from "./settings.ts";
import { Tree } from "./tree.ts";

export interface VerifyOptions extends ReadOptions {
  /** Stay out of the directories that `.gitignore`, `.terraformignore` and `.terrajsonignore` name. Default true. */
  readonly ignore?: boolean | undefined;
}

export interface VerifyResult {
  /** `unknown` is "cannot tell". */
  readonly verdict: Verdict;
  /** Each has its position in the first input as `subject`, and that in the second as `related`. */
  readonly differences: readonly Diagnostic[];
  /** What stood in the way of a verdict, and warnings. */
  readonly diagnostics: readonly Diagnostic[];
}

/** Tells whether two files, or two modules with all the modules under them, mean the same. It needs no engine. */
export function verify(first: Input, second: Input, options: VerifyOptions = {}): VerifyResult {
  const verifier = new Verifier(decodeOptions(options));
  const isTree = (input: Input): input is string => typeof input === "string" && isDirectory(input);
  const found =
    isTree(first) && isTree(second) ? verifier.trees(first, second, options) : verifier.single(first, second);
  const isDifference = ({ code }: Diagnostic): boolean => code === "verify/different";
  return {
    verdict: verdictOf(found),
    differences: found.filter(isDifference),
    diagnostics: found.filter((each) => !isDifference(each)),
  };
}

interface Subject {
  readonly name: string;
  load(): ModuleInput;
}

class Verifier {
  private readonly settings: DecodeOptions;
  private readonly loader = new ModuleLoader();
  private readonly mentions = new Mentions();
  /** The pairs of directories that are compared already, by their real paths. */
  private readonly visited = new Set<string>();
  private readonly calls: [string, string][] = [];

  constructor(settings: DecodeOptions) {
    this.settings = settings;
  }

  /** Two files, or a file and a module. */
  single(first: Input, second: Input): Diagnostic[] {
    const subjects = [first, second].map((input): Subject => {
      if (typeof input !== "string") return { name: sourceOf(input).name, load: () => ({ files: [sourceOf(input)] }) };
      return isDirectory(input) ? this.directory(input) : { name: input, load: () => this.loader.loadFile(input) };
    });
    const hasModule = [first, second].some((input) => typeof input === "string" && isDirectory(input));
    return this.pair(subjects[0] as Subject, subjects[1] as Subject, hasModule ? compareModules : compareFiles);
  }

  trees(first: string, second: string, options: VerifyOptions): Diagnostic[] {
    const [left, right] = [new Tree(first, options), new Tree(second, options)];
    const [lefts, rights] = [left, right].map(
      (tree) =>
        new Map(tree.modules().map((each) => [each.relative, { name: each.path, load: () => tree.load(each, true) }])),
    );
    const paths = new Set([...(lefts?.keys() ?? []), ...(rights?.keys() ?? [])]);
    if (paths.size === 0) throw noConfiguration();
    const found = [...paths].flatMap((path) =>
      this.modules(
        lefts?.get(path) ?? this.directory(join(first, path)),
        rights?.get(path) ?? this.directory(join(second, path)),
      ),
    );
    // A called module counts even where it is ignored or lies outside the trees. The list grows as it is read.
    for (const [from, to] of this.calls) {
      const absent = [from, to].filter((path) => !existsSync(path));
      if (absent.length === 1)
        found.push(
          warning(
            "verify/cannot-tell",
            "A called module was not compared",
            "It exists on one side only.",
            locatePath(absent[0] as string),
          ),
        );
      if (absent.length > 0 || realpathSync(from) === realpathSync(to)) continue;
      for (const diagnostic of this.modules(this.directory(from), this.directory(to))) found.push(diagnostic);
    }
    return [...found, ...compareOtherFiles(left.directories, right.directories, this.mentions)];
  }

  private directory(path: string): Subject {
    return {
      name: path,
      load: () => (existsSync(path) ? this.loader.load(path, engineFiles(path).map(readSource)) : { files: [] }),
    };
  }

  private modules(first: Subject, second: Subject): Diagnostic[] {
    const key = [first, second].map(({ name }) => (existsSync(name) ? realpathSync(name) : name)).join("\0");
    if (this.visited.size === this.visited.add(key).size) return [];
    return this.pair(first, second, (left, right) => {
      for (const { source } of [...left.files, ...right.files]) this.mentions.add(source.text);
      const sources = left.files
        .flatMap(({ body }) => findBlocks(body, "module"))
        .map(({ body }) => findString(body, "source") ?? "");
      for (const source of new Set(sources))
        if (/^\.\.?\//.test(source)) this.calls.push([join(first.name, source), join(second.name, source)]);
      return compareModules(left, right);
    });
  }

  private pair(first: Subject, second: Subject, compare: (left: Side, right: Side) => Diagnostic[]): Diagnostic[] {
    try {
      const inputs = [first.load(), second.load()];
      const own = inputs.map((input) => decodeModule(input, this.settings));
      // One engine judges both. If either is for OpenTofu, that is the one.
      const engine = own.find((module) => module.engine.name === "opentofu")?.engine;
      const [left, right] = own.map((module, at): Side => {
        const decoded: Module =
          !engine || module.engine === engine
            ? module
            : decodeModule(inputs[at] as ModuleInput, { ...this.settings, engine });
        return { module: decoded, files: decoded.files, name: (at === 0 ? first : second).name };
      }) as [Side, Side];
      const kinds = new Set([...left.files, ...right.files].map(({ role }) => role.kind));
      if (compare !== compareFiles || kinds.size === 1) return compare(left, right);
      return [
        {
          ...error("verify/different", "The two are different kinds of file", "", locatePath(first.name)),
          related: locatePath(second.name),
        },
      ];
    } catch (thrown) {
      return [describeFailure(thrown, first.name)];
    }
  }
}
