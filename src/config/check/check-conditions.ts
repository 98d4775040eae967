// Validations, preconditions, postconditions, assertions and `check` blocks.
import { type Diagnostic, error } from "../../core/diagnostics/index.ts";
import { type Block, type ConfigFile, findBlocks, itemName, locateItem } from "../decode/index.ts";
import { referencesAt, type Site, sitesIn } from "../modules/index.ts";

export function checkConditions({ body, role, diagnostics }: ConfigFile): Diagnostic[] {
  // An override can have no conditions, and one that could not be read has no references.
  if (role.isOverride || diagnostics.length > 0) return [];
  const conditions = sitesIn(body.items).filter(({ argument }) => argument.rule.holds === "condition");
  return [...conditions.flatMap(checkCondition), ...findBlocks(body, "check").flatMap(checkCheck)];
}

function checkCondition(site: Site): Diagnostic[] {
  const { argument, blocks } = site;
  const [owner] = blocks;
  const references = referencesAt(site);
  if (owner?.type !== "variable") {
    if (references.length > 0) return [];
    const detail = "Its result could never change, so the engine refuses it. Refer to the value that it is about.";
    return [error("check/invalid", "The condition refers to nothing", detail, locateItem(argument))];
  }
  const address = `var.${owner.labels[0]}`;
  // A reference that names nothing is reported as that.
  if (references.some(({ subject }) => !subject || subject.address === address)) return [];
  const detail = "A validation must test the variable that it belongs to.";
  return [error("check/invalid", `The condition does not refer to ${address}`, detail, locateItem(argument))];
}

function checkCheck(check: Block): Diagnostic[] {
  const findings = findBlocks(check.body, "data")
    .flatMap(({ body }) => body.items)
    .filter((item) => ["count", "for_each", "lifecycle"].includes(itemName(item)))
    .map((item) => {
      const summary = `The data source of a check cannot have "${itemName(item)}"`;
      return error(
        "check/out-of-place",
        summary,
        "Remove it, or move the data source out of the check.",
        locateItem(item),
      );
    });
  if (findBlocks(check.body, "assert").length > 0) return findings;
  return [
    ...findings,
    error("check/missing", 'Missing block "assert"', "A check needs at least one.", locateItem(check)),
  ];
}
