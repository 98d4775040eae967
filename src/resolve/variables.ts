import {
  type Block,
  convertToDeclared,
  declaredType,
  findArgument,
  isFlagSet,
  variableDefault,
} from "../config/index.ts";
import type { Location } from "../diagnostics/index.ts";
import { evaluate, parseExpression } from "../hcl/index.ts";
import { DYNAMIC, markSensitive, stringValue, unknownBecause, type Value } from "../value/index.ts";
import type { Evaluator, Supplied } from "./setting.ts";

/** Text is the value itself, unless the variable's type says that it is an expression. */
function parseSupplied(text: string, { body }: Block): Value | undefined {
  const kind = declaredType(body)?.type.kind ?? "string";
  if (kind === "string" || kind === "number" || kind === "bool") return stringValue(text);
  const { expression } = parseExpression(text);
  const { value, problems = [] } = expression ? evaluate(expression) : {};
  return problems.length === 0 ? value : undefined;
}

/** A variable's value in its declared type. */
export function variableValue(
  block: Block,
  supplied: Supplied | undefined,
  { setting, declarations, prefix }: Evaluator,
): Value {
  const { body } = block;
  const name = `${prefix}var.${block.labels[0]}`;
  const constraint = declaredType(body);
  const unknown = (reason: string): Value =>
    markSensitive(unknownBecause(reason, constraint?.type ?? DYNAMIC), isFlagSet(body, "sensitive"));
  const invalid = (detail: string, at: Location | undefined = supplied?.at): Value => {
    setting.fail(`Invalid value for ${name}`, detail, at ?? declarations.locate(block));
    return unknown(`${name} has an error`);
  };
  const fallback = variableDefault(body);
  if (!fallback && findArgument(body, "default"))
    return invalid("Its default does not fit its type.", declarations.locate(block));
  if (isFlagSet(body, "ephemeral")) return unknown(`${name} is ephemeral`);
  const given = typeof supplied?.value === "string" ? parseSupplied(supplied.value, block) : supplied?.value;
  if (supplied && !given)
    return invalid('Its type is not a string, so its text must be a constant in HCL, such as ["a"].');
  const isRefused = given?.kind === "null" && findArgument(body, "nullable") && !isFlagSet(body, "nullable");
  const value = !given || isRefused ? fallback : constraint ? convertToDeclared(given, constraint) : given;
  if (!value && isRefused) return invalid("It must not be null.");
  if (!value) return unknown(`${name} is not set`);
  // The keys of a value may be as secret as the rest of it, so the path is not told.
  return value.kind === "mismatch"
    ? invalid(`It does not fit its type: ${value.message}.`)
    : markSensitive(value, isFlagSet(body, "sensitive"));
}
