// A called module's validations, against the inputs that are known.
import { type Diagnostic, error } from "../../core/diagnostics/index.ts";
import { BOOL, convertValue, markSensitive, type Value } from "../../core/value/index.ts";
import {
  type Argument,
  type Block,
  convertToDeclared,
  declaredType,
  findArgument,
  findBlocks,
  isFlagSet,
  locateItem,
  variableDefault,
} from "../decode/index.ts";
import { givenItems } from "../modules/index.ts";
import { Assumptions } from "./assumptions.ts";
import type { CheckContext } from "./context.ts";

export function checkValidations(context: CheckContext): Diagnostic[] {
  const caller = new Assumptions(context, "schemaless");
  return [...context.index.calls.values()].flatMap((call) => {
    const called = context.called(call);
    if (typeof called !== "object" || !called.index.isComplete) return [];
    const inputs = new Map(
      givenItems(context.index.layers(call)).flatMap((item) =>
        item.kind === "argument" ? [[item.name, item] as const] : [],
      ),
    );
    const guarded = [...called.index.variables].filter(([, { body }]) => findBlocks(body, "validation").length > 0);
    const known = guarded.flatMap(([name, variable]) => {
      const value = valueFor(variable, inputs.get(name), call, caller);
      return value && value.kind !== "unknown" ? [{ name, variable, value }] : [];
    });
    const within = new Assumptions(
      { ...called, host: undefined },
      "schemaless",
      new Map(known.map(({ name, value }) => [`var.${name}`, value])),
    );
    const alone = new Assumptions({ ...called, host: undefined }, "schemaless");
    return known.flatMap(({ name, variable }) => {
      // A condition that fails for any value is the called module's own fault.
      const failing = findBlocks(variable.body, "validation").find(
        (validation) => fails(variable, validation, within) && !fails(variable, validation, alone),
      );
      if (!failing) return [];
      const input = inputs.get(name);
      const detail = input
        ? "A validation of the module's variable rejects it."
        : "A validation of the module's variable rejects its default.";
      return {
        ...error("check/invalid", `Invalid value for "${name}"`, detail, locateItem(input ?? call)),
        related: locateItem(failing),
      };
    });
  });
}

/** What a variable gets from a call, unless that has a fault of its own. */
function valueFor({ body }: Block, input: Argument | undefined, call: Block, caller: Assumptions): Value | undefined {
  const [result] = input ? caller.evaluate({ argument: input, blocks: [call], bound: [] }) : [];
  const isLeftOut =
    !result || (result.value.kind === "null" && findArgument(body, "nullable") && !isFlagSet(body, "nullable"));
  if (isLeftOut) return variableDefault(body);
  const constraint = declaredType(body);
  const value = constraint ? convertToDeclared(result.value, constraint) : result.value;
  return value.kind === "mismatch" || result.problems.length > 0
    ? undefined
    : markSensitive(value, isFlagSet(body, "sensitive"));
}

function fails(variable: Block, validation: Block, assumptions: Assumptions): boolean {
  const argument = findArgument(validation.body, "condition");
  const [result] = argument ? assumptions.evaluate({ argument, blocks: [variable, validation], bound: [] }) : [];
  const verdict = result && convertValue(result.value, BOOL);
  return result?.problems.some(({ isAbort }) => !isAbort) === true || (verdict?.kind === "bool" && !verdict.value);
}
