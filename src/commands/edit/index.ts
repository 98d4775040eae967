export { editPath } from "./edit-path.ts";
export { getPath } from "./get-path.ts";
export { writeEdits } from "./write-edits.ts";
