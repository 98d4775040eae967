import { styleText } from "node:util";
import { type Diagnostic, diagnosticData, inert, type Paint, renderDiagnostic } from "../diagnostics/index.ts";

/** Exit codes, which are the same for every command. */
export const EXIT = { done: 0, findings: 1, failed: 2 } as const;

export type ExitCode = (typeof EXIT)[keyof typeof EXIT];

const COLOURS = { error: ["bold", "red"], warning: ["bold", "yellow"], frame: ["blue"] } as const;

export function painter(stream: NodeJS.WriteStream): Paint {
  const isColoured = stream.isTTY && stream.hasColors();
  return (role, text) => (isColoured ? styleText([...COLOURS[role]], text, { validateStream: false }) : text);
}

/** Writes to a standard stream. A reader that has gone away, such as `head`, is no failure. */
export function write(stream: NodeJS.WriteStream, text: string): void {
  if (stream.listenerCount("error") === 0) {
    stream.on("error", ({ code }: NodeJS.ErrnoException) => {
      if (code === "EPIPE") return;
      if (stream !== process.stderr) process.stderr.write(`error: cannot write the result: ${code}\n`);
      process.exit(EXIT.failed);
    });
  }
  if (!stream.destroyed) stream.write(text);
}

export function printResult(text: string): void {
  write(process.stdout, text);
}

export function printJson(value: unknown): void {
  printResult(`${JSON.stringify(value, undefined, 2)}\n`);
}

/** Prints to standard error: for people, or as one JSON object on each line. */
export function printDiagnostics(diagnostics: readonly Diagnostic[], format: string = "text"): void {
  for (const diagnostic of diagnostics) {
    write(
      process.stderr,
      `${format === "json" ? JSON.stringify(diagnosticData(diagnostic)) : renderDiagnostic(diagnostic, painter(process.stderr))}\n`,
    );
  }
}

/** Shows one line of progress on a terminal, in place of the last. An empty text clears it. */
export function showProgress(text: string): void {
  const { stderr } = process;
  if (stderr.isTTY) write(stderr, `\r\x1b[K${inert(text).slice(0, (stderr.columns || 80) - 1)}`);
}

export function count(number: number, noun: string): string {
  return `${number} ${noun}${number === 1 ? "" : "s"}`;
}
