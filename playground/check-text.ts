import { checkModule, silence } from "../src/config/check/index.ts";
import { sayOnce } from "../src/config/convert/index.ts";
import { ModuleTree, memoryFileSystem } from "../src/config/modules/index.ts";
import type { Shelf } from "../src/config/schema/index.ts";
import type { Diagnostic } from "../src/core/diagnostics/index.ts";
import type { Work } from "./draft-format.ts";
import { decodeOptions } from "./settings.ts";
import { sourceFile } from "./translate-text.ts";

/** What `check` finds in the source pane's text. The modules that it calls are not at hand, and are not judged. */
export function checkText(work: Work, bundled: Shelf): Diagnostic[] {
  const source = sourceFile(work);
  const tree = new ModuleTree(memoryFileSystem([[source.name, source]]), { mayLackModules: true });
  const module = tree.open({ ...tree.read(".", [source]), isPartial: !work.wholeModule }, decodeOptions(work, bundled));
  return silence(checkModule(module, [source]), module.index.module, [source]).remaining.filter(sayOnce());
}
