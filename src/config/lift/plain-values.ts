import { type Expression, type TemplatePart, unwrap } from "../../core/hcl/index.ts";
import { blockAddress, declaredType, findBlocks, type Module } from "../decode/index.ts";

/**
 * What is sure of an interpolated value. The text of a `scalar`, a number or a boolean, is the same as its
 * JSON. `plain` text has no character that JSON would need to escape.
 */
export type Assurance = "scalar" | "plain" | undefined;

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

/** Tells what a module's own declarations prove about an expression. `bound` has the names that a loop around it has taken. */
export function assurer(module: Module): (node: Expression, bound: ReadonlySet<string>) => Assurance {
  const bodies = module.files.filter(({ role }) => role.kind === "module").map(({ body }) => body);
  const scalars = new Map<string, boolean>();
  for (const block of bodies.flatMap((body) => findBlocks(body, "variable"))) {
    const kind = module.overridden.has(blockAddress(block)) ? undefined : declaredType(block.body)?.type.kind;
    const [name = ""] = block.labels;
    scalars.set(name, (scalars.get(name) ?? true) && (kind === "number" || kind === "bool"));
  }
  const locals = new Map<string, Expression | undefined>();
  for (const item of module.overridden.has("locals")
    ? []
    : bodies.flatMap((body) => findBlocks(body, "locals")).flatMap(({ body }) => body.items)) {
    if (item.kind === "argument") locals.set(item.name, locals.has(item.name) ? undefined : item.expression);
  }
  const known = new Map<string, Assurance>();
  const ofLocal = (name: string, hops: number): Assurance => {
    const definition = hops < MAX_HOPS ? locals.get(name) : undefined;
    if (definition && !known.has(name)) known.set(name, assure(definition, new Set(), hops + 1));
    return known.get(name);
  };
  const assure = (written: Expression, bound: ReadonlySet<string>, hops: number): Assurance => {
    const node = unwrap(written);
    const inner = (child: Expression | undefined): Assurance => child && assure(child, bound, hops);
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
        const root = node.object.kind === "variable" && !bound.has(node.object.name) ? node.object.name : undefined;
        if ((root === "count" && node.name === "index") || (root === "var" && scalars.get(node.name))) return "scalar";
        return root === "local" ? ofLocal(node.name, hops) : undefined;
      }
      default:
        return undefined;
    }
  };
  return (node, bound) => assure(node, bound, 0);
}

function isPlainText(text: string): boolean {
  return /^[ !#-[\]-~]*$/.test(text);
}
