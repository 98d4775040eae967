import { type Diagnostic, error, hasErrors, type Location, warning } from "../../core/diagnostics/index.ts";
import { type Expression, formatHcl, printValue, repeatedKey } from "../../core/hcl/index.ts";
import type { Json } from "../../core/json/index.ts";
import { parseExactly } from "../../core/number/index.ts";

/** What Terraform would change in a value, as a phrase, if anything. */
export function findLoss(node: Json): string | undefined {
  if (node.kind === "number")
    return parseExactly(node.text) === undefined ? "a number has more digits than Terraform keeps" : undefined;
  if (node.kind === "string")
    return isStable(node.value) ? undefined : "it has text that Terraform would change to Unicode normal form C";
  const inner =
    node.kind === "array"
      ? node.items
      : node.kind === "object"
        ? node.members.flatMap(({ key, value }): Json[] => [{ kind: "string", value: key }, value])
        : [];
  for (const each of inner) {
    const loss = findLoss(each);
    if (loss) return loss;
  }
  return undefined;
}

function isStable(text: string): boolean {
  return text.normalize("NFC") === text && !/\p{Surrogate}/u.test(text);
}

/** A document as an HCL value, in which all text stays text. `at` is for the diagnostics. */
export function encodeDocument(document: Json, at: Location): { text?: string; diagnostics: readonly Diagnostic[] } {
  const loss = findLoss(document);
  const diagnostics = loss
    ? [warning("convert/inexpressible", "Terraform will not read this document exactly", `The cause: ${loss}.`, at)]
    : [];
  const span = { start: 0, end: 0 };
  const toExpression = (node: Json): Expression => {
    if (node.kind === "array") return { kind: "tuple", ...span, items: node.items.map(toExpression) };
    if (node.kind !== "object")
      return "value" in node || "text" in node ? { ...node, ...span } : { kind: "null", ...span };
    const entries = node.members.map(({ key, value }) => ({
      key: { kind: "string", ...span, value: key } as const,
      value: toExpression(value),
    }));
    if (loss && repeatedKey(entries))
      diagnostics.push(
        error(
          "convert/inexpressible",
          "Two keys are the same to Terraform",
          "They differ only in Unicode normalisation.",
          at,
        ),
      );
    return { kind: "object", ...span, entries, isJson: false };
  };
  const text = formatHcl(`${printValue(toExpression(document), { text: "", comments: [], heredocs: [] }, "", 0)}\n`);
  return hasErrors(diagnostics) ? { diagnostics } : { text, diagnostics };
}
