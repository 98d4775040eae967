// What a body may have only once, and the ways in which a block is repeated.
import { type Diagnostic, error } from "../../core/diagnostics/index.ts";
import {
  type Argument,
  type Block,
  type Body,
  findArgument,
  findBlocks,
  isDynamic,
  locateItem,
} from "../decode/index.ts";
import { describeConflict, describeExtraBlock, findRepeats } from "./repeats.ts";

export function checkSingleBlocks({ items }: Body): Diagnostic[] {
  const singles = items.filter((item): item is Block => item.kind === "block" && item.slot.rule?.isSingle === true);
  return findRepeats(singles, ({ type }) => type).map(({ item, first }) => describeExtraBlock(item, first));
}

/** The arguments that decide how many instances a resource or a call has: `count`, `for_each` and `enabled`. */
export function repetitionOf({ body }: Block): Argument[] {
  if (!body.shape.rule.arguments.has("count")) return [];
  return [
    findArgument(body, "count"),
    findArgument(body, "for_each"),
    ...findBlocks(body, "lifecycle")
      .slice(0, 1)
      .map((lifecycle) => findArgument(lifecycle.body, "enabled")),
  ].filter((argument) => argument !== undefined);
}

export function checkRepetition(block: Block): Diagnostic[] {
  const [first, ...others] = repetitionOf(block);
  return first ? others.map((other) => describeConflict(first, other)) : [];
}

export function checkDynamic(block: Block): Diagnostic[] {
  if (!isDynamic(block)) return [];
  const findings: Diagnostic[] = [];
  const iterator = findArgument(block.body, "iterator")?.expression;
  if (iterator?.kind === "embedded" && iterator.inner.kind !== "variable")
    findings.push(
      error(
        "config/reference",
        'Invalid value for "iterator"',
        "The engine expects one name.",
        locateItem(block, iterator),
      ),
    );
  const labels = findArgument(block.body, "labels");
  if (labels && block.slot.nested && block.slot.nested.nesting !== "map") {
    const summary = `"${block.labels[0]}" blocks have no labels`;
    findings.push(
      error("check/out-of-place", summary, 'Remove "labels", or move it into "content".', locateItem(labels)),
    );
  }
  return findings;
}
