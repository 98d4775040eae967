// Provisioners and their connections.
import { type Diagnostic, didYouMean, error, warning } from "../../core/diagnostics/index.ts";
import { unwrap } from "../../core/hcl/index.ts";
import { type Argument, type Block, findArgument, findBlocks, locateItem } from "../decode/index.ts";
import { givenItems } from "../modules/index.ts";
import type { CheckContext } from "./context.ts";
import { describeConflict } from "./repeats.ts";

/** Terraform 0.15 removed these, and both engines refuse their names. */
const REMOVED = ["chef", "habitat", "puppet", "salt-masterless"];

/** The arguments of which a provisioner needs exactly one. */
const ALTERNATIVES = new Map([
  ["file", ["source", "content"]],
  ["remote-exec", ["inline", "script", "scripts"]],
]);

export function checkProvisioners({ index }: CheckContext): Diagnostic[] {
  return index.blocks("resource").flatMap(({ body }) => {
    const provisioners = findBlocks(body, "provisioner");
    if (provisioners.length === 0) return [];
    // A provisioner's connection only overrides that of the resource, which must be complete by itself.
    const [shared] = findBlocks(body, "connection");
    const connections = shared ? [shared] : provisioners.flatMap((each) => findBlocks(each.body, "connection"));
    return [
      ...provisioners.flatMap(checkType),
      ...provisioners.flatMap(checkAlternatives),
      ...connections.flatMap(checkHost),
    ];
  });
}

function checkType(provisioner: Block): Diagnostic[] {
  const [type = ""] = provisioner.labels;
  const known = [...(provisioner.slot.rule?.variants?.keys() ?? [])];
  if (known.includes(type)) return [];
  const [summary, at] = [`Unknown provisioner "${type}"`, locateItem(provisioner, provisioner.labelSpans[0])];
  const builtIn = `The engine has only ${known.join(", ")}.`;
  const suggestion = didYouMean(type, known);
  return [
    suggestion || REMOVED.includes(type)
      ? error("check/invalid", summary, `${builtIn}${suggestion}`, at)
      : warning("check/invalid", summary, `${builtIn} Any other needs a plugin that is installed by hand.`, at),
  ];
}

function checkAlternatives(provisioner: Block): Diagnostic[] {
  const names = ALTERNATIVES.get(provisioner.labels[0] ?? "");
  if (!names) return [];
  const escaped = givenItems([provisioner.body]);
  const given = [...new Set([...provisioner.body.items, ...escaped])].filter(
    (item): item is Argument =>
      item.kind === "argument" && names.includes(item.name) && unwrap(item.expression).kind !== "null",
  );
  if (given.length === 0) {
    const summary = `Missing argument ${names.map((name) => `"${name}"`).join(" or ")}`;
    return [error("check/missing", summary, "This provisioner needs one of them.", locateItem(provisioner))];
  }
  // Any other expression may turn out to be null.
  const [first, second] = given.filter(({ expression }) =>
    ["string", "template", "tuple"].includes(unwrap(expression).kind),
  );
  return first && second ? [describeConflict(first, second)] : [];
}

function checkHost(connection: Block): Diagnostic[] {
  if (findArgument(connection.body, "host")) return [];
  const detail = "It is required in a connection that a provisioner uses.";
  return [error("check/missing", 'Missing argument "host"', detail, locateItem(connection))];
}
