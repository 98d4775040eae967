import type { Member } from "../core/json/index.ts";
import { type CheckedRule, RULE_NAMES } from "./rule.ts";

/** One step of the tree that all the rules' pointers make. */
export interface RuleNode {
  readonly id: number;
  /** A 1 for each `*` on the way here and a 0 for each key, so that the more exact pointer sorts first. */
  readonly vagueness: string;
  readonly keys: Map<string, RuleNode>;
  any?: RuleNode;
  rule: CheckedRule;
  like?: RuleNode;
}

const UNSET = Object.fromEntries(RULE_NAMES.map((name) => [name, undefined]));

type Reaching = "sensitive" | "replace" | "computed" | "default";

/** What the rules say of one place in a document. It leads on to the places within. */
export class Place {
  /** All the rules that match here. Where two set the same thing, the more exact pointer wins. */
  readonly rule: CheckedRule;
  readonly isUnordered: boolean;
  /** Some rule names an item here by its index. */
  readonly hasIndexes: boolean;
  /** The keys that some rule names here. */
  readonly keys: ReadonlySet<string>;
  /** The nodes whose children apply below. */
  private readonly parents: readonly RuleNode[];
  private readonly known: Map<string, Place>;
  private readonly members = new Map<string, Place>();
  private readonly items = new Map<string, Place>();
  private readonly reached = new Map<Reaching, boolean>();
  private filled: readonly Member[] | undefined;
  private otherMember: Place | undefined;
  private otherItem: Place | undefined;

  private constructor(nodes: readonly RuleNode[], inherited: CheckedRule, known: Map<string, Place>) {
    const ordered = nodes.toSorted(
      (left, right) => right.vagueness.localeCompare(left.vagueness) || left.id - right.id,
    );
    const parents = new Set(nodes);
    for (const { like } of parents) if (like) parents.add(like);
    const own: CheckedRule = Object.assign({}, ...ordered.map(({ rule }) => rule));
    // An embedded document is not text, whatever holds for the list that it is in.
    const { caseless: _caseless, coerce: _coerce, format: _format, ...structural } = inherited;
    // With every setting present, all rules have one shape, which keeps reading them quick.
    this.rule = { ...UNSET, ...(own.embedded ? structural : inherited), ...own };
    this.isUnordered = this.rule.unordered === true || this.rule.key !== undefined;
    this.parents = [...parents];
    this.keys = new Set(this.parents.flatMap(({ keys }) => [...keys.keys()]));
    this.hasIndexes = [...this.keys].some((key) => /^\d+$/.test(key));
    this.known = known;
  }

  static root(node: RuleNode): Place {
    return Place.of([node], {}, new Map());
  }

  /** Equal places are one object, so a recursive document has only so many. */
  private static of(nodes: readonly RuleNode[], inherited: CheckedRule, known: Map<string, Place>): Place {
    const id = `${nodes.map((node) => node.id).sort()}${JSON.stringify(inherited)}`;
    const place = known.get(id) ?? new Place(nodes, inherited, known);
    known.set(id, place);
    return place;
  }

  /** The place of a member. With no key, that of any member which no rule names. */
  member(key?: string): Place {
    if (key !== undefined && this.keys.size > 0 && this.keys.has(key)) return this.namedStep(this.members, key, false);
    this.otherMember ??= this.step(undefined, false);
    return this.otherMember;
  }

  /** The place of an item. With no index, that of any item which no rule names. */
  item(index?: number): Place {
    if (index !== undefined && this.hasIndexes && this.keys.has(String(index)))
      return this.namedStep(this.items, String(index), true);
    this.otherItem ??= this.step(undefined, true);
    return this.otherItem;
  }

  /** The members that are filled in when they are absent. */
  get defaults(): readonly Member[] {
    this.filled ??= [...this.keys].flatMap((key) => {
      const value = this.member(key).rule.default;
      return value ? [{ key, value }] : [];
    });
    return this.filled;
  }

  /** Whether a rule of this name holds here or at any place within. */
  reaches(name: Reaching): boolean {
    let result = this.reached.get(name);
    if (result === undefined) {
      const nodes = new Set(this.parents.flatMap(childrenOf));
      for (const node of nodes)
        for (const parent of new Place([node], {}, this.known).parents)
          for (const child of childrenOf(parent)) nodes.add(child);
      result = [this, ...nodes].some(({ rule }) => rule[name]);
      this.reached.set(name, result);
    }
    return result;
  }

  private namedStep(taken: Map<string, Place>, key: string, isItem: boolean): Place {
    let place = taken.get(key);
    if (!place) {
      place = this.step(key, isItem);
      taken.set(key, place);
    }
    return place;
  }

  private step(key: string | undefined, isItem: boolean): Place {
    const nodes = this.parents
      .flatMap(({ any, keys }) => [any, key === undefined ? undefined : keys.get(key)])
      .filter((node) => node !== undefined);
    // How a list's values are read holds for its items, and what is hidden or replaces does so at any depth.
    const { caseless, coerce, format, sensitive, replace } = this.rule;
    const passed = Object.entries({ sensitive, replace, ...(isItem && { caseless, coerce, format }) }).filter(
      ([, setting]) => setting,
    );
    return Place.of(nodes, Object.fromEntries(passed), this.known);
  }
}

function childrenOf({ keys, any }: RuleNode): RuleNode[] {
  return any ? [...keys.values(), any] : [...keys.values()];
}
