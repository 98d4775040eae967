import type { Span } from "../diagnostics/index.ts";
import { convertValue, innerValues, type Type, UNKNOWN, unknownValue, type Value } from "../value/index.ts";

/** Why an expression has no value. The message never quotes a value. */
export interface Problem extends Span {
  readonly message: string;
}

/** The variables that an expression can see. */
export type Scope = (name: string) => Value | undefined;

/** One evaluation may take this many steps, counting the size of each value that it copies. */
export const MAX_STEPS = 5_000_000;

/** Thrown to end an evaluation that has used up its steps. */
export const EXHAUSTED: unique symbol = Symbol("exhausted");

/** The state of one evaluation. A failed step gives an unknown value, so that the rest can go on. */
export class Evaluation {
  readonly problems: Problem[] = [];
  private steps = 0;

  fail(span: Span, message: string, result: Value = UNKNOWN): Value {
    this.problems.push({ start: span.start, end: span.end, message });
    return result;
  }

  /** Runs a step whose problems may turn out not to count, and hands them back. */
  tentatively(step: () => Value): [Value, Problem[]] {
    const before = this.problems.length;
    return [step(), this.problems.splice(before)];
  }

  keep(problems: readonly Problem[]): void {
    for (const problem of problems) this.problems.push(problem);
  }

  /** The value as a known, non-null `type`, or an unknown of that type. */
  require(value: Value, type: Type, span: Span, role: string): Value {
    const converted = convertValue(value, type);
    if (converted.kind === "mismatch")
      return this.fail(span, `Unsuitable ${role}: ${converted.message}`, unknownValue(type));
    return converted.kind === "null" ? this.fail(span, `The ${role} is null`, unknownValue(type)) : converted;
  }

  spend(steps: number): void {
    this.steps += steps;
    if (this.steps > MAX_STEPS) throw EXHAUSTED;
  }

  /** Counts a use of a variable by its size, since nested loops can double a value at each level. */
  spendOn(value: Value): Value {
    this.spend(value.kind === "string" ? 1 + (value.value.length >> 3) : 1);
    for (const inner of innerValues(value)) this.spendOn(inner);
    return value;
  }
}
