// `removed` blocks.
import { type Diagnostic, error, warning } from "../../core/diagnostics/index.ts";
import { rootName } from "../../core/hcl/index.ts";
import { type Block, findArgument, findBlocks, locateItem } from "../decode/index.ts";
import { PLAN_REFUSES } from "./check-moves.ts";
import type { CheckContext } from "./context.ts";
import { describeWrongAddress, isManaged, lookUp, readAddress } from "./state-address.ts";

export function checkRemovals(context: CheckContext): Diagnostic[] {
  return context.index.blocks("removed").flatMap((block) => {
    const from = readAddress(block, "from");
    if (!from) return [];
    const { address } = from;
    const isCall = address?.target.kind === "call";
    if (!address || !(isCall || isManaged(address)))
      return [describeWrongAddress(from, "a managed resource or a module, such as aws_vpc.main")];
    if ([...address.calls, address.target].some(({ key }) => key !== undefined))
      return [describeWrongAddress(from, "an address without keys, since all instances are removed together")];
    const findings = findBlocks(block.body, "provisioner").flatMap((each) => checkProvisioner(each, isCall));
    if (lookUp(address, context).kind !== "declared") return findings;
    const detail = `${PLAN_REFUSES} Delete the block that declares it.`;
    return [...findings, warning("check/invalid", `${address.text} is removed and still declared`, detail, from.at)];
  });
}

function checkProvisioner(provisioner: Block, isCall: boolean): Diagnostic[] {
  const at = locateItem(provisioner);
  if (isCall)
    return [error("check/out-of-place", "A removed module cannot have a provisioner", "Only a resource can.", at)];
  const when = findArgument(provisioner.body, "when");
  if (when && rootName(when.expression) !== "create") return [];
  return [error("check/invalid", "This provisioner needs when = destroy", "What is removed is never created.", at)];
}
