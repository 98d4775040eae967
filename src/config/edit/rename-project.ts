// The directories that a renaming may reach, and which of them calls which.
import type { Source } from "../../core/diagnostics/index.ts";
import {
  type Block,
  baseName,
  type DecodeOptions,
  decodeModule,
  fileRole,
  findString,
  type Module,
} from "../decode/index.ts";
import {
  type FileSystem,
  indexesForBothEngines,
  isLocalSource,
  listEngineFiles,
  type ModuleIndex,
  ModuleTree,
  tryRead,
} from "../modules/index.ts";

/** One directory, with all its files that an engine reads. There is one such object for each real directory. */
export class Folder {
  readonly path: string;
  readonly hasConfiguration: boolean;
  private readonly project: Project;
  private readonly paths: readonly string[];
  private read: ReturnType<typeof tryRead>[] | undefined;
  private decoded: { module: Module; indexes: readonly ModuleIndex[] } | undefined;
  private readonly found = new Map<string, Folder | undefined>();

  constructor(project: Project, path: string) {
    this.project = project;
    this.path = path;
    this.paths = listEngineFiles(project.fileSystem, path);
    this.hasConfiguration = this.paths.some((each) => fileRole(each)?.kind === "module");
  }

  /** A file that cannot be read has no text, and a `failure`. */
  get files(): readonly ReturnType<typeof tryRead>[] {
    this.read ??= this.paths.map((path) => tryRead(this.project.fileSystem, path));
    return this.read;
  }

  get module(): Module {
    return this.decode().module;
  }

  /** One index or, if it has `.tofu` files, one for each engine. */
  get indexes(): readonly ModuleIndex[] {
    return this.decode().indexes;
  }

  /** The `module` block of a name as each engine sees it, with overrides applied. */
  calls(name: string): Block[] {
    return this.indexes.flatMap(({ calls }) => calls.get(name) ?? []);
  }

  /** The folder that a module's source names, if it is a local path. */
  at(source: string | undefined): Folder | undefined {
    if (source === undefined || !isLocalSource(source)) return undefined;
    if (!this.found.has(source)) {
      const directory = this.project.tree.findDirectory(this.path, source);
      this.found.set(source, directory === undefined ? undefined : this.project.folder(directory));
    }
    return this.found.get(source);
  }

  /** Where a call leads for each engine. They differ only if `.tofu` files give it another source. */
  callees(name: string): (Folder | undefined)[] {
    return [...new Set(this.calls(name).map(({ body }) => this.at(findString(body, "source"))))];
  }

  isCallerOf(other: Folder): boolean {
    return this.indexes.some(({ calls }) => [...calls.keys()].some((name) => this.callees(name).includes(other)));
  }

  /** The module that its variables files are for: this one, or the nearest above. */
  get home(): Folder | undefined {
    return this.hasConfiguration ? this : this.project.above(this)?.home;
  }

  /** The module that its tests run in. A `tests` directory with a module that calls the one above runs its own. */
  get testedModule(): Folder | undefined {
    const above =
      baseName(this.project.fileSystem.absolute(this.path)) === "tests" ? this.project.above(this) : undefined;
    return above?.hasConfiguration && !this.isCallerOf(above) ? above : this.home;
  }

  private decode(): { module: Module; indexes: readonly ModuleIndex[] } {
    if (this.decoded) return this.decoded;
    const { tree, options } = this.project;
    const sources: Source[] = this.files.map(({ source }) => source);
    const module = decodeModule(tree.read(this.path, sources, this.paths), options);
    this.decoded = { module, indexes: indexesForBothEngines(module) };
    return this.decoded;
  }
}

export class Project {
  readonly fileSystem: FileSystem;
  readonly options: DecodeOptions;
  readonly tree: ModuleTree;
  /** The module in which the names are declared. */
  readonly target: Folder;
  /** Those in which uses are looked for, the target first. */
  readonly searched: ReadonlySet<Folder>;
  private readonly folders = new Map<string, Folder>();

  constructor(fileSystem: FileSystem, directory: string, others: readonly string[], options: DecodeOptions) {
    this.fileSystem = fileSystem;
    this.options = options;
    this.tree = new ModuleTree(fileSystem);
    this.target = this.folder(directory);
    this.searched = new Set([this.target, ...others.map((path) => this.folder(path))]);
  }

  folder(path: string): Folder {
    const key = this.fileSystem.realPath(path);
    const folder = this.folders.get(key) ?? new Folder(this, path);
    this.folders.set(key, folder);
    return folder;
  }

  /** The nearest searched folder above one. */
  above({ path }: Folder): Folder | undefined {
    const { fileSystem } = this;
    for (let at = fileSystem.parent(fileSystem.realPath(path)); at !== undefined; at = fileSystem.parent(at)) {
      const folder = this.folders.get(at);
      if (folder && this.searched.has(folder)) return folder;
    }
    return undefined;
  }
}
