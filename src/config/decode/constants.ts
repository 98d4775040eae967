import type { Span } from "../../core/diagnostics/index.ts";
import {
  applyDefaults,
  type Expression,
  evaluate,
  type Problem,
  readTypeConstraint,
  repeatedKey,
  type TypeConstraint,
} from "../../core/hcl/index.ts";
import { compareNumbers, isInfinite, parseNumber, printNumber } from "../../core/number/index.ts";
import { BOOL, convertValue, innerValues, type Mismatch, type Value, valueKey } from "../../core/value/index.ts";
import { type Argument, type Body, findArgument } from "./model.ts";

/** Whether an expression is data that JSON can write as it stands, with nothing to evaluate. */
export function isPlain(node: Expression): boolean {
  switch (node.kind) {
    case "null":
    case "bool":
    case "number":
    case "string":
      return true;
    case "tuple":
      return node.items.every(isPlain);
    case "object":
      return (
        node.entries.every(({ key, value }) => key.kind === "string" && isPlain(value)) && !repeatedKey(node.entries)
      );
    default:
      return false;
  }
}

/** A constant as plain data. What is already plain keeps its spelling and its order. */
export function foldConstant(node: Expression, problems: Problem[]): Expression {
  const { start, end } = node;
  if (node.kind === "unary" && node.operator === "-" && node.operand.kind === "number") {
    return { kind: "number", start, end, text: `-${node.operand.text}` };
  }
  if (node.kind === "tuple") return { ...node, items: node.items.map((item) => foldConstant(item, problems)) };
  if (node.kind === "object" && node.entries.every(({ key }) => key.kind === "string") && !repeatedKey(node.entries)) {
    return { ...node, entries: node.entries.map(({ key, value }) => ({ key, value: foldConstant(value, problems) })) };
  }
  if (isPlain(node)) return node;
  const result = evaluate(node);
  problems.push(...result.problems.slice(0, 1));
  return plainForm(result.value, node, problems);
}

function plainForm(value: Value, { start, end }: Span, problems: Problem[]): Expression {
  const inner = (each: Value): Expression => plainForm(each, { start, end }, problems);
  if ("items" in value) return { kind: "tuple", start, end, items: value.items.map(inner) };
  if ("entries" in value) {
    const entries = [...value.entries].map(([key, each]) => ({
      key: { kind: "string", start, end, value: key } as const,
      value: inner(each),
    }));
    return { kind: "object", start, end, entries, isJson: false };
  }
  if ("type" in value) return { kind: "null", start, end };
  if (value.kind !== "number") return { ...value, start, end };
  return { kind: "number", start, end, text: isInfinite(value.value) ? "0" : printNumber(value.value) };
}

/** Whether a value has a number that no decimal gives back exactly, such as infinity. */
export function hasInexactNumber(value: Value): boolean {
  if (value.kind !== "number") return innerValues(value).some(hasInexactNumber);
  const read = parseNumber(printNumber(value.value));
  return isInfinite(value.value) || read === undefined || compareNumbers(read, value.value) !== 0;
}

/** Whether a value has a list, a map or a null of a certain type, which plain data never has. */
export function hasComputedType(value: Value): boolean {
  return (
    "element" in value ||
    (value.kind === "null" && value.type.kind !== "dynamic") ||
    innerValues(value).some(hasComputedType)
  );
}

/** The type that a `variable` or `output` block declares. */
export function declaredType(body: Body): TypeConstraint | undefined {
  const argument = findArgument(body, "type");
  return argument && declaredTypeOf(argument);
}

export function declaredTypeOf({ rule, expression }: Argument): TypeConstraint | undefined {
  return rule.reading === "type" && expression.kind === "embedded"
    ? readTypeConstraint(expression.inner, expression.code.text)
    : undefined;
}

export function convertToDeclared(value: Value, { type, defaults }: TypeConstraint): Value | Mismatch {
  return convertValue(applyDefaults(value, type, defaults), type);
}

/** A variable's body, with a computed default made plain where the declared type brings both forms to one value. */
export function settleDefault(body: Body): Body {
  const argument = findArgument(body, "default");
  const constraint = argument?.typed && !hasInexactNumber(argument.typed) && declaredType(body);
  if (!argument?.typed || !constraint) return body;
  const [computed, plain] = [argument.typed, evaluate(argument.expression).value].map((value) => {
    const converted = convertToDeclared(value, constraint);
    return converted.kind === "mismatch" ? undefined : valueKey(converted);
  });
  if (computed === undefined || computed !== plain) return body;
  return { ...body, items: body.items.map((item) => (item === argument ? { ...argument, typed: undefined } : item)) };
}

/** The value of an argument that is a constant. */
export function constantOf(argument: Argument | undefined): Value | undefined {
  const { value, problems = [] } = argument ? evaluate(argument.expression) : {};
  return argument?.typed ?? (problems.length === 0 ? value : undefined);
}

/** Whether a constant argument such as `sensitive` is true. */
export function isFlagSet(body: Body, name: string): boolean {
  const value = constantOf(findArgument(body, name));
  const flag = value && convertValue(value, BOOL);
  return flag?.kind === "bool" && flag.value;
}

/** A variable's default in its declared type, if it has one that fits. */
export function variableDefault(body: Body): Value | undefined {
  const [value, constraint] = [constantOf(findArgument(body, "default")), declaredType(body)];
  const converted = value && constraint ? convertToDeclared(value, constraint) : value;
  return converted?.kind === "mismatch" ? undefined : converted;
}
