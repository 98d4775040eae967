// Terraform's actions, and why a change is deferred.
import type { Deferral, Invocation } from "../generated/plan_pb.ts";
import { compareStrings, goString } from "../json/index.ts";
import { compareAddresses, nonEmpty, printFields, printText } from "../plan/index.ts";
import { blockType, markDeclared } from "../schema/index.ts";
import { decodeMsgpack, markPaths, printSensitiveMask, printUnknownMask, printValueJson } from "../value/index.ts";
import { addressIn, pathOf, providerIn, type Saved } from "./saved.ts";

const EVENTS = [
  "Invalid",
  "BeforeCreate",
  "AfterCreate",
  "BeforeUpdate",
  "AfterUpdate",
  "BeforeDestroy",
  "AfterDestroy",
  "Invoke",
];
const DEFERRALS = [
  "unknown",
  "instance_count_unknown",
  "resource_config_unknown",
  "provider_config_unknown",
  "absent_prereq",
  "deferred_prereq",
];

export function printDeferral(deferral: Deferral | undefined): string {
  return goString(DEFERRALS[deferral?.reason ?? 0] ?? "unknown");
}

export function compareInvocations(
  saved: Saved,
  { trigger: left, address: first }: Invocation,
  { trigger: right, address: second }: Invocation,
): number {
  if (!left || !right) return compareStrings(first, second);
  return (
    compareAddresses(addressIn(saved, left.resource), addressIn(saved, right.resource)) ||
    left.event - right.event ||
    left.blockIndex - right.blockIndex ||
    left.listIndex - right.listIndex
  );
}

export function printInvocation(
  saved: Saved,
  { address, provider: configuration, config, sensitive, trigger }: Invocation,
): string {
  const { type, name } = addressIn(saved, address);
  const provider = providerIn(configuration);
  const schema = saved.schemas.use(provider, "action", type);
  const value = config?.msgpack.length ? decodeMsgpack(config.msgpack, schema && blockType(schema.block)) : undefined;
  return printFields({
    address: goString(address),
    type: goString(type),
    name: goString(name),
    config_values: value && value.kind !== "null" && nonEmpty(printValueJson(value)),
    config_sensitive: value && printSensitiveMask(markDeclared(markPaths(value, sensitive.map(pathOf)), schema?.block)),
    config_unknown: value && printUnknownMask(value),
    provider_name: goString(provider),
    lifecycle_action_trigger:
      trigger &&
      printFields({
        triggering_resource_address: goString(trigger.resource),
        action_trigger_event: printText(EVENTS[trigger.event]),
        action_trigger_block_index: String(trigger.blockIndex),
        actions_list_index: String(trigger.listIndex),
      }),
    invoke_action_trigger: !trigger && "{}",
  });
}
