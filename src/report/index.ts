export { type BuildOptions, buildReports } from "./build.ts";
export { compareInputs, type Difference } from "./compare.ts";
export type { ScopedRules } from "./document-rules.ts";
export type { ReportInput } from "./hidden.ts";
export { printHtml } from "./html.ts";
export { printMarkdown } from "./markdown.ts";
export type { Counts, Row } from "./model.ts";
export { type Summary, summarize } from "./summary.ts";
export { type Paint, printRow, printText } from "./text.ts";
