// `import` blocks.
import { type Diagnostic, didYouMean, error, warning } from "../../core/diagnostics/index.ts";
import { children, unwrap } from "../../core/hcl/index.ts";
import { type Block, findArgument, isPlain, locateItem } from "../decode/index.ts";
import type { Engine } from "../schema/index.ts";
import { PLAN_REFUSES } from "./check-moves.ts";
import type { CheckContext } from "./context.ts";
import { readProviderReference } from "./provider-references.ts";
import { describeConflict, findRepeats } from "./repeats.ts";
import { describeWrongAddress, isManaged, lookUp, readAddress } from "./state-address.ts";

export function checkImports(context: CheckContext): Diagnostic[] {
  const { index } = context;
  const imports = index.blocks("import");
  const targets = imports.flatMap((block) => readAddress(block, "to") ?? []);
  const repeats = findRepeats(targets, ({ address }) => (address?.isConstant ? address.text : undefined));
  return [
    ...imports.flatMap((block) => [...checkIdentifier(block, index.module.engine), ...checkTarget(block, context)]),
    ...repeats.map(({ item, first }) => ({
      ...error("config/duplicate", `${item.address?.text} is imported twice`, "Remove one of the blocks.", item.at),
      related: first.at,
    })),
    ...(index.module.engine.name === "opentofu"
      ? [...index.calls.values()].flatMap((call) => checkCalled(call, context))
      : []),
  ];
}

function checkIdentifier(block: Block, engine: Engine): Diagnostic[] {
  const { body } = block;
  const [id, identity] = [findArgument(body, "id"), findArgument(body, "identity")];
  if (id && identity) return [describeConflict(id, identity)];
  if (!id && !identity) {
    const names = body.shape.rule.arguments.has("identity") ? '"id" or "identity"' : '"id"';
    return [error("check/missing", `Missing argument ${names}`, "It says which object to import.", locateItem(block))];
  }
  // With for_each, the id may never be evaluated.
  if (!id || findArgument(body, "for_each")) return [];
  const value = unwrap(id.expression);
  const isEmpty =
    value.kind === "null" || (engine.name === "terraform" && value.kind === "string" && value.value === "");
  return isEmpty
    ? [error("check/missing", '"id" is empty', "It says which object to import.", locateItem(id, id.expression))]
    : [];
}

function checkTarget(block: Block, context: CheckContext): Diagnostic[] {
  const to = readAddress(block, "to");
  if (!to) return [];
  const { address, at } = to;
  // OpenTofu's validate does not look at the target, so there these are warnings.
  // Terraform's does not either, for items that are not known yet.
  const items = findArgument(block.body, "for_each")?.expression;
  const isLookedAt = !items || (isPlain(items) && children(items).length > 0);
  const byEngine = (finding: Diagnostic): Diagnostic =>
    context.index.module.engine.name === "terraform" && isLookedAt
      ? finding
      : { ...finding, severity: "warning", detail: `${finding.detail} ${PLAN_REFUSES}` };
  const wrongKind = describeWrongAddress(to, "a managed resource, such as aws_vpc.main");
  if (!address || address.target.kind === "call") return [wrongKind];
  if (!isManaged(address)) return [byEngine(wrongKind)];
  const provider = findArgument(block.body, "provider");
  if (provider && address.calls.length > 0) {
    const detail = 'The target is in a called module, which gets its providers from the "providers" of its call.';
    return [error("check/invalid", 'This import cannot have "provider"', detail, locateItem(provider))];
  }
  const found = lookUp(address, context);
  if (found.kind === "unknown") return [];
  if (found.kind === "undeclared") {
    const { part, index } = found;
    const names =
      part.kind === "call" ? [...index.calls.keys()].map((name) => `module.${name}`) : [...index.resources.keys()];
    const [summary, suggestion] = [`Import to undeclared ${part.address}`, didYouMean(part.address, names)];
    // The engine can write the configuration of a single resource in the root module.
    const canBeGenerated = address.calls.length === 0 && address.target.key === undefined;
    // With for_each over nothing, nothing is imported.
    if (!canBeGenerated && findArgument(block.body, "for_each"))
      return [warning("check/undeclared", summary, `The target must be declared.${suggestion}`, at)];
    return [
      !canBeGenerated
        ? byEngine(error("check/undeclared", summary, `The target must be declared.${suggestion}`, at))
        : warning(
            "check/undeclared",
            summary,
            `A plan fails unless it is given -generate-config-out.${suggestion}`,
            at,
          ),
    ];
  }
  const repeated = findArgument(found.block.body, "count") ?? findArgument(found.block.body, "for_each");
  if ((address.target.key !== undefined) === (repeated !== undefined)) return checkProvider(block, found.block);
  const detail = repeated
    ? `The resource has ${repeated.name}, so the address needs the key of one instance.`
    : "The resource has no count or for_each, so the address takes no key.";
  return [byEngine(error("check/invalid", 'Invalid "to"', detail, at))];
}

function checkProvider(block: Block, resource: Block): Diagnostic[] {
  const [own, theirs] = [findArgument(block.body, "provider"), findArgument(resource.body, "provider")];
  const address = own && readProviderReference(own.expression)?.address;
  if (!own || !address || (theirs && (readProviderReference(theirs.expression)?.address ?? address) === address))
    return [];
  const detail = 'The "provider" of the resource decides. Name it there, and remove it here.';
  const problem = error(
    "check/invalid",
    "The import and its resource name different providers",
    detail,
    locateItem(own),
  );
  return [{ ...problem, related: locateItem(theirs ?? resource) }];
}

function checkCalled(call: Block, context: CheckContext): Diagnostic[] {
  const called = context.called(call);
  const [first] = typeof called === "object" ? called.index.blocks("import") : [];
  if (!first) return [];
  const detail = "OpenTofu takes import blocks only in the root module. Move them there.";
  const problem = error("check/out-of-place", "The called module has an import block", detail, locateItem(call));
  return [{ ...problem, related: locateItem(first) }];
}
