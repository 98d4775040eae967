export {
  type ConvertedModule,
  type ConvertModuleOptions,
  checkPlacement,
  convertModule,
  type Translation,
} from "./convert-module.ts";
export { printGeneric } from "./generic.ts";
export { sayOnce } from "./report.ts";
export { verifyTranslations } from "./verify-translations.ts";
