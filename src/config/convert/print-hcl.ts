import { type Diagnostic, error, locate } from "../../core/diagnostics/index.ts";
import {
  breakType,
  children,
  type Expression,
  formatHcl,
  isIdentifier,
  printInline,
  printValue,
  quote,
} from "../../core/hcl/index.ts";
import {
  type Argument,
  argumentAsBlocks,
  type Block,
  type Body,
  blockAddress,
  type Comment,
  type ConfigFile,
  commentLines,
  dynamicAsBlock,
  type Item,
  isDynamic,
  itemName,
  NO_COMMENT,
  type Overridden,
} from "../decode/index.ts";
import { displacedComment } from "./report.ts";

/** These decide what a block is, and by custom a blank line parts them from the rest. */
const LEADING = new Set(["count", "for_each", "provider", "source", "version"]);

/** A file in native syntax, as `terraform fmt` leaves it. */
export function printHclFile(
  file: ConfigFile,
  overridden: ReadonlyMap<string, Overridden>,
  diagnostics: Diagnostic[],
): string {
  const printer = new HclPrinter(file, diagnostics);
  const { items, closing } = file.body;
  // Formatting block by block keeps the memory for a large file low.
  const content =
    file.role.kind === "variables"
      ? [formatHcl(printer.body({ ...file.body, closing: [] }, ""))]
      : items.map((item) => {
          printer.override =
            item.kind === "block" && overridden.size > 0 ? overridden.get(blockAddress(item)) : undefined;
          return formatHcl(printer.item(item, ""));
        });
  return [printComment(file.header, ""), ...content, printComment(closing, "")]
    .filter((text) => text.trim() !== "")
    .join("\n");
}

/**
 * One item of a decoded file with its comments, not yet formatted and with no final line break. `indent` is that of the
 * place where it will go, which the text of heredocs needs. Without it there are none.
 */
export function printHclItem(
  item: Item,
  file: ConfigFile,
  indent: string | undefined,
  diagnostics: Diagnostic[],
): string {
  return new HclPrinter(file, diagnostics, indent !== undefined).item(item, indent ?? "").trimEnd();
}

function printComment(comment: Comment, indent: string): string {
  let text = "";
  for (const line of comment)
    text += line.trim() === "" ? "\n" : `${indent}${line.startsWith("#") ? "" : "# "}${line.trimEnd()}\n`;
  return text;
}

class HclPrinter {
  /** The engine merges an attribute only with an attribute, so in an overridden resource it must stay one. */
  override: Overridden | undefined;
  private readonly file: ConfigFile;
  private readonly diagnostics: Diagnostic[];

  private readonly allowsHeredocs: boolean;

  constructor(file: ConfigFile, diagnostics: Diagnostic[], allowsHeredocs: boolean = true) {
    this.allowsHeredocs = allowsHeredocs;
    this.file = file;
    this.diagnostics = diagnostics;
  }

  body(body: Body, indent: string): string {
    let text = "";
    let previous: { isTall: boolean; isLeading: boolean } | undefined;
    for (const written of body.items) {
      for (const item of this.naturalForm(written, body)) {
        const printed = this.item(item, indent);
        const isTall =
          item.kind === "block" ||
          (body.shape.rule.rest !== undefined && (item.name === "depends_on" || isMultiline(printed, item)));
        const isLeading =
          item.kind === "argument" &&
          (previous?.isLeading ?? true) &&
          LEADING.has(item.name) &&
          body.shape.rule.rest !== undefined &&
          body.shape.rule.arguments.has(item.name);
        if (previous && (isTall || previous.isTall || item.comment.length > 0 || previous.isLeading !== isLeading))
          text += "\n";
        text += printed;
        previous = { isTall, isLeading };
      }
    }
    return body.closing.length === 0 ? text : `${text}${previous ? "\n" : ""}${printComment(body.closing, indent)}`;
  }

  item(item: Item, indent: string): string {
    const name = item.kind === "argument" ? item.name : item.type;
    if (!isIdentifier(name)) {
      const detail =
        "A name in native syntax has letters, digits, underscores and dashes, and starts with a letter or an underscore.";
      this.diagnostics.push(
        error("convert/inexpressible", "HCL cannot express this name", detail, locate(this.file.source, item)),
      );
      return "";
    }
    return item.kind === "argument" ? this.argument(item, indent) : this.block(item, indent);
  }

  /** An attribute that people write as blocks becomes blocks again. */
  private naturalForm(item: Item, body: Body): readonly Item[] {
    if (item.kind === "argument") return (!this.override && argumentAsBlocks(item, body.shape)) || [item];
    return [
      (isDynamic(item) &&
        item.slot.isAttribute &&
        !this.override?.argumentNames.has(itemName(item)) &&
        dynamicAsBlock(item)) ||
        item,
    ];
  }

  private argument(argument: Argument, indent: string): string {
    const { name, trailing } = argument;
    const value = this.value(argument, indent);
    const displaced = lostComments(argument.expression, value);
    if (displaced.length > 0) this.diagnostics.push(displacedComment(locate(this.file.source, argument)));
    const comment = displaced.length > 0 ? [...argument.comment, ...displaced] : argument.comment;
    const line = `${indent}${name} = ${value}`;
    if (trailing.length === 0) return `${printComment(comment, indent)}${line}\n`;
    // Nothing may follow a heredoc's closing marker on its line.
    if (trailing.length > 1 || value.includes("<<"))
      return `${printComment([...comment, ...trailing], indent)}${line}\n`;
    return `${printComment(comment, indent)}${line} ${printComment(trailing, "")}`;
  }

  private value({ name, rule, expression }: Argument, indent: string): string {
    if (rule.reading !== "type" || expression.kind !== "embedded") {
      const text = printValue(expression, this.file.code, indent, name.length + 3);
      return this.allowsHeredocs || !text.includes("<<") ? text : printInline(expression, this.file.code);
    }
    const type = breakType(expression.inner, expression.code);
    return type === "list" || type === "map" ? `${type}(any)` : type;
  }

  private block({ type, labels, body, comment }: Block, indent: string): string {
    const content = this.body(body, `${indent}  `);
    const header = `${printComment(comment, indent)}${indent}${type}${labels.map((label) => ` ${quote(label)}`).join("")}`;
    return content === "" ? `${header} {}\n` : `${header} {\n${content}${indent}}\n`;
  }
}

function isMultiline(printed: string, { comment }: Argument): boolean {
  let at = -1;
  for (let line = 0; line <= comment.length; line++) at = printed.indexOf("\n", at + 1);
  return at < printed.length - 1;
}

/** The comments within a JSON string's code, such as those beside an interpolation, that its printed form lacks. */
function lostComments(node: Expression, printed: string): Comment {
  if (node.kind === "tuple" || node.kind === "object")
    return children(node).flatMap((child) => lostComments(child, printed));
  if (node.kind !== "embedded" || node.code.comments.length === 0) return NO_COMMENT;
  const { text, comments } = node.code;
  const pieces = new Set(printed.match(/(?:#|\/\/).*|\/\*[\s\S]*?\*\//g));
  const isKept = (comment: string): boolean => pieces.has(comment) || printed.includes(comment);
  return commentLines(
    text,
    comments.filter(({ start, end }) => !isKept(text.slice(start, end))),
  );
}
