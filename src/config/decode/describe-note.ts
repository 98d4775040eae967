import { type Code, type Diagnostic, didYouMean, error, type Location, warning } from "../../core/diagnostics/index.ts";
import { describeEngine, type Engine, type Objection, REMEDIES } from "../schema/index.ts";
import type { Block, Note, Owner } from "./model.ts";
import { isLanguageName, knownNames } from "./shape.ts";

// The wording of notes, which the commands share.

/** What a module wants of a provider that it neither locks nor constrains. */
const NEWEST = "in its newest version";

type NameNote = Note & { readonly kind: "unknown" | "wrong-form" };

/** Whether a note is about a name that the language, and not a provider, rejects. */
export function isLanguageNote(note: Note): boolean {
  return (
    (note.kind === "unknown" || note.kind === "wrong-form") &&
    (!note.shape.rule.hasSchema || isLanguageName(note.shape, note.name))
  );
}

/** The owner, with the version of the schema that speaks for it. */
export function describeOwner({ name, provider }: Owner): string {
  const { version, borrowedFrom } = provider?.found ?? {};
  if (!version) return name;
  return borrowedFrom ? `provider ${borrowedFrom} ${version}` : `${name} ${version}`;
}

/** Why an owner's schema does not settle a question, and how to get one that does. */
export function schemaRemedy(owner: Owner): string {
  const { provider } = owner;
  if (!provider) return `The schema of ${owner.name} is not known.`;
  const advice = provider.advise?.();
  if (!advice) return `The source of ${owner.name} is no provider address. Correct it in required_providers.`;
  const { wanted, atHand, remedy } = advice;
  const { found } = provider;
  const missing = `There is no schema for ${owner.name} ${wanted || NEWEST}`;
  if (!found) return `${missing}. ${atHand} ${remedy}`;
  if (found.borrowedFrom) return `${missing}, and that of ${describeOwner(owner)} covers only a part of it. ${remedy}`;
  const mismatch =
    wanted && !found.isExact ? `, and ${wanted} is ${wanted === provider.locked ? "locked" : "wanted"}` : "";
  return `The schema at hand is that of ${describeOwner(owner)}${mismatch}. ${remedy}`;
}

/** Whether a note is about a name that a borrowed schema lacks, and that the provider itself may well have. */
function isBeyondSchema(note: Note): boolean {
  return (
    note.kind === "unknown" && !isLanguageNote(note) && note.shape.owner?.provider?.found?.borrowedFrom !== undefined
  );
}

export function describeName(note: NameNote, engine: Engine, suggestion: string = ""): Diagnostic {
  const { name, shape, at } = note;
  const owner = isLanguageNote(note) ? undefined : shape.owner;
  const judge = owner ? describeOwner(owner) : describeEngine(engine);
  if (note.kind === "unknown") {
    const hint = suggestion || (owner ? "" : ` ${REMEDIES.otherEngine}`);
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
  const detail = `In JSON, one engine takes "\${" here as text and the other as a template. It was read as ${describeEngine(engine)} does. ${REMEDIES.nameEngine}`;
  return warning("config/engine-dependent", `Terraform and OpenTofu read "${name}" differently`, detail, at);
}

/** What a finding with each code holds against the configuration. With any other code, it is that a name does not exist. */
const OBJECTIONS: Partial<Record<Code, Objection>> = {
  "check/missing": "required",
  "check/read-only": "read-only",
  "check/too-many": "too-many",
  "check/wrong-type": "type",
  "check/invalid": "type",
  "config/wrong-form": "type",
  "config/wrapped": "type",
  "config/fields-left-out": "type",
};

type Finding = Pick<Diagnostic, "severity" | "detail"> & { readonly code?: Code };

/**
 * A finding that rests on a provider's schema. It stays an error only if every release that the module admits would agree.
 * `name` is the argument, block or attribute that it is about. Without it, the releases must agree on the whole resource.
 */
export function bySchema<T extends Finding>(finding: T, owner: Owner | undefined, name?: string): T {
  const objection = (finding.code && OBJECTIONS[finding.code]) ?? "no-such-name";
  const disputedBy = owner?.root && owner.provider?.found?.otherReleases?.disputing(owner.root, objection, name);
  return weigh(finding, owner, disputedBy);
}

/** `disputedBy` is the version of another admitted release that may not share the finding. */
function weigh<T extends Finding>(finding: T, owner: Owner | undefined, disputedBy: string | undefined): T {
  const provider = owner?.provider;
  if (!provider?.found || provider.found.isExact) return finding;
  const { wanted = "", remedy = "" } = provider.advise?.() ?? {};
  const doubted = (why: string): T => ({ ...finding, severity: "warning", detail: `${finding.detail} ${why}` });
  if (disputedBy)
    return doubted(`The module also admits version ${disputedBy}, which differs here. Lock or constrain the version.`);
  if (provider.found.otherReleases) return { ...finding, detail: `${finding.detail} ${remedy}` };
  if (provider.found.fits)
    return doubted(`The module also admits releases whose schemas are not at hand, and may differ. ${remedy}`);
  const used = `${provider.address} ${wanted || NEWEST}`;
  const other = wanted === provider.locked ? `The lock file has ${used}` : `The module uses ${used}`;
  return doubted(`${other}, which may differ. ${remedy}`);
}

/** A warning on a name may be about a newer release's, so it says when the name is more likely a slip. */
function noteMisspelling(finding: Diagnostic, suggestion: string): Diagnostic {
  return finding.severity === "warning" && suggestion
    ? { ...finding, summary: `${finding.summary}, which looks like a misspelling` }
    : finding;
}

/** The finding of a note on what the engine rejects. Other notes have none. */
export function describeRejection(note: Note, engine: Engine): Diagnostic | undefined {
  if (note.kind === "repair")
    return bySchema(error(note.problem.code, note.problem.summary, note.problem.detail, note.at), note.owner);
  if (note.kind !== "unknown" && note.kind !== "wrong-form") return undefined;
  if (note.shape.owner && isBeyondSchema(note))
    return warning("schema/missing", `No schema for "${note.name}"`, schemaRemedy(note.shape.owner), note.at);
  const suggestion = note.kind === "unknown" ? didYouMean(note.name, knownNames(note.shape)) : "";
  const owner = isLanguageNote(note) ? undefined : note.shape.owner;
  return noteMisspelling(bySchema(describeName(note, engine, suggestion), owner, note.name), suggestion);
}

/** The finding on a resource or the like whose type is not in its provider's schema. */
export function describeUnknownType({ slot, body, labels }: Block, at: Location): Diagnostic | undefined {
  const [kind, { owner }, [type = ""]] = [slot.rule?.schema, body.shape, labels];
  const found = owner?.provider?.found;
  if (!kind || !owner || !found || found.borrowedFrom || owner.root) return undefined;
  const suggestion = didYouMean(type, found.schema.names(kind));
  const detail = `There is no such ${kind} type in ${describeOwner(owner)}.${suggestion}`;
  const finding = error("config/unknown-name", `Unknown ${kind} type "${type}"`, detail, at);
  return noteMisspelling(weigh(finding, owner, found.otherReleases?.withType(kind, type)), suggestion);
}
