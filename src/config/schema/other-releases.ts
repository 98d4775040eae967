// With no lock, a module admits more releases of a provider than the one whose schema it is read with.
import { equalTypes, type Type } from "../../core/value/index.ts";
import { isLastOfMajor, isSettled } from "./bundled.ts";
import type { BlockSchema, ProviderSchema, SchemaKind } from "./provider-schema.ts";
import type { Requirement } from "./requirement.ts";
import { admitsMajor, isSatisfiable, majorOf } from "./version.ts";

export interface Release {
  readonly version: string;
  open(): ProviderSchema;
}

/** What a schema can hold against a configuration. */
export type Objection = "no-such-name" | "required" | "read-only" | "too-many" | "type";

/** Schemas that, with the one in use, speak for every release that a module admits. */
export interface OtherReleases {
  /** The version of one that has this type. */
  withType(kind: SchemaKind, type: string): string | undefined;
  /** The version of one that may not share an objection to `name` within this resource's schema or, without it, to any name there. */
  disputing(root: BlockSchema, objection: Objection, name?: string): string | undefined;
}

/**
 * The packs of the other majors that a requirement admits, or `undefined` if it admits a release that neither they nor
 * `used` speak for. `isNewest` says that the engine has found no later release than `used`.
 */
export function otherAdmitted(
  used: Release,
  isNewest: boolean,
  packs: readonly Release[],
  { address, constraints }: Requirement,
): Release[] | undefined {
  const others = packs.filter(
    ({ version }) => majorOf(version) !== majorOf(used.version) && admitsMajor(version, constraints),
  );
  if (isSettled(address)) return others;
  const known = [used, ...others].map(({ version }) => version).sort((left, right) => majorOf(left) - majorOf(right));
  const hasGap = known.some((version, at) => {
    if (isNewest && version === used.version) return false;
    const isFinished = isLastOfMajor(address, version) && packs.some((pack) => pack.version === version);
    const next = known[at + 1];
    return isSatisfiable([
      ...constraints,
      isFinished ? `>= ${majorOf(version) + 1}.0.0` : `> ${version}`,
      ...(next ? [`< ${majorOf(next)}.0.0`] : []),
    ]);
  });
  return hasGap ? undefined : others;
}

/** Pairs a schema with other releases. The schema that it gives back notes the type of each resource schema that is asked for. */
export function besideReleases(
  schema: ProviderSchema,
  others: readonly Release[],
): { schema: ProviderSchema; otherReleases: OtherReleases } {
  // A pack holds equal schemas once, so one can be that of several types.
  const typesOf = new Map<BlockSchema, Map<string, [SchemaKind, string]>>();
  const get: ProviderSchema["get"] = (kind, type) => {
    const found = schema.get(kind, type);
    if (found) typesOf.set(found.block, (typesOf.get(found.block) ?? new Map()).set(`${kind} ${type}`, [kind, type]));
    return found;
  };
  return {
    schema: others.length === 0 ? schema : { get, names: (kind) => schema.names(kind) },
    otherReleases: {
      withType: (kind, type) => others.find((other) => other.open().get(kind, type))?.version,
      disputing: (root, objection, name) =>
        others.find((other) =>
          [...(typesOf.get(root)?.values() ?? [])].some(([kind, type]) => {
            // A release that lacks the type rejects the block anyway.
            const theirs = other.open().get(kind, type)?.block;
            return theirs && isLaxer(theirs, root, objection, name);
          }),
        )?.version,
    },
  };
}

/** Whether `theirs` may accept something, at any depth, to which `ours` has this objection. */
function isLaxer(theirs: BlockSchema, ours: BlockSchema, objection: Objection, wanted: string | undefined): boolean {
  const names = new Set([theirs, ours].flatMap(({ attributes, blocks }) => [...attributes.keys(), ...blocks.keys()]));
  return [...names].some((name) => {
    const [theirBlock, ourBlock] = [theirs.blocks.get(name)?.block, ours.blocks.get(name)?.block];
    if (theirBlock && ourBlock && isLaxer(theirBlock, ourBlock, objection, wanted)) return true;
    // Where one has a block and the other an attribute, the names within cannot be compared.
    if ((theirBlock && ours.attributes.has(name)) || (ourBlock && theirs.attributes.has(name))) return true;
    return (wanted === undefined || wanted === name) && isLaxerAbout(name, theirs, ours, objection);
  });
}

function isLaxerAbout(name: string, theirs: BlockSchema, ours: BlockSchema, objection: Objection): boolean {
  const [theirAttribute, ourAttribute] = [theirs.attributes.get(name), ours.attributes.get(name)];
  const [theirBlock, ourBlock] = [theirs.blocks.get(name), ours.blocks.get(name)];
  const hasOtherType = !!theirAttribute && !!ourAttribute && !equalTypes(theirAttribute.type, ourAttribute.type);
  switch (objection) {
    case "no-such-name":
      return (!ourAttribute && !ourBlock) || (hasOtherType && hasFields(theirAttribute.type));
    case "required":
      return (
        (!!ourAttribute?.flags.includes("required") && !theirAttribute?.flags.includes("required")) ||
        (ourBlock?.minItems ?? 0) > (theirBlock?.minItems ?? 0)
      );
    case "read-only":
      // The older provider SDK calls every `id` optional, and refuses a value for it all the same.
      return name !== "id" && !!ourAttribute && !isSettable(ourAttribute.flags) && isSettable(theirAttribute?.flags);
    case "too-many":
      return (
        !!theirBlock &&
        !!ourBlock &&
        (theirBlock.maxItems !== ourBlock.maxItems || theirBlock.nesting !== ourBlock.nesting)
      );
    case "type":
      return hasOtherType || (!!theirBlock && !!ourBlock && theirBlock.nesting !== ourBlock.nesting);
  }
}

function isSettable(flags: readonly string[] = []): boolean {
  return flags.includes("required") || flags.includes("optional");
}

function hasFields(type: Type): boolean {
  return "element" in type ? hasFields(type.element) : type.kind === "object";
}
