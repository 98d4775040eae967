// The one loader of modules: their files, their lock file, and the modules that they call.
import { type Diagnostic, DiagnosticError, type Source } from "../../core/diagnostics/index.ts";
import {
  baseName,
  type CalledFiles,
  type DecodeOptions,
  declaredProviders,
  decodeModule,
  fileRole,
  type ModuleInput,
} from "../decode/index.ts";
import { LOCK_FILE, type LockFile, parseLockFile } from "../schema/index.ts";
import { type FileSystem, isModuleFile, listEngineFiles, tryRead } from "./file-system.ts";
import { type InstalledModule, isCurrent, isLocalSource, parseInstalledModules } from "./installed-modules.ts";
import { type DecodedModule, LoadedModule, type ReadModule } from "./loaded-module.ts";
import { indexOf } from "./module-index.ts";

/** Decoded modules are kept for up to this many characters of text in all. Those used longest ago go first. */
const KEPT_TEXT = 4 * 1024 * 1024;

export interface ModuleTreeOptions {
  /** Where `init` keeps its data, from a root module. Default `.terraform`. */
  readonly dataDirectory?: string | undefined;
  /** The file system has only some modules, so nothing follows from a missing directory. Default false. */
  readonly mayLackModules?: boolean | undefined;
  /** How the caller will read a directory that it opens later, by its real path. A call then decodes it for both. */
  readonly planned?: ((realDirectory: string) => ReadModule | undefined) | undefined;
}

/** A module's input with its neighbours among its files, except those that could not be read. */
export function withNeighbours(input: ReadModule): ModuleInput {
  const { files, neighbours = [], unread } = input;
  const isUnread = ({ name }: Source): boolean => unread?.has(name) === true;
  return {
    ...input,
    files: [...files, ...neighbours.filter((each) => !isUnread(each))],
    neighbours: neighbours.filter(isUnread),
  };
}

/**
 * `read` and `readFile` keep nothing but lock files, so they suit a tree of any size. `open` also decodes and indexes,
 * and keeps the result for the calls that lead to it. One tree serves one set of `DecodeOptions`.
 */
export class ModuleTree {
  readonly fileSystem: FileSystem;
  readonly options: ModuleTreeOptions;
  private readonly locks = new Map<string, LockFile | undefined>();
  private readonly manifests = new Map<string, readonly InstalledModule[]>();
  /** By real directory, in the order of their last use. */
  private readonly kept = new Map<string, { decoded: DecodedModule; size: number; isPlanned: boolean }>();
  private keptSize = 0;

  constructor(fileSystem: FileSystem, options: ModuleTreeOptions = {}) {
    this.fileSystem = fileSystem;
    this.options = options;
  }

  /** Some files of one directory, with the rest of its module as their neighbours. `all` has the directory's paths. */
  read(
    directory: string,
    files: readonly Source[],
    all: readonly string[] = listEngineFiles(this.fileSystem, directory),
  ): ReadModule {
    const own = new Set(files.map(({ name }) => baseName(name)));
    // A directory of tests belongs to the module above it.
    const isTests = !all.some(isModuleFile) && all.some((path) => fileRole(path)?.kind === "test");
    const home = isTests ? this.fileSystem.join(directory, "..") : directory;
    const others = isTests ? listEngineFiles(this.fileSystem, home) : all.filter((path) => !own.has(baseName(path)));
    const { sources: neighbours, unread } = this.readAll(others.filter(isModuleFile));
    const lock = this.nearestLock(this.fileSystem.absolute(directory));
    return { directory: home, files, neighbours, unread, lock, called: this.calledFiles(home, home) };
  }

  /** One file. If its name makes it part of a module, the rest of that module comes along. */
  readFile(path: string): ReadModule {
    const files = [this.fileSystem.read(path)];
    return fileRole(path) ? this.read(this.fileSystem.join(path, ".."), files) : { files };
  }

  /** A root module as the engine reads it: only its own lock file counts. Throws a `DiagnosticError` for an unreadable file. */
  readRoot(directory: string): ReadModule {
    const { fileSystem } = this;
    const files = this.moduleFiles(directory).map((path) => fileSystem.read(path));
    return { directory, files, lock: this.ownLock(directory), called: this.calledFiles(directory, directory) };
  }

  /** Decodes and indexes a module with its neighbours, as the root of its calls. */
  open(input: ReadModule, options: DecodeOptions): LoadedModule {
    return new LoadedModule(this, decode(input, options));
  }

  /** Opens a directory that `planned` knows, unless a call has done so already. `read` gives its input. */
  openPlanned(directory: string, read: () => ReadModule, options: DecodeOptions): LoadedModule {
    const key = this.fileSystem.realPath(directory);
    const known = this.kept.get(key);
    return new LoadedModule(this, this.keep(key, known?.isPlanned ? known.decoded : decode(read(), options), true));
  }

  /** The module in a directory, as `root` or a module under it calls it: with the root's lock file and constraints. */
  decodeCalled(directory: string, root: LoadedModule): DecodedModule {
    const { lock, directory: rootDirectory = "." } = root.input;
    const key = this.fileSystem.realPath(directory);
    const known = this.kept.get(key);
    if (known && known.decoded.input.lock === lock && known.isPlanned) return this.keep(key, known.decoded, true);
    const planned = known ? undefined : this.options.planned?.(key);
    if (planned && planned.lock === lock) return this.keep(key, decode(planned, root.options), true);
    // Roots that require other providers, or have other lock files, give the same files other schemas.
    const inherited = [...declaredProviders(root.index.files).values()];
    const variant = JSON.stringify([key, lock && this.fileSystem.realPath(rootDirectory), inherited]);
    const shared = this.kept.get(variant)?.decoded;
    if (shared) return this.keep(variant, shared, false);
    const { sources: neighbours, unread } = this.readAll(this.moduleFiles(directory));
    const called = this.calledFiles(directory, rootDirectory);
    const input = { directory, files: [], neighbours, unread, lock, inherited: () => inherited, called };
    return this.keep(variant, decode(input, root.options), false);
  }

  /** As `decodeCalled`, by a path from the root and for the root's engine. Throws a `DiagnosticError` for an unreadable file. */
  indexAt(path: string, root: LoadedModule): DecodedModule["index"] | undefined {
    const directory = this.findDirectory(root.input.directory ?? ".", path);
    if (directory === undefined) return undefined;
    const options = { ...root.options, engine: root.index.module.engine };
    const { input, index } = this.decodeCalled(directory, new LoadedModule(this, { ...root, options }));
    const [failure] = input.unread?.values() ?? [];
    if (failure) throw new DiagnosticError(failure);
    return index;
  }

  /** The directory at a path from another, if there is one. The engine follows links first, so `..` leads up from the real one. */
  findDirectory(from: string, path: string): string | undefined {
    const { fileSystem } = this;
    const steps = path.replaceAll("\\", "/");
    const real = fileSystem.join(fileSystem.realPath(from), steps);
    if (fileSystem.kind(real) !== "directory") return undefined;
    // Files are named from the directory as it was given, unless a link makes that name lead elsewhere.
    const spelled = fileSystem.join(from, steps);
    return fileSystem.realPath(spelled) === fileSystem.realPath(real) ? spelled : real;
  }

  /** Where `init` put the module of a call such as `a.b`, from the root, if that is still the one that is asked for. */
  installed(rootDirectory: string, key: string, source: string, version: string | undefined): string | undefined {
    const entry = this.manifest(rootDirectory).find((each) => each.key === key);
    return entry && isCurrent(entry, source, version) ? entry.directory : undefined;
  }

  private manifest(rootDirectory: string): readonly InstalledModule[] {
    const { fileSystem } = this;
    const data = fileSystem.join(fileSystem.realPath(rootDirectory), this.options.dataDirectory || ".terraform");
    const path = fileSystem.join(data, "modules/modules.json");
    if (!this.manifests.has(path) && fileSystem.kind(path))
      this.manifests.set(path, parseInstalledModules(fileSystem.read(path).text));
    return this.manifests.get(path) ?? [];
  }

  /** Nothing is read until a snippet needs to know which of a call's inputs are sensitive. */
  private calledFiles(directory: string, rootDirectory: string): CalledFiles {
    const { fileSystem } = this;
    const [caller, root] = [fileSystem.absolute(directory), fileSystem.absolute(rootDirectory)];
    // Calls in several modules may share a name. Taking them all masks more, and never less.
    const installed = (name: string): (string | undefined)[] =>
      this.manifest(root)
        .filter(({ key }) => key.split(".").at(-1) === name)
        .map((entry) => this.findDirectory(root, entry.directory ?? "."));
    // Past a link, the path as it is spelled may lead to another module than the real one. Both count.
    const local = (source: string): (string | undefined)[] => [
      ...new Set([this.findDirectory(caller, source), fileSystem.join(caller, source)]),
    ];
    return (name, source) =>
      (source !== undefined && isLocalSource(source) ? local(source) : installed(name))
        .flatMap((path) => (path !== undefined && fileSystem.kind(path) === "directory" ? this.moduleFiles(path) : []))
        .map((path) => fileSystem.read(path));
  }

  private moduleFiles(directory: string): string[] {
    return listEngineFiles(this.fileSystem, directory).filter(isModuleFile);
  }

  private readAll(paths: readonly string[]): { sources: Source[]; unread: Map<string, Diagnostic> } {
    const unread = new Map<string, Diagnostic>();
    const sources = paths.map((path) => {
      const { source, failure } = tryRead(this.fileSystem, path);
      if (failure) unread.set(source.name, failure);
      return source;
    });
    return { sources, unread };
  }

  private ownLock(directory: string): LockFile | undefined {
    const path = this.fileSystem.join(directory, LOCK_FILE);
    return this.fileSystem.kind(path) && parseLockFile(this.fileSystem.read(path));
  }

  /** A child module has no lock file of its own, so the nearest one above it in its repository counts. */
  private nearestLock(directory: string): LockFile | undefined {
    const { fileSystem } = this;
    if (!this.locks.has(directory)) {
      const above = (): LockFile | undefined => {
        const parent = fileSystem.kind(fileSystem.join(directory, ".git")) ? undefined : fileSystem.parent(directory);
        return parent === undefined ? undefined : this.nearestLock(parent);
      };
      this.locks.set(directory, this.ownLock(directory) ?? above());
    }
    return this.locks.get(directory);
  }

  private keep(key: string, decoded: DecodedModule, isPlanned: boolean): DecodedModule {
    const size = decoded.index.module.files.reduce((sum, { source }) => sum + source.text.length, 0);
    this.keptSize += size - (this.kept.get(key)?.size ?? 0);
    this.kept.delete(key);
    for (const [oldest, entry] of this.kept) {
      if (this.keptSize <= KEPT_TEXT) break;
      this.kept.delete(oldest);
      this.keptSize -= entry.size;
    }
    this.kept.set(key, { decoded, size, isPlanned });
    return decoded;
  }
}

function decode(input: ReadModule, options: DecodeOptions): DecodedModule {
  return { input, options, index: indexOf(decodeModule(withNeighbours(input), options)) };
}
