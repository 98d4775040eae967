// Decides whether a missing argument or block may be made. An address that is misspelt, or that is tried on a whole
// tree, must not declare things.
import type { Expression } from "../../core/hcl/index.ts";
import { argumentSlot, blockSlot } from "../decode/index.ts";
import { isLocalSource } from "../modules/index.ts";
import type { Key } from "./address.ts";
import type { BodyPlace } from "./body-place.ts";
import { type Draft, draftItems, kindOfBlock, type Site } from "./drafts.ts";
import { Refusal } from "./fit-value.ts";
import type { OpenModule, Scope } from "./open-module.ts";

/** What the request for a missing item was. */
export interface Request {
  readonly module: OpenModule;
  readonly scope: Scope;
  /** A `*` led here, so nobody has said that this body takes the name. */
  readonly isWild: boolean;
}

type Shown = ReturnType<Site["shown"]>;

function typesOf({ header }: BodyPlace): string[] {
  return header ? [...typesOf(header.parent), kindOfBlock(header.type, header.labels)] : [];
}

const shownByScope = new WeakMap<Scope, Map<string, Shown>>();

/** How the scope's native files write each name, by the kinds of the blocks around it. */
function shownIn(scope: Scope): Map<string, Shown> {
  const known = shownByScope.get(scope);
  if (known) return known;
  const shown = new Map<string, Shown>();
  const visit = (body: BodyPlace, types: readonly string[]): void => {
    for (const name of body.names()) {
      const { blocks } = body.members(name);
      const form = blocks[0]?.header.labels.length ?? "argument";
      const key = JSON.stringify([...types, name]);
      // A name that is written in two ways shows nothing.
      shown.set(key, shown.has(key) && shown.get(key) !== form ? undefined : form);
      for (const block of blocks) visit(block, [...types, kindOfBlock(name, block.header.labels)]);
    }
  };
  for (const root of scope.roots) if (root.frame.syntax === "hcl") visit(root, []);
  shownByScope.set(scope, shown);
  return shown;
}

export function siteOf(body: BodyPlace, scope: Scope): Site {
  return {
    shape: body.shape,
    syntax: body.frame.syntax,
    findOwner: body.findOwner,
    types: typesOf(body),
    shown: (types, name) => shownIn(scope).get(JSON.stringify([...types, name])),
  };
}

/** The blocks that stand for infrastructure. They are made only when asked for whole. */
const OBJECTS = ["resource", "data", "ephemeral", "action", "module"];

/** A module may have only one of these. */
const STATE_BLOCKS = ["backend", "cloud", "state_store"];

/** Throws a `Refusal` if the items may not be made. */
export function draftMissing(request: Request, body: BodyPlace, keys: readonly Key[], value: Expression): Draft[] {
  const { scope, isWild } = request;
  const { shape, header, frame } = body;
  const name = String(keys[0]);
  const site = siteOf(body, scope);
  const slot = shape && blockSlot(shape, name);
  const labels = slot?.rule?.labels ?? 0;
  const declares = !header || labels > 0 || ["locals", "required_providers"].includes(header.type);
  if (!scope.isMeant && (declares || name === "required_providers" || frame.file.isForeign))
    throw new Refusal("undeclared", "");
  if (!header && slot && OBJECTS.includes(name) && keys.length > labels + 1) throw new Refusal("undeclared", "");
  const isKnown = shape && (slot || argumentSlot(shape, name) || shape.schema || !shape.rule.hasSchema);
  if (isWild && shape && !isKnown && site.shown(site.types, name) === undefined)
    throw new Refusal("unknown", `No schema tells whether it takes "${name}". Add --pull or --schema.`);
  // Most resources may lack the name, so no time goes into a suggestion that is not shown.
  if (isWild && shape?.schema && !slot && !argumentSlot(shape, name)) throw new Refusal("lacking", "");
  if (shape && header?.type === "module" && !header.parent.header) requireInput(request, body, name);
  if (slot?.rule?.isSingle && body.members(name).blocks.length > 0)
    throw new Refusal("lacking", `There may be only one "${name}" block, and there is another.`);
  const blocks =
    header?.type === "terraform" && shape ? scope.roots.flatMap((root) => root.members("terraform").blocks) : [];
  if (STATE_BLOCKS.includes(name) && blocks.some((block) => STATE_BLOCKS.some((type) => block.has(type))))
    throw new Refusal("lacking", "The module keeps its state somewhere else. Unset that block first.");
  return draftItems(site, keys, value);
}

/** `NAMESPACE/NAME/PROVIDER`, with any host before it and any directory after it. */
const REGISTRY_SOURCE = /^(?!github\.com\/|bitbucket\.org\/)(?:[^/:]+\.[^/]+\/)?[\w-]+\/[\w-]+\/[a-z\d]+(?:\/\/.*)?$/i;

/** A called module's variables are its schema. */
function requireInput({ module, isWild }: Request, call: BodyPlace, name: string): void {
  const source = call.text("source");
  if (name === "version" && source !== undefined && (isLocalSource(source) || !REGISTRY_SOURCE.test(source)))
    throw new Refusal("lacking", "Only a module from a registry has a version.");
  if (call.shape?.rule.arguments.has(name) || call.shape?.rule.blocks.has(name)) return;
  const files = module.calledBy(call);
  const variables = files.flat().flatMap((root) => root.members("variable").blocks);
  if (variables.some(({ header }) => header.labels[0] === name)) return;
  if (files.length > 0 && files.every((roots) => roots.length > 0))
    throw new Refusal("lacking", `The called module has no variable "${name}".`);
  if (isWild) throw new Refusal("unknown", `The called module is not installed, so it may have no variable "${name}".`);
}
