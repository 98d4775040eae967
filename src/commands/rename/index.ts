export { renamePath } from "./rename-path.ts";
