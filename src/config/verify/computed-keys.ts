import { children, type Expression, rootName, unwrap } from "../../core/hcl/index.ts";
import { type Block, type ConfigFile, findArgument } from "../decode/index.ts";
import { type IsStricter, keyText, mergeText } from "./fingerprint.ts";

// A JSON object fails where a native one works in two cases: when two of its keys turn out equal, and
// when a key is sensitive. With computed keys, the two are the same only if the module rules out both.

/** With more keys than this, they are not compared pair by pair. */
const MAX_KEYS = 200;

export function jsonObjectTest(files: readonly ConfigFile[]): IsStricter {
  let mayBeSensitive: ((node: Expression) => boolean) | undefined;
  return ({ entries }) => {
    mayBeSensitive ??= sensitivityTest(files);
    const keys = entries.map(({ key }) => key);
    if (keys.length > MAX_KEYS || keys.some(mayBeSensitive)) return true;
    const outlines = keys.map(outline);
    return outlines.some((left, at) => outlines.slice(0, at).some((right) => mayCollide(left, right)));
  };
}

/** What a key is known to start and end with. */
interface Outline {
  readonly prefix: string;
  readonly suffix: string;
  readonly isFixed: boolean;
}

function outline(key: Expression): Outline {
  const fixed = keyText(key)?.normalize("NFC");
  if (fixed !== undefined) return { prefix: fixed, suffix: fixed, isFixed: true };
  const inner = unwrap(key);
  const parts = inner.kind === "template" ? mergeText(inner.parts) : [];
  const [prefix = "", suffix = ""] = [parts[0], parts.at(-1)].map((part) => (part?.kind === "text" ? part.value : ""));
  return { prefix, suffix, isFixed: false };
}

function mayCollide(left: Outline, right: Outline): boolean {
  if (left.isFixed && right.isFixed) return left.prefix === right.prefix;
  // Outside ASCII, normalisation can change the character at a seam.
  if (/\P{ASCII}/u.test(left.prefix + left.suffix + right.prefix + right.suffix)) return true;
  const startAlike = left.prefix.startsWith(right.prefix) || right.prefix.startsWith(left.prefix);
  return startAlike && (left.suffix.endsWith(right.suffix) || right.suffix.endsWith(left.suffix));
}

/** Tells whether an expression uses anything that the files do not show to be free of sensitive marks. */
function sensitivityTest(files: readonly ConfigFile[]): (node: Expression) => boolean {
  const blocks = files.flatMap(({ body }) => body.items.filter((item): item is Block => item.kind === "block"));
  const plain = new Map<string, boolean>();
  const locals = new Map<string, Expression[]>();
  for (const { type, labels, body } of blocks) {
    const name = `var.${labels[0]}`;
    if (type === "variable")
      plain.set(
        name,
        (plain.get(name) ?? true) && !findArgument(body, "sensitive") && !findArgument(body, "ephemeral"),
      );
    for (const item of type === "locals" ? body.items : []) {
      if (item.kind === "argument")
        locals.set(`local.${item.name}`, [...(locals.get(`local.${item.name}`) ?? []), item.expression]);
    }
  }
  const harmless = new Set<Expression>();
  const doubtful = new Set<Expression>();
  return (key) => {
    const pending = new Set([key]);
    for (const node of pending) {
      if (harmless.has(node)) continue;
      const root = node.kind === "member" && node.object.kind === "variable" ? node.object.name : undefined;
      const name = node.kind === "member" ? `${root}.${node.name}` : "";
      if (root === "path" || root === "terraform" || root === "count" || name === "each.key" || plain.get(name))
        continue;
      const definitions = locals.get(name);
      if (
        doubtful.has(node) ||
        (!definitions &&
          (node.kind === "variable" || (node.kind === "call" && /sensitive|ephemeral|::/.test(node.name))))
      ) {
        // What the key names directly is in doubt too, if it names only one thing.
        const only = unwrap(key);
        if (only.kind === "member")
          for (const each of locals.get(`${rootName(only)}.${only.name}`) ?? []) doubtful.add(each);
        return true;
      }
      for (const inner of definitions ?? children(node)) pending.add(inner);
    }
    for (const node of pending) harmless.add(node);
    return false;
  };
}
