export { givenItems, type Layers, readLayers } from "./layers.ts";
export { describeDuplicate, indexOf, type ModuleIndex, providerAddress, resourceAddress } from "./module-index.ts";
export {
  declarationOf,
  iteratorOf,
  locateReference,
  type Reference,
  referencesAt,
  referencesOf,
  type Site,
  sitesIn,
  spanOfName,
} from "./references.ts";
export { type Subject, subjectOf } from "./subject.ts";
