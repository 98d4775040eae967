import { children, type Expression, unwrap } from "../../core/hcl/index.ts";
import { type Body, findArgument, findBlocks, type Module } from "../decode/index.ts";
import { indexesForBothEngines, type Subject, subjectOfPair } from "../modules/index.ts";
import { type IsStricter, keyText, mergeText } from "./fingerprint.ts";

// A JSON object fails where a native one works in two cases: when two of its keys turn out equal, and
// when a key is sensitive. With computed keys, the two are the same only if the module rules out both.

/** With more keys than this, they are not compared pair by pair. */
const MAX_KEYS = 200;

export function jsonObjectTest(module: Module): IsStricter {
  let mayBeSensitive: ((node: Expression) => boolean) | undefined;
  return ({ entries }) => {
    mayBeSensitive ??= sensitivityTest(module);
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

/** Tells whether an expression uses anything that the module does not show to be free of sensitive marks. */
function sensitivityTest(module: Module): (node: Expression) => boolean {
  const indexes = indexesForBothEngines(module);
  const definitionsOf = (subject: Subject | undefined): Expression[] =>
    subject?.kind === "local" ? indexes.flatMap(({ locals }) => locals.get(subject.name)?.expression ?? []) : [];
  // A test file may declare a variable again.
  const inTests = module.files.flatMap(({ role, body }) =>
    role.kind === "module" ? [] : findBlocks(body, "variable"),
  );
  const isNeverMarked = ({ kind, name, address }: Subject): boolean => {
    if (kind !== "variable") return kind === "context" && /^(?:path\.|terraform\.|count\.|each\.key$)/.test(address);
    const bodies: Body[] = inTests.filter(({ labels }) => labels[0] === name).map(({ body }) => body);
    for (const index of indexes) {
      const block = index.variables.get(name);
      if (block) bodies.push(...index.layers(block));
    }
    return (
      bodies.length > 0 && !bodies.some((body) => findArgument(body, "sensitive") ?? findArgument(body, "ephemeral"))
    );
  };
  const harmless = new Set<Expression>();
  const doubtful = new Set<Expression>();
  return (key) => {
    const pending = new Set([key]);
    for (const node of pending) {
      if (harmless.has(node)) continue;
      const subject = subjectOfPair(node);
      if (subject && isNeverMarked(subject)) continue;
      const definitions = definitionsOf(subject);
      const mayMark = node.kind === "variable" || (node.kind === "call" && /sensitive|ephemeral|::/.test(node.name));
      if (mayMark || doubtful.has(node)) {
        // If the key is just one local, later keys that use that local need not be followed again.
        for (const each of definitionsOf(subjectOfPair(unwrap(key)))) doubtful.add(each);
        return true;
      }
      for (const inner of definitions.length > 0 ? definitions : children(node)) pending.add(inner);
    }
    for (const node of pending) harmless.add(node);
    return false;
  };
}
