export { writeEdits } from "./write-edits.ts";
