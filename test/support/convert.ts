import assert from "node:assert/strict";
import { convert, convertPaths, renderDiagnostic } from "../../src/entries/index.ts";
import { directory } from "./files.ts";

export function assertNoErrors({ diagnostics }) {
  assert.equal(
    diagnostics
      .filter(({ severity }) => severity === "error")
      .map((each) => renderDiagnostic(each))
      .join("\n"),
    "",
  );
}

/** A converted copy of a module. */
export async function converted(source, to, options = {}) {
  const out = directory();
  assertNoErrors(await convertPaths([source], { ...options, to, out }));
  return out;
}

function text(input, options) {
  const result = convert(typeof input === "string" ? input : JSON.stringify(input), options);
  assertNoErrors(result);
  return result.text;
}

export const toJsonText = (input, options = {}) => text(input, { ...options, to: "json" });
export const toJson = (input, options = {}) => JSON.parse(toJsonText(input, options));
export const toHcl = (input, options = {}) => text(input, { ...options, to: "hcl" });
