// A module at one place in a tree of calls.
import { type Diagnostic, isDiagnosticError } from "../../core/diagnostics/index.ts";
import { type Block, type DecodeOptions, findArgument, findString, type ModuleInput } from "../decode/index.ts";
import { isLocalSource } from "./installed-modules.ts";
import type { ModuleIndex } from "./module-index.ts";
import type { ModuleTree } from "./module-tree.ts";

/** A module's files, read and not yet decoded. */
export interface ReadModule extends ModuleInput {
  /** Where the sources of its calls start. For a directory of tests, that is the one above. */
  readonly directory?: string | undefined;
  /** Why some of the neighbours, by their names, have no text. */
  readonly unread?: ReadonlyMap<string, Diagnostic> | undefined;
}

/** A module that is decoded whole. All calls of its directory share it. */
export interface DecodedModule {
  readonly input: ReadModule;
  readonly index: ModuleIndex;
  readonly options: DecodeOptions;
}

export class LoadedModule {
  readonly index: ModuleIndex;
  readonly input: ReadModule;
  readonly options: DecodeOptions;
  /** The module that the first call is in. `init` records its installations there. */
  readonly root: LoadedModule;
  /** The names of the calls that lead here from the root. */
  readonly names: readonly string[];
  private readonly tree: ModuleTree;
  private readonly caller: LoadedModule | undefined;
  private readonly callees = new Map<Block, LoadedModule | "absent" | undefined>();

  constructor(tree: ModuleTree, decoded: DecodedModule, call?: { caller: LoadedModule; name: string }) {
    this.tree = tree;
    this.index = decoded.index;
    this.input = decoded.input;
    this.options = decoded.options;
    this.caller = call?.caller;
    this.root = call?.caller.root ?? this;
    this.names = call ? [...call.caller.names, call.name] : [];
  }

  /**
   * The module that a `module` block calls, or `absent` for a local directory that does not exist. It is `undefined`
   * if the source is computed, is not installed, cannot be read, or leads back to a module that is calling this one.
   */
  readonly called = (call: Block): LoadedModule | "absent" | undefined => {
    if (!this.callees.has(call)) {
      try {
        this.callees.set(call, this.find(call));
      } catch (thrown) {
        if (!isDiagnosticError(thrown)) throw thrown;
        this.callees.set(call, undefined);
      }
    }
    return this.callees.get(call);
  };

  private find({ body, labels: [name = ""] }: Block): LoadedModule | "absent" | undefined {
    const { tree, root } = this;
    const source = findString(body, "source");
    if (source === undefined || this.input.directory === undefined) return undefined;
    let directory: string | undefined;
    if (isLocalSource(source)) {
      directory = tree.findDirectory(this.input.directory, source);
      if (directory === undefined) return tree.options.mayLackModules ? undefined : "absent";
    } else {
      const version = findString(body, "version");
      if (version === undefined && findArgument(body, "version")) return undefined;
      const rootDirectory = root.input.directory ?? ".";
      const installed = tree.installed(rootDirectory, [...this.names, name].join("."), source, version);
      directory = installed && tree.findDirectory(rootDirectory, installed);
    }
    if (!directory || this.isCalledFrom(tree.fileSystem.realPath(directory))) return undefined;
    return new LoadedModule(tree, tree.decodeCalled(directory, root), { caller: this, name });
  }

  /** Whether this module, or one of those that lead to it, is in a directory. */
  private isCalledFrom(realDirectory: string): boolean {
    const own = this.tree.fileSystem.realPath(this.input.directory ?? ".");
    return own === realDirectory || this.caller?.isCalledFrom(realDirectory) === true;
  }
}
