import {
  type Diagnostic,
  didYouMean,
  disclose,
  error,
  hasErrors,
  isDiagnosticError,
  locate,
  type Source,
} from "../../core/diagnostics/index.ts";
import { parseExpression, showExpression } from "../../core/hcl/index.ts";
import { sizeOf, type Value } from "../../core/value/index.ts";
import type { ModuleIndex } from "../modules/index.ts";
import type { ResolvedCall } from "./module-call.ts";
import { gravest, ModuleInstance, sentenceOf } from "./module-instance.ts";
import type { Resolution } from "./print.ts";
import type { ResolvedInstance } from "./resources.ts";
import { schemaFindings } from "./schema-findings.ts";
import { type Inspect, Setting, type Supplied, type Tree } from "./setting.ts";

/** A value for a variable, and what it means if the module has no such one. Later ones win. */
export interface Assignment extends Supplied {
  readonly name: string;
  readonly ifUndeclared: "ignore" | "warn" | "fail";
}

export interface Outcome<T> {
  /** Absent when there is an error. */
  readonly result?: T;
  readonly diagnostics: readonly Diagnostic[];
}

function within<T>(
  tree: Tree,
  assignments: readonly Assignment[],
  inspect: Inspect,
  work: (root: ModuleInstance) => T,
): Outcome<T> {
  const setting = new Setting(tree, inspect);
  try {
    const index = setting.load(".") as ModuleIndex;
    for (const { name, ifUndeclared, at } of assignments.filter((each) => !index.variables.has(each.name))) {
      const words = [
        `There is no variable "${name}"`,
        `Its value is not used.${didYouMean(name, [...index.variables.keys()])}`,
      ] as const;
      if (ifUndeclared !== "ignore") setting[ifUndeclared](...words, at);
    }
    const supplied = new Map(assignments.map((each) => [each.name, each]));
    const result = work(
      new ModuleInstance(setting, index, { prefix: "", calls: [], supplied: (name) => supplied.get(name) }),
    );
    return { ...(!hasErrors(setting.diagnostics) && { result }), diagnostics: setting.diagnostics };
  } catch (thrown) {
    if (!isDiagnosticError(thrown)) throw thrown;
    setting.report(thrown.diagnostic);
    return { diagnostics: setting.diagnostics };
  }
}

export function resolveTree(tree: Tree, assignments: readonly Assignment[]): Outcome<Resolution> {
  return within(tree, assignments, schemaFindings, (root) => {
    const [instances, missingCalls, modules]: [ResolvedInstance[], ResolvedCall[], ModuleInstance[]] = [[], [], [root]];
    for (const module of modules) {
      module.complete();
      for (const resource of module.resources.values())
        for (const instance of resource().instances) instances.push(instance);
      for (const call of [...module.calls.values()].map((each) => each())) {
        if (call.unknown !== undefined) missingCalls.push(call);
        for (const instance of call.instances) modules.push(instance);
      }
    }
    for (const { address, unknown, at } of [...instances.filter(({ mode }) => mode !== "ephemeral"), ...missingCalls])
      if (unknown !== undefined)
        root.setting.warn(
          `${address.replace(/\[[^\]]*\]/g, "")} is not resolved`,
          `It is under "unresolved": ${unknown}.`,
          at,
        );
    const values = (cells: ReadonlyMap<string, () => Value>): Map<string, Value> =>
      new Map([...cells].map(([name, cell]) => [name, cell()]));
    return { variables: values(root.variables), outputs: values(root.outputs), instances, missingCalls };
  });
}

/** Evaluates an expression in the root module, and only what it needs of that. */
export function evaluateInTree(source: Source, tree: Tree, assignments: readonly Assignment[]): Outcome<Value> {
  const { expression, diagnostics } = parseExpression(source.text, { filename: source.name });
  if (!expression) return { diagnostics };
  disclose(source, showExpression);
  const nothing: Inspect = () => [];
  return within(tree, assignments, nothing, (root) => {
    const { value, problems } = root.evaluateExpression(expression);
    const problem = gravest(problems);
    if (problem)
      root.setting.report({
        ...error("hcl/evaluation", "Cannot evaluate the expression", sentenceOf(problem), locate(source, problem)),
        severity: problem.doubt?.severity ?? "error",
      });
    // The outputs of a module are worked out when they are read, and their errors must be known before the result is.
    sizeOf(value);
    return value;
  });
}
