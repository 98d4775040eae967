import {
  type Expression,
  evaluate,
  type Iteration,
  loneInterpolation,
  type ObjectExpression,
  type TemplatePart,
  type TypeConstraint,
  unwrap,
} from "../../core/hcl/index.ts";
import { canonicalDecimal } from "../../core/number/index.ts";
import {
  convertValue,
  innerTypes,
  printType,
  STRING,
  sortedEntries,
  type Type,
  valueKey,
} from "../../core/value/index.ts";
import { type Argument, declaredTypeOf, isTemplate } from "../decode/index.ts";

// A fingerprint is a text that two values share only if the engine treats them alike. It drops layout,
// spelling and wrappers, and nothing else.

/** Says whether a JSON object could fail where the native object with the same entries works. */
export type IsStricter = (node: ObjectExpression) => boolean;

export function fingerprintArgument(argument: Argument, isStricter: IsStricter): string {
  const { rule, expression, typed } = argument;
  if (argument.isAmbiguous) return `json:${expression.kind === "string" ? expression.value : ""}`;
  if (typed) return `typed:${valueKey(typed)}`;
  const constraint = declaredTypeOf(argument);
  if (constraint) return `type:${printType(constraint.type)}${fingerprintDefaults(constraint.type, constraint)}`;
  return fingerprint(expression, isTemplate(rule) ? isStricter : () => false);
}

/** For telling what has changed. How the engine takes the keys of a JSON object does not count. */
export function fingerprintOf(node: Expression): string {
  return fingerprint(node, () => false);
}

export function fingerprintOfArgument(argument: Argument): string {
  return fingerprintArgument(argument, () => false);
}

function fingerprintDefaults(type: Type, constraint: TypeConstraint): string {
  if (type.kind !== "object")
    return `(${innerTypes(type)
      .map((inner) => fingerprintDefaults(inner, constraint))
      .join()})`;
  const defaults = constraint.defaults.get(type);
  const fields = sortedEntries(type.attributes).map(([name, inner]) => {
    const fallback = defaults?.get(name);
    return (fallback ? valueKey(fallback) : "") + fingerprintDefaults(inner, constraint);
  });
  return `(${fields.join()})`;
}

function text(value: string): string {
  return JSON.stringify(value.normalize("NFC"));
}

function fingerprint(node: Expression, isStricter: IsStricter): string {
  const print = (child: Expression | undefined): string => (child ? fingerprint(child, isStricter) : "");
  // The engine finds references in unbroken chains, so `(a.b).c` need not depend on what `a.b.c` does.
  const base = (object: Expression): string =>
    object.kind === "parentheses" || object.kind === "template" ? `(${print(object)})` : print(object);
  const loop = ({ keyName = "", valueName, collection }: Iteration): string =>
    `${keyName},${valueName},${print(collection)}`;
  switch (node.kind) {
    case "null":
    case "splat-item":
      return `<${node.kind}>`;
    case "bool":
      return `<${node.value}>`;
    case "number":
      return `#${canonicalDecimal(node.text)}`;
    case "string":
      return text(node.value);
    case "variable":
      return `$${node.name}`;
    case "parentheses":
    case "embedded":
      return print(node.inner);
    case "template": {
      const lone = loneInterpolation(node);
      if (lone) return print(lone);
      const parts = (each: readonly TemplatePart[]): string => {
        const merged = mergeText(each);
        const printed = merged.map((part) => {
          if (part.kind === "text") return text(part.value);
          if (part.kind === "interpolation") return print(part.value);
          return part.kind === "for"
            ? `%for(${loop(part)},${parts(part.parts)})`
            : `%if(${print(part.condition)},${parts(part.whenTrue)},${parts(part.whenFalse)})`;
        });
        return merged.every(({ kind }) => kind === "text") ? (printed[0] ?? '""') : `%text(${printed.join()})`;
      };
      return parts(node.parts);
    }
    case "tuple":
      return `[${node.items.map(print).join()}]`;
    case "object": {
      const names = node.entries.map(({ key }) => keyText(key));
      const keys = node.entries.map(({ key }, at) => (names[at] === undefined ? print(key) : text(names[at])));
      const entries = node.entries.map(({ value }, at) => `${keys[at]}=${print(value)}`);
      const hasFixedKeys = !names.includes(undefined) && new Set(keys).size === keys.length;
      return hasFixedKeys
        ? `{${entries.sort().join()}}`
        : `%${node.isJson && isStricter(node) ? "json" : "object"}(${entries.join()})`;
    }
    case "for":
      return `%each(${loop(node)},${print(node.key)},${print(node.value)},${node.groups},${print(node.condition)})`;
    case "call":
      return `@${node.name}(${node.args.map(print).join()}${node.expands ? "..." : ""})`;
    case "unary":
      return node.operator === "-" && node.operand.kind === "number" && !node.operand.text.startsWith("-")
        ? `#${canonicalDecimal(`-${node.operand.text}`)}`
        : `%${node.operator}(${print(node.operand)})`;
    case "binary":
      return `%${node.operator}(${print(node.left)},${print(node.right)})`;
    case "conditional":
      return `%?(${print(node.condition)},${print(node.whenTrue)},${print(node.whenFalse)})`;
    case "member":
      return `${base(node.object)}.${node.name}`;
    case "index":
      return `${base(node.object)}[${print(node.key)}]`;
    case "splat":
      return `%*(${base(node.object)},${print(node.each)})`;
  }
}

/** The text of an expression that is nothing but text, however it is wrapped. */
function constantText(node: Expression): string | undefined {
  const inner = unwrap(node);
  if (inner.kind !== "template") return inner.kind === "string" ? inner.value : undefined;
  const [first, ...others] = mergeText(inner.parts);
  return !first ? "" : first.kind === "text" && others.length === 0 ? first.value : undefined;
}

/** The name that a constant key stands for. The engine makes text of a number, so `007` is `"7"`. */
export function keyText(key: Expression): string | undefined {
  const inner = unwrap(key);
  const operand = inner.kind === "unary" ? unwrap(inner.operand) : inner;
  if (operand.kind !== "number" && operand.kind !== "bool") return constantText(key);
  const name = convertValue(evaluate(inner).value, STRING);
  return name.kind === "string" ? name.value : undefined;
}

/** A template's parts with each interpolation of a plain string, such as `${"$"}`, taken as text. */
export function mergeText(parts: readonly TemplatePart[]): TemplatePart[] {
  const merged: TemplatePart[] = [];
  for (const part of parts) {
    const value =
      part.kind === "text" ? part.value : part.kind === "interpolation" ? constantText(part.value) : undefined;
    const last = merged.at(-1);
    if (value === undefined) merged.push(part);
    else if (last?.kind === "text") merged[merged.length - 1] = { kind: "text", value: last.value + value };
    else if (value !== "") merged.push({ kind: "text", value });
  }
  return merged;
}
