// Whether the value of an argument suits its place.
import { type Diagnostic, error } from "../../core/diagnostics/index.ts";
import { convertValue, hasSensitivePart, typeOf, type Value } from "../../core/value/index.ts";
import { bySchema, declaredType, isDynamic, isFlagSet, locateItem } from "../decode/index.ts";
import type { Site } from "../modules/index.ts";
import { checkDeclaredType, isSureMismatch, wrongType } from "./check-values.ts";
import type { CheckContext } from "./context.ts";

export function checkResult(site: Site, value: Value, context: CheckContext): Diagnostic[] {
  const { argument, blocks } = site;
  const { name, rule, schema, source } = argument;
  const [top, parent] = [blocks[0], blocks.at(-1)];
  if (!top || !parent) return [];
  const invalid = (fault: string | undefined): Diagnostic[] =>
    fault ? [error("check/invalid", `Invalid "${name}"`, fault, locateItem(argument))] : [];
  if (rule.holds === "instances") return invalid(instancesFault(value));
  if (isDynamic(parent) && name === "for_each")
    return invalid(isCollection(value) ? undefined : "It must be a list, a set or a map, and not null.");
  if (parent.type === "output" && name === "value") {
    const isExposed = hasSensitivePart(value) && !context.isCalled && !isFlagSet(parent.body, "sensitive");
    const exposure = isExposed
      ? "It holds a sensitive value, so in a root module the output needs sensitive = true."
      : undefined;
    return [...checkDeclaredType(argument, declaredType(parent.body), source, value), ...invalid(exposure)];
  }
  if (top.type === "module" && !top.body.shape.rule.arguments.has(name)) {
    const called = context.called(top);
    const variable = typeof called === "object" ? called.index.variables.get(name) : undefined;
    return checkDeclaredType(argument, variable && declaredType(variable.body), source, value);
  }
  if (name === "condition" && parent.type === "validation" && value.kind === "bool" && !value.value)
    return invalid("It is false for every value of the variable.");
  // The engine looks at the type of a condition only once it has a value.
  if (name === "condition" && !schema && value.kind === "unknown") return [];
  const type = schema?.type ?? rule.type;
  const converted = type && convertValue(value, type);
  return converted && isSureMismatch(converted, value)
    ? [bySchema(wrongType(argument, converted, source), schema && parent.body.shape.owner, name)]
    : [];
}

function kindOf(value: Value): string {
  return value.kind === "unknown" ? value.type.kind : value.kind;
}

function isCollection(value: Value): boolean {
  return !["null", "string", "number", "bool"].includes(kindOf(value));
}

function instancesFault(value: Value): string | undefined {
  const kind = kindOf(value);
  if (value.sensitive) return "It is sensitive, and its keys would be shown in addresses.";
  if (kind === "list" || kind === "tuple") return "It must be a map or a set of strings. Put a list through toset().";
  if (!isCollection(value)) return "It must be a map or a set of strings.";
  const isOfStrings =
    value.kind !== "set" ||
    value.items.every((item) => item.kind === "unknown" || (item.kind !== "null" && typeOf(item).kind === "string"));
  return isOfStrings ? undefined : "A set for it must have only strings, and no null.";
}
