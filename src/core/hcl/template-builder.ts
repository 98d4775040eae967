import type { Expression, Iteration, TemplatePart } from "./ast.ts";
import { graphemes, skipSpace, trimSpaceEnd } from "./chars.ts";
import type { Scanner } from "./scanner.ts";

export type Directive = { readonly start: number } & (
  | { readonly kind: "if"; readonly condition: Expression }
  | { readonly kind: "for"; readonly iteration: Iteration }
  | { readonly kind: "else" | "endif" | "endfor" }
);

type Sequence = Directive | (TemplatePart & { readonly kind: "interpolation" });

/** Collects a template's pieces as they are read, applies its white space rules, and nests its directives. */
export class TemplateBuilder {
  private readonly scanner: Scanner;
  /** A string is text within one line. It stays in the list even when it is stripped to nothing. */
  private readonly pieces: (string | Sequence)[] = [];
  private stripsNext = false;
  private next = 0;

  constructor(scanner: Scanner) {
    this.scanner = scanner;
  }

  text(value: string): void {
    if (value === "") return;
    this.pieces.push(this.stripsNext ? value.slice(skipSpace(value, 0, value.length)) : value);
    this.stripsNext = false;
  }

  sequence(sequence: Sequence, stripsBefore: boolean, stripsAfter: boolean): void {
    const previous = stripsBefore ? this.pieces.at(-1) : undefined;
    if (typeof previous === "string") this.pieces[this.pieces.length - 1] = trimSpaceEnd(previous);
    this.pieces.push(sequence);
    this.stripsNext = stripsAfter;
    if (sequence.kind === "if" || sequence.kind === "for") this.scanner.descend();
    else if (sequence.kind === "endif" || sequence.kind === "endfor") this.scanner.depth--;
  }

  /** Removes the indentation common to all lines, for `<<-`. It counts lines as they are after stripping. */
  removeIndent(): void {
    const indented: number[] = [];
    let indent = Infinity;
    let startsLine = true;
    for (const [at, piece] of this.pieces.entries()) {
      const isText = typeof piece === "string";
      const endsLine = isText && piece.endsWith("\n");
      if (startsLine) {
        if (!isText) return;
        const width = skipSpace(piece, 0, piece.length);
        if (width < piece.length || !endsLine) {
          indent = Math.min(indent, width);
          indented.push(at);
        }
      }
      startsLine = endsLine;
    }
    if (indent === 0) return;
    for (const at of indented) {
      const line = this.pieces[at] as string;
      // The engine removes whole characters, so a combining mark goes with the space before it.
      const last = line.charCodeAt(indent) >= 0x300 ? graphemes(line).containing(indent - 1) : undefined;
      this.pieces[at] = line.slice(last ? last.index + last.segment.length : indent);
    }
  }

  finish(start: number, end: number): Expression {
    const parts = this.parts();
    const stray = this.pieces[this.next] as Directive | undefined;
    if (stray)
      this.scanner.fail(
        `Unexpected %{${stray.kind}}`,
        "It belongs to no open directive.",
        stray.start,
        stray.start + 2,
      );
    const first = parts[0];
    if (!first) return { kind: "string", start, end, value: "" };
    if (parts.length === 1 && first.kind === "text") return { kind: "string", start, end, value: first.value };
    return { kind: "template", start, end, parts, unwraps: this.pieces.length === 1 };
  }

  /** The parts up to the next directive that closes something. */
  private parts(): TemplatePart[] {
    const parts: TemplatePart[] = [];
    let text = "";
    for (; this.next < this.pieces.length; this.next++) {
      const piece = this.pieces[this.next] as string | Sequence;
      if (typeof piece === "string") {
        text += piece;
        continue;
      }
      if (piece.kind === "else" || piece.kind === "endif" || piece.kind === "endfor") break;
      if (text !== "") parts.push({ kind: "text", value: text });
      text = "";
      parts.push(piece.kind === "interpolation" ? piece : this.directive(piece));
    }
    if (text !== "") parts.push({ kind: "text", value: text });
    return parts.slice();
  }

  private directive(opening: Directive): TemplatePart {
    const branch = (): TemplatePart[] => {
      this.next++;
      return this.parts();
    };
    const closing = (): string | undefined => (this.pieces[this.next] as Directive | undefined)?.kind;
    const parts = branch();
    const whenFalse = opening.kind === "if" && closing() === "else" ? branch() : [];
    if (opening.kind === "if" && closing() === "endif")
      return { kind: "if", condition: opening.condition, whenTrue: parts, whenFalse };
    if (opening.kind === "for" && closing() === "endfor") return { kind: "for", ...opening.iteration, parts };
    return this.scanner.fail(
      `Unclosed %{${opening.kind}}`,
      `Close it with %{end${opening.kind}}.`,
      opening.start,
      opening.start + 2,
    );
  }
}
