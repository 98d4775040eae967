// The values that an edit writes. Each is plain data, in which only an `embedded` node is code.
import { type Diagnostic, DiagnosticError, error } from "../../core/diagnostics/index.ts";
import { type Code, type Expression, parseExpression, repeatedKey } from "../../core/hcl/index.ts";
import { type Json, parseDocument } from "../../core/json/index.ts";

export const NO_CODE: Code = { text: "", comments: [], heredocs: [] };

const NOWHERE = { start: 0, end: 0 } as const;

export function textValue(value: string): Expression {
  return { kind: "string", ...NOWHERE, value };
}

export function listValue(items: readonly Expression[]): Expression {
  return { kind: "tuple", ...NOWHERE, items };
}

/** Throws a `DiagnosticError` if two keys are the same to the engine. */
export function mapValue(members: readonly (readonly [string, Expression])[]): Expression {
  const entries = members.map(([key, value]) => ({ key: textValue(key), value }));
  if (repeatedKey(entries))
    throw new DiagnosticError(
      error("edit/refused", "Two keys are the same to Terraform", "They differ only in Unicode normalisation."),
    );
  return { kind: "object", ...NOWHERE, entries, isJson: false };
}

export function dataValue(node: Json): Expression {
  if (node.kind === "array") return listValue(node.items.map(dataValue));
  if (node.kind === "object") return mapValue(node.members.map(({ key, value }) => [key, dataValue(value)]));
  return "value" in node || "text" in node ? { ...node, ...NOWHERE } : { kind: "null", ...NOWHERE };
}

/** The data in a JSON text, with exact numbers. Throws a `DiagnosticError` if it is not JSON. */
export function jsonValue(text: string): Expression {
  const { document, diagnostics } = parseDocument(text, { filename: "<value>" });
  if (!document) throw new DiagnosticError(diagnostics[0] as Diagnostic);
  return dataValue(document);
}

/** Throws a `DiagnosticError` unless the text is exactly one expression. */
export function expressionValue(text: string): Expression {
  // A heredoc's closing marker needs its line break.
  const code = parseExpression(text.includes("<<") ? `${text}\n` : text, { filename: "<expression>" });
  if (!code.expression) throw new DiagnosticError(code.diagnostics[0] as Diagnostic);
  return { kind: "embedded", ...NOWHERE, code, inner: code.expression };
}
