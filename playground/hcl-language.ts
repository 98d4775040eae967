import { StreamLanguage, type StringStream } from "@codemirror/language";

/** What is open at a point of the text. */
type Frame =
  | { readonly kind: "brace" | "interpolation" | "quote" | "comment" }
  | { readonly kind: "heredoc"; readonly marker: string };

type Token = string | null;

const NAME = /^[\p{ID_Start}_][\p{ID_Continue}-]*(?:::[\p{ID_Continue}-]+)*/u;
const KEYWORDS = new Set(["for", "in", "if", "else", "endif", "endfor"]);
const CONSTANTS = new Set(["true", "false", "null"]);

/** Colours native syntax. It judges nothing: diagnostics come from the real parser. */
export const hclLanguage: StreamLanguage<Frame[]> = StreamLanguage.define<Frame[]>({
  name: "hcl",
  startState: () => [],
  copyState: (open) => [...open],
  token: readToken,
  indent: (open, after, { unit }) =>
    open.every(({ kind }) => kind === "brace") ? Math.max(open.length - Number(/^[}\])]/.test(after)), 0) * unit : null,
  languageData: { commentTokens: { line: "#" }, indentOnInput: /^\s*[}\])]$/ },
});

function readToken(stream: StringStream, open: Frame[]): Token {
  // A quoted string ends with its line, so that one missing quote does not recolour the rest.
  if (stream.sol() && open.at(-1)?.kind === "quote") open.pop();
  const frame = open.at(-1);
  switch (frame?.kind) {
    case "comment":
      if (stream.match(/^.*?\*\//)) open.pop();
      else stream.skipToEnd();
      return "comment";
    case "heredoc":
      if (!stream.sol() || stream.string.trim() !== frame.marker) return readTemplate(stream, open);
      stream.skipToEnd();
      open.pop();
      return "meta";
    case "quote":
      if (stream.eat('"')) open.pop();
      else if (!stream.match(/^\\./)) return readTemplate(stream, open);
      return "string";
    default:
      return readCode(stream, open);
  }
}

function readTemplate(stream: StringStream, open: Frame[]): Token {
  if (stream.match(/^[$%]\{~?/)) {
    open.push({ kind: "interpolation" });
    return "meta";
  }
  if (!stream.match(/^(?:\$\$\{|%%\{|[^"\\$%]+)/)) stream.next();
  return "string";
}

function readCode(stream: StringStream, open: Frame[]): Token {
  const enter = (frame: Frame, token: Token): Token => {
    open.push(frame);
    return token;
  };
  if (stream.eatSpace()) return null;
  if (stream.match(/^(?:#|\/\/).*/)) return "comment";
  if (stream.match("/*")) return enter({ kind: "comment" }, "comment");
  if (stream.eat('"')) return enter({ kind: "quote" }, "string");
  if (stream.match(/^<<-?[\p{ID_Continue}-]+$/u))
    return enter({ kind: "heredoc", marker: stream.current().replace(/^<<-?/, "") }, "meta");
  if (stream.match(/^[{[(]/)) return enter({ kind: "brace" }, null);
  if (stream.match(/^(?:~?\}|[\])])/)) return open.pop()?.kind === "interpolation" ? "meta" : null;
  if (stream.match(/^\d+(?:\.\d+)?(?:e[+-]?\d+)?/i)) return "number";
  if (stream.match(NAME)) return classifyName(stream);
  stream.next();
  return null;
}

function classifyName(stream: StringStream): Token {
  const name = stream.current();
  if (stream.string[stream.start - 1] === ".") return null;
  if (stream.match(/^\s*=(?![=>])/, false)) return "propertyName";
  if (CONSTANTS.has(name)) return "atom";
  if (KEYWORDS.has(name)) return "keyword";
  if (stream.peek() === "(") return "macroName";
  const startsLine = stream.string.search(/\S/) === stream.start;
  return startsLine && stream.match(/^\s*[{"\w]/, false) ? "keyword" : null;
}
