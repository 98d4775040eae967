// The settings of a variable that must agree with each other.
import { type Diagnostic, error } from "../../core/diagnostics/index.ts";
import type { TypeConstraint } from "../../core/hcl/index.ts";
import { BOOL, convertValue, type Value } from "../../core/value/index.ts";
import {
  type Argument,
  type Block,
  constantOf,
  convertToDeclared,
  declaredType,
  findArgument,
  findString,
  isFlagSet,
  locateItem,
} from "../decode/index.ts";
import type { Layers } from "../modules/index.ts";
import type { CheckContext } from "./context.ts";

export function checkVariableBlocks({ index }: CheckContext): Diagnostic[] {
  const variables = [...index.variables.values()];
  const isOpenTofu = index.module.engine.name === "opentofu";
  return [
    // A default that could not be read is left as null.
    ...(index.isComplete ? variables.flatMap((variable) => checkDefault(index.layers(variable))) : []),
    ...(isOpenTofu
      ? [...variables, ...index.outputs.values()].flatMap(checkDeprecation)
      : variables.flatMap(checkConst)),
  ];
}

/** The engine converts and checks the default in the original block, and again after each override. */
function checkDefault(layers: Layers): Diagnostic[] {
  let written: Argument | undefined;
  let value: Value | undefined;
  let constraint: TypeConstraint | undefined;
  let isNullable = true;
  for (const body of layers) {
    const [ownDefault, ownType] = [findArgument(body, "default"), findArgument(body, "type")];
    if (ownDefault) [written, value] = [ownDefault, constantOf(ownDefault)];
    constraint = declaredType(body) ?? constraint;
    const nullable = constantOf(findArgument(body, "nullable"));
    const flag = nullable && convertValue(nullable, BOOL);
    if (flag?.kind === "bool") isNullable = flag.value;
    if (written && value?.kind === "null" && !isNullable) {
      const detail = "The variable has nullable = false. Give another default, or none.";
      return [error("check/invalid", "The default cannot be null", detail, locateItem(written))];
    }
    const converted = value && constraint ? convertToDeclared(value, constraint) : value;
    if (converted?.kind === "mismatch") {
      // A default is checked against the type in its own block along with all other values.
      const changed = ownDefault && ownType ? undefined : (ownDefault ?? ownType);
      const summary = "After this override, the default does not fit the type";
      return changed
        ? [error("check/override", summary, `For the default, ${converted.message}.`, locateItem(changed))]
        : [];
    }
    value = converted;
  }
  return [];
}

function checkConst({ body }: Block): Diagnostic[] {
  if (!isFlagSet(body, "const")) return [];
  return ["sensitive", "ephemeral"].flatMap((name) => {
    const flag = findArgument(body, name);
    if (!flag || !isFlagSet(body, name)) return [];
    return error("check/invalid", `A constant cannot be ${name}`, `Remove "const" or "${name}".`, locateItem(flag));
  });
}

function checkDeprecation({ body }: Block): Diagnostic[] {
  const message = findArgument(body, "deprecated");
  if (!message || findString(body, "deprecated")?.trim() !== "") return [];
  return [
    error("check/invalid", '"deprecated" is empty', "Say what to use instead, or remove it.", locateItem(message)),
  ];
}
