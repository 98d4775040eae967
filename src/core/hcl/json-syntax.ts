import { addIfNew } from "../collections/index.ts";
import { type Diagnostic, error, locate, type Source, type Span } from "../diagnostics/index.ts";
import { type JsonMember, type JsonNode, type JsonString, offsetInString } from "../json/index.ts";
import type { Embedded, Expression, ObjectEntry } from "./ast.ts";
import { BOM } from "./chars.ts";
import { type ExpressionResult, parseTemplate } from "./parse.ts";

// HCL's JSON syntax: how JSON values stand for bodies, blocks and expressions once a schema says which is meant.

/** The file being read, and where its problems go. */
export interface JsonContext {
  readonly source: Source;
  readonly diagnostics: Diagnostic[];
}

/** One block, as found under the property that names its type. */
export interface JsonBlock {
  readonly labels: readonly string[];
  readonly labelSpans: readonly Span[];
  /** The innermost key that leads to it. */
  readonly span: Span;
  readonly body: JsonNode;
}

/** The properties of a body or a label level: those of an object, or of each object in an array. */
export function jsonMembers(node: JsonNode, context: JsonContext): readonly JsonMember[] {
  if (node.kind === "object") return node.members;
  if (node.kind === "null") return [];
  return (node.kind === "array" ? node.items : [node]).flatMap((item) => {
    if (item.kind === "object") return item.members;
    const detail = `Each label of a block is a key, and its arguments are in an object below the last, as in {"output": {"NAME": {"value": 1}}}. A${item.kind === "array" ? "n" : ""} ${item.kind} stands here instead.`;
    context.diagnostics.push(error("config/structure", "Expected a JSON object", detail, locate(context.source, item)));
    return [];
  });
}

/** The blocks that a property defines, given that its block type has `labelCount` labels. */
export function jsonBlocks(member: JsonMember, labelCount: number, context: JsonContext): JsonBlock[] {
  const blocks: JsonBlock[] = [];
  const visit = (at: JsonMember, labelSpans: readonly JsonMember[]): void => {
    const { value } = at;
    const labels = labelSpans.map(({ key }) => key);
    if (labels.length < labelCount) {
      const reported = context.diagnostics.length;
      const members = jsonMembers(value, context);
      if (members.length === 0 && context.diagnostics.length === reported) {
        const detail = `A "${member.key}" block needs ${labelCount === 1 ? "a label" : `${labelCount} labels`}. Leave the property out if there is no block.`;
        context.diagnostics.push(error("config/structure", "Missing block label", detail, locate(context.source, at)));
      }
      for (const inner of members) visit(inner, [...labelSpans, inner]);
    } else if (value.kind === "array") {
      for (const body of value.items)
        blocks.push({
          labels,
          labelSpans,
          span: value.items.length > 1 ? { start: body.start, end: body.start + 1 } : at,
          body,
        });
    } else if (value.kind !== "null") blocks.push({ labels, labelSpans, span: at, body: value });
  };
  visit(member, []);
  return blocks;
}

/** A JSON value as an expression. Its strings and keys are templates, or else plain text. */
export function jsonExpression(node: JsonNode, asTemplate: boolean, context: JsonContext): Expression {
  const { start, end } = node;
  switch (node.kind) {
    case "string": {
      // The engine reads half of a surrogate pair as U+FFFD.
      const text = node.value.isWellFormed() ? node : { ...node, value: node.value.toWellFormed() };
      return asTemplate && hasTemplateSyntax(text.value) ? embed(text, parseTemplate(text.value), context) : text;
    }
    case "array":
      return { kind: "tuple", start, end, items: node.items.map((item) => jsonExpression(item, asTemplate, context)) };
    case "object": {
      const entries = node.members.map((member) => ({
        key: jsonExpression(
          { kind: "string", start: member.start, end: member.end, value: member.key },
          asTemplate,
          context,
        ),
        value: jsonExpression(member.value, asTemplate, context),
      }));
      const repeated = repeatedKey(entries);
      if (repeated) {
        const detail = "The engine rejects a JSON object value that has the same key twice. Keep one.";
        context.diagnostics.push(
          error("json/duplicate-key", "Repeated key in a value", detail, locate(context.source, repeated)),
        );
      }
      return { kind: "object", start, end, entries, isJson: true };
    }
    default:
      return node;
  }
}

/** Whether a JSON string means something else as a template than as plain text. */
export function hasTemplateSyntax(text: string): boolean {
  return (text.includes("{") && (text.includes("${") || text.includes("%{"))) || text.charCodeAt(0) === BOM;
}

/** What was parsed from a JSON string, placed at that string. Errors are moved to their place in the file. */
export function embed(node: JsonString, parsed: ExpressionResult, context: JsonContext): Expression {
  const { expression: inner, diagnostics } = parsed;
  for (const diagnostic of diagnostics) {
    const start = offsetInString(context.source.text, node.start, diagnostic.subject?.span?.start ?? 0);
    context.diagnostics.push({ ...diagnostic, subject: locate(context.source, { start, end: start + 1 }) });
  }
  if (!inner) return node;
  const { start, end } = node;
  return inner.kind === "string"
    ? { kind: "string", start, end, value: inner.value }
    : { kind: "embedded", start, end, code: parsed, inner };
}

/** Where a span within an `embedded` node is in the text of its file. Outside any such node, that is the span itself. */
export function spanInFile(span: Span, within: Embedded | undefined, text: string): Span {
  if (!within || within.code.text === text) return span;
  // A reference that was brought to its one spelling has no place of its own.
  if (text[within.start] !== '"') return within;
  const end = Math.min(offsetInString(text, within.start, span.end), within.end);
  return { start: Math.min(offsetInString(text, within.start, span.start), end), end };
}

/** The first constant key that an earlier one equals. Keys are compared in normal form C, as the engine does. */
export function repeatedKey(entries: readonly ObjectEntry[]): Expression | undefined {
  if (entries.length < 2) return undefined;
  const seen = new Set<string>();
  return entries.find(({ key }) => key.kind === "string" && !addIfNew(seen, key.value.normalize("NFC")))?.key;
}
