export { keepLastLineOpen, withFlowIndented } from "./libyaml.ts";
