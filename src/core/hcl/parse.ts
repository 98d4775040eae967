import {
  type Diagnostic,
  describeNotText,
  describeSizeLimit,
  disclose,
  error,
  locate,
  MAX_DEPTH,
  MAX_SIZE,
  type ParseOptions,
  Source,
  type Visibility,
} from "../diagnostics/index.ts";
import type { Code, Expression, HclFile } from "./ast.ts";
import { BOM, END } from "./chars.ts";
import { readFile } from "./parse-body.ts";
import { readExpression } from "./parse-operators.ts";
import { readBareTemplate } from "./parse-template.ts";
import { type Failure, isFailure, Scanner } from "./scanner.ts";
import { readOutline, showExpression, showOutline } from "./show-syntax.ts";

export interface HclResult {
  /** After errors, the file holds the items that did parse. */
  readonly file: HclFile;
  readonly diagnostics: readonly Diagnostic[];
}

export interface ExpressionResult extends Code {
  /** Absent when there is an error. */
  readonly expression: Expression | undefined;
  readonly diagnostics: readonly Diagnostic[];
}

/** Parses a file in HCL's native syntax, and reports up to 20 errors. A leading byte order mark is skipped. */
export function parseHcl(input: string, options: ParseOptions = {}): HclResult {
  if (typeof input !== "string")
    return { ...parseHcl("", options), diagnostics: [describeNotText(input, options.filename)] };
  const text = asSaved(input);
  const source = disclose(new Source(options.filename ?? "<input>", text), showNamesAndCode);
  const failures = oversize(text, options);
  const scanner = new Scanner(failures.length > 0 ? "" : text, options.maxDepth ?? MAX_DEPTH);
  const body = readFile(scanner, failures);
  const diagnostics = failures.sort((a, b) => a.start - b.start).map((failure) => describe(failure, source));
  return { file: { source, text, body, comments: scanner.comments, heredocs: scanner.heredocs }, diagnostics };
}

/** The parser cannot tell which values are secret, so its own snippets mask them all. */
function showNamesAndCode(source: Source, visibility: Visibility): void {
  showOutline(readOutline(source), visibility);
}

/** Parses one expression, in which line breaks count as white space. */
export function parseExpression(text: string, options: ParseOptions = {}): ExpressionResult {
  const result = parseWith(text, options, (scanner) => {
    scanner.open(text.charCodeAt(0) === BOM ? 1 : 0, true);
    const expression = readExpression(scanner);
    if (scanner.char !== END) scanner.unexpected("the end of the expression");
    return expression;
  });
  for (const { subject } of result.diagnostics)
    if (subject)
      disclose(subject.source, (source, visibility) => showExpression(source, visibility, subject.span?.start));
  return result;
}

/** Parses a template that has no quotes around it, as a string in a JSON configuration is read. */
export function parseTemplate(text: string, options: ParseOptions = {}): ExpressionResult {
  return parseWith(text, options, readBareTemplate);
}

function parseWith(input: string, options: ParseOptions, read: (scanner: Scanner) => Expression): ExpressionResult {
  if (typeof input !== "string") {
    const diagnostics = [describeNotText(input, options.filename)];
    return { text: "", comments: [], heredocs: [], expression: undefined, diagnostics };
  }
  const text = asSaved(input);
  const scanner = new Scanner(text, options.maxDepth ?? MAX_DEPTH);
  const failures = oversize(text, options);
  let expression: Expression | undefined;
  try {
    if (failures.length === 0) expression = read(scanner);
  } catch (thrown) {
    if (!isFailure(thrown)) throw thrown;
    failures.push(thrown);
  }
  const diagnostics = failures.map((failure) => describe(failure, new Source(options.filename ?? "<input>", text)));
  return { text, comments: scanner.comments, heredocs: scanner.heredocs, expression, diagnostics };
}

/** Half of a surrogate pair has no form in UTF-8, so the engine gets U+FFFD in its place. No position moves. */
function asSaved(text: string): string {
  return text.toWellFormed();
}

function oversize(text: string, { maxSize = MAX_SIZE }: ParseOptions): Failure[] {
  if (text.length <= maxSize) return [];
  return [
    { code: "input/too-large", summary: "Input too large", detail: describeSizeLimit(maxSize), start: 0, end: 0 },
  ];
}

function describe(failure: Failure, source: Source): Diagnostic {
  const subject = failure.code === "input/too-large" ? { source } : locate(source, failure);
  return error(failure.code, failure.summary, failure.detail, subject);
}
