export {
  type Address,
  type AddressStep,
  compareAddresses,
  configAddress,
  type InstanceKey,
  parseAddress,
  printAddressKey,
  splitAddress,
} from "./address.ts";
export {
  nonEmpty,
  type PrintedResource,
  printFields,
  printIdentity,
  printKey,
  printList,
  printModules,
  printText,
} from "./print-modules.ts";
