// A module as it will be once its translations are written, which can still be edited.
import { basename, join, resolve } from "node:path";
import type { Translation } from "../../config/convert/index.ts";
import { type DecodeOptions, decodeModule, isEngineFile, type Module } from "../../config/decode/index.ts";
import { type FileSystem, listEngineFiles, ModuleTree, tryRead } from "../../config/modules/index.ts";
import { Source } from "../../core/diagnostics/index.ts";
import { DISK } from "../../files/index.ts";

export class Draft {
  readonly directory: string;
  /** The disk, with the draft's files in place of their sources. */
  readonly fileSystem: FileSystem;
  private readonly options: DecodeOptions;
  private readonly all: Translation[];
  /** The files that will be written, by their names. */
  private readonly texts = new Map<string, Source>();

  constructor(directory: string, translations: readonly Translation[], options: DecodeOptions) {
    this.directory = directory;
    this.options = options;
    this.all = [...translations];
    for (const { name, text } of translations.flatMap(({ to }) => to))
      this.texts.set(basename(name), new Source(join(directory, basename(name)), text));
    const replaced = new Set(translations.flatMap(({ from }) => from.map(({ source }) => basename(source.name))));
    const kept = DISK.list(directory).filter((name) => isEngineFile(name) && !replaced.has(name));
    const names = [...new Set([...kept, ...this.texts.keys()])];
    this.fileSystem = {
      ...DISK,
      list: (path) => (resolve(path) === resolve(directory) ? names : DISK.list(path)),
      read: (path) => (this.isWritten(path) ? (this.texts.get(basename(path)) as Source) : DISK.read(path)),
    };
  }

  get translations(): Translation[] {
    const edited = ({ name }: Source): Source => new Source(name, (this.texts.get(basename(name)) as Source).text);
    return this.all.map(({ from, to }) => ({ from, to: to.map(edited) }));
  }

  isWritten(path: string): boolean {
    return this.texts.has(basename(path)) && resolve(path, "..") === resolve(this.directory);
  }

  decode(): Module {
    const { fileSystem, directory } = this;
    const sources = listEngineFiles(fileSystem, directory).map((path) => tryRead(fileSystem, path).source);
    return decodeModule(new ModuleTree(fileSystem).read(directory, sources), this.options);
  }

  /** Gives one of the module's files a new text. One that needed no translation is then written too. */
  edit(source: Source, text: string): void {
    const edited = new Source(source.name, text);
    if (!this.isWritten(source.name))
      this.all.push({ from: decodeModule({ files: [source] }, this.options).files, to: [edited] });
    this.texts.set(basename(source.name), edited);
  }
}
