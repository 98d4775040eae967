// `moved` blocks. What `validate` accepts and only `plan` refuses is a warning.
import { type Diagnostic, error, type Location, warning } from "../../core/diagnostics/index.ts";
import type { Engine } from "../schema/index.ts";
import { repetitionOf } from "./check-repetition.ts";
import type { CheckContext } from "./context.ts";
import { findRepeats } from "./repeats.ts";
import { describeWrongAddress, lookUp, readAddress, type StateAddress, type WrittenAddress } from "./state-address.ts";

interface Move {
  readonly from: StateAddress;
  readonly to: StateAddress;
  readonly fromAt: Location;
  readonly toAt: Location;
}

export const PLAN_REFUSES = "The engine refuses this when it plans.";

export function checkMoves(context: CheckContext): Diagnostic[] {
  const { index } = context;
  const findings: Diagnostic[] = [];
  const moves: Move[] = [];
  for (const block of index.blocks("moved")) {
    const [from, to] = [readAddress(block, "from"), readAddress(block, "to")];
    const malformed = [from, to].flatMap((end) => (end ? checkEnd(end, index.module.engine) : []));
    findings.push(...malformed);
    if (malformed.length > 0 || !from?.address || !to?.address) continue;
    if ((from.address.target.kind === "call") !== (to.address.target.kind === "call"))
      findings.push(
        error(
          "check/invalid",
          "A move between a resource and a module",
          "Both ends must be resources, or both modules.",
          to.at,
        ),
      );
    else if (from.address.text === to.address.text)
      findings.push(warning("check/invalid", "A move to the same address", `${PLAN_REFUSES} Remove the block.`, to.at));
    else moves.push({ from: from.address, to: to.address, fromAt: from.at, toAt: to.at });
  }
  return [
    ...findings,
    ...moves.flatMap((move) => checkStillDeclared(move, context)),
    ...checkAmbiguity(moves),
    ...checkCycles(moves),
  ];
}

function checkEnd(end: WrittenAddress, engine: Engine): Diagnostic[] {
  const { address } = end;
  // Terraform reserves names such as `var`, which OpenTofu takes for the type of a resource.
  const isValid =
    address &&
    (engine.name === "terraform"
      ? address.target.kind === "call" || address.target.kind === "resource"
      : address.root !== "resource" && address.root !== "ephemeral");
  return isValid
    ? []
    : [describeWrongAddress(end, "a resource or a module, such as aws_vpc.main[0] or module.network")];
}

function checkStillDeclared({ from, to, fromAt }: Move, context: CheckContext): Diagnostic[] {
  // Which instances exist is only known after evaluation.
  if ([...from.calls, from.target].some(({ key }) => key !== undefined)) return [];
  const found = lookUp(from, context);
  if (found.kind !== "declared") return [];
  // With a key at its other end, a move is about the one instance that has no key.
  const mustBeSingle = to.target.key === undefined ? found.through : [...found.through, found.block];
  if (mustBeSingle.some((block) => repetitionOf(block).length > 0)) return [];
  const detail = `${PLAN_REFUSES} Rename or remove the block that declares it.`;
  return [warning("check/invalid", `${from.text} is moved and still declared`, detail, fromAt)];
}

function checkAmbiguity(moves: readonly Move[]): Diagnostic[] {
  const detail = `${PLAN_REFUSES} To record several renamings, start each move where the last one ended.`;
  const forks = findRepeats(moves, ({ from }) => from.text).filter(({ item, first }) => item.to.text !== first.to.text);
  const joins = findRepeats(moves, ({ to }) => to.text).filter(({ item, first }) => item.from.text !== first.from.text);
  return [
    ...forks.map(({ item, first }) => ({
      ...warning("config/duplicate", `${item.from.text} is moved to two addresses`, detail, item.fromAt),
      related: first.fromAt,
    })),
    ...joins.map(({ item, first }) => ({
      ...warning("config/duplicate", `Two objects are moved to ${item.to.text}`, detail, item.toAt),
      related: first.toAt,
    })),
  ];
}

function checkCycles(moves: readonly Move[]): Diagnostic[] {
  const byStart = new Map(moves.map((move) => [move.from.text, move]));
  const visited = new Set<Move>();
  return moves.flatMap((start) => {
    const chain: Move[] = [];
    let move: Move | undefined = start;
    for (; move && !visited.has(move); move = byStart.get(move.to.text)) {
      visited.add(move);
      chain.push(move);
    }
    if (!move || !chain.includes(move)) return [];
    const path = [...chain.slice(chain.indexOf(move)), move].map(({ from }) => from.text).join(" -> ");
    return warning("check/cycle", "The moves form a cycle", `${path}. ${PLAN_REFUSES}`, move.fromAt);
  });
}
