// Values that are visibly made to be JSON text, as in `["${join("\",\"", var.names)}"]`.
import { type Expression, innermostFirst, type TemplatePart } from "../../core/hcl/index.ts";
import { findArgument, type Module } from "../decode/index.ts";
import { indexesForBothEngines, subjectOfPair } from "../modules/index.ts";

function hasQuotes(part: TemplatePart): boolean {
  if (part.kind === "text") return part.value.includes('"') || part.value.includes("\\");
  if (part.kind === "if") return [...part.whenTrue, ...part.whenFalse].some(hasQuotes);
  return part.kind === "for" && part.parts.some(hasQuotes);
}

function makesQuotes(node: Expression): boolean {
  if (node.kind === "string") return hasQuotes({ kind: "text", value: node.value });
  if (node.kind === "template") return node.parts.some(hasQuotes);
  return node.kind === "call" && node.name === "jsonencode";
}

/** Tells whether an expression, or a local or a default that it uses, has a quote, a backslash or a call of `jsonencode`. */
export function quoteFinder(module: Module): (node: Expression) => boolean {
  const indexes = indexesForBothEngines(module);
  const known = new Map<string, boolean>();
  const isQuotedName = (node: Expression): boolean => {
    const subject = subjectOfPair(node);
    if (subject?.kind !== "local" && subject?.kind !== "variable") return false;
    if (!known.has(subject.address)) {
      // This ends a cycle of locals.
      known.set(subject.address, false);
      const definitions = indexes.flatMap(({ locals, variables }) => {
        const variable = subject.kind === "variable" ? variables.get(subject.name) : undefined;
        return (
          (subject.kind === "local" ? locals.get(subject.name) : variable && findArgument(variable.body, "default")) ??
          []
        );
      });
      known.set(
        subject.address,
        definitions.some(({ written }) => isQuoted(written)),
      );
    }
    return known.get(subject.address) === true;
  };
  const isQuoted = (root: Expression): boolean =>
    innermostFirst(root, () => true).some((node) => makesQuotes(node) || isQuotedName(node));
  return isQuoted;
}
