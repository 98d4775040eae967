import type { Code, Expression, ObjectEntry, TemplatePart } from "./ast.ts";
import { printHeredoc, printKey, printQuoted, quote } from "./print-template.ts";
import { breakExpression, copyExpression, joinExpression, spansWithin } from "./reprint.ts";
import { loneInterpolation } from "./walk.ts";

/** Lines longer than this are broken where the syntax allows. */
const LINE_WIDTH = 110;

/**
 * An expression in native syntax, as the value of an argument whose line has `indent` and then
 * `used` more columns. Offsets count in `code`. Pass the whole result through `formatHcl`.
 */
export function printValue(node: Expression, code: Code, indent: string, used: number): string {
  switch (node.kind) {
    case "null":
      return "null";
    case "bool":
      return String(node.value);
    case "number":
      return node.text;
    case "string":
      return (
        (node.value.endsWith("\n") && printHeredoc([{ kind: "text", value: node.value }], indent, () => "")) ||
        quote(node.value)
      );
    case "embedded":
      return printCode(node.inner, node.code, indent, used);
    case "tuple":
      return printTuple(node.items, code, indent, used);
    case "object":
      return node.entries.length === 0
        ? "{}"
        : `{\n${node.entries.map((entry) => printEntry(entry, code, `${indent}  `)).join("")}${indent}}`;
    default:
      return printCode(node, code, indent, used);
  }
}

/** An expression that was parsed from native syntax, and so has source text of its own. */
function printCode(node: Expression, code: Code, indent: string, used: number): string {
  const lone = loneInterpolation(node);
  if (lone) {
    const around = spansWithin(code.comments, node).filter(({ start, end }) => end <= lone.start || start >= lone.end);
    if (around.length === 0) return printCode(lone, code, indent, used);
    const [before, after] = [
      around.filter(({ end }) => end <= lone.start),
      around.filter(({ start }) => start >= lone.end),
    ].map((spans) => spans.map(({ start, end }) => `${code.text.slice(start, end)}\n`).join(""));
    return `(\n${before}${code.text.slice(lone.start, lone.end)}\n${after})`;
  }
  if (node.kind === "parentheses" && code.comments.length === 0 && !code.text.includes("\n"))
    return printCode(node.inner, code, indent, used);
  if (node.kind === "template") return printTemplate(node.parts, code, indent);
  return breakExpression(node, code, LINE_WIDTH - indent.length - used);
}

function printTemplate(parts: readonly TemplatePart[], code: Code, indent: string): string {
  const inner = (child: Expression): string => joinExpression(child, code);
  return printHeredoc(parts, indent, inner) ?? printQuoted(parts, false, inner);
}

function printTuple(items: readonly Expression[], code: Code, indent: string, used: number): string {
  const printed = items.map((item) => printValue(item, code, `${indent}  `, 0));
  const width = printed.reduce((sum, item) => sum + item.length + 2, indent.length + used);
  if (width <= LINE_WIDTH && !printed.some((item) => item.includes("\n"))) return `[${printed.join(", ")}]`;
  // Nothing may follow a heredoc's closing marker on its line.
  const lines = printed.map(
    (item, at) => `${indent}  ${item}${!mayEndInHeredoc(item) ? "," : at < items.length - 1 ? "\n," : ""}\n`,
  );
  return `[\n${lines.join("")}${indent}]`;
}

function mayEndInHeredoc(printed: string): boolean {
  return !'"}])'.includes(printed.slice(-1)) && printed.includes("<<") && printed.includes("\n");
}

function printEntry({ key, value }: ObjectEntry, code: Code, indent: string): string {
  const name = key.kind === "string" ? printKey(key.value) : printComputedKey(key, code);
  return `${indent}${name} = ${printValue(value, code, indent, name.length + 3)}\n`;
}

function printComputedKey(key: Expression, code: Code): string {
  if (key.kind === "embedded") return printComputedKey(key.inner, key.code);
  const lone = loneInterpolation(key);
  if (lone) return `(${copyExpression(lone, code)})`;
  return key.kind === "template"
    ? printQuoted(key.parts, false, (child) => joinExpression(child, code))
    : copyExpression(key, code);
}
