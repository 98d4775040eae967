// The record that `init` keeps of the modules that it installed: modules.json.
import { itemsAt, type Json, parseDocument, stringAt } from "../../core/json/index.ts";
import { satisfiesCall } from "../schema/index.ts";

export interface InstalledModule {
  /** The names of the calls that lead to it, such as `a.b`. It is empty for the root module. */
  readonly key: string;
  readonly source: string | undefined;
  readonly version: string | undefined;
  /** Relative to the root module's, with slashes. */
  readonly directory: string | undefined;
}

/** Reads the record on disk, or its copy in a saved plan, which is a bare list. */
export function parseInstalledModules(text: string): InstalledModule[] {
  const { document } = parseDocument(text);
  const entries: readonly Json[] = document?.kind === "array" ? document.items : itemsAt(document, "Modules");
  return entries.map((entry) => ({
    key: stringAt(entry, "Key") ?? "",
    source: stringAt(entry, "Source"),
    version: stringAt(entry, "Version"),
    directory: stringAt(entry, "Dir")?.replaceAll("\\", "/"),
  }));
}

export function isLocalSource(source: string): boolean {
  return /^\.\.?[/\\]/.test(source);
}

/** Whether what was installed is still what a call asks for. */
export function isCurrent(installed: InstalledModule, source: string, version: string | undefined): boolean {
  return (
    plainSource(installed.source ?? "") === plainSource(source) &&
    (!version || satisfiesCall(installed.version ?? "", version))
  );
}

/** One spelling for a source as it is written and as `init` records it. */
function plainSource(source: string): string {
  const [place = "", ...query] = source.split("?");
  // `init` sorts the parameters and escapes their values.
  const parameters = new URLSearchParams(query.join("?"));
  parameters.sort();
  const plain = place
    .toLowerCase()
    .replace(/^\w+::|\w+:\/\/|git@|\.git(?=$|\/)|^registry\.(?:terraform\.io|opentofu\.org)\//g, "")
    .replace(/[:/]+/g, "/");
  return `${plain}?${parameters}`;
}
