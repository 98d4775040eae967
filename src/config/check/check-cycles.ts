import { type Diagnostic, error } from "../../core/diagnostics/index.ts";
import { locateReference } from "../modules/index.ts";
import type { CheckContext } from "./context.ts";
import { Dependencies, type Dependency } from "./dependencies.ts";

const LONGEST_PATH_SHOWN = 12;

/**
 * The groups of nodes that all wait for each other, each after those that it waits for. This is Tarjan's method,
 * as a loop, since a chain of locals can be longer than the call stack.
 */
export function inOrder(dependencies: Dependencies): string[][] {
  const groups: string[][] = [];
  const open: string[] = [];
  /** The place of each node in `open`, or infinity once it is in a group. */
  const places = new Map<string, number>();
  const path: { node: string; lowest: number; pending: Dependency[] }[] = [];
  const enter = (node: string): void => {
    places.set(node, open.length);
    path.push({ node, lowest: open.length, pending: [...dependencies.of(node)] });
    open.push(node);
  };
  for (const start of dependencies.nodes()) {
    if (!places.has(start)) enter(start);
    for (let step = path.at(-1); step; step = path.at(-1)) {
      const next = step.pending.pop()?.on;
      if (next !== undefined && !places.has(next)) enter(next);
      else if (next !== undefined) step.lowest = Math.min(step.lowest, places.get(next) as number);
      else {
        path.pop();
        const outer = path.at(-1);
        if (outer) outer.lowest = Math.min(outer.lowest, step.lowest);
        if (step.lowest !== places.get(step.node)) continue;
        const group = open.splice(step.lowest);
        for (const node of group) places.set(node, Infinity);
        groups.push(group);
      }
    }
  }
  return groups;
}

/** The shortest way from a node back to itself within its group. */
function cycleThrough(start: string, group: ReadonlySet<string>, dependencies: Dependencies): Dependency[] {
  const reached = new Map<string, { from: string; by: Dependency }>();
  const queue = [start];
  for (const from of queue)
    for (const by of dependencies.of(from).filter(({ on }) => group.has(on))) {
      if (reached.has(by.on)) continue;
      reached.set(by.on, { from, by });
      queue.push(by.on);
    }
  const cycle: Dependency[] = [];
  for (let step = reached.get(start); step; step = step.from === start ? undefined : reached.get(step.from))
    cycle.push(step.by);
  return cycle.reverse();
}

/** One finding for each group of values that wait for each other. */
export function checkCycles(context: CheckContext): Diagnostic[] {
  const dependencies = Dependencies.of(context);
  return inOrder(dependencies).flatMap((group) => {
    const [start = ""] = group;
    const mayBeCycle = group.length > 1 || start.startsWith("local.");
    const cycle = mayBeCycle ? cycleThrough(start, new Set(group), dependencies) : [];
    const reference = cycle.find((each) => each.reference)?.reference;
    if (!reference) return [];
    const names = [start, ...cycle.map(({ on }) => on)].map((node) =>
      node.endsWith(".*") ? `all of ${node.slice(0, -2)}` : node,
    );
    const left = names.length - LONGEST_PATH_SHOWN;
    const shown = left > 1 ? [...names.slice(0, LONGEST_PATH_SHOWN - 1), `${left} more`, ...names.slice(-1)] : names;
    const summary = group.length > 1 ? "These refer to each other" : `${start} refers to itself`;
    return error("check/cycle", summary, `${shown.join(" -> ")}.`, locateReference(reference));
  });
}
