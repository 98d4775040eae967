import { parseDocument, printDocument } from "../../core/json/index.ts";
import { checkRules, flatten, type Rules, type RulesInput, toPlain } from "../../typejson/index.ts";
import { ProviderError } from "../sdk/index.ts";

const NONE: Rules = {};
const compiled = new WeakMap<Rules, Map<string, RulesInput>>();

/**
 * The argument `rules`, after the provider's own. It is a set of rules, a preset's name, a JSON string or a list of
 * these. Many objects share theirs, which are compiled once.
 */
export function rulesOf(given: unknown, own: Rules = NONE): RulesInput {
  const key = printDocument(flatten(given));
  const known = compiled.get(own) ?? new Map<string, RulesInput>();
  let rules = known.get(key);
  if (rules) return rules;
  const sets = [given ?? []].flat().map((set) => {
    const parsed = typeof set === "string" && /^\s*\{/.test(set) ? parseDocument(set).document : undefined;
    return (parsed ? toPlain(parsed) : set) as Rules;
  });
  rules = [own, ...sets];
  const [problem] = checkRules(rules);
  if (problem) throw new ProviderError(problem.summary, problem.detail, ["rules"]);
  compiled.set(own, known.set(key, rules));
  return rules;
}
