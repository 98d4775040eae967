import { type Diagnostic, DiagnosticError, error, locatePath } from "./diagnostic.ts";

/** The error for what a JavaScript caller passed in place of a string. It names the kind of value, never the value. */
export function describeNotText(given: unknown, filename: string = "<input>"): Diagnostic {
  const isBytes = ArrayBuffer.isView(given) || given instanceof ArrayBuffer;
  const detail = isBytes
    ? 'It is bytes. Decode them first, as with readFileSync(path, "utf8").'
    : given === undefined || given === null
      ? `It is ${given}. Pass the text as a string.`
      : given instanceof Promise
        ? "It is a promise. Await it first."
        : typeof given === "object"
          ? "It is an object. Pass its text, as from JSON.stringify."
          : `It is a ${typeof given}. Pass the text as a string.`;
  return error("input/not-text", "The input is not text", detail, locatePath(filename));
}

/** Throws a `DiagnosticError` unless a string was given. */
export function requireText(given: unknown, filename?: string): asserts given is string {
  if (typeof given !== "string") throw new DiagnosticError(describeNotText(given, filename));
}
