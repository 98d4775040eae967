import { type Diagnostic, didYouMean, error, type Location, warning } from "../diagnostics/index.ts";
import { describeEngine, type Engine } from "../schema/index.ts";
import type { Block, Note, Owner } from "./model.ts";
import { isLanguageName, knownNames } from "./shape.ts";

// The wording of notes, which the commands share.

type NameNote = Note & { readonly kind: "unknown" | "wrong-form" };

/** Whether a note is about a name that the language, and not a provider, rejects. */
export function isLanguageNote(note: Note): boolean {
  return (
    (note.kind === "unknown" || note.kind === "wrong-form") &&
    (!note.shape.rule.hasSchema || isLanguageName(note.shape, note.name))
  );
}

export function describeOwner({ name, provider }: Owner): string {
  return provider?.found?.version ? `${name} ${provider.found.version}` : name;
}

/** Why an owner's schema does not settle a question, and how to get one that does. */
export function schemaRemedy(owner: Owner): string {
  const { provider } = owner;
  if (!provider) return `The schema of ${owner.name} is not known.`;
  const cause = provider.found
    ? `The schema at hand is that of ${describeOwner(owner)}${provider.locked ? `, and ${provider.locked} is locked` : ""}.`
    : `There is no schema for ${owner.name}${provider.locked ? ` ${provider.locked}` : ""}.`;
  return `${cause} Run "terraform init -backend=false" and "terrajson schema pull", or pass --schema FILE.`;
}

export function describeName(note: NameNote, engine: Engine, suggestion: string = ""): Diagnostic {
  const { name, shape, at } = note;
  const owner = isLanguageNote(note) ? undefined : shape.owner;
  const judge = owner ? describeOwner(owner) : describeEngine(engine);
  if (note.kind === "unknown") {
    const hint = suggestion || (owner ? "" : " If it belongs to another engine or version, pass --engine.");
    return error(
      "config/unknown-name",
      `Unknown name "${name}"`,
      `No argument or block here has that name in ${judge}.${hint}`,
      at,
    );
  }
  const [summary, form] =
    note.expected === "block"
      ? ["a block, not an argument", `${name} { ... }`]
      : ["an argument, not a block", `${name} = ...`];
  return error("config/wrong-form", `"${name}" is ${summary}`, `In ${judge} it is written as ${form}.`, at);
}

export function describeEngineDependence(name: string, engine: Engine, at: Location): Diagnostic {
  const detail = `In JSON, one engine takes "\${" here as text and the other as a template. It was read as ${describeEngine(engine)} does. Name the engine with --engine.`;
  return warning("config/engine-dependent", `Terraform and OpenTofu read "${name}" differently`, detail, at);
}

/** A finding that rests on a provider's schema. It is only a warning if the engine will use another version. */
export function bySchema<T extends Pick<Diagnostic, "severity" | "detail">>(finding: T, owner: Owner | undefined): T {
  const provider = owner?.provider;
  if (!provider?.found || provider.found.isExact) return finding;
  if (provider.found.fits)
    return { ...finding, detail: `${finding.detail} For another version, run "terrajson schema pull".` };
  const other = provider.locked ? `The lock file has ${provider.locked}` : "The module asks for another version";
  return {
    ...finding,
    severity: "warning",
    detail: `${finding.detail} ${other}, which may differ; "terrajson schema pull" gets its schema.`,
  };
}

/** The finding of a note on what the engine rejects. Other notes have none. */
export function describeRejection(note: Note, engine: Engine): Diagnostic | undefined {
  if (note.kind === "repair")
    return bySchema(error(note.problem.code, note.problem.summary, note.problem.detail, note.at), note.owner);
  if (note.kind !== "unknown" && note.kind !== "wrong-form") return undefined;
  const suggestion = note.kind === "unknown" ? didYouMean(note.name, knownNames(note.shape)) : "";
  return bySchema(describeName(note, engine, suggestion), isLanguageNote(note) ? undefined : note.shape.owner);
}

/** The finding on a resource or the like whose type is not in its provider's schema. */
export function describeUnknownType({ slot, body, labels }: Block, at: Location): Diagnostic | undefined {
  const [kind, { owner }, [type = ""]] = [slot.rule?.schema, body.shape, labels];
  const found = owner?.provider?.found;
  if (!kind || !owner || !found || owner.root) return undefined;
  const detail = `There is no such ${kind} type in ${describeOwner(owner)}.${didYouMean(type, found.schema.names(kind))}`;
  return bySchema(error("config/unknown-name", `Unknown ${kind} type "${type}"`, detail, at), owner);
}
