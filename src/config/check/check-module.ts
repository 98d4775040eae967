import { type Diagnostic, didYouMean, error, type Location, locate, warning } from "../../core/diagnostics/index.ts";
import {
  type Block,
  baseName,
  blockAddress,
  type ConfigFile,
  declaredType,
  findArgument,
  findBlocks,
  findString,
  type Item,
  loadedFiles,
  type Module,
} from "../decode/index.ts";
import { checkItem } from "./check-block.ts";
import { referableNames } from "./check-json-text.ts";
import { checkNotes } from "./check-notes.ts";
import { checkDeclaredType } from "./check-values.ts";

/** Gives the module that a local `source` names, if it can be read without errors, or `absent` if there is no such directory. */
export type FindModule = (source: string) => Module | "absent" | undefined;

const UNIQUE = new Set([
  "resource",
  "data",
  "ephemeral",
  "action",
  "variable",
  "output",
  "module",
  "provider",
  "check",
]);

/** What the engine would reject or silently misread in a module's files. `neighbours` are the paths of its other files. */
export function checkModule(module: Module, neighbours: readonly string[], findModule: FindModule): Diagnostic[] {
  const loaded = loadedFiles(module.files, module.engine);
  const findings = [...module.diagnostics, ...checkTwins(module.files, neighbours), ...checkRepeats(loaded)];
  const referable = referableNames(module);
  for (const file of module.files) {
    const inFile = [...file.diagnostics, ...checkNotes(file, module), ...checkVariableFile(file, module, neighbours)];
    for (const item of file.body.items) {
      // What failed to decode is left out of the model, and must not be reported as missing too.
      const isPartial = file.role.isOverride || (item.kind === "block" && module.overridden.has(blockAddress(item)));
      for (const finding of [
        ...checkItem(item, {
          file,
          parent: file.body,
          isPartial,
          isOverride: file.role.isOverride,
          iterators: [],
          referable,
        }),
        ...checkCall(item, file, isPartial, findModule),
      ]) {
        if (finding.code !== "check/missing" || file.diagnostics.length === 0) inFile.push(finding);
      }
    }
    inFile.sort((left, right) => (left.subject?.span?.start ?? 0) - (right.subject?.span?.start ?? 0));
    for (const finding of inFile) findings.push(finding);
  }
  return findings;
}

function checkTwins(files: readonly ConfigFile[], neighbours: readonly string[]): Diagnostic[] {
  const own = new Set(files.map(({ source }) => baseName(source.name)));
  const present = new Set([...own, ...neighbours.map(baseName)]);
  return files.flatMap(({ source, role }) => {
    const [hcl, json] = [baseName(role.names.hcl), baseName(role.names.json)];
    if (!present.has(hcl) || !present.has(json) || (role.syntax === "hcl" && own.has(json))) return [];
    const effect =
      role.kind === "variables"
        ? "and the values in the JSON file win"
        : "so a translation beside its source declares everything twice";
    return [
      warning("check/twin-files", `${json} stands beside ${hcl}`, `The engine reads both, ${effect}.`, { source }),
    ];
  });
}

function checkRepeats(files: readonly ConfigFile[]): Diagnostic[] {
  const first = new Map<string, Location>();
  const findings: Diagnostic[] = [];
  for (const { body, source } of files.filter(({ role }) => role.kind === "module" && !role.isOverride)) {
    for (const [name, item] of body.items.flatMap(declarations)) {
      const [related, at] = [first.get(name), locate(source, item)];
      if (related)
        findings.push({
          ...error("config/duplicate", `${name} is declared twice`, "A module may declare it only once.", at),
          related,
        });
      else first.set(name, at);
    }
  }
  return findings;
}

function declarations(item: Item): [string, Item][] {
  if (item.kind !== "block") return [];
  if (UNIQUE.has(item.type)) return [[blockAddress(item), item]];
  return item.body.items.flatMap((inner): [string, Item][] => {
    if (inner.kind === "argument") return item.type === "locals" ? [[`local.${inner.name}`, inner]] : [];
    return item.type === "terraform" && (inner.type === "backend" || inner.type === "required_providers")
      ? [[`terraform.${inner.type}`, inner]]
      : [];
  });
}

/** A call of a local module, against that module's variables. */
function checkCall(item: Item, file: ConfigFile, isPartial: boolean, findModule: FindModule): Diagnostic[] {
  const path =
    item.kind === "block" && item.type === "module" && file.role.kind === "module"
      ? findString(item.body, "source")
      : undefined;
  const called = path && /^\.\.?\//.test(path) ? findModule(path) : undefined;
  if (!called || item.kind !== "block") return [];
  if (called === "absent") {
    const detail = "The engine refuses the call, unless the directory is made before init.";
    return [warning("check/no-module", "There is no directory at this source", detail, locate(file.source, item))];
  }
  const variables = variablesOf(called);
  const isOverridden = (block: Block): boolean => called.overridden.has(blockAddress(block));
  const own = item.body.items.filter((each) => each.kind === "block" || !item.body.shape.rule.arguments.has(each.name));
  const inputs = [...own, ...findBlocks(item.body, "_").flatMap(({ body }) => body.items)].filter(
    (each) => each.kind === "argument",
  );
  const findings = inputs.flatMap((input) => {
    const variable = variables.get(input.name);
    if (variable)
      return isOverridden(variable) ? [] : checkDeclaredType(input, declaredType(variable.body), file.source);
    const detail = `The module has no variable of that name.${didYouMean(input.name, [...variables.keys()])}`;
    return [error("config/unknown-name", `Unknown name "${input.name}"`, detail, locate(file.source, input))];
  });
  const given = new Set(inputs.map(({ name }) => name));
  for (const [name, variable] of isPartial ? [] : variables) {
    if (given.has(name) || findArgument(variable.body, "default") || isOverridden(variable)) continue;
    findings.push(
      error(
        "check/missing",
        `Missing argument "${name}"`,
        "The module's variable has no default.",
        locate(file.source, item),
      ),
    );
  }
  return findings;
}

function variablesOf({ files, engine }: Module): Map<string, Block> {
  const declared = loadedFiles(files, engine)
    .filter(({ role }) => role.kind === "module")
    .flatMap(({ body }) => findBlocks(body, "variable"));
  return new Map(declared.map((block) => [block.labels[0] ?? "", block]));
}

/** The values of a variable file that the engine reads by itself, against the module's variables. */
function checkVariableFile(
  { role, body, source }: ConfigFile,
  module: Module,
  neighbours: readonly string[],
): Diagnostic[] {
  const isWhole =
    neighbours.length === 0 &&
    module.files.some((file) => file.role.kind === "module") &&
    module.files.every(({ diagnostics }) => diagnostics.length === 0);
  if (!role.isAutomatic || !isWhole) return [];
  const variables = variablesOf(module);
  return body.items.flatMap((item) => {
    if (item.kind !== "argument") return [];
    const variable = variables.get(item.name);
    if (variable)
      return module.overridden.has(blockAddress(variable))
        ? []
        : checkDeclaredType(item, declaredType(variable.body), source);
    const detail = `The module has no variable of that name, so the value goes unused.${didYouMean(item.name, [...variables.keys()])}`;
    return [warning("config/unknown-name", `Unknown name "${item.name}"`, detail, locate(source, item))];
  });
}
