import { applyEdits, type FileEdits, splitLines, type TextEdit } from "./text-edits.ts";

const CONTEXT = 3;

/** Whole lines that change together. */
interface Change {
  readonly first: number;
  last: number;
  readonly replacements: TextEdit[];
}

/** A file's edits as a unified diff. Their places are known, so nothing needs to be searched for. */
export function printPatch({ source, edits, isNew }: FileEdits, name: string): string {
  const lines = splitLines(source.text);
  const starts = [0];
  for (const line of lines) starts.push((starts.at(-1) as number) + line.length);
  const hunks: Change[][] = [];
  for (const replacement of edits) {
    const [first, last] = [
      source.position(replacement.start).line - 1,
      source.position(Math.max(replacement.end - 1, replacement.start)).line - 1,
    ];
    const previous = hunks.at(-1)?.at(-1);
    if (previous && previous.last === first) {
      previous.last = last;
      previous.replacements.push(replacement);
    } else if (previous && first - previous.last <= 2 * CONTEXT + 1)
      hunks.at(-1)?.push({ first, last, replacements: [replacement] });
    else hunks.push([{ first, last, replacements: [replacement] }]);
  }
  let growth = 0;
  const printed = hunks.map((changes) => {
    const from = Math.max((changes[0] as Change).first - CONTEXT, 0);
    const [shift, body] = [growth, [] as string[]];
    let next = from;
    for (const { first, last, replacements: own } of changes) {
      const offset = starts[first] as number;
      const before = lines.slice(first, last + 1);
      const after = splitLines(
        applyEdits(
          before.join(""),
          own.map(({ start, end, text }) => ({ start: start - offset, end: end - offset, text })),
        ),
      );
      // An insertion at the start of a line leaves that line as it is.
      const same = before.length > 0 && before.at(-1) === after.at(-1) ? before.slice(-1) : [];
      const changed = (all: readonly string[]): string[] => all.slice(0, all.length - same.length);
      body.push(
        marked(" ", lines.slice(next, first)),
        marked("-", changed(before)),
        marked("+", changed(after)),
        marked(" ", same),
      );
      growth += after.length - before.length;
      next = last + 1;
    }
    const count = Math.min(next + CONTEXT, lines.length) - from;
    const range = (start: number, length: number): string => `${length === 0 ? start : start + 1},${length}`;
    return `@@ -${range(from, count)} +${range(from + shift, count + growth - shift)} @@\n${body.join("")}${marked(" ", lines.slice(next, next + CONTEXT))}`;
  });
  // A tab ends a name that has spaces in it.
  const header = (side: string): string =>
    /[\p{Cc}"\\]/u.test(name) ? JSON.stringify(`${side}/${name}`) : `${side}/${name}${name.includes(" ") ? "\t" : ""}`;
  return printed.length === 0
    ? ""
    : `--- ${isNew ? "/dev/null" : header("a")}\n+++ ${header("b")}\n${printed.join("")}`;
}

function marked(mark: string, lines: readonly string[]): string {
  return lines.map((line) => mark + (line.endsWith("\n") ? line : `${line}\n\\ No newline at end of file\n`)).join("");
}
