export {
  type ConvertedModule,
  type ConvertModuleOptions,
  checkPlacement,
  convertModule,
  type Translation,
} from "./convert-module.ts";
export { sayOnce } from "./report.ts";
