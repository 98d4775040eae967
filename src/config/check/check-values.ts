import { type Diagnostic, didYouMean, error, locate, type Source, warning } from "../../core/diagnostics/index.ts";
import { type Expression, evaluate, someExpression, type TypeConstraint, unwrap } from "../../core/hcl/index.ts";
import {
  convertValue,
  isWhollyKnown,
  type Mismatch,
  STRING,
  type Type,
  UNKNOWN,
  unknownValue,
  type Value,
} from "../../core/value/index.ts";
import {
  type Argument,
  addressStep,
  type Body,
  bySchema,
  convertToDeclared,
  declaredType,
  describeOwner,
} from "../decode/index.ts";

/** As much of a value as is written out. The rest is unknown. */
export function writtenValue(written: Expression): Value {
  const node = unwrap(written);
  if (node.kind === "tuple") return { kind: "tuple", items: node.items.map(writtenValue) };
  if (node.kind === "object" && node.entries.every(({ key }) => key.kind === "string")) {
    return {
      kind: "object",
      entries: new Map(
        node.entries.map(({ key, value }) => [key.kind === "string" ? key.value : "", writtenValue(value)]),
      ),
    };
  }
  if (someExpression(node, ({ kind }) => kind === "variable" || kind === "call"))
    return node.kind === "template" ? unknownValue(STRING) : UNKNOWN;
  const { value, problems } = evaluate(node);
  return problems.length > 0 ? UNKNOWN : value;
}

/** With `any` inside a type, the unknown parts decide what the others must be. */
export function isSureMismatch(result: Value | Mismatch, value: Value): result is Mismatch {
  return result.kind === "mismatch" && (!result.isAmongElements || isWhollyKnown(value));
}

export function wrongType(argument: Argument, { path, message }: Mismatch, source: Source): Diagnostic {
  const steps = path.map((step) => (typeof step === "number" ? `[${step}]` : `.${addressStep(step)}`)).join("");
  const { kind } = argument.expression;
  const mayBeDocument = argument.schema?.type.kind === "string" && (kind === "object" || kind === "tuple");
  return error(
    "check/wrong-type",
    `"${argument.name}" has the wrong type`,
    `For ${argument.name}${steps}, ${message}.${mayBeDocument ? " To pass a document as JSON text, use jsonencode()." : ""}`,
    locate(source, argument),
  );
}

/** Checks a value against the type that a `variable` block declares. */
export function checkDeclaredType(
  argument: Argument,
  constraint: TypeConstraint | undefined,
  source: Source,
  value: Value = argument.typed ?? writtenValue(argument.expression),
): Diagnostic[] {
  const result = constraint && convertToDeclared(value, constraint);
  return result && isSureMismatch(result, value) ? [wrongType(argument, result, source)] : [];
}

export function checkArgument(argument: Argument, body: Body, source: Source): Diagnostic[] {
  const { name, rule, schema, expression } = argument;
  if (name === "default" && rule.keepsType && body.shape.rule.arguments.has("type"))
    return checkDeclaredType(argument, declaredType(body), source);
  const type = schema?.type ?? rule.type;
  if (!type) return [];
  const findings: Diagnostic[] = [];
  const value = writtenValue(expression);
  const converted = convertValue(value, type);
  const owner = schema && body.shape.owner;
  if (isSureMismatch(converted, value)) findings.push(bySchema(wrongType(argument, converted, source), owner, name));
  if (!schema || !owner) return findings;
  const at = locate(source, argument);
  if (value.kind === "null" && schema.flags.includes("required")) {
    findings.push(
      bySchema(
        error(
          "check/missing",
          `Required argument "${name}" is null`,
          `It needs a value in ${describeOwner(owner)}.`,
          at,
        ),
        owner,
        name,
      ),
    );
  }
  if (
    value.kind !== "null" &&
    value.kind !== "unknown" &&
    !schema.flags.includes("required") &&
    !schema.flags.includes("optional")
  ) {
    findings.push(
      bySchema(
        error("check/read-only", `"${name}" cannot be set`, `Its value is decided by ${describeOwner(owner)}.`, at),
        owner,
        name,
      ),
    );
  }
  return [...findings, ...checkFields(expression, schema.type, argument, source)];
}

/** The engine drops a field that an object's type lacks, without a word. */
function checkFields(node: Expression, type: Type, argument: Argument, source: Source): Diagnostic[] {
  const inner = (child: Expression, childType: Type): Diagnostic[] => checkFields(child, childType, argument, source);
  if (node.kind === "tuple")
    return type.kind === "list" || type.kind === "set" ? node.items.flatMap((item) => inner(item, type.element)) : [];
  if (node.kind !== "object" || (type.kind !== "object" && type.kind !== "map")) return [];
  return node.entries.flatMap(({ key, value }) => {
    if (type.kind !== "object") return inner(value, type.element);
    if (key.kind !== "string") return [];
    const field = type.attributes.get(key.value);
    if (field) return inner(value, field);
    const detail = `"${argument.name}" has no such field here, and the engine ignores it.${didYouMean(key.value, [...type.attributes.keys()])}`;
    return [warning("config/unknown-name", `Unknown field "${key.value}"`, detail, locate(source, key))];
  });
}
