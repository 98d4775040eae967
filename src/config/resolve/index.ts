export { hideSensitive, printResolution, unknownReasons } from "./print.ts";
export { type Assignment, evaluateInTree, resolveTree } from "./resolve-tree.ts";
export type { Tree } from "./setting.ts";
