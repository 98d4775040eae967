// The stored form of a draft. docs/playground.md describes it, and every later page must read it.
import type { Syntax } from "../src/config/decode/index.ts";
import type { Settings } from "./settings.ts";

const VERSION = 1;

/** What the two panes hold. */
export interface Texts {
  /** The pane that was edited last. */
  readonly source: Syntax;
  readonly hcl: string;
  readonly json: string;
  /** The last HCL that converted, onto which edits of the JSON are written. Empty if there is none. */
  readonly layout: string;
}

/** All that a reload brings back. */
export interface Work extends Texts, Settings {}

export interface Draft extends Work {
  /** Milliseconds since 1970. */
  readonly editedAt: number;
}

const WORK_FIELDS = {
  source: "string",
  hcl: "string",
  json: "string",
  layout: "string",
  engine: "string",
  guess: "boolean",
  wholeModule: "boolean",
} as const satisfies Record<keyof Work, string>;

const WORK_NAMES = Object.keys(WORK_FIELDS) as (keyof Work)[];

export function isSameWork(left: Work, right: Work): boolean {
  return WORK_NAMES.every((name) => left[name] === right[name]);
}

export function encodeDraft(draft: Draft): string {
  return JSON.stringify({ version: VERSION, ...draft });
}

/** The draft in a stored text, or `undefined` if the text is damaged or of another version. */
export function decodeDraft(text: string): Draft | undefined {
  try {
    const { version, ...draft } = JSON.parse(text) as Draft & { readonly version: unknown };
    const isValid =
      version === VERSION &&
      WORK_NAMES.every((name) => typeof draft[name] === WORK_FIELDS[name]) &&
      ["hcl", "json"].includes(draft.source) &&
      typeof draft.editedAt === "number";
    return isValid ? draft : undefined;
  } catch {
    return undefined;
  }
}
