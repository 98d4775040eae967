// What `lifecycle` and `depends_on` may name, whether or not that is declared.
import { type Diagnostic, error } from "../../core/diagnostics/index.ts";
import { type Block, findArgument, findBlocks, locateItem } from "../decode/index.ts";
import { locateReference, type Reference, referencesOf } from "../modules/index.ts";
import { checkIgnored } from "./check-ignored.ts";
import type { CheckContext } from "./context.ts";

export function checkLifecycles({ index }: CheckContext): Diagnostic[] {
  const inResources = index.blocks("resource").flatMap((resource) =>
    findBlocks(resource.body, "lifecycle").flatMap(({ body }) => {
      const ignored = findArgument(body, "ignore_changes");
      return [
        ...(ignored ? checkIgnored(ignored, resource) : []),
        ...findBlocks(body, "action_trigger").flatMap(checkTrigger),
      ];
    }),
  );
  const inReferences = referencesOf(index).flatMap((reference) => {
    const fault = faultOf(reference);
    const summary = `Invalid value for "${reference.site.argument.name}"`;
    return fault ? error("config/reference", summary, fault, locateReference(reference)) : [];
  });
  return [...inResources, ...inReferences];
}

function faultOf({ role, subject, traversal, site: { argument } }: Reference): string | undefined {
  // A provider may have an argument of one of these names.
  if (!subject || argument.rule.reading !== "references") return undefined;
  const isAction = traversal.root === "action";
  if (argument.name === "depends_on") return isAction ? "Nothing can depend on an action." : undefined;
  if (argument.name === "actions")
    return role === "dependency" && !isAction ? "The engine expects an action, such as action.type.name." : undefined;
  if (argument.name !== "replace_triggered_by") return undefined;
  if (role === "value")
    return subject.address === "count.index" || subject.address === "each.key"
      ? undefined
      : "A key here can only be a constant, count.index or each.key.";
  return subject.kind === "resource"
    ? undefined
    : "The engine expects a resource or one of its attributes. Put any other value into a terraform_data resource, and name that.";
}

function checkTrigger({ body }: Block): Diagnostic[] {
  return ["events", "actions"].flatMap((name) => {
    const list = findArgument(body, name);
    if (list?.expression.kind !== "tuple" || list.expression.items.length > 0) return [];
    return error("check/missing", `"${name}" is empty`, "A trigger needs at least one.", locateItem(list));
  });
}
