import type { Engine } from "./engine.ts";
import { freeArguments, LITERAL_VALUE } from "./language-common.ts";
import { moduleFile, queryFile } from "./language-module.ts";
import { mockFile, testFile } from "./language-testing.ts";
import { type BodyRule, type Since, sinceFor } from "./rules.ts";

export type FileKind = "module" | "variables" | "test" | "mock" | "query";

const FILES: Readonly<Record<FileKind, (since: Since) => BodyRule>> = {
  module: moduleFile,
  variables: () => freeArguments(LITERAL_VALUE),
  test: testFile,
  mock: mockFile,
  query: queryFile,
};

const built = new Map<string, BodyRule>();

/** The language table: what an engine accepts at the top level of a kind of file. */
export function fileRule(kind: FileKind, engine: Engine): BodyRule {
  const key = `${kind} ${engine.name} ${engine.minor}`;
  const rule = built.get(key) ?? FILES[kind](sinceFor(engine));
  built.set(key, rule);
  return rule;
}
