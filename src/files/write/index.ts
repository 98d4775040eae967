export { applyPermissions, commonPermissions } from "./permissions.ts";
export { isWorkArea, settle } from "./work-area.ts";
export { applyChanges, type Change, type Content, createDirectory, editOf, holds, writeFile } from "./writer.ts";
