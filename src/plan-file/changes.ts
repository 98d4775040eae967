// `resource_changes`, `resource_drift` and the planned resources.
import { fromBinary } from "@bufbuild/protobuf";
import { BinaryReader } from "@bufbuild/protobuf/wire";
import {
  type Change,
  type Importing,
  type Packed,
  PackedSchema,
  type ResourceChange,
  type Steps,
} from "../generated/plan_pb.ts";
import { compareStrings, goString } from "../json/index.ts";
import {
  type Address,
  compareAddresses,
  nonEmpty,
  printFields,
  printIdentity,
  printList,
  printText,
  REASONS,
} from "../plan/index.ts";
import { blockType, markDeclared, type VersionedSchema } from "../schema/index.ts";
import {
  decodeMsgpack,
  isWhollyKnown,
  markPaths,
  NULL,
  printSensitiveMask,
  printUnknownMask,
  printValueJson,
  type Type,
  type Value,
} from "../value/index.ts";
import { corrupt } from "./archive.ts";
import type { PriorState } from "./prior-state.ts";
import { addressIn, kindOf, pathOf, providerIn, type Saved, since } from "./saved.ts";

export const NO_OP = 0;
export const DELETE = 5;
const CREATE = 1;

const ACTIONS: Readonly<Record<string, readonly (string | undefined)[]>> = Object.fromEntries(
  Object.entries({ terraform: ["create forget"], opentofu: ["open", "forget create"] }).map(([engine, own]) => [
    engine,
    ["no-op", "create", "read", "update", undefined, "delete", "delete create", "create delete", "forget", ...own].map(
      (each) => each && JSON.stringify(each.split(" ")),
    ),
  ]),
);

export function printActions(saved: Saved, action: number): string {
  const actions = ACTIONS[saved.engine.name]?.[action];
  if (!actions)
    throw corrupt(
      saved.name,
      `It has the action ${action}, which this terrajson does not know. Upgrade it, or use "show -json".`,
    );
  return actions;
}

/** A change stores only the values that its action has. */
export function sidesOf({ action, values }: Change, type?: Type): { before: Value; after: Value } {
  const [first = NULL, second] = values.map(({ msgpack }) =>
    msgpack.length > 0 ? decodeMsgpack(msgpack, type) : NULL,
  );
  if (second) return { before: first, after: second };
  return action === CREATE ? { before: NULL, after: first } : { before: first, after: action === NO_OP ? first : NULL };
}

export function printPath(path: Steps): string {
  return `[${pathOf(path)
    .map((step) => (typeof step === "string" ? goString(step) : step))
    .join(",")}]`;
}

export interface Instance {
  readonly stored: ResourceChange;
  readonly address: Address;
}

export function inOrder(saved: Saved, changes: readonly ResourceChange[]): Instance[] {
  const isByText = !since(saved, 4, 0);
  return changes
    .map((stored) => ({ stored, address: addressIn(saved, stored.address) }))
    .sort((left, right) =>
      isByText
        ? compareStrings(left.stored.address, right.stored.address)
        : compareAddresses(left.address, right.address) || compareStrings(left.stored.deposed, right.stored.deposed),
    );
}

/** A change, and the resource that it plans. The latter is absent if the object goes away. */
export function printChange(
  saved: Saved,
  { stored, address }: Instance,
  prior: PriorState,
): { change: string; planned: string | undefined } {
  const { schemas } = saved;
  const { change } = stored;
  if (!change) throw corrupt(saved.name, "A resource has no change.");
  const provider = providerIn(stored.provider);
  const schema = schemas.use(provider, kindOf(address), address.type);
  const { before, after } = sidesOf(change, schema && blockType(schema.block));
  for (const side of [before, after]) schemas.verify(provider, schema, side);
  let [beforeMarks, afterMarks] = [change.beforeSensitive.map(pathOf), change.afterSensitive.map(pathOf)];
  if (schemas.isDoubted(provider)) {
    beforeMarks = [...beforeMarks, ...prior.marksOf(stored.address), ...afterMarks];
    afterMarks = beforeMarks;
  }
  const storedAfter = markPaths(after, afterMarks);
  const fullAfter = markDeclared(storedAfter, schema?.block);
  const [afterText, afterMask] = [printValueJson(after), printSensitiveMask(fullAfter)];
  const hasIdentities = since(saved, 12, 12);
  const identitySchema =
    hasIdentities && address.mode === "managed" ? schemas.find(provider, "identity", address.type) : undefined;
  const identity = (packed: Packed | undefined): string | undefined =>
    hasIdentities ? printIdentityValue(packed, identitySchema) : undefined;
  const afterIdentity = identity(change.afterIdentity);
  const names = `${printIdentity(address)}${address.isKeyUnknown ? ',"index_unknown":true' : ""},"provider_name":${goString(provider)}`;
  const fields = printFields({
    actions: printActions(saved, change.action),
    before: before === after ? afterText : printValueJson(before),
    after: afterText,
    after_unknown: isWhollyKnown(after) ? "{}" : printUnknownMask(after),
    before_sensitive: printSensitiveMask(markDeclared(markPaths(before, beforeMarks), schema?.block)),
    after_sensitive: afterMask,
    replace_paths: printList(stored.replacePaths.map(printPath)),
    importing: change.importing && printImporting(change.importing, identity),
    generated_config: printText(change.generatedConfig),
    before_identity: identity(change.beforeIdentity),
    after_identity: afterIdentity,
  });
  const head = printFields({
    address: goString(stored.address),
    previous_address: stored.previousAddress !== stored.address && printText(stored.previousAddress),
    module_address: printText(address.module),
  });
  const tail = printFields({
    deposed: printText(stored.deposed),
    change: fields,
    action_reason: printText(REASONS[stored.reason - 1]),
  });
  const isPlanned = change.action !== DELETE && !stored.deposed && !saved.isForReport;
  const showsDeclared = schemas.isDoubted(provider);
  const planned =
    isPlanned &&
    printFields({
      schema_version: String(schema?.version ?? prior.versionOf(address) ?? 0),
      values: after.kind !== "null" && nonEmpty(afterText),
      sensitive_values: showsDeclared || fullAfter === storedAfter ? afterMask : printSensitiveMask(storedAfter),
      identity_schema_version: afterIdentity && String(identitySchema?.version ?? 0),
      identity: afterIdentity,
    });
  return {
    change: `${head.slice(0, -1)},${names},${tail.slice(1)}`,
    planned: planned ? `{"address":${goString(stored.address)},${names},${planned.slice(1)}` : undefined,
  };
}

function printIdentityValue(packed: Packed | undefined, schema: VersionedSchema | undefined): string | undefined {
  const value = packed?.msgpack.length ? decodeMsgpack(packed.msgpack, schema && blockType(schema.block)) : NULL;
  return "type" in value ? undefined : printValueJson(value);
}

function printImporting(
  { id, identity, $unknown }: Importing,
  printIdentityOf: (packed: Packed | undefined) => string | undefined,
): string {
  const second = $unknown?.find(({ no }) => no === 2);
  const isFlag = second?.wireType === 0;
  const other = second && !isFlag ? fromBinary(PackedSchema, new BinaryReader(second.data).bytes()) : undefined;
  return printFields({ id: printText(id), unknown: isFlag && "true", identity: printIdentityOf(identity ?? other) });
}
