import {
  type Code,
  type Embedded,
  type Expression,
  joinExpression,
  loneInterpolation,
  parseExpression,
  quote,
  readTypeConstraint,
} from "../../core/hcl/index.ts";
import type { ArgumentRule } from "../schema/index.ts";
import type { Decoder } from "./decoder.ts";
import { isReference, withNamedRoot } from "./read-written.ts";

/** Checks and normalises the arguments that the engine analyses and does not evaluate: references, keywords and types. */
export class StaticDeriver {
  private readonly decoder: Decoder;
  /** The native file, or `undefined` in JSON. */
  private readonly native: Code | undefined;
  private readonly name: string;
  private readonly rule: ArgumentRule;

  constructor(decoder: Decoder, native: Code | undefined, name: string, rule: ArgumentRule) {
    this.decoder = decoder;
    this.native = native;
    this.name = name;
    this.rule = rule;
  }

  derive(node: Expression): Expression {
    switch (this.rule.reading) {
      case "type":
        return this.type(node);
      case "references":
      case "keywords":
        return this.list(node);
      case "all-or-references":
        return node.kind === "embedded" ? this.reference(node) : this.list(node);
      case "reference-map":
        if (node.kind !== "object") return this.invalid(node, "an object of provider references");
        return {
          ...node,
          entries: node.entries.map(({ key, value }) => ({ key: this.reference(key), value: this.reference(value) })),
        };
      default:
        return this.reference(node);
    }
  }

  private list(node: Expression): Expression {
    return node.kind === "tuple"
      ? { ...node, items: node.items.map((item) => this.reference(item)) }
      : this.invalid(node, "a list written out in brackets");
  }

  private reference(node: Expression): Expression {
    const { reading, anyIndex = false, keywords = [] } = this.rule;
    const isKeyword = reading === "keyword" || reading === "keywords";
    const written = this.code(node);
    const found = written && { ...written, inner: withNamedRoot(written.inner) };
    const inner = found?.inner;
    // Only what is written as a reference in native syntax, and is not in a string, may have an index such as `.0`.
    const text = found?.code === this.native || anyIndex ? undefined : found?.code.text;
    const isValid = isKeyword
      ? inner?.kind === "variable" && (keywords.length === 0 || keywords.includes(inner.name))
      : inner && isReference(inner, anyIndex, text);
    if (found && isValid) return canonical(found);
    return this.invalid(
      node,
      !isKeyword
        ? "a plain reference, such as aws_vpc.main"
        : keywords.length > 0
          ? keywords.join(" or ")
          : "a keyword",
    );
  }

  private type(node: Expression): Expression {
    const found = this.code(node);
    if (!found)
      return this.invalid(
        node,
        this.native ? "a type without quotes, such as list(string)" : 'a type in a string, such as "list(string)"',
      );
    for (const problem of readTypeConstraint(found.inner, found.code.text).problems.slice(0, 1)) {
      this.decoder.fail("hcl/type", "Invalid type", `${problem.message}.`, this.native ? problem : node);
    }
    return found;
  }

  /** The code in a value, without the `${ }` that a JSON string may wrongly have around it. */
  private code(node: Expression): Embedded | undefined {
    if (node.kind !== "embedded") return undefined;
    const wrapped = !this.native && /^\ufeff?\$\{/.test(node.code.text) && loneInterpolation(node.inner);
    if (!wrapped) return node;
    this.decoder.repair(
      "config/reference",
      `"${this.name}" is not read as a template`,
      'The engine rejects "${ }" here. Write just what is inside it.',
      node,
    );
    return { ...node, inner: wrapped };
  }

  private invalid(node: Expression, expected: string): Expression {
    const code = this.rule.reading === "type" ? "hcl/type" : "config/reference";
    this.decoder.fail(code, `Invalid value for "${this.name}"`, `The engine expects ${expected}.`, node);
    return { kind: "null", start: node.start, end: node.end };
  }
}

/** A reference in the one spelling that both syntaxes take: on one line, with its indexes in brackets. */
function canonical(node: Embedded): Embedded {
  const print = (step: Expression): string => {
    if (step.kind === "member") return `${print(step.object)}.${step.name}`;
    if (step.kind === "index") return `${print(step.object)}[${print(step.key)}]`;
    return step.kind === "string" ? quote(step.value) : joinExpression(step, node.code);
  };
  const text = print(node.inner);
  if (text === node.code.text.slice(node.inner.start, node.inner.end)) return node;
  const code = parseExpression(text);
  return { ...node, code, inner: withNamedRoot(code.expression ?? node.inner) };
}
