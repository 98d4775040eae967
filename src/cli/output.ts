import { fstatSync, writeSync } from "node:fs";
import { styleText } from "node:util";
import {
  type Diagnostic,
  DiagnosticError,
  diagnosticData,
  error,
  inert,
  renderDiagnostic,
} from "../core/diagnostics/index.ts";

/** Exit codes, which are the same for every command. */
export const EXIT = { done: 0, findings: 1, failed: 2 } as const;

export type ExitCode = (typeof EXIT)[keyof typeof EXIT];

const COLOURS = {
  error: ["bold", "red"],
  warning: ["bold", "yellow"],
  frame: ["blue"],
  add: ["green"],
  remove: ["red"],
  change: ["yellow"],
  strong: ["bold"],
  faint: ["dim"],
} as const;

export const STDOUT = 1;
export const STDERR = 2;

type Stream = typeof STDOUT | typeof STDERR;

/** The stream if it is a terminal. Node takes several milliseconds to set up a stream, so that is left until one may be. */
function terminal(stream: Stream): NodeJS.WriteStream | undefined {
  const opened = fstatSync(stream).isCharacterDevice()
    ? stream === STDOUT
      ? process.stdout
      : process.stderr
    : undefined;
  return opened?.isTTY ? opened : undefined;
}

export function isTerminal(stream: Stream): boolean {
  return terminal(stream) !== undefined;
}

export function painter(stream: Stream): (role: keyof typeof COLOURS, text: string) => string {
  const isColoured = terminal(stream)?.hasColors();
  return (role, text) => (isColoured ? styleText([...COLOURS[role]], text, { validateStream: false }) : text);
}

/** Writes to a standard stream. A reader that has gone away, such as `head`, is no failure. */
export function write(stream: Stream, text: string): void {
  if (terminal(stream)?.write(text) !== undefined) return;
  // A large result is encoded piece by piece, so that it is never in memory twice.
  const buffer = Buffer.allocUnsafe(Math.min(text.length * 3, 1 << 20));
  for (let done = 0; done < text.length; ) {
    const { read, written } = new TextEncoder().encodeInto(text.slice(done), buffer);
    if (!writeBytes(stream, buffer.subarray(0, written))) return;
    done += read;
  }
}

/** Gives false if the reader has gone away. */
function writeBytes(stream: Stream, bytes: Uint8Array): boolean {
  for (let written = 0; written < bytes.length; ) {
    try {
      written += writeSync(stream, bytes, written);
    } catch (thrown) {
      const { code } = thrown as NodeJS.ErrnoException;
      if (code === "EPIPE") return false;
      if (code !== "EAGAIN")
        throw new DiagnosticError(
          error("convert/write-failed", "Cannot write the result", `The system reports ${code}.`),
        );
      // The pipe does not block and is full.
      Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 1);
    }
  }
  return true;
}

export function printResult(text: string): void {
  write(STDOUT, text);
}

export function printJson(value: unknown): void {
  // JSON leaves some characters bare that a terminal obeys. Their escapes are JSON's too.
  printResult(`${JSON.stringify(value, undefined, 2).split("\n").map(inert).join("\n")}\n`);
}

/** Prints to standard error: for people, or as one JSON object on each line. */
export function printDiagnostics(diagnostics: readonly Diagnostic[], format: string = "text"): void {
  for (const diagnostic of diagnostics) {
    write(
      STDERR,
      `${format === "json" ? JSON.stringify(diagnosticData(diagnostic)) : renderDiagnostic(diagnostic, painter(STDERR))}\n`,
    );
  }
}

/** Shows one line of progress on a terminal, in place of the last. An empty text clears it. */
export function showProgress(text: string): void {
  const screen = terminal(STDERR);
  screen?.write(`\r\x1b[K${inert(text).slice(0, (screen.columns || 80) - 1)}`);
}

export function count(number: number, noun: string): string {
  return `${number} ${noun}${number === 1 ? "" : "s"}`;
}
