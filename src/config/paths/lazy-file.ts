import type { Source } from "../../core/diagnostics/index.ts";
import { type ParsedFile, parseFile, roleOf } from "../decode/index.ts";

/** A file that is parsed when its syntax tree is first needed. */
export class LazyFile {
  readonly source: Source;
  parsed: ParsedFile | undefined;

  constructor(source: Source) {
    this.source = source;
  }

  parse(): ParsedFile {
    this.parsed ??= parseFile(this.source, roleOf(this.source));
    return this.parsed;
  }
}
