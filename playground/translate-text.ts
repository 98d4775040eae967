import { convertOne } from "../src/config/convert/index.ts";
import type { Syntax } from "../src/config/decode/index.ts";
import type { Shelf } from "../src/config/schema/index.ts";
import { type Diagnostic, Source } from "../src/core/diagnostics/index.ts";
import type { Texts, Work } from "./draft-format.ts";
import { decodeOptions } from "./settings.ts";

const FILENAMES: Readonly<Record<Syntax, string>> = { hcl: "main.tf", json: "main.tf.json" };

export interface Translated {
  /** Absent when there is an error among the diagnostics. */
  readonly text: string | undefined;
  readonly diagnostics: readonly Diagnostic[];
}

export function otherSyntax(syntax: Syntax): Syntax {
  return syntax === "hcl" ? "json" : "hcl";
}

/** The source pane's text, as the file that it stands for. */
export function sourceFile(texts: Texts): Source {
  return new Source(FILENAMES[texts.source], texts[texts.source]);
}

/** The source pane's text in the other syntax. */
export function translateText(work: Work, bundled: Shelf): Translated {
  const options = { ...decodeOptions(work, bundled), guess: work.guess };
  return convertOne({ files: [sourceFile(work)] }, { ...options, to: otherSyntax(work.source) });
}
