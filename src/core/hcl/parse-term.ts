import type { Expression, Iteration, ObjectEntry } from "./ast.ts";
import {
  CLOSE_BRACE,
  CLOSE_BRACKET,
  CLOSE_PAREN,
  COLON,
  COMMA,
  DOT,
  END,
  EQUALS,
  GREATER,
  identifierEnd,
  isDigit,
  LESS,
  LF,
  numberEnd,
  OPEN_BRACE,
  OPEN_BRACKET,
  OPEN_PAREN,
  QUOTE,
  STAR,
} from "./chars.ts";
import { readExpression } from "./parse-operators.ts";
import { readHeredoc, readQuoted } from "./parse-template.ts";
import type { Scanner } from "./scanner.ts";

// Lists are copied once complete, since an array that grew by `push` keeps room for 17 items.

const NO_ITEMS: readonly Expression[] = [];

const VALID_NUMBER = /^\d+(?:\.\d*)?(?:[eE][+-]?\d+)?$/;

/** An operand with the members, indexes and splats that follow it. */
export function readTerm(scanner: Scanner): Expression {
  const primary = readPrimary(scanner);
  return scanner.char === DOT || scanner.char === OPEN_BRACKET ? readSteps(scanner, primary) : primary;
}

function readPrimary(scanner: Scanner): Expression {
  const { at: start, char } = scanner;
  if (char === QUOTE) return readQuoted(scanner);
  if (char === OPEN_BRACE) return readObject(scanner);
  if (char === OPEN_BRACKET) return readTuple(scanner);
  if (char === OPEN_PAREN) {
    const outer = scanner.open(1, true);
    const inner = readExpression(scanner);
    return { kind: "parentheses", start, end: scanner.close(CLOSE_PAREN, outer, "a closing parenthesis"), inner };
  }
  if (isDigit(char)) return readNumber(scanner);
  if (char === LESS && scanner.peek() === LESS) return readHeredoc(scanner);
  const name = scanner.identifier("an expression");
  const end = start + name.length;
  if (scanner.char === OPEN_PAREN || (scanner.char === COLON && scanner.peek() === COLON))
    return readCall(scanner, start, name);
  if (name === "true" || name === "false") return { kind: "bool", start, end, value: name === "true" };
  return name === "null" ? { kind: "null", start, end } : { kind: "variable", start, end, name };
}

function readNumber(scanner: Scanner): Expression & { kind: "number" } {
  const start = scanner.at;
  const end = numberEnd(scanner.text, start);
  const text = scanner.text.slice(start, end);
  if (text.length > 2 && !VALID_NUMBER.test(text)) {
    scanner.fail(
      "Invalid number",
      "A number has at most one point. Put a version or an address in quotes.",
      start,
      end,
    );
  }
  scanner.moveTo(end);
  return { kind: "number", start, end, text };
}

function readSteps(scanner: Scanner, primary: Expression): Expression {
  const { start } = primary;
  for (let object = primary; ; scanner.grow()) {
    if (scanner.char === OPEN_BRACKET) {
      const outer = scanner.open(1, scanner.multiline);
      if ((scanner.char as number) === STAR) {
        scanner.advance();
        const end = scanner.close(CLOSE_BRACKET, outer, "a closing bracket after [*");
        scanner.descend();
        const each = readSteps(scanner, { kind: "splat-item", start: end, end });
        scanner.depth--;
        object = { kind: "splat", start, end: each.end, object, each };
      } else {
        scanner.open(0, true);
        const key = readExpression(scanner);
        object = { kind: "index", start, end: scanner.close(CLOSE_BRACKET, outer, "a closing bracket"), object, key };
      }
    } else if (takeDot(scanner)) {
      object = scanner.char === STAR ? readAttributeSplat(scanner, object) : readMember(scanner, object);
    } else return object;
  }
}

function takeDot(scanner: Scanner): boolean {
  if (scanner.char !== DOT || (scanner.peek() === DOT && scanner.text.startsWith("...", scanner.at))) return false;
  scanner.advance();
  return true;
}

/** What follows a dot: a name, or digits, which are the old way to write an index. */
function readMember(scanner: Scanner, object: Expression): Expression {
  const { at } = scanner;
  if (!isDigit(scanner.char)) {
    const name = scanner.identifier("an attribute name after the dot");
    return { kind: "member", start: object.start, end: at + name.length, object, name };
  }
  const key = readNumber(scanner);
  if (key.text.includes("."))
    scanner.fail("Chained index with dots", "Write each index in brackets, as in [0][1].", at, key.end);
  return { kind: "index", start: object.start, end: key.end, object, key };
}

function readAttributeSplat(scanner: Scanner, object: Expression): Expression {
  let each: Expression = { kind: "splat-item", start: scanner.at + 1, end: scanner.at + 1 };
  scanner.advance();
  while (takeDot(scanner)) {
    if (scanner.char === STAR) scanner.fail("Nested splat", "A .* splat cannot hold another. Use [*] for both.");
    each = readMember(scanner, each);
    scanner.grow();
  }
  return { kind: "splat", start: object.start, end: each.end, object, each };
}

function readCall(scanner: Scanner, start: number, first: string): Expression {
  let name = first;
  while (scanner.symbol("::")) name += `::${scanner.identifier("a function name after ::")}`;
  if (scanner.char !== OPEN_PAREN) scanner.unexpected("an opening parenthesis after the function name");
  const outer = scanner.open(1, true);
  const args = readItems(scanner, CLOSE_PAREN);
  const expands = scanner.symbol("...");
  const end = scanner.close(CLOSE_PAREN, outer, expands ? "a closing parenthesis" : "a comma or a closing parenthesis");
  return { kind: "call", start, end, name, args, expands };
}

function readItems(scanner: Scanner, closer: number): readonly Expression[] {
  const items: Expression[] = [];
  while (scanner.char !== closer) {
    items.push(readExpression(scanner));
    if (scanner.char !== COMMA) break;
    scanner.advance();
  }
  return items.length === 0 ? NO_ITEMS : items.slice();
}

function readTuple(scanner: Scanner): Expression {
  const start = scanner.at;
  const outer = scanner.open(1, true);
  if (scanner.keyword("for")) return readFor(scanner, start, outer, CLOSE_BRACKET);
  const items = readItems(scanner, CLOSE_BRACKET);
  return { kind: "tuple", start, end: scanner.close(CLOSE_BRACKET, outer, "a comma or a closing bracket"), items };
}

function readObject(scanner: Scanner): Expression {
  const start = scanner.at;
  const outer = scanner.open(1, true);
  if (scanner.keyword("for")) return readFor(scanner, start, outer, CLOSE_BRACE);
  scanner.multiline = false;
  const entries: ObjectEntry[] = [];
  while (scanner.char !== CLOSE_BRACE && scanner.char !== END) {
    const key = readKey(scanner);
    if (!isAtAssignment(scanner) && scanner.char !== COLON) scanner.unexpected("an equals sign after the key");
    scanner.advance();
    entries.push({ key, value: readExpression(scanner) });
    if (scanner.char !== COMMA && scanner.char !== LF) break;
    scanner.advance();
    scanner.skipLines();
  }
  const end = scanner.close(CLOSE_BRACE, outer, "a comma, a line break or a closing brace");
  return { kind: "object", start, end, entries: entries.slice(), isJson: false };
}

/** Whether the next token is `=`, and not `==` or `=>`. */
export function isAtAssignment(scanner: Scanner): boolean {
  return scanner.char === EQUALS && scanner.peek() !== EQUALS && scanner.peek() !== GREATER;
}

function readKey(scanner: Scanner): Expression {
  const { text, at: start } = scanner;
  const end = identifierEnd(text, start);
  if (end > start) {
    scanner.moveTo(end);
    if (isAtAssignment(scanner) || (scanner.char === COLON && scanner.peek() !== COLON)) {
      return { kind: "string", start, end, value: text.slice(start, end) };
    }
    scanner.moveTo(start);
  }
  return readExpression(scanner);
}

/** The part of a `for` expression or directive that follows the keyword. */
export function readIteration(scanner: Scanner): Iteration {
  const first = scanner.identifier('a variable name after "for"; a key named for needs quotes');
  const second = scanner.symbol(",") ? scanner.identifier("a variable name after the comma") : undefined;
  if (!scanner.keyword("in")) scanner.unexpected('the keyword "in"');
  return { keyName: second && first, valueName: second ?? first, collection: readExpression(scanner) };
}

function readFor(scanner: Scanner, start: number, outer: boolean, closer: number): Expression {
  const { keyName, valueName, collection } = readIteration(scanner);
  if (!scanner.symbol(":")) scanner.unexpected("a colon after the collection");
  const key = closer === CLOSE_BRACE ? readExpression(scanner) : undefined;
  if (key && !scanner.symbol("=>")) scanner.unexpected("=> between the key and the value");
  const value = readExpression(scanner);
  const groups = key !== undefined && scanner.symbol("...");
  const condition = scanner.keyword("if") ? readExpression(scanner) : undefined;
  const end = scanner.close(closer, outer, `the end of the "for" expression`);
  return { kind: "for", start, end, keyName, valueName, collection, key, value, groups, condition };
}
