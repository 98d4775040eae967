export { type ConvertResult, convertChecked, convertOne } from "./convert-checked.ts";
export { type ConvertModuleOptions, checkPlacement, type Translation } from "./convert-module.ts";
export { encodeDocument, findLoss } from "./encode.ts";
export { printGeneric } from "./generic.ts";
export { sayOnce } from "./report.ts";
export { printHclItem } from "./print-hcl.ts";
export { reportNotes } from "./report.ts";
