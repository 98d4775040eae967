import { existsSync, realpathSync } from "node:fs";
import { join, resolve } from "node:path";
import { type DecodeOptions, decodeModule, hiddenFiles, type Module, type ModuleInput } from "../config/index.ts";
import { type Diagnostic, error, locatePath } from "../diagnostics/index.ts";
import { TERRAFORM } from "../schema/index.ts";
import { compareFiles, compareModules, type Side, type Verdict, verdictOf } from "../verify/index.ts";
import { noConfiguration } from "./convert-file.ts";
import { engineFiles, isDirectory, ModuleLoader } from "./module-files.ts";
import { compareContent, compareDirectories, compareOtherFiles, Mentions } from "./other-files.ts";
import { describeFailure, readSource } from "./read.ts";
import { findReferences, isWithin, type Reference } from "./references.ts";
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
  private readonly named: [from: string, to: string, Reference][] = [];
  /** The absolute paths of the files and directories in the first tree. */
  private walked = new Set<string>();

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
        new Map(
          tree
            .modules()
            .map((each) => [
              each.relative,
              { name: each.path, load: () => tree.load(each, (entry) => !tree.isData(entry)) },
            ]),
        ),
    );
    this.walked = new Set(left.directories.flatMap((each) => [each, ...each.entries].map(({ path }) => resolve(path))));
    const paths = new Set([...(lefts?.keys() ?? []), ...(rights?.keys() ?? [])]);
    if (paths.size === 0) throw noConfiguration();
    const found = [...paths].flatMap((path) =>
      this.modules(
        lefts?.get(path) ?? this.directory(join(first, path)),
        rights?.get(path) ?? this.directory(join(second, path)),
      ),
    );
    // What a module names counts even where it is ignored or lies outside the trees. The list grows as it is read.
    for (const [from, to, reference] of this.named) {
      for (const diagnostic of this.follow(join(from, reference.path), join(to, reference.path), reference, first))
        found.push(diagnostic);
    }
    return [...found, ...compareOtherFiles(left, right, this.mentions)];
  }

  private follow(from: string, to: string, { pattern, isModule }: Reference, root: string): Diagnostic[] {
    const doubt = (detail: string): Diagnostic => ({
      ...error("verify/cannot-tell", "A path that the configuration names was not compared", detail, locatePath(from)),
      related: locatePath(to),
    });
    const present = [from, to].filter((path) => existsSync(path)).length;
    // A copy of one module is often looked at away from its siblings.
    if (present === 1)
      return [{ ...doubt("It exists on one side only."), severity: isWithin(root, from) ? "error" : "warning" }];
    if (present === 0 || realpathSync(from) === realpathSync(to)) return [];
    if (pattern) return isWithin(root, from) ? [] : [doubt("It is computed, and leads out of the two directories.")];
    const areDirectories = isDirectory(from) && isDirectory(to);
    if (areDirectories && isModule) return this.modules(this.directory(from), this.directory(to));
    if (this.walked.has(resolve(from))) return [];
    if (!areDirectories) return compareContent(from, to);
    return isWithin(from, root) ? [doubt("It leads out of the two directories.")] : compareDirectories(from, to);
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
      const references = new Map(
        left.files
          .flatMap(({ source }) => findReferences(source.text, first.name))
          .map((each) => [`${each.path}${each.pattern}${each.isModule}`, each]),
      );
      for (const reference of references.values()) this.named.push([first.name, second.name, reference]);
      return compareModules(left, right);
    });
  }

  /** A file that a `.tofu` twin hides is there for Terraform, so the modules must agree for Terraform too. */
  private asTerraform(inputs: readonly ModuleInput[], sides: readonly Side[]): Diagnostic[] {
    if (this.settings.engine || inputs.every(({ files }) => hiddenFiles(files.map(({ name }) => name)).size === 0))
      return [];
    const [left, right] = inputs.map((input, at): Side => {
      const module = decodeModule(input, { ...this.settings, engine: TERRAFORM });
      return { module, files: module.files, name: sides[at]?.name ?? "" };
    }) as [Side, Side];
    return compareModules(left, right)
      .filter(({ code }) => code === "verify/different")
      .map((each) => ({ ...each, summary: `For Terraform, ${each.summary}` }));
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
      if (compare !== compareFiles) return [...compare(left, right), ...this.asTerraform(inputs, [left, right])];
      if (kinds.size === 1) return compare(left, right);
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
