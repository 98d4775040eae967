// Running `resolve` on a module that is given as text, or as its files.
import assert from "node:assert/strict";
import { resolve } from "../../src/entries/resolve.ts";
import { assertNoErrors } from "./convert.ts";
import { directory } from "./files.ts";

export const attempt = (files, options = {}) =>
  resolve(directory(typeof files === "string" ? { "main.tf": files } : files), { env: {}, ...options });

export function resolved(files, options = {}) {
  const result = attempt(files, options);
  assertNoErrors(result);
  return JSON.parse(result.text);
}

const valuesOf = (outputs) => Object.fromEntries(Object.entries(outputs).map(([name, { value }]) => [name, value]));
export const outputs = (files, options = {}) => valuesOf(resolved(files, options).planned_values.outputs);
const resourcesIn = (module) => [...(module.resources ?? []), ...(module.child_modules ?? []).flatMap(resourcesIn)];
export const instances = (result) => resourcesIn(result.planned_values.root_module);

export function assertRefused(files, pattern, options = {}) {
  const { text, diagnostics } = attempt(files, options);
  const errors = diagnostics.filter(({ severity }) => severity === "error");
  assert.match(errors.map(({ summary, detail }) => `${summary}: ${detail}`).join("\n"), pattern);
  assert.equal(text, undefined);
  assert.ok(errors[0].subject.span, "the error has a place");
}
