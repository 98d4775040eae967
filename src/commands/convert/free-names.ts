// A module may well have both main.tf and main.tf.json. In a copy of it, the translation of one takes another name.
import { basename } from "node:path";
import type { Translation } from "../../config/convert/index.ts";
import { fileRole, parseFile, roleOf } from "../../config/decode/index.ts";
import { entriesOf, sectionsOf } from "../../config/paths/index.ts";
import { type Diagnostic, locatePath, Source, warning } from "../../core/diagnostics/index.ts";
import { readNeighbour } from "../../files/index.ts";

export const FREE_NAME_ENDING = "_converted";

function declaredNames(source: Source): string[] {
  return sectionsOf(parseFile(source, roleOf(source))).flatMap(({ type, labels, value }) => {
    if (labels.length > 0) return JSON.stringify([type, ...labels]);
    return entriesOf(value).map(({ key }) => JSON.stringify([type, key.kind === "string" && key.value]));
  });
}

/** Twins that declare the same thing are a source and an earlier translation, and stay an error. `names` are the paths of the module's files. */
export function withFreeNames(
  translations: readonly Translation[],
  names: readonly string[],
): { translations: Translation[]; diagnostics: Diagnostic[] } {
  const replaced = new Set(translations.flatMap(({ from }) => from.map(({ source }) => source.name)));
  const diagnostics: Diagnostic[] = [];
  const rename = (target: Source): Source => {
    const role = names.includes(target.name) && !replaced.has(target.name) ? fileRole(target.name) : undefined;
    if (role?.kind !== "module" || role.isOverride) return target;
    const declared = new Set(declaredNames(readNeighbour(target.name)));
    if (declaredNames(target).some((name) => declared.has(name))) return target;
    const name = `${role.stem}${FREE_NAME_ENDING}${target.name.slice(role.stem.length)}`;
    const detail = `Its translation is ${basename(name)}, which the engine reads alike.`;
    diagnostics.push(
      warning("convert/target-exists", "The translation's name is taken", detail, locatePath(target.name)),
    );
    return new Source(name, target.text);
  };
  return {
    translations: translations.map((each) => (each.to.length === 1 ? { ...each, to: each.to.map(rename) } : each)),
    diagnostics,
  };
}
