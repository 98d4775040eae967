export { type LiftedFile, type LiftSettings, liftModule } from "./lift-module.ts";
