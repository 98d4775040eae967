// The `source` and `version` of a module call.
import { type Diagnostic, error } from "../../core/diagnostics/index.ts";
import { type Block, findArgument, locateItem } from "../decode/index.ts";
import type { CheckContext } from "./context.ts";

const LOCAL = /^\.\.?[/\\]/;
/** `[host/]namespace/name/system`, without any subdirectory. */
const REGISTRY = /^(?:([\p{L}\d][^/@]*)\/)?[\w-]+\/[\w-]+\/[a-z\d]+$/u;
const GIT_HOSTS = ["github.com", "bitbucket.org"];

export function checkSources({ index }: CheckContext): Diagnostic[] {
  return [...index.calls.values()].flatMap(checkSource);
}

/** Checks a `module` block, in a module or in a test's run. A source may hold a token, so no message quotes it. */
export function checkSource({ body }: Block): Diagnostic[] {
  const source = findArgument(body, "source");
  if (source?.expression.kind !== "string") return [];
  const kind = kindOfSource(source.expression.value);
  if (!kind) {
    const detail =
      'It must be a path that starts with "./" or "../", a registry address such as "namespace/name/aws", or a URL.';
    return [error("check/invalid", 'Invalid "source"', detail, locateItem(source, source.expression))];
  }
  const version = findArgument(body, "version");
  if (kind === "registry" || version?.expression.kind !== "string") return [];
  const remedy = kind === "local" ? "Remove it." : 'For a Git source, put "?ref=" and a tag in the address.';
  return [error("check/invalid", 'Only a module from a registry has a "version"', remedy, locateItem(version))];
}

/** The engine fetches from many kinds of address, so all that may start with a host or a scheme counts as remote. */
function kindOfSource(source: string): "local" | "registry" | "remote" | undefined {
  if (LOCAL.test(source)) return "local";
  const [address = "", subdirectory = ""] = source.split("//");
  const match = REGISTRY.exec(address);
  const host = match?.[1];
  if (match && (host === undefined || (host.includes(".") && !GIT_HOSTS.includes(host))))
    return subdirectory.startsWith("../") ? undefined : "registry";
  const [first = ""] = address.split("/");
  return source.startsWith("/") || (/[.:@\\]/.test(first) && source !== "." && source !== "..") ? "remote" : undefined;
}
