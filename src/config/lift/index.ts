export { applyReplacements, type LiftedFile, liftModule } from "./lift-module.ts";
export { printPatch } from "./patch.ts";
