export { liftPaths } from "./lift-paths.ts";
