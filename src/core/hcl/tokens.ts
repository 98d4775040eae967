import {
  BACKSLASH,
  CLOSE_BRACE,
  CR,
  DOLLAR,
  EQUALS,
  GREATER,
  graphemes,
  heredocMarkerEnd,
  identifierEnd,
  isDigit,
  LF,
  numberEnd,
  OPEN_BRACE,
  PERCENT,
  QUOTE,
  SPACE,
  TAB,
  TILDE,
} from "./chars.ts";

/** The classes of token that layout depends on. */
export type TokenKind =
  | "end"
  | "newline"
  | "line-comment"
  | "name"
  | "in"
  | "number"
  | "="
  | "operator"
  | "-"
  | "!"
  | "."
  | ","
  | "..."
  | "::"
  | "("
  | "["
  | "{"
  | ")"
  | "}"
  | "${"
  | "sequence-end"
  | "other";

/**
 * The tokens of valid native syntax, one at a time. A stretch of template text is one token with
 * its delimiters, such as `"a${` or `}b"`, so a token can begin as one kind and end as another.
 */
export class Tokens {
  start = 0;
  end = 0;
  head: TokenKind = "end";
  tail: TokenKind = "end";
  /** Brackets opened, less brackets closed. */
  brackets = 0;
  opensHeredoc = false;
  /** Marks that join the delimiter before them on screen. The engine gives each a column of its own. */
  looseMarks = 0;
  private readonly text: string;
  /** For each open brace: nothing if it is plain, or what closes the template that it interrupts. */
  private readonly braces: (string | undefined)[] = [];

  constructor(text: string) {
    this.text = text;
  }

  next(): TokenKind {
    const { text } = this;
    let at = this.end;
    let char = text.charCodeAt(at);
    while (char === SPACE || char === TAB || char === CR) char = text.charCodeAt(++at);
    this.start = at;
    this.brackets = 0;
    this.opensHeredoc = false;
    this.looseMarks = 0;
    if (at >= text.length) return this.emit("end", 0);
    const width = identifierEnd(text, at) - at;
    if (width > 0) return this.emit(width === 2 && text.startsWith("in", at) ? "in" : "name", width);
    return isDigit(char)
      ? this.emit("number", numberEnd(text, at) - at)
      : this.punctuation(text.charAt(at), text.charCodeAt(at + 1));
  }

  private punctuation(char: string, next: number): TokenKind {
    const { text, start } = this;
    switch (char) {
      case "\n":
        return this.emit("newline", 1);
      case '"':
        return this.template("other", start + 1, '"');
      case "{":
        this.braces.push(undefined);
        return this.emit(char, 1, 1);
      case "(":
      case "[":
        return this.emit(char, 1, 1);
      case ")":
      case "]":
        return this.emit(")", 1, -1);
      case "~":
      case "}": {
        const closer = this.braces.pop();
        if (closer === undefined) return this.emit("}", 1, -1);
        this.brackets = -1;
        return this.template("sequence-end", start + (char === "~" && next === CLOSE_BRACE ? 2 : 1), closer);
      }
      case "=":
        return next === EQUALS
          ? this.emit("operator", 2)
          : next === GREATER
            ? this.emit("other", 2)
            : this.emit(char, 1);
      case ".":
        return text.startsWith("...", start) ? this.emit("...", 3) : this.emit(char, 1);
      case ",":
      case "-":
        return this.emit(char, 1);
      case "!":
        return next === EQUALS ? this.emit("operator", 2) : this.emit(char, 1);
      case ":":
        return text.startsWith("::", start) ? this.emit("::", 2) : this.emit("operator", 1);
      case "&":
      case "|":
        return this.emit("operator", 2);
      case "<":
      case ">":
        return text.startsWith("<<", start) ? this.heredoc() : this.emit("operator", next === EQUALS ? 2 : 1);
      default:
        if (char === "#" || text.startsWith("//", start)) {
          const newline = text.indexOf("\n", start);
          const end = newline === -1 ? text.length : newline;
          return this.emit("line-comment", end - start - (text.charCodeAt(end - 1) === CR ? 1 : 0));
        }
        return text.startsWith("/*", start)
          ? this.emit("other", text.indexOf("*/", start + 2) + 2 - start)
          : this.emit("operator", 1);
    }
  }

  private emit(kind: TokenKind, width: number, brackets: number = 0): TokenKind {
    this.end = this.start + width;
    this.brackets = brackets;
    this.head = this.tail = kind;
    return kind;
  }

  private heredoc(): TokenKind {
    const from = this.start + (this.text.startsWith("<<-", this.start) ? 3 : 2);
    const to = identifierEnd(this.text, from);
    this.opensHeredoc = true;
    return this.template("other", to, this.text.slice(from, to));
  }

  /** Takes template text up to and including `closer` or the opening of the next sequence. */
  private template(head: TokenKind, from: number, closer: string): TokenKind {
    const { text } = this;
    const isQuoted = closer === '"';
    this.head = head;
    this.tail = "other";
    this.end = text.length;
    for (let at = from, pieceStart = from; at < text.length; at++) {
      const char = text.charCodeAt(at);
      if (at === pieceStart && char >= 0x300 && graphemes(text.slice(at - 1, at + 2)).containing(1)?.index === 0)
        this.looseMarks++;
      if (char === DOLLAR || char === PERCENT) {
        const isEscape = text.charCodeAt(at + 1) === char && text.charCodeAt(at + 2) === OPEN_BRACE;
        pieceStart = at + (isEscape ? 3 : 1);
        if (isEscape) at += 2;
        else if (text.charCodeAt(at + 1) === OPEN_BRACE) {
          this.braces.push(closer);
          this.brackets++;
          this.tail = "${";
          this.end = at + (text.charCodeAt(at + 2) === TILDE ? 3 : 2);
          break;
        }
      } else if (isQuoted && char === BACKSLASH) at++;
      else if (char === (isQuoted ? QUOTE : LF)) {
        const end = isQuoted ? at + 1 : heredocMarkerEnd(text, at + 1, closer);
        if (end === -1) continue;
        this.end = end;
        break;
      }
    }
    return head;
  }
}
