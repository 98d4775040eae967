// The values that calls and variables files give, against the variables that take them.
import { type Diagnostic, didYouMean, error, warning } from "../../core/diagnostics/index.ts";
import { type Block, type ConfigFile, declaredType, findArgument, locateItem } from "../decode/index.ts";
import { givenItems, type ModuleIndex } from "../modules/index.ts";
import { checkDeclaredType } from "./check-values.ts";
import type { CheckContext } from "./context.ts";

export function checkInputs(context: CheckContext): Diagnostic[] {
  const { index } = context;
  return [
    ...[...index.calls.values()].flatMap((call) => checkCall(call, context)),
    ...index.module.files.flatMap((file) => checkVariableFile(file, index)),
  ];
}

function checkCall(call: Block, context: CheckContext): Diagnostic[] {
  const called = context.called(call);
  if (called === "absent") {
    const detail = "The engine refuses the call, unless the directory is made before init.";
    return [warning("check/no-module", "There is no directory at this source", detail, locateItem(call))];
  }
  if (!called?.index.isComplete || called.index.files.length === 0) return [];
  const { variables } = called.index;
  const inputs = givenItems(context.index.layers(call)).filter((each) => each.kind === "argument");
  const findings = inputs.flatMap((input) => {
    const variable = variables.get(input.name);
    if (variable) return checkDeclaredType(input, declaredType(variable.body), input.source);
    const detail = `The module has no variable of that name.${didYouMean(input.name, [...variables.keys()])}`;
    return [error("config/unknown-name", `Unknown name "${input.name}"`, detail, locateItem(input))];
  });
  const given = new Set(inputs.map(({ name }) => name));
  for (const [name, variable] of context.index.isComplete ? variables : [])
    if (!given.has(name) && !findArgument(variable.body, "default"))
      findings.push(
        error("check/missing", `Missing argument "${name}"`, "The module's variable has no default.", locateItem(call)),
      );
  return findings;
}

/** The values of a variables file that the engine reads by itself. */
function checkVariableFile({ role, body }: ConfigFile, { variables, files, isComplete }: ModuleIndex): Diagnostic[] {
  if (!role.isAutomatic || !isComplete || files.length === 0) return [];
  return body.items.flatMap((item) => {
    if (item.kind !== "argument") return [];
    const variable = variables.get(item.name);
    if (variable) return checkDeclaredType(item, declaredType(variable.body), item.source);
    const detail = `The module has no variable of that name, so the value goes unused.${didYouMean(item.name, [...variables.keys()])}`;
    return [warning("config/unknown-name", `Unknown name "${item.name}"`, detail, locateItem(item))];
  });
}
