import { MAX_DEPTH, type Source, type Span, type Visibility } from "../diagnostics/index.ts";
import { type JsonString, offsetInString } from "../json/index.ts";
import type { Body, Expression, HclFile } from "./ast.ts";
import { codeSpans, isConventionalName, tokensIn } from "./code-spans.ts";
import { readFile } from "./parse-body.ts";
import { type Failure, Scanner } from "./scanner.ts";
import { children } from "./walk.ts";

// What a snippet may show of native syntax when nothing is known of its values: names, labels and code.

/** An argument or block from its start up to the syntax error in it. */
export interface BrokenItem extends Span {
  /** Its first word. */
  readonly name: string | undefined;
  /** An equals sign follows the name. */
  readonly isArgument: boolean;
}

/** What the parser makes of a file that may have errors. */
export interface Outline {
  /** It holds the items that parsed. */
  readonly file: HclFile;
  /** In order of their errors. An argument that is set twice is not broken. */
  readonly broken: readonly BrokenItem[];
}

export function readOutline(source: Source): Outline {
  const { text } = source;
  const scanner = new Scanner(text, MAX_DEPTH);
  const failures: Failure[] = [];
  const body = readFile(scanner, failures);
  const broken = failures
    .filter(({ code }) => code !== "hcl/duplicate-argument")
    .map(({ start: end, itemStart = end }): BrokenItem => {
      const span = { start: Math.min(itemStart, end), end };
      const [name, next] = tokensIn(text, span);
      return { ...span, name: name?.text, isArgument: next?.head === "=" };
    })
    .sort((left, right) => left.end - right.end);
  return { file: { source, text, body, comments: scanner.comments, heredocs: scanner.heredocs }, broken };
}

/**
 * Shows a file's names, labels and code. What follows a syntax error may be the rest of a string or a heredoc, so
 * all of it is hidden, up to the next of the `restarts`: the ascending offsets at which configuration surely goes on.
 */
export function showOutline({ file, broken }: Outline, visibility: Visibility, restarts: readonly number[] = []): void {
  const { text } = file;
  showBody(text, file.body, visibility);
  for (const item of broken) showBrokenItem(text, item, visibility);
  for (const comment of file.comments) showCodeOnly(text, comment, visibility);
  let hiddenEnd = 0;
  for (const { end } of broken) {
    if (end < hiddenEnd) continue;
    hiddenEnd = restarts.find((start) => start > end) ?? text.length;
    visibility.hide({ start: end, end: hiddenEnd });
    if ('{}[](),:;="'.includes(text.charAt(end))) visibility.show({ start: end, end: end + 1 });
  }
}

/** Hides a span of valid native syntax, except for what is code in it. */
export function showCodeOnly(text: string, span: Span, visibility: Visibility): void {
  visibility.hide(span);
  for (const code of codeSpans(text, span)) visibility.show(code);
}

/** Shows the code of an expression that stands alone, up to its syntax error if it has one. */
export function showExpression(source: Source, visibility: Visibility, errorAt?: number): void {
  const span = { start: 0, end: errorAt ?? source.text.length };
  for (const code of codeSpans(source.text, span, errorAt !== undefined)) visibility.show(code);
}

/** Shows the code in the sequences of a JSON string. `template` was parsed from the string's value. */
export function showEmbeddedCode(text: string, node: JsonString, template: Expression, visibility: Visibility): void {
  const { value } = node;
  // The spans ascend, so each offset in the file is counted on from the last.
  let [index, offset] = [0, node.start + 1];
  const offsetOf = (next: number): number => {
    [index, offset] = [next, offsetInString(text, offset - 1, next - index)];
    return offset;
  };
  for (const inner of children(template)) {
    const { start, end } = inner;
    const opening = value.startsWith("${", start - 2) ? [{ start: start - 2, end: start }] : [];
    const closing = value.startsWith("}", end) ? [{ start: end, end: end + 1 }] : [];
    for (const span of [...opening, ...codeSpans(value, inner), ...closing])
      if (span.start >= index) visibility.show({ start: offsetOf(span.start), end: offsetOf(span.end) });
  }
}

function showBody(text: string, body: Body, visibility: Visibility): void {
  for (const item of body.items) {
    if (item.kind === "attribute") {
      visibility.show({ start: item.start, end: item.value.start });
      showCodeOnly(text, item.value, visibility);
      continue;
    }
    visibility.show({ start: item.start, end: item.body.start + 1 });
    // After an error, a block may end with the file and not with a brace.
    if (text[item.end - 1] === "}") visibility.show({ start: item.end - 1, end: item.end });
    showBody(text, item.body, visibility);
  }
}

function showBrokenItem(text: string, item: BrokenItem, visibility: Visibility): void {
  for (const code of codeSpans(text, item, true)) visibility.show(code);
  const tokens = tokensIn(text, item);
  const [name, next] = tokens;
  if (name?.head !== "name" || !isConventionalName(name.text)) return;
  // A word that nothing like a value or a body follows may be a secret on a line of its own.
  if (['"', "=", ":", "{"].includes(text.charAt(next?.start ?? item.end))) visibility.show(name);
  if (item.isArgument) return;
  // Until a brace follows, a label may be a value that lacks its equals sign.
  const brace = tokens.find(({ head }) => head === "{")?.start ?? item.end;
  if (text[brace] !== "{") return;
  visibility.show({ start: item.start, end: brace });
  const [inner, assignment] = tokens.filter(({ start }) => start > brace);
  // Without labels, it may be a map that lost its equals sign, and then the name is a key.
  if (next?.start !== brace && inner && assignment?.head === "=") visibility.show(inner);
}
