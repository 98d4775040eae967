import { addIfNew } from "../../core/collections/index.ts";
import {
  type Diagnostic,
  DiagnosticError,
  error,
  isDiagnosticError,
  locate,
  type Span,
} from "../../core/diagnostics/index.ts";
import {
  type Attribute,
  type Block,
  type Expression,
  escapeSequences,
  evaluate,
  type HclFile,
  loneInterpolation,
  type TemplatePart,
} from "../../core/hcl/index.ts";
import { compareStrings, jsonList, jsonString } from "../../core/json/index.ts";
import { parseNumber, printNumber } from "../../core/number/index.ts";
import { jsonNumber } from "./json-value.ts";

// The shape that @cdktf/hcl2json gives any HCL file, with no schema. It is for reading only: the engine
// rejects or misreads parts of it. docs/hcl2json.md lists its rules.

/** Finished JSON text, the bodies of blocks with the same labels, or one level of labels. */
type Member = string | string[] | Map<string, Member>;

/** Some files as one JSON text in the generic shape, or the reason that there is none. */
export function printGeneric(files: readonly HclFile[]): { text?: string; diagnostics: readonly Diagnostic[] } {
  try {
    const members = new Map<string, Member>();
    const printers = files.map((file) => new GenericPrinter(file));
    for (const printer of printers) printer.addBlocks(members, printer.file.body.items, 1);
    const seen = new Set<string>();
    for (const printer of printers) printer.addAttributes(members, printer.file.body.items, 1, seen);
    return { text: `${printMember(members, 0)}\n`, diagnostics: [] };
  } catch (thrown) {
    if (!isDiagnosticError(thrown)) throw thrown;
    return { diagnostics: [thrown.diagnostic] };
  }
}

function printMember(member: Member, depth: number): string {
  if (typeof member === "string") return member;
  if (Array.isArray(member)) return jsonList("[", member, depth);
  const keys = [...member.keys()].sort(compareStrings);
  return jsonList(
    "{",
    keys.map((key) => `${jsonString(key)}: ${printMember(member.get(key) as Member, depth + 1)}`),
    depth,
  );
}

function isLiteral({ kind }: Expression): boolean {
  return kind === "number" || kind === "bool" || kind === "null";
}

function numberText(text: string): string {
  const value = parseNumber(text);
  return value === undefined ? jsonNumber(text) : value === 0 ? "0" : printNumber(value);
}

class GenericPrinter {
  readonly file: HclFile;

  constructor(file: HclFile) {
    this.file = file;
  }

  addBlocks(members: Map<string, Member>, items: readonly (Attribute | Block)[], depth: number): void {
    for (const block of items) {
      if (block.kind !== "block") continue;
      let level = members;
      let key = block.type;
      let inner = depth + 1;
      for (const { value } of block.labels) {
        const next = level.get(key) ?? new Map<string, Member>();
        if (!(next instanceof Map)) this.mixedLabels(block);
        level.set(key, next);
        [level, key, inner] = [next, value, inner + 1];
      }
      const bodies = level.get(key) ?? [];
      if (!Array.isArray(bodies)) this.mixedLabels(block);
      level.set(key, bodies);
      const body = new Map<string, Member>();
      this.addBlocks(body, block.body.items, inner + 1);
      this.addAttributes(body, block.body.items, inner + 1);
      bodies.push(printMember(body, inner));
    }
  }

  /** An attribute takes the place of blocks with its name. `seen` has the names from other files. */
  addAttributes(
    members: Map<string, Member>,
    items: readonly (Attribute | Block)[],
    depth: number,
    seen?: Set<string>,
  ): void {
    for (const item of items) {
      if (item.kind !== "attribute") continue;
      if (seen && !addIfNew(seen, item.name))
        this.fail("hcl/duplicate-argument", `Argument "${item.name}" is set twice`, "Another file sets it too.", item);
      members.set(item.name, this.value(item.value, depth));
    }
  }

  private value(node: Expression, depth: number): string {
    const lone = loneInterpolation(node);
    if (lone) return this.value(lone, depth);
    const inner = depth + 1;
    if (node.kind === "tuple")
      return jsonList(
        "[",
        node.items.map((item) => this.value(item, inner)),
        depth,
      );
    if (node.kind === "object")
      return printMember(
        new Map(node.entries.map(({ key, value }) => [this.key(key), this.value(value, inner)])),
        depth,
      );
    if (isLiteral(node)) return this.text(node);
    if (node.kind === "unary" && isLiteral(node.operand)) {
      const { value, problems } = evaluate(node);
      if (problems[0]) this.fail("hcl/evaluation", "Invalid operand", `${problems[0].message}.`, node);
      return value.kind === "bool" ? String(value.value) : numberText(`-${this.text(node.operand)}`);
    }
    return jsonString(
      node.kind === "string" || node.kind === "template" ? this.text(node) : `\${${this.source(node)}}`,
    );
  }

  private key(node: Expression): string {
    const isFixedStep = (step: Expression): boolean =>
      step.kind === "member"
        ? isFixedStep(step.object)
        : step.kind === "index"
          ? (isLiteral(step.key) || step.key.kind === "string") && isFixedStep(step.object)
          : step.kind === "variable";
    return isFixedStep(node) ? this.source(node) : this.text(node);
  }

  /** An expression as part of a template. */
  private text(node: Expression): string {
    switch (node.kind) {
      case "string":
        return escapeSequences(node.value.normalize("NFC"));
      case "number":
        return numberText(node.text);
      case "bool":
        return String(node.value);
      case "null":
        return "null";
      case "template":
        return this.parts(node.parts);
      case "conditional":
        return this.choice(node.condition, this.text(node.whenTrue), this.text(node.whenFalse));
      default:
        return `\${${this.source(node)}}`;
    }
  }

  private parts(parts: readonly TemplatePart[]): string {
    let text = "";
    for (const part of parts) {
      if (part.kind === "text") text += escapeSequences(part.value.normalize("NFC"));
      else if (part.kind === "interpolation") text += this.text(part.value);
      else if (part.kind === "if")
        text += this.choice(part.condition, this.parts(part.whenTrue), this.parts(part.whenFalse));
      else
        text += `%{for ${part.keyName ? `${part.keyName}, ` : ""}${part.valueName} in ${this.source(part.collection)}}${this.parts(part.parts)}%{endfor}`;
    }
    return text;
  }

  private choice(condition: Expression, whenTrue: string, whenFalse: string): string {
    return `%{if ${this.source(condition)}}${whenTrue}${whenFalse === "" ? "" : `%{else}${whenFalse}`}%{endif}`;
  }

  private source({ start, end }: Span): string {
    return this.file.text.slice(start, end);
  }

  private mixedLabels(block: Block): never {
    const span = { start: block.start, end: block.body.start };
    return this.fail(
      "convert/inexpressible",
      `The "${block.type}" blocks differ in their labels`,
      "In this shape, blocks of one type need the same number of labels.",
      span,
    );
  }

  private fail(code: Diagnostic["code"], summary: string, detail: string, span: Span): never {
    throw new DiagnosticError(error(code, summary, detail, locate(this.file.source, span)));
  }
}
