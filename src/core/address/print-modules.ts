// The pieces from which the engine's JSON is put together.
import { AS_TEXT, compareStrings, goString } from "../json/index.ts";
import { type Address, type InstanceKey, splitAddress } from "./address.ts";

/** An object of JSON texts, in this order, without those that are `undefined`, false or empty. */
export function printFields(fields: Readonly<Record<string, string | undefined | false>>): string {
  return AS_TEXT.fields(fields);
}

/** Like the engine, this gives nothing for an empty list. */
export function printList(items: readonly string[]): string | undefined {
  return items.length > 0 ? `[${items.join(",")}]` : undefined;
}

export function nonEmpty(object: string | undefined): string | undefined {
  return object === "{}" ? undefined : object;
}

export function printText(text: string | undefined): string | undefined {
  return text ? goString(text) : undefined;
}

export function printKey(key: InstanceKey | undefined): string | undefined {
  return typeof key === "string" ? goString(key) : key?.toString();
}

/** The fields that name an instance, after its address. */
export function printIdentity({ mode, type, name, key }: Address): string {
  return `"mode":"${mode}","type":${goString(type)},"name":${goString(name)}${key === undefined ? "" : `,"index":${printKey(key)}`}`;
}

export interface PrintedResource {
  readonly module: string;
  readonly text: string;
}

/** The root module, with each resource in its module, in the order given. It comes in pieces, since it may be very long. */
export function* printModules(resources: Iterable<PrintedResource>): Generator<string> {
  const modules = new Map<string, { resources: string[]; children: string[] }>([["", { resources: [], children: [] }]]);
  const moduleAt = (address: string): { resources: string[]; children: string[] } => {
    let module = modules.get(address);
    if (!module) {
      module = { resources: [], children: [] };
      modules.set(address, module);
      moduleAt(address.slice(0, splitAddress(address)?.modules.at(-2)?.end ?? 0)).children.push(address);
    }
    return module;
  };
  for (const { module, text } of resources) moduleAt(module).resources.push(text);
  function* print(address: string): Generator<string> {
    const { resources: own, children } = moduleAt(address);
    yield "{";
    for (const [at, text] of own.entries())
      yield `${at === 0 ? '"resources":[' : ","}${text}${at === own.length - 1 ? "]" : ""}`;
    if (address) yield `${own.length > 0 ? "," : ""}"address":${goString(address)}`;
    for (const [at, child] of children.sort(compareStrings).entries()) {
      yield at > 0 ? "," : `${address || own.length > 0 ? "," : ""}"child_modules":[`;
      yield* print(child);
    }
    yield children.length > 0 ? "]}" : "}";
  }
  yield* print("");
}
