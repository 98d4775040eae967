import type { Host } from "../../core/functions/index.ts";
import type { Block } from "../decode/index.ts";
import type { ModuleIndex } from "../modules/index.ts";

/** A whole module, as the checks see it. */
export interface CheckContext {
  readonly index: ModuleIndex;
  /** Another module is known to call it, so it is no root module. */
  readonly isCalled?: boolean | undefined;
  /** For functions, with paths from the module's directory. Without it, what they read is unknown. */
  readonly host?: Host | undefined;
  /** The module that a `module` block calls, if it is at hand, or `absent` for a local directory that does not exist. */
  called(call: Block): CheckContext | "absent" | undefined;
}
