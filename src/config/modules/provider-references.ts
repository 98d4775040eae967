// Which configuration of a provider a block or a reference asks for, spelled as `providerAddress` does.
import { asTraversal, type Expression } from "../../core/hcl/index.ts";
import { type Block, findArgument } from "../decode/index.ts";

/** `aws` or `aws.west`, without any index. */
export function providerNamed(reference: Expression): string {
  const object = reference.kind === "embedded" ? reference.inner : reference;
  const { root = "", steps = [] } = asTraversal(object.kind === "index" ? object.object : object) ?? {};
  return [root, ...steps.flatMap((step) => ("name" in step ? step.name : []))].join(".");
}

/** The configuration that a resource, a data source or an action asks for. */
export function providerOf({ body, labels: [type = ""] }: Block): string {
  const provider = findArgument(body, "provider");
  return provider ? providerNamed(provider.expression) : type.replace(/_.*/s, "");
}
