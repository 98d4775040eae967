import type { Block } from "../decode/index.ts";
import type { ModuleIndex } from "../modules/index.ts";

/** A whole module, as the checks see it. */
export interface CheckContext {
  readonly index: ModuleIndex;
  /** The module that a `module` block calls, if it is at hand, or `absent` for a local directory that does not exist. */
  called(call: Block): CheckContext | "absent" | undefined;
}
