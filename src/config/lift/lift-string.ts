import {
  type Code,
  type Expression,
  formatHcl,
  joinExpression,
  printKey,
  printQuoted,
  quote,
  spansWithin,
  type TemplatePart,
  unwrap,
} from "../../core/hcl/index.ts";
import { type Json, parseDocument } from "../../core/json/index.ts";
import { findLoss } from "../convert/index.ts";
import type { TextKind } from "./plain-values.ts";

/** The text that replaces a string, or why it stays. */
export type Outcome = { readonly text: string } | { readonly reason: string };

/** Private-use characters stand for interpolations while the text is read as JSON: one within a string, or one that is a whole value. */
const IN_STRING = "\ue000";
const AS_VALUE = "\ue001";
const HOLE = /[\ue000\ue001](\d+);/;

const ONE_LINE = 72;

function partsOf(node: Expression): readonly TemplatePart[] {
  return node.kind === "string" ? [{ kind: "text", value: node.value }] : node.kind === "template" ? node.parts : [];
}

/** Whether a string starts as a JSON object or array with something in it does. */
export function looksLikeDocument(node: Expression): boolean {
  const [first] = partsOf(node);
  if (first?.kind !== "text") return false;
  return (
    /^\s*(?:\{\s*"|\[\s*["{])/.test(first.value) ||
    (node.kind === "string" &&
      /^\s*\[\s*[^\s\]]/.test(first.value) &&
      parseDocument(first.value).document !== undefined)
  );
}

/** A string that holds a JSON document, as a call of `jsonencode` that gives the same document. */
export function liftString(node: Expression, code: Code, textKindOf: (node: Expression) => TextKind): Outcome {
  const holes: Expression[] = [];
  let text = "";
  let isInString = false;
  for (const part of partsOf(node)) {
    if (part.kind === "if" || part.kind === "for") return { reason: "it has a template directive" };
    if (part.kind === "text") {
      if (/[\ue000\ue001]|\\ue00[01]/i.test(part.value)) return { reason: "it has private-use characters" };
      for (const [token] of part.value.matchAll(/\\.|"/gs)) isInString = isInString !== (token === '"');
      text += part.value;
      continue;
    }
    const hole = `${holes.push(part.value) - 1};`;
    text += isInString ? IN_STRING + hole : `"${AS_VALUE}${hole}"`;
    const reason = refusal(part.value, isInString, textKindOf);
    if (reason) return { reason };
  }
  if (spansWithin(code.comments, node).length > 0 || holes.some((hole) => spansWithin(code.heredocs, hole).length > 0))
    return { reason: "an interpolation has a comment or a heredoc" };
  const { document, diagnostics } = parseDocument(text);
  if (!document)
    return { reason: diagnostics[0]?.code === "json/duplicate-key" ? "it repeats a key" : "it is not valid JSON" };
  const reason =
    findLoss(document) ??
    (hasComputedKey(document) ? "a key is interpolated, and may collide with another" : undefined);
  if (reason) return { reason };
  if (/%(?:\[\d+\])?[sdvq]/.test(text))
    return { reason: "it may be a pattern for format(), which depends on the order of its keys" };
  const printer = new ValuePrinter(holes, code);
  const flat = printer.print(document, false);
  const fits = flat.length <= ONE_LINE && !text.trim().includes("\n");
  return { text: formatHcl(`jsonencode(${fits ? flat : printer.print(document, true)})`) };
}

/** The `x` of `jsonencode(x)`. */
function encodedValue(hole: Expression): Expression | undefined {
  const call = unwrap(hole);
  return call.kind === "call" && call.name === "jsonencode" && call.args.length === 1 && !call.expands
    ? call.args[0]
    : undefined;
}

function refusal(
  hole: Expression,
  isInString: boolean,
  textKindOf: (node: Expression) => TextKind,
): string | undefined {
  if (isInString)
    return textKindOf(hole)
      ? undefined
      : "an interpolated value may hold a quote or a backslash, which jsonencode would escape and the template does not";
  return encodedValue(hole) || textKindOf(hole) === "scalar"
    ? undefined
    : "an interpolation stands for JSON text, and is not provably a number, a boolean or a call of jsonencode";
}

function hasComputedKey(node: Json): boolean {
  return node.kind === "array"
    ? node.items.some(hasComputedKey)
    : node.kind === "object" && node.members.some(({ key, value }) => HOLE.test(key) || hasComputedKey(value));
}

/** It writes no heredoc, whose text would take on the file's line ends. */
class ValuePrinter {
  private readonly holes: readonly Expression[];
  private readonly code: Code;

  constructor(holes: readonly Expression[], code: Code) {
    this.holes = holes;
    this.code = code;
  }

  print(node: Json, isTall: boolean): string {
    if (node.kind === "object") {
      const entries = node.members.map(({ key, value }) => `${printKey(key)} = ${this.print(value, isTall)}`);
      return entries.length === 0 ? "{}" : isTall ? `{\n${entries.join("\n")}\n}` : `{ ${entries.join(", ")} }`;
    }
    if (node.kind === "array") {
      const items = node.items.map((item) => this.print(item, isTall));
      const line = items.join(", ");
      return isTall && (line.length > ONE_LINE || line.includes("\n")) ? `[\n${items.join(",\n")},\n]` : `[${line}]`;
    }
    return node.kind === "string"
      ? this.string(node.value)
      : node.kind === "number"
        ? node.text
        : node.kind === "bool"
          ? String(node.value)
          : "null";
  }

  private string(text: string): string {
    const pieces = text.split(HOLE);
    if (pieces.length === 1) return quote(text);
    const source = (node: Expression): string => joinExpression(node, this.code);
    const parts = pieces.flatMap((piece, at): TemplatePart[] =>
      at % 2 === 1
        ? [{ kind: "interpolation", value: this.holes[Number(piece)] as Expression }]
        : piece === ""
          ? []
          : [{ kind: "text", value: piece }],
    );
    const [first] = parts;
    if (parts.length > 1 || first?.kind !== "interpolation") return printQuoted(parts, false, source);
    return text.startsWith(AS_VALUE)
      ? source(encodedValue(first.value) ?? first.value)
      : `tostring(${source(first.value)})`;
  }
}
