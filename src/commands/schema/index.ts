export { pullSchemas } from "./schema-pull.ts";
