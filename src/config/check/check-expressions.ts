// Finds the faults in a module's expressions. What `validate` rejects is an error. What it passes over, so that
// only a plan that gets there would fail, is a warning.
import {
  type Diagnostic,
  didYouMean,
  error,
  type Location,
  locate,
  type Source,
} from "../../core/diagnostics/index.ts";
import { type Embedded, type Expression, innermostFirst, type Problem, spanInFile } from "../../core/hcl/index.ts";
import { innerValues, isWhollyKnown } from "../../core/value/index.ts";
import { bySchema, findArgument, isTemplate, type Owner } from "../decode/index.ts";
import { locateReference, providerAddress, providerOf, referencesAt, type Site, sitesIn } from "../modules/index.ts";
import { Assumptions, type Depth, faultOfCall } from "./assumptions.ts";
import { checkResult } from "./check-results.ts";
import type { CheckContext } from "./context.ts";
import { checkReference, takesType } from "./reference-rules.ts";
import { provisionersAt } from "./reference-scopes.ts";

interface Fault {
  readonly finding: Diagnostic;
  /** It is a mistake wherever it is reached, and does not come from assuming too much. */
  readonly isSure: boolean;
}

export function checkExpressions(context: CheckContext): Diagnostic[] {
  const checker = new ExpressionChecker(context);
  const blocks = context.index.blocks().filter(({ type }) => type !== "terraform" && type !== "language");
  return sitesIn(blocks).flatMap((site) => checker.check(site));
}

/** Only what is wrong with references. It evaluates nothing unless it finds something. */
export function checkReferences(context: CheckContext): Diagnostic[] {
  const checker = new ExpressionChecker(context);
  return sitesIn(context.index.blocks()).flatMap((site) => checker.references(site));
}

function deferred(finding: Diagnostic): Diagnostic {
  if (finding.severity === "warning") return finding;
  return {
    ...finding,
    severity: "warning",
    detail: `${finding.detail} The engine's validate does not get this far.`.trimStart(),
  };
}

function placeOf({ subject }: Diagnostic): string {
  return `${subject?.span?.start} ${subject?.span?.end}`;
}

class ExpressionChecker {
  private readonly context: CheckContext;
  private readonly assumptions = new Map<Depth, Assumptions>();

  constructor(context: CheckContext) {
    this.context = context;
  }

  references(site: Site): Diagnostic[] {
    const findings = referencesAt(site).flatMap((reference) => checkReference(reference, this.context.index) ?? []);
    if (findings.length === 0 || this.isValidated(site)) return findings;
    // What is no reference at all, where only a reference may stand, is refused as the module is loaded.
    return findings.map((each) =>
      each.code === "config/reference" && !isTemplate(site.argument.rule) ? each : deferred(each),
    );
  }

  check(site: Site): Diagnostic[] {
    const { argument } = site;
    const references = this.references(site);
    if (!isTemplate(argument.rule) || argument.isAmbiguous) return references;
    const calls = new Map(this.faultyCalls(site).map((finding) => [placeOf(finding), finding]));
    // Most arguments have no fault even when all is assumed, and are evaluated just this once.
    const suspected = this.faults(site, "thorough");
    if (suspected.length === 0 && calls.size === 0) return references;
    const reported = new Set(references.map(({ subject }) => subject?.span?.start));
    const isEvaluated = this.isValidated(site) && site.blocks.at(-1)?.type !== "assert";
    const rejected = isEvaluated ? this.faults(site, "validate") : [];
    const regardless = new Set(
      rejected.length > 0 ? this.faults(site, "schemaless").map(({ finding }) => placeOf(finding)) : [],
    );
    const found = new Map<string, Diagnostic>();
    const add = (finding: Diagnostic, isRejected: boolean): void => {
      const place = placeOf(finding);
      if (found.has(place) || reported.has(finding.subject?.span?.start)) return;
      const worded =
        calls.get(place) ?? (regardless.has(place) ? finding : bySchema(finding, this.schemaBehind(site, isRejected)));
      found.set(place, isRejected ? worded : deferred(worded));
    };
    for (const { finding } of rejected) add(finding, true);
    for (const finding of [...calls.values(), ...suspected.filter(({ isSure }) => isSure).map((each) => each.finding)])
      add(finding, false);
    return [...references, ...found.values()];
  }

  private at(depth: Depth): Assumptions {
    const assumptions = this.assumptions.get(depth) ?? new Assumptions(this.context, depth);
    this.assumptions.set(depth, assumptions);
    return assumptions;
  }

  /** Whether the engine's `validate` looks at the references of an argument. */
  private isValidated(site: Site): boolean {
    const { index } = this.context;
    const [top, inner] = site.blocks;
    if (site.argument.name === "replace_triggered_by" && inner?.type === "lifecycle") return false;
    if (inner?.type === "connection" && inner.slot.rule && provisionersAt(site).length === 0) return false;
    if (
      top?.type === "provider" &&
      index.calls.size === 0 &&
      ![...index.resources.values()].some((block) => providerOf(block) === providerAddress(top))
    )
      return false;
    const items = top?.type === "import" ? findArgument(top.body, "for_each") : undefined;
    if (items && items !== site.argument)
      return this.at("validate")
        .evaluate({ ...site, argument: items })
        .some(({ value }) => isWhollyKnown(value) && innerValues(value).length > 0);
    return this.at("validate").reaches(site);
  }

  private faults(site: Site, depth: Depth): Fault[] {
    return this.at(depth)
      .evaluate(site)
      .flatMap(({ value, problems }): Fault[] =>
        problems.length === 0
          ? checkResult(site, value, this.context).map((finding) => ({
              finding,
              isSure: finding.code === "check/wrong-type",
            }))
          : problems
              .filter(({ isAbort }) => !isAbort)
              .map((problem) => ({ finding: describeProblem(problem, site), isSure: !problem.isDisagreement })),
      );
  }

  private faultyCalls({ argument: { expression, source } }: Site): Diagnostic[] {
    const find = (root: Expression, within: Embedded | undefined): Diagnostic[] =>
      innermostFirst(root, (node) => node.kind !== "embedded" && !takesType(node) && !excuses(node)).flatMap((node) => {
        if (node.kind === "embedded") return find(node.inner, node);
        const fault = node.kind === "call" ? faultOfCall(node, this.context) : undefined;
        if (!fault || node.kind !== "call") return [];
        const name = spanInFile({ start: node.start, end: node.start + node.name.length }, within, source.text);
        return error("check/function", `Cannot call "${node.name}"`, sentence(fault), locate(source, name));
      });
    return find(expression, undefined);
  }

  /** The provider whose schema a fault may rest on: of those that the argument uses, one whose version is in doubt. */
  private schemaBehind(site: Site, mayBeIndirect: boolean): Owner | undefined {
    const { resources } = this.context.index;
    const references = referencesAt(site);
    const direct = references.flatMap(
      ({ subject }) => (subject?.address === "self" ? site.blocks[0] : resources.get(subject?.address ?? "")) ?? [],
    );
    const owners = (direct.length > 0 || !mayBeIndirect ? direct : [...resources.values()]).flatMap(
      ({ body }) => body.shape.owner ?? [],
    );
    return owners.find((owner) => bySchema({ severity: "error", detail: "" }, owner).severity !== "error");
  }
}

/** A module may well try a function that only some releases have. */
function excuses(node: Expression): boolean {
  return node.kind === "call" && ["try", "can", "core::try", "core::can"].includes(node.name);
}

function sentence(message: string): string {
  return /[.?]$/.test(message) ? message : `${message}.`;
}

/** The exact place of a problem, also within a JSON string. */
export function locateProblem({ inner, start, end }: Problem, source: Source): Location {
  return locate(source, inner ? spanInFile(inner.span, inner.within, source.text) : { start, end });
}

function describeProblem(problem: Problem, site: Site): Diagnostic {
  const { name, source } = site.argument;
  const { missing } = problem;
  const at = locateProblem(problem, source);
  if (!missing) return error("hcl/evaluation", `Cannot evaluate "${name}"`, sentence(problem.message), at);
  const hint = didYouMean(missing.name, missing.others);
  const { subject } = referencesAt(site).find((each) => locateReference(each).span?.start === at.span?.start) ?? {};
  return subject?.kind === "call"
    ? error(
        "check/undeclared",
        `${subject.address} has no output "${missing.name}"`,
        `The module does not declare it.${hint}`,
        at,
      )
    : error("config/unknown-name", "No such attribute", `The value has no "${missing.name}".${hint}`, at);
}
