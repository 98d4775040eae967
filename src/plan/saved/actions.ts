// Terraform's actions, and why a change is deferred.

import { blockType, markDeclared, NEVER } from "../../config/schema/index.ts";
import { nonEmpty, printFields, printText } from "../../core/address/index.ts";
import { goString } from "../../core/json/index.ts";
import {
  decodeMsgpack,
  markPaths,
  printSensitiveMask,
  printUnknownMask,
  printValueJson,
} from "../../core/value/index.ts";
import type { Deferral, Invocation } from "../../generated/plan_pb.ts";
import { addressIn, pathOf, providerIn, type Saved, since } from "./saved.ts";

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
const FAILURE_MODES = ["ActionOnFailureHalt", "ActionOnFailureTaint", "ActionOnFailureContinue"];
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

export function printInvocation(
  saved: Saved,
  { address, provider: configuration, config, sensitive, trigger, invoke }: Invocation,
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
        on_failure: since(saved, 16, NEVER) && printText(FAILURE_MODES[trigger.onFailure]),
      }),
    invoke_action_trigger: !trigger && printFields({ calling_resource_address: printText(invoke?.caller) }),
  });
}
