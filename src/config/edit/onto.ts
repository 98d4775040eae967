// Writes edited JSON back onto the native file that it was made from.
import { type Diagnostic, error, hasErrors, locatePath, Source } from "../../core/diagnostics/index.ts";
import { parseHcl } from "../../core/hcl/index.ts";
import { printHclItem, reportNotes, sayOnce } from "../convert/index.ts";
import {
  baseName,
  type ConfigFile,
  type DecodeOptions,
  decodeModule,
  isLanguageNote,
  looksLikeJson,
  type ModuleInput,
  roleOf,
} from "../decode/index.ts";
import { compareFiles, verdictOf } from "../verify/index.ts";
import { placeLines } from "./native-text.ts";
import { BodyEditor } from "./onto-body.ts";
import { formsIn } from "./onto-forms.ts";
import { applyAndRealign } from "./realign.ts";

export interface OntoOptions extends DecodeOptions {
  /** Fail unless the result provably means what the JSON does. Default false, which fails only if it surely does not. */
  readonly verify?: boolean | undefined;
}

export interface OntoResult {
  /** The original with the changes. Absent when there is an error among the diagnostics. */
  readonly text: string | undefined;
  readonly diagnostics: readonly Diagnostic[];
}

/** The JSON under a name that makes it the same kind of file as its original. */
function asTwinOf(original: Source, edited: Source): Source {
  const [own, wanted] = [roleOf(edited), roleOf(original)];
  const isAlike =
    own.kind === wanted.kind &&
    own.isOverride === wanted.isOverride &&
    !own.hides === !wanted.hides &&
    own.syntax === "json";
  return isAlike ? edited : new Source(`${edited.name}/${baseName(wanted.names.json)}`, edited.text);
}

/**
 * Gives the only file of `input`, which is in native syntax, the meaning of `edited`, which is JSON. All text that
 * means what it did stays as it is. The original's comments stay too, whatever the JSON's `"//"` say.
 */
export function convertOnto(input: ModuleInput, edited: Source, options: OntoOptions): OntoResult {
  const [original] = input.files as [Source];
  const refuse = (diagnostics: readonly Diagnostic[]): OntoResult => ({ text: undefined, diagnostics });
  if (roleOf(original).syntax !== "hcl" || looksLikeJson(original.text))
    return refuse([
      error(
        "input/usage",
        "The original is not in HCL",
        "Give the .tf file that the JSON was made from.",
        locatePath(original.name),
      ),
    ]);
  if (!looksLikeJson(edited.text))
    return refuse([
      error(
        "json/syntax",
        "The edited text is not a JSON object",
        "If a tool wrote it, see whether that tool failed.",
        locatePath(edited.name),
      ),
    ]);
  const { catalog, guess } = options;
  const before = decodeModule(input, { catalog, engine: options.engine });
  const { engine, isEngineAssumed } = before;
  const old = before.files[0] as ConfigFile;
  // What a provider's schema says against the original is no concern here, as long as that part stays.
  const faults = [
    ...old.diagnostics,
    ...reportNotes({ ...old, notes: old.notes.filter(isLanguageNote) }, before, "json"),
  ];
  if (hasErrors(faults)) return refuse(faults);

  const decode = (source: Source, more: Partial<DecodeOptions> = {}): ReturnType<typeof decodeModule> => ({
    ...decodeModule({ ...input, files: [source], parsed: [] }, { catalog, engine, ...more }),
    isEngineAssumed,
  });
  const wanted = decode(asTwinOf(original, edited), { guess, findForm: formsIn(before.files) });
  const fresh = wanted.files[0] as ConfigFile;
  const diagnostics = [...fresh.diagnostics, ...reportNotes(fresh, wanted, "hcl")].filter(sayOnce());
  if (hasErrors(diagnostics)) return refuse(diagnostics);

  const { file } = parseHcl(original.text);
  const editor = new BodyEditor(file, (item, style, { indent }) =>
    placeLines(printHclItem(item, fresh, style.eol === "\n" ? indent : undefined, diagnostics), style, indent),
  );
  const text = applyAndRealign(file, editor.edit(file.body, old.body, fresh.body));
  if (hasErrors(diagnostics)) return refuse(diagnostics);

  const after = text === original.text ? before : decode(new Source(original.name, text));
  const { name } = original;
  const found = compareFiles(
    { module: wanted, files: wanted.files, name: edited.name, acceptsRepairs: true },
    { module: after, files: after.files, name },
  );
  const verdict = after.files.some((each) => each.diagnostics.length > 0) ? "different" : verdictOf(found);
  if (verdict === "same" || (verdict === "unknown" && !options.verify)) return { text, diagnostics };
  const summary =
    verdict === "different"
      ? "The result would not mean what the JSON does"
      : "Cannot prove that the result means what the JSON does";
  const refusal = error("convert/unverified", summary, "Nothing was written.", locatePath(name));
  return refuse([...diagnostics, ...found.filter(({ severity }) => severity === "error"), refusal]);
}
