export { convertValue, type Mismatch } from "./convert.ts";
export {
  BOOL,
  DYNAMIC,
  decodeType,
  encodeType,
  equalTypes,
  innerTypes,
  isCollectionType,
  NUMBER,
  type ObjectType,
  printType,
  STRING,
  type Type,
} from "./type.ts";
export { unify } from "./unify.ts";
export {
  boolValue,
  compareStrings,
  equalValues,
  innerValues,
  NULL,
  numberValue,
  type Path,
  sortedEntries,
  stringValue,
  typeOf,
  UNKNOWN,
  unknownValue,
  type Value,
  valueKey,
} from "./value.ts";
