// The pieces from which JSON text is put together.

export function jsonString(text: string): string {
  if (text.length > 24) return JSON.stringify(text);
  // For short text, this loop is several times as quick.
  for (let at = 0; at < text.length; at++) {
    const char = text.charCodeAt(at);
    if (char < 0x20 || char === 0x22 || char === 0x5c || char > 0x7e) return JSON.stringify(text);
  }
  return `"${text}"`;
}

const LINE_BREAKS: string[] = [];

/** A line break and the indentation of a depth. */
function lineBreak(depth: number): string {
  LINE_BREAKS[depth] ??= `\n${"  ".repeat(depth)}`;
  return LINE_BREAKS[depth];
}

/** Lines within brackets. Concatenation copies nothing, where a join would copy each line once for every level around it. */
export function jsonList(open: "[" | "{", lines: readonly string[], depth: number): string {
  const close = open === "[" ? "]" : "}";
  if (lines.length === 0) return open + close;
  const before = lineBreak(depth + 1);
  let text = open + before + lines[0];
  for (let at = 1; at < lines.length; at++) text += `,${before}${lines[at]}`;
  return text + lineBreak(depth) + close;
}
