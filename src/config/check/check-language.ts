// What the language asks of names and constants, beyond their types.

import { type Diagnostic, error, type Location, locate } from "../../core/diagnostics/index.ts";
import { type Expression, isIdentifier, unwrap } from "../../core/hcl/index.ts";
import { toSafeInteger } from "../../core/number/index.ts";
import { convertValue, NUMBER } from "../../core/value/index.ts";
import type { Argument, Block, ConfigFile } from "../decode/index.ts";
import { type BodyRule, isConstraint } from "../schema/index.ts";
import { writtenValue } from "./check-values.ts";

function checkName(name: string, at: Location): Diagnostic[] {
  const detail = "A name starts with a letter or an underscore, and has only those, digits and dashes.";
  return isIdentifier(name) ? [] : [error("check/invalid", `Invalid name ${JSON.stringify(name)}`, detail, at)];
}

/** The names that a block declares. `parent` is the rule of the body that it is in. */
export function checkNames(block: Block, parent: BodyRule, { source }: ConfigFile): Diagnostic[] {
  if (block.type === "locals" && block.slot.rule)
    return block.body.items.flatMap((item) =>
      item.kind === "argument" ? checkName(item.name, locate(source, item)) : [],
    );
  if (!block.slot.rule?.isNamed) return [];
  const [name = "", at] = [block.labels.at(-1), locate(source, block.labelSpans.at(-1) ?? block)];
  const [type = name] = block.labels;
  if (!isIdentifier(type)) return checkName(type, locate(source, block.labelSpans[0] ?? block));
  const call = block.type === "variable" ? parent.blocks.get("module")?.body : undefined;
  return call && (call.arguments.has(name) || call.blocks.has(name) || call.reserved?.includes(name))
    ? [error("check/invalid", `Invalid name "${name}"`, 'A "module" block has its own use for it.', at)]
    : checkName(name, at);
}

function constraintOf({ rule, expression }: Argument): Expression | undefined {
  if (rule.holds === "versions") return expression;
  if (rule.reading !== "requirement") return undefined;
  return expression.kind === "object"
    ? expression.entries.find(({ key }) => key.kind === "string" && key.value === "version")?.value
    : expression;
}

/** What is wrong with the part of an argument that is written out, if anything. */
function faultOf(argument: Argument): string | undefined {
  const { rule, expression } = argument;
  const constraint = constraintOf(argument);
  if (constraint?.kind === "string" && !isConstraint(constraint.value))
    return 'It must be a version constraint, such as ">= 1.2, < 2.0" or "~> 1.2".';
  if (rule.holds === "count") {
    const value = convertValue(writtenValue(expression), NUMBER);
    const isWrong = value.kind === "null" || (value.kind === "number" && (toSafeInteger(value.value) ?? -1) < 0);
    return isWrong ? "It must be a whole number, and not negative or null." : undefined;
  }
  if (rule.holds === "collection") {
    const { kind } = unwrap(expression);
    if (kind === "string" || kind === "template")
      return 'It must be a collection, and this is text. Within a string, an expression needs "${...}" around all of it.';
    return kind === "number" || kind === "bool" || (kind === "null" && rule.required)
      ? "It must be a collection, such as a list or a map."
      : undefined;
  }
  if (rule.holds !== "instances") return undefined;
  const node = unwrap(expression);
  const value = writtenValue(node);
  if (value.kind === "tuple" || (node.kind === "for" && !node.key))
    return "It must be a map or a set of strings. Put a list through toset().";
  const isOpen = value.kind === "object" || (value.kind === "unknown" && node.kind !== "template");
  return isOpen ? undefined : 'It must be a map or a set of strings. Within a string, a reference needs "${...}".';
}

export function checkConstant(argument: Argument, { source }: ConfigFile): Diagnostic[] {
  const { name, rule, expression } = argument;
  const at = locate(source, argument);
  if (rule.holds === "name") return expression.kind === "string" ? checkName(expression.value, at) : [];
  const fault = faultOf(argument);
  return fault ? [error("check/invalid", `Invalid "${name}"`, fault, at)] : [];
}
