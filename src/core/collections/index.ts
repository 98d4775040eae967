export { addIfNew, appendTo } from "./add.ts";
