import { type Diagnostic, locate, type Span, warning } from "../../core/diagnostics/index.ts";
import { children, type Expression } from "../../core/hcl/index.ts";
import { type ConfigFile, isTemplate, type Module } from "../decode/index.ts";
import type { FileEdits, TextEdit } from "../edit/index.ts";
import { type Site, sitesIn } from "../modules/index.ts";
import { liftString, looksLikeDocument } from "./lift-string.ts";
import { type FindTextKind, textKindFinder } from "./plain-values.ts";
import { localsReadAsText, passedOn } from "./text-use.ts";

export interface LiftedFile extends FileEdits {
  /** A warning for each string that looks like JSON and stays. */
  readonly skipped: readonly Diagnostic[];
}

/** Finds the JSON that is written by hand in a module's native files, and rewrites it where the document stays the same. */
export function liftModule(module: Module): LiftedFile[] {
  const textKindOf = textKindFinder(module);
  const readAsText = localsReadAsText(module);
  return module.files
    .filter(({ syntax }) => syntax === "hcl")
    .map((file) => new FileLifter(file, textKindOf, readAsText).lift());
}

class FileLifter {
  private readonly file: ConfigFile;
  private readonly textKindOf: FindTextKind;
  private readonly readAsText: ReadonlySet<string>;
  private readonly replacements: TextEdit[] = [];
  private readonly skipped: Diagnostic[] = [];

  constructor(file: ConfigFile, textKindOf: FindTextKind, readAsText: ReadonlySet<string>) {
    this.readAsText = readAsText;
    this.file = file;
    this.textKindOf = textKindOf;
  }

  lift(): LiftedFile {
    for (const site of sitesIn(this.file.body.items))
      this.visit(site.argument.expression, new Set(site.bound), this.obstacle(site));
    return {
      source: this.file.source,
      edits: this.replacements.sort((left, right) => left.start - right.start),
      skipped: this.skipped,
    };
  }

  private obstacle({ argument: { name, rule }, blocks }: Site): string | undefined {
    const { shape } = blocks.at(-1)?.body ?? this.file.body;
    if (blocks[0]?.type === "locals" && this.readAsText.has(name))
      return "another expression reads the exact text of this local";
    if (!isTemplate(rule) || rule.dependsOnEngine) return "no function can be called here";
    if (this.file.role.kind !== "module") return "a test may compare its text";
    return name === "id" && shape.rule.arguments.has("to") ? "it is an id, which is compared as text" : undefined;
  }

  /** `obstacle` says why a string here cannot be rewritten. */
  private visit(node: Expression, bound: ReadonlySet<string>, obstacle: string | undefined): void {
    if (looksLikeDocument(node)) {
      const outcome = obstacle
        ? { reason: obstacle }
        : liftString(node, this.file.code, (inner) => this.textKindOf(inner, bound));
      if ("text" in outcome) this.replace(node, outcome.text);
      else
        this.skipped.push(
          warning(
            "lift/skipped",
            "This string was left as it is",
            `The cause: ${outcome.reason}.`,
            locate(this.file.source, { start: node.start, end: node.start + 1 }),
          ),
        );
      return;
    }
    const inner = node.kind === "for" ? new Set([...bound, node.valueName, node.keyName ?? ""]) : bound;
    const passed = new Set(passedOn(node));
    for (const child of children(node)) {
      this.visit(
        child,
        inner,
        obstacle ??
          (passed.has(child)
            ? undefined
            : `its exact text matters to the ${node.kind === "call" ? `call of ${node.name}` : "expression"} around it`),
      );
    }
  }

  private replace({ start, end }: Span, replacement: string): void {
    const { source } = this.file;
    const lineStart = start - source.position(start).column + 1;
    const indent = /^[ \t]*/.exec(source.text.slice(lineStart, Math.min(start, lineStart + 200)))?.[0] ?? "";
    const lineEnd = source.text[lineStart - 2] === "\r" ? "\r\n" : "\n";
    this.replacements.push({ start, end, text: replacement.replaceAll("\n", lineEnd + indent) });
  }
}
