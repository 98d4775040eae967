import type { BinaryOperator, Expression } from "./ast.ts";
import {
  AMPERSAND,
  BANG,
  COLON,
  EQUALS,
  GREATER,
  LESS,
  MINUS,
  PERCENT,
  PIPE,
  PLUS,
  QUESTION,
  SLASH,
  STAR,
} from "./chars.ts";
import { readTerm } from "./parse-term.ts";
import type { Scanner } from "./scanner.ts";

/** How tightly each operator binds. All group from the left. */
function precedence(operator: BinaryOperator): number {
  switch (operator) {
    case "||":
      return 1;
    case "&&":
      return 2;
    case "==":
    case "!=":
      return 3;
    case "+":
    case "-":
      return 5;
    case "*":
    case "/":
    case "%":
      return 6;
    default:
      return 4;
  }
}

function nextOperator(scanner: Scanner): BinaryOperator | undefined {
  switch (scanner.char) {
    case PIPE:
      return scanner.peek() === PIPE ? "||" : undefined;
    case AMPERSAND:
      return scanner.peek() === AMPERSAND ? "&&" : undefined;
    case EQUALS:
      return scanner.peek() === EQUALS ? "==" : undefined;
    case BANG:
      return scanner.peek() === EQUALS ? "!=" : undefined;
    case LESS:
      return scanner.peek() === EQUALS ? "<=" : "<";
    case GREATER:
      return scanner.peek() === EQUALS ? ">=" : ">";
    case PLUS:
      return "+";
    case MINUS:
      return "-";
    case STAR:
      return "*";
    case SLASH:
      return "/";
    case PERCENT:
      return "%";
    default:
      return undefined;
  }
}

export function readExpression(scanner: Scanner): Expression {
  scanner.descend();
  let result = readOperations(scanner, 1);
  if (scanner.char === QUESTION) {
    scanner.advance();
    const whenTrue = readExpression(scanner);
    if ((scanner.char as number) !== COLON) scanner.unexpected("a colon and the result for false");
    scanner.advance();
    const whenFalse = readExpression(scanner);
    scanner.grow();
    result = { kind: "conditional", start: result.start, end: whenFalse.end, condition: result, whenTrue, whenFalse };
  }
  scanner.depth--;
  return result;
}

function readOperations(scanner: Scanner, lowest: number): Expression {
  const outerHeight = scanner.height;
  scanner.height = scanner.depth;
  let left = readUnary(scanner);
  for (
    let operator = nextOperator(scanner);
    operator && precedence(operator) >= lowest;
    operator = nextOperator(scanner)
  ) {
    scanner.moveTo(scanner.at + operator.length);
    const right = readOperations(scanner, precedence(operator) + 1);
    scanner.grow();
    left = { kind: "binary", start: left.start, end: right.end, operator, left, right };
  }
  if (outerHeight > scanner.height) scanner.height = outerHeight;
  return left;
}

function readUnary(scanner: Scanner): Expression {
  if (scanner.char !== MINUS && scanner.char !== BANG) return readTerm(scanner);
  const { at: start, char } = scanner;
  scanner.descend();
  scanner.advance();
  const operand = readUnary(scanner);
  scanner.depth--;
  return { kind: "unary", start, end: operand.end, operator: char === MINUS ? "-" : "!", operand };
}
