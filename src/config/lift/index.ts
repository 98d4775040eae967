export { type LiftedFile, liftModule } from "./lift-module.ts";
