import type { Module } from "../decode/index.ts";
import { OPENTOFU, TERRAFORM } from "../schema/index.ts";
import { indexOf, type ModuleIndex } from "./module-index.ts";

/** A module's index or, if it has `.tofu` files, one for each engine. A proof about all its files must hold in each. */
export function indexesForBothEngines(module: Module): ModuleIndex[] {
  if (!module.files.some(({ role }) => role.hides)) return [indexOf(module)];
  return [TERRAFORM, OPENTOFU].map((engine) => indexOf({ ...module, engine }));
}
