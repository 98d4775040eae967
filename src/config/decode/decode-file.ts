import { type Diagnostic, error, type Source } from "../../core/diagnostics/index.ts";
import { type Code, type HclFile, parseHcl } from "../../core/hcl/index.ts";
import { type JsonNode, parseJson } from "../../core/json/index.ts";
import { type Engine, fileRule, REMEDIES } from "../schema/index.ts";
import { decodeJson } from "./decode-json.ts";
import { decodeNative } from "./decode-native.ts";
import { Decoder, type DecodeSettings } from "./decoder.ts";
import { describeOtherLanguage, type FileRole, type Syntax } from "./file-name.ts";
import { intactParts, type PartialTree, partialJson, partialNative } from "./intact-parts.ts";
import { type ConfigFile, NO_COMMENT, type Shape } from "./model.ts";

/** A file that is parsed and not yet decoded. With errors, it has at most a `partial` tree. */
export interface ParsedFile {
  readonly source: Source;
  readonly role: FileRole;
  readonly syntax: Syntax;
  readonly native?: HclFile;
  readonly json?: JsonNode | undefined;
  readonly partial?: PartialTree | undefined;
  readonly diagnostics: readonly Diagnostic[];
}

const NO_CODE: Code = { text: "", comments: [], heredocs: [] };

/** Native syntax never starts with a bracket, so such a text is JSON whatever its name. */
export function looksLikeJson(text: string): boolean {
  return /^\s*[[{]/.test(text);
}

/** Whether a file is read as native syntax. */
export function isNative(source: Source, role: FileRole): boolean {
  return role.syntax === "hcl" && !looksLikeJson(source.text);
}

/** A parser has a source of its own, which knows nothing of the module and so masks more than is needed. */
function placeIn(source: Source, diagnostics: readonly Diagnostic[]): Diagnostic[] {
  return diagnostics.map((each) => ({ ...each, subject: { ...each.subject, source } }));
}

export function parseFile(source: Source, role: FileRole): ParsedFile {
  const refusal = describeOtherLanguage(source.name);
  return refusal ? { source, role, syntax: role.syntax, diagnostics: [refusal] } : parseSyntax(source, role);
}

/** Parses a file whatever language it is in. */
export function parseSyntax(source: Source, role: FileRole): ParsedFile {
  const options = { filename: source.name };
  if (isNative(source, role)) {
    const { file, diagnostics: found } = parseHcl(source.text, options);
    const diagnostics = placeIn(source, found);
    const tree = diagnostics.length === 0 ? { native: file } : { partial: partialNative(file, diagnostics) };
    return { source, role, syntax: "hcl", ...tree, diagnostics };
  }
  const { root, partial: read, diagnostics: found } = parseJson(source.text, options);
  const diagnostics = placeIn(source, found);
  if (!root && /^\s*(?:[\w-]+\s+["{=]|#)/.test(source.text)) {
    const detail = REMEDIES.moveHcl(role.names.hcl.slice(role.stem.length));
    return {
      source,
      role,
      syntax: "json",
      diagnostics: [error("json/syntax", "This looks like HCL, not JSON", detail, diagnostics[0]?.subject)],
    };
  }
  const partial = read && partialJson(read, source.text, found[0]?.subject?.span?.start ?? 0);
  return { source, role, syntax: "json", json: root, partial, diagnostics };
}

export function decodeFile(parsed: ParsedFile, engine: Engine, settings: DecodeSettings): ConfigFile {
  const { source, role, syntax, partial } = parsed;
  const { native, json } = partial ?? parsed;
  const decoder = new Decoder(source, settings);
  const shape: Shape = { rule: fileRule(role.kind, engine), schema: undefined, owner: undefined };
  if (json && role.syntax === "hcl") {
    const detail = `The engine reads this name as native syntax, and rejects the file. It belongs in a "${role.names.json.slice(role.stem.length)}" file.`;
    decoder.repair("config/json-in-tf", "JSON saved under a name for HCL", detail, {
      start: json.start,
      end: json.start + 1,
    });
  }
  if (json && source.text.startsWith("\ufeff")) {
    decoder.repair(
      "config/json-bom",
      "JSON with a byte order mark",
      "The engine rejects the file. Save it as UTF-8 without the mark.",
      { start: 1, end: 2 },
    );
  }
  const { header, body } = native
    ? decodeNative(native, shape, decoder)
    : json
      ? decodeJson(json, shape, decoder)
      : { header: NO_COMMENT, body: { shape, items: [], closing: NO_COMMENT } };
  const code = native ? { text: native.text, comments: native.comments, heredocs: native.heredocs } : NO_CODE;
  const decoded = { body, diagnostics: decoder.diagnostics, notes: decoder.notes };
  const kept = partial ? intactParts(decoded, partial.damage) : decoded;
  return {
    source,
    role,
    syntax,
    code,
    header,
    isParsed: parsed.diagnostics.length === 0,
    body: kept.body,
    diagnostics: [...parsed.diagnostics, ...kept.diagnostics],
    notes: kept.notes,
  };
}
