import { convertOne } from "../src/config/convert/index.ts";
import { looksLikeJson, type Syntax } from "../src/config/decode/index.ts";
import { convertOnto } from "../src/config/edit/index.ts";
import type { Shelf } from "../src/config/schema/index.ts";
import { type Diagnostic, Source, warning } from "../src/core/diagnostics/index.ts";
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

/** The source pane's text in the other syntax. JSON is written onto the HCL that it came from, if there is one. */
export function translateText(work: Work, bundled: Shelf): Translated {
  const source = sourceFile(work);
  const options = { ...decodeOptions(work, bundled), guess: work.guess };
  const afresh = (): Translated => convertOne({ files: [source] }, { ...options, to: otherSyntax(work.source) });
  // The HCL pane also converts JSON that is pasted into it, which is no layout.
  if (work.source === "hcl" || work.layout === "" || looksLikeJson(work.layout)) return afresh();

  const onto = convertOnto({ files: [new Source(FILENAMES.hcl, work.layout)] }, source, options);
  // The user can mend only what is in the JSON. The layout itself may fail, such as after a change of engine.
  const canBeMended = ({ severity, subject }: Diagnostic): boolean =>
    severity !== "error" || (subject?.source === source && subject.span !== undefined);
  if (onto.diagnostics.every(canBeMended)) return onto;
  const { text, diagnostics } = afresh();
  return { text, diagnostics: text === undefined ? diagnostics : [...diagnostics, layoutNotKept()] };
}

function layoutNotKept(): Diagnostic {
  const detail = "The JSON could not be written onto it, so the HCL is printed anew. Undo in its pane brings it back.";
  return warning("convert/comments", "The HCL's layout and comments were not kept", detail);
}
