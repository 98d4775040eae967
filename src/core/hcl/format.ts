import { graphemes, SPACE } from "./chars.ts";
import { type TokenKind, Tokens } from "./tokens.ts";

/** A line in the three cells that are aligned with its neighbours'. */
interface Line {
  lead: string;
  /** From the first `=` on, if the value ends on this line. */
  assignment: string;
  comment: string;
  /** Brackets opened, less brackets closed. */
  brackets: number;
  /** The columns that the text before each cell has beyond its characters. */
  readonly extra: { assignment: number; comment: number };
}

/** After these a minus sign negates, and takes no space. */
const BEFORE_NEGATION = new Set<TokenKind>(["newline", "(", "[", "{", "=", ",", "operator", "-", "!"]);

/** Lays out valid native syntax as `terraform fmt` does: indentation, spaces and alignment. Line breaks stay where they are. */
export function formatHcl(text: string): string {
  const tokens = new Tokens(text);
  const lines: Line[] = [];
  /** How many brackets each level of indentation stands for. */
  const levels: number[] = [];
  do {
    const line = readLine(tokens, text);
    for (let closed = -line.brackets; closed > 0 && levels.length > 0; ) {
      const opened = levels.pop() as number;
      if (opened > closed) levels.push(opened - closed);
      closed -= opened;
    }
    if (line.lead !== "") line.lead = "  ".repeat(levels.length) + line.lead;
    if (line.brackets > 0) levels.push(line.brackets);
    lines.push(line);
  } while (tokens.head !== "end");
  align(lines, "assignment");
  align(lines, "comment");
  return lines.map(({ lead }) => lead).join("\n");
}

function readLine(tokens: Tokens, text: string): Line {
  const line: Line = { lead: "", assignment: "", comment: "", brackets: 0, extra: { assignment: 0, comment: 0 } };
  // `cell` and then the text from `copied` to `end` make up the cell being read.
  let cell = "";
  let copied = -1;
  let end = -1;
  let before: TokenKind = "newline";
  let previous: TokenKind = "newline";
  let bracketsAtAssignment: number | undefined;
  let bracketsAtHeredoc: number | undefined;
  let isHeredocAssigned = false;
  for (let kind = tokens.next(); kind !== "newline" && kind !== "end"; kind = tokens.next()) {
    const { start } = tokens;
    if (copied === -1) copied = start;
    else if (kind === "line-comment") {
      line.comment = text.slice(start, tokens.end);
      continue;
    } else if (kind === "=" && bracketsAtAssignment === undefined) {
      bracketsAtAssignment = line.brackets;
      line.extra.assignment = line.extra.comment;
      line.lead = cell + text.slice(copied, end);
      cell = "";
      copied = start;
    } else {
      const isSpaced = needsSpace(before, previous, kind);
      if (isSpaced ? start !== end + 1 || text.charCodeAt(end) !== SPACE : start !== end) {
        cell += text.slice(copied, end) + (isSpaced ? " " : "");
        copied = start;
      }
    }
    if (tokens.opensHeredoc && bracketsAtHeredoc === undefined) {
      bracketsAtHeredoc = line.brackets;
      isHeredocAssigned = bracketsAtAssignment !== undefined;
    }
    line.brackets += tokens.brackets;
    line.extra.comment += tokens.looseMarks;
    before = previous;
    previous = tokens.tail;
    end = tokens.end;
  }
  if (copied !== -1) cell += text.slice(copied, end);
  const isAligned = line.brackets === bracketsAtAssignment;
  if (isAligned) line.assignment = cell;
  else line.lead = bracketsAtAssignment === undefined ? cell : `${line.lead} ${cell}`;
  // For indentation the engine stops counting at a heredoc, except within an aligned assignment.
  if (bracketsAtHeredoc !== undefined && !(isAligned && isHeredocAssigned)) line.brackets = bracketsAtHeredoc;
  return line;
}

function needsSpace(before: TokenKind, left: TokenKind, right: TokenKind): boolean {
  const isName = left === "name" || left === "in";
  if (isName && (right === "(" || right === "::")) return false;
  if (left === "::" || left === "." || right === "." || right === "," || right === "...") return false;
  if (left === "," || (left === "in" && (before === "name" || before === "in"))) return true;
  if (right === "[" && (isName || left === "number" || left === ")" || left === "}")) return false;
  if (left === "!") return false;
  if (left === "-") return !BEFORE_NEGATION.has(before);
  if (left === "{" || right === "}") return left !== "{" || right !== "}";
  if ((left === "${" && right === "{") || (left === "}" && right === "sequence-end")) return true;
  return left !== "(" && left !== "[" && left !== "${" && right !== ")" && right !== "sequence-end";
}

/** Joins a cell to each line's lead, so that it starts in one column throughout a run of lines that have it. */
function align(lines: readonly Line[], cell: "assignment" | "comment"): void {
  for (let first = 0; first < lines.length; first++) {
    const widths: number[] = [];
    let widest = 0;
    for (let line = lines[first]; line && line[cell] !== ""; line = lines[first + widths.length]) {
      widest = Math.max(widest, widths[widths.push(columns(line.lead) + line.extra[cell]) - 1] as number);
    }
    for (const width of widths) {
      const line = lines[first++] as Line;
      line.lead += " ".repeat(widest - width + 1) + line[cell];
    }
  }
}

function columns(text: string): number {
  return /[^ -~]/.test(text) ? [...graphemes(text)].length : text.length;
}
