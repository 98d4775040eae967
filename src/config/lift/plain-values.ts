import { type Expression, rootName, type TemplatePart, unwrap } from "../../core/hcl/index.ts";
import { blockAddress, declaredType, type Module } from "../decode/index.ts";
import { indexesForBothEngines, type ModuleIndex, subjectOfPair } from "../modules/index.ts";

/**
 * What is proven of an interpolated value. The text of a `scalar`, a number or a boolean, is the same as its
 * JSON. `plain` text has no character that JSON would need to escape.
 */
export type TextKind = "scalar" | "plain" | undefined;

const SCALAR_FUNCTIONS = new Set([
  "abs",
  "alltrue",
  "anytrue",
  "can",
  "ceil",
  "contains",
  "endswith",
  "floor",
  "index",
  "length",
  "max",
  "min",
  "parseint",
  "signum",
  "startswith",
  "strcontains",
  "sum",
  "tobool",
  "tonumber",
]);
const PLAIN_FUNCTIONS = new Set([
  "base64encode",
  "base64gzip",
  "base64sha256",
  "base64sha512",
  "cidrhost",
  "cidrnetmask",
  "cidrsubnet",
  "filebase64",
  "filebase64sha256",
  "filemd5",
  "filesha1",
  "filesha256",
  "md5",
  "sha1",
  "sha256",
  "sha512",
  "timestamp",
  "urlencode",
  "uuid",
  "uuidv5",
]);
const KEEPING_FUNCTIONS = new Set(["lower", "upper", "trimspace", "tostring"]);

/** Locals are followed this far. */
const MAX_HOPS = 8;

/** Tells what is proven of an expression's text. `bound` has the names that a loop around it has taken. */
export type FindTextKind = (node: Expression, bound: ReadonlySet<string>) => TextKind;

/** Goes by the module's own declarations. What is overridden or declared twice proves nothing. */
export function textKindFinder(module: Module): FindTextKind {
  const finders = indexesForBothEngines(module).map(finderFor);
  return (node, bound) => {
    const [first, ...others] = finders.map((find) => find(node, bound));
    return others.every((other) => other === first) ? first : undefined;
  };
}

function finderFor({ module, variables, locals, diagnostics }: ModuleIndex): FindTextKind {
  const isSound = diagnostics.length === 0;
  const isScalarVariable = (name: string): boolean => {
    const block = isSound ? variables.get(name) : undefined;
    const kind = block && !module.overridden.has(blockAddress(block)) && declaredType(block.body)?.type.kind;
    return kind === "number" || kind === "bool";
  };
  const followsLocals = isSound && !module.overridden.has("locals");
  const known = new Map<string, TextKind>();
  const ofLocal = (name: string, hops: number): TextKind => {
    const definition = followsLocals && hops < MAX_HOPS ? locals.get(name)?.expression : undefined;
    if (definition && !known.has(name)) known.set(name, textKindOf(definition, new Set(), hops + 1));
    return known.get(name);
  };
  const textKindOf = (written: Expression, bound: ReadonlySet<string>, hops: number): TextKind => {
    const node = unwrap(written);
    const inner = (child: Expression | undefined): TextKind => child && textKindOf(child, bound, hops);
    const isPlainPart = (part: TemplatePart): boolean =>
      part.kind === "text" ? isPlainText(part.value) : part.kind === "interpolation" && inner(part.value) !== undefined;
    switch (node.kind) {
      case "number":
      case "bool":
      case "unary":
      case "binary":
        return "scalar";
      case "string":
        return isPlainText(node.value) ? "plain" : undefined;
      case "template":
        return node.parts.every(isPlainPart) ? "plain" : undefined;
      case "conditional": {
        const [yes, no] = [inner(node.whenTrue), inner(node.whenFalse)];
        return yes && no && (yes === no ? yes : "plain");
      }
      case "call":
        if (SCALAR_FUNCTIONS.has(node.name)) return "scalar";
        return PLAIN_FUNCTIONS.has(node.name) || (KEEPING_FUNCTIONS.has(node.name) && inner(node.args[0]))
          ? "plain"
          : undefined;
      case "member": {
        const subject = bound.has(rootName(node) ?? "") ? undefined : subjectOfPair(node);
        if (subject?.kind === "local") return ofLocal(subject.name, hops);
        const isScalar =
          subject?.kind === "variable" ? isScalarVariable(subject.name) : subject?.address === "count.index";
        return isScalar ? "scalar" : undefined;
      }
      default:
        return undefined;
    }
  };
  return (node, bound) => textKindOf(node, bound, 0);
}

function isPlainText(text: string): boolean {
  return /^[ !#-[\]-~]*$/.test(text);
}
