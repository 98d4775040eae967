import { getValues, type Match, type Step } from "../../config/edit/index.ts";
import type { Diagnostic } from "../../core/diagnostics/index.ts";
import { describeFailure } from "../../files/index.ts";
import type { Input } from "../../files/trees/index.ts";
import { openPath, type PathOptions } from "./open-paths.ts";

/** What an address leads to in a file, a module or a tree. */
export function getPath(
  input: Input,
  steps: readonly Step[],
  options: PathOptions & { readonly showSensitive?: boolean | undefined },
): { matches: Match[]; diagnostics: Diagnostic[] } {
  const results = openPath(input, options, false).map(({ directory, open }) => {
    try {
      return getValues(open(), steps, options.showSensitive);
    } catch (thrown) {
      return { matches: [], diagnostics: [describeFailure(thrown, directory ?? "")] };
    }
  });
  return {
    matches: results.flatMap(({ matches }) => matches),
    diagnostics: results.flatMap(({ diagnostics }) => diagnostics),
  };
}
