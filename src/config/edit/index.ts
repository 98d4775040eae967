export { printInline, printNativeKey } from "../../core/hcl/index.ts";
export { endsLine, placeLines, printNativeValue } from "./native-text.ts";
export { convertOnto, type OntoOptions, type OntoResult } from "./onto.ts";
export { printPatch } from "./patch.ts";
export { applyAndRealign, formatKeepingLineEnds } from "./realign.ts";
export { keptSlots, rewriteSequence, type Sequence, type Slot } from "./sequence.ts";
export { argumentSequence, bodySequence, jsonSequence, valueSequence } from "./sequences.ts";
export { applyEdits, editsBetween, type FileEdits, type TextEdit } from "./text-edits.ts";
export { TextStyle } from "./text-style.ts";
