// What `get` leaves out unless it is asked for secrets. docs/edit.md lists the rules.
import { type Expression, someExpression } from "../../core/hcl/index.ts";
import { isSecretName, isSecretText, secretParts } from "../decode/index.ts";
import type { AttributeSchema, BlockSchema } from "../schema/index.ts";
import type { Key } from "./address.ts";
import type { BlockPlace, BodyPlace } from "./body-place.ts";
import { textValue } from "./new-value.ts";
import type { OpenModule } from "./open-module.ts";
import type { ValuePlace } from "./places.ts";
import { keyName, simplify } from "./same-value.ts";

export const HIDDEN = "(sensitive value)";

function isSensitive({ flags, nested }: AttributeSchema): boolean {
  return (
    flags.includes("sensitive") ||
    flags.includes("write_only") ||
    (nested !== undefined && holdsSensitive(nested.block))
  );
}

function holdsSensitive({ attributes, blocks }: BlockSchema): boolean {
  return [...attributes.values()].some(isSensitive) || [...blocks.values()].some(({ block }) => holdsSensitive(block));
}

function isFlagged(block: BodyPlace): boolean {
  return ["sensitive", "ephemeral"].some((name) =>
    block.members(name).values.some(({ node }) => {
      const flag = simplify(node);
      return flag.kind !== "bool" || flag.value;
    }),
  );
}

/** The `variable.NAME` and `output.NAME` that some files mark, or `any` if one of them does not parse. */
function markedIn(files: readonly (readonly BodyPlace[])[]): ReadonlySet<string> | "any" {
  if (files.some((roots) => roots.length === 0)) return "any";
  const blocks = files.flat().flatMap((root) => [...root.members("variable").blocks, ...root.members("output").blocks]);
  return new Set(blocks.filter(isFlagged).map(({ header }) => `${header.type}.${header.labels[0]}`));
}

/** References and flags give nothing away. */
function holdsData(node: Expression): boolean {
  return someExpression(node, ({ kind }) => kind === "string" || kind === "number" || kind === "template");
}

export class SecretFinder {
  private readonly module: OpenModule;
  private readonly marked = new Map<BodyPlace | undefined, ReadonlySet<string> | "any">();

  constructor(module: OpenModule) {
    this.module = module;
  }

  /** For source text, whose comments may hold what its values do not. */
  isInText(text: string): boolean {
    return text.split("\n").some((line) => /#|\/[/*]/.test(line) && isSecretText(line));
  }

  /** The value with a placeholder for each secret part, or the same node if it has none. */
  hide(place: ValuePlace, path: readonly Key[]): Expression {
    const { node, argument, rule } = place;
    const { body, name } = argument;
    const isSetting = body.shape?.rule.arguments.has(name) && !["default", "value", "id"].includes(name);
    if (rule.reading === "type" || (isSetting && !isSecretName(name) && secretParts(node).length === 0)) return node;
    const isWhole = place.isMarked || path.some((key) => isSecretName(String(key))) || this.isDeclared(body, name);
    return hideParts(node, isWhole);
  }

  /** Whether a schema or a declaration marks an argument. */
  private isDeclared(body: BodyPlace, name: string): boolean {
    const { header, shape } = body;
    const attribute = shape?.rule.hasSchema ? shape.schema?.attributes.get(name) : undefined;
    if (attribute && isSensitive(attribute)) return true;
    if (!header || header.type === "variables") return this.isMarked(undefined, `variable.${name}`);
    const { type, labels, parent, slot } = header;
    if (type === "variable" || type === "output") return this.isMarked(undefined, `${type}.${labels[0]}`);
    if (type === "module") return this.isMarked(body as BlockPlace, `variable.${name}`);
    // What a dynamic block iterates over ends up in its content.
    if (type === "dynamic") return shape?.schema !== undefined && holdsSensitive(shape.schema);
    // The id by which a random_password is imported is the password.
    if (type === "import") return /^"?random_/.test(sourceOfArgument(body, "to"));
    return slot?.isAttribute === true && this.isDeclared(parent, type);
  }

  /** Asks the module itself, or the one that a block calls. */
  private isMarked(call: BlockPlace | undefined, address: string): boolean {
    const { module } = this;
    const read = (): BodyPlace[][] =>
      call
        ? module.calledBy(call)
        : module.files.filter(({ role }) => role.kind === "module").map((file) => module.rootOf(file));
    const marked = this.marked.get(call) ?? markedIn(read());
    this.marked.set(call, marked);
    return marked === "any" || marked.has(address);
  }
}

function sourceOfArgument(body: BodyPlace, name: string): string {
  const node = body.members(name).values[0]?.node;
  return node ? body.frame.code.text.slice(node.start, node.end) : "";
}

function hideParts(node: Expression, isSecret: boolean): Expression {
  if (isSecret) return holdsData(node) ? textValue(HIDDEN) : node;
  if (secretParts(node).every((part) => !holdsData(part))) return node;
  if (node.kind === "tuple") return { ...node, items: node.items.map((item) => hideParts(item, false)) };
  // An object with a computed key is printed from its source.
  if (node.kind !== "object" || node.entries.some(({ key }) => key.kind !== "string" || isSecretText(key.value)))
    return textValue(HIDDEN);
  const entries = node.entries.map(({ key, value }) => ({
    key,
    value: hideParts(value, isSecretName(keyName(key) ?? "")),
  }));
  return { ...node, entries, isJson: true };
}
