import { DiagnosticError, error, locatePath } from "./diagnostic.ts";

export function usageError(summary: string, detail: string, path?: string): DiagnosticError {
  return new DiagnosticError(error("input/usage", summary, detail, path === undefined ? undefined : locatePath(path)));
}
