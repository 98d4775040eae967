// The constants of a plan's configuration, which have no masks of their own.

import type { BlockSchema, SchemaKind } from "../../config/schema/index.ts";
import { itemsAt, type Json, memberOf, membersOf, nodeAt, stringAt } from "../../core/json/index.ts";
import { type Guard, type Hider, mapParts, OPEN, SECRET, stepper, verdictOf } from "./hiding.ts";
import { referencesIn } from "./references.ts";
import { isTrue } from "./view.ts";

/** What schemas add to a plan's own masks. */
export interface Coverage {
  schemaOf(provider: string, kind: SchemaKind, type: string): BlockSchema | undefined;
  /** Whether the masks may be incomplete, so that what the schema does not cover is hidden. */
  doubts(provider: string): boolean;
}

export const NO_SCHEMA: BlockSchema = { attributes: new Map(), blocks: new Map() };

export function guardOf(
  coverage: Coverage,
  provider: string,
  mode: string,
  type: string,
  masks: readonly Json[],
): Guard {
  const isDoubted = coverage.doubts(provider);
  const schema = coverage.schemaOf(provider, mode === "managed" ? "resource" : (mode as SchemaKind), type);
  return { masks, schema: schema ?? (isDoubted ? NO_SCHEMA : undefined), isDoubted };
}

/** A `secret` variable is declared sensitive. A `hidden` one only feeds an argument that is. */
type Variables = ReadonlyMap<string, "secret" | "hidden">;

interface Context {
  readonly hider: Hider;
  readonly coverage: Coverage;
  readonly secretOutputs: ReadonlySet<string>;
  readonly variables: Variables;
  masksOf(address: string): readonly Json[];
}

function isDeclaredSecret(node: Json | undefined): boolean {
  return isTrue(memberOf(node, "sensitive")) || isTrue(memberOf(node, "ephemeral"));
}

/** A block's argument may be named as an expression's field is, and is then an object of such fields itself. */
function isExpression(node: Json): boolean {
  const members = membersOf(node);
  return (
    members.length > 0 &&
    members.every(
      ({ key, value }) =>
        key === "constant_value" ||
        (key === "references" && itemsAt(value).every(({ kind }) => kind === "string") && value.kind === "array"),
    )
  );
}

function providerOf(configuration: Json | undefined, resource: Json): string {
  return stringAt(configuration, "provider_config", stringAt(resource, "provider_config_key") ?? "", "full_name") ?? "";
}

export function secretVariables(configuration: Json | undefined, coverage: Coverage): Variables {
  return moduleVariables(configuration, memberOf(configuration, "root_module"), "", coverage);
}

/** Some secrets are in no marked value: those of providers, write-only ones, and those that a module does not use. */
function moduleVariables(
  configuration: Json | undefined,
  module: Json | undefined,
  address: string,
  coverage: Coverage,
): Variables {
  const found = new Map<string, "secret" | "hidden">();
  const feed = (expression: Json | undefined): void => {
    for (const reference of referencesIn(expression)) {
      const name = /^var\.([^.[]+)/.exec(reference)?.[1];
      if (name !== undefined) found.set(name, "hidden");
    }
  };
  const visit = (body: Json | undefined, schema: BlockSchema | undefined): void => {
    for (const item of itemsAt(body)) visit(item, schema);
    for (const { key, value } of schema ? membersOf(body) : []) {
      if (schema?.attributes.get(key)?.flags.includes("write_only")) feed(value);
      visit(value, schema?.blocks.get(key)?.block);
    }
  };
  // Providers often leave their credentials unmarked, so whatever configures one is hidden.
  for (const { value } of membersOf(memberOf(configuration, "provider_config")))
    if ((stringAt(value, "module_address") ?? "") === address) feed(memberOf(value, "expressions"));
  for (const resource of itemsAt(module, "resources"))
    visit(
      memberOf(resource, "expressions"),
      coverage.schemaOf(providerOf(configuration, resource), "resource", stringAt(resource, "type") ?? ""),
    );
  for (const { key, value } of membersOf(memberOf(module, "module_calls")))
    for (const name of moduleVariables(
      configuration,
      memberOf(value, "module"),
      `${address}${address && "."}module.${key}`,
      coverage,
    ).keys())
      feed(nodeAt(value, ["expressions", name]));
  for (const { key, value } of membersOf(memberOf(module, "variables")))
    if (isDeclaredSecret(value)) found.set(key, "secret");
  return found;
}

export function redactConfiguration(configuration: Json, context: Context): Json {
  const { hider, coverage } = context;

  /** With `hidesAll`, even a constant that is no secret is hidden. Its copies are not. */
  const expressions = (node: Json, guard: Guard, owner: string, hidesAll: boolean = false): Json => {
    if (!isExpression(node)) {
      const verdict = verdictOf(guard);
      const step = verdict === "secret" ? (): Guard => SECRET : stepper(guard);
      return mapParts(node, (inner, at) => expressions(inner, step(at), owner, hidesAll));
    }
    return mapParts(node, (inner, key) => {
      if (key === "references")
        return mapParts(inner, (each) =>
          each.kind === "string" ? { kind: "string", value: hider.address(each.value) } : each,
        );
      // In JSON syntax a template is shown as a constant, and is not the value that it gives.
      if (hider.isCollecting)
        return memberOf(node, "references") && inner.kind === "string" ? inner : hider.value(inner, guard, owner);
      return hidesAll ? hider.hidden(inner, "secret") : hider.value(inner, guard, owner);
    });
  };

  /** Rewrites the fields of a block that hold expressions or free text. */
  const block = (node: Json, owner: string, rewrite: (inner: Json, key: string) => Json | undefined): Json =>
    mapParts(node, (inner, step) => {
      const key = String(step);
      if (
        /^(?:address|mode|type|name|full_name|alias|module_address|provider_config_key|schema_version|version_constraint|depends_on)$/.test(
          key,
        )
      )
        return inner;
      return (
        rewrite(inner, key) ??
        (/expressions?$/.test(key) ? expressions(inner, OPEN, owner) : hider.value(inner, OPEN, owner))
      );
    });

  const variableValue = (node: Json, how: "secret" | "hidden" | undefined): Json =>
    how === "hidden" ? hider.hidden(node, "secret") : hider.value(node, how ? SECRET : OPEN, "");

  const module = (node: Json, prefix: string, variables: Variables): Json =>
    mapParts(node, (section, name) =>
      mapParts(section, (each, key) => {
        if (name === "variables")
          return block(each, "", (inner, field) =>
            field === "default" ? variableValue(inner, variables.get(String(key))) : undefined,
          );
        if (name === "outputs") {
          const isSecret = isDeclaredSecret(each) || (prefix === "" && context.secretOutputs.has(String(key)));
          return block(each, "", (inner, field) =>
            field === "expression" && isSecret ? expressions(inner, SECRET, `output.${key}`) : undefined,
          );
        }
        if (name === "module_calls") {
          const inside = moduleVariables(configuration, memberOf(each, "module"), `${prefix}module.${key}`, coverage);
          const argument = (value: Json, variable: string | number): Json =>
            expressions(
              value,
              inside.get(String(variable)) === "secret" ? SECRET : OPEN,
              "",
              inside.has(String(variable)),
            );
          return block(each, "", (inner, field) =>
            field === "module"
              ? module(inner, `${prefix}module.${key}.`, inside)
              : field === "expressions"
                ? mapParts(inner, argument)
                : undefined,
          );
        }
        if (name !== "resources" && name !== "actions") return hider.value(each, OPEN, "");
        const address = prefix + stringAt(each, "address");
        const guard = guardOf(
          coverage,
          providerOf(configuration, each),
          stringAt(each, "mode") ?? "action",
          stringAt(each, "type") ?? "",
          context.masksOf(address),
        );
        return block(each, address, (inner, field) => {
          if (field === "provisioners")
            return mapParts(inner, (provisioner) => block(provisioner, address, () => undefined));
          const step = stepper(guard);
          // The body is no expression, even if its one argument is named like the field of one.
          return field === "expressions"
            ? mapParts(inner, (value, at) => expressions(value, step(at), address))
            : undefined;
        });
      }),
    );

  return mapParts(configuration, (section, name) => {
    if (name === "root_module") return module(section, "", context.variables);
    if (name !== "provider_config") return hider.value(section, OPEN, "");
    return mapParts(section, (provider) => {
      const guard = { masks: [], schema: coverage.schemaOf(stringAt(provider, "full_name") ?? "", "provider", "") };
      return block(provider, "", (inner, field) =>
        field === "expressions" ? expressions(inner, guard, "", true) : undefined,
      );
    });
  });
}
