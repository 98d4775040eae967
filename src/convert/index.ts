export { type ConvertResult, convertChecked, convertOne } from "./convert-checked.ts";
export {
  type ConvertedModule,
  type ConvertModuleOptions,
  checkPlacement,
  convertModule,
  type Translation,
} from "./convert-module.ts";
export { encodeDocument, findLoss } from "./encode.ts";
export { printGeneric } from "./generic.ts";
export { sayOnce } from "./report.ts";
export { verifyTranslations } from "./verify-translations.ts";
