// A JSON plan or state without its secrets. docs/plan-json.md says what is hidden.
import { appendTo } from "../../core/collections/index.ts";
import { itemsAt, type Json, memberOf, membersOf, nodeAt, printGoJson, stringAt } from "../../core/json/index.ts";
import { attributeNames } from "./attribute-names.ts";
import { resourceNodes } from "./decode.ts";
import {
  declaresSecrets,
  type Guard,
  Hider,
  type HidingOptions,
  mapParts,
  OPEN,
  SECRET,
  stepper,
  verdictOf,
} from "./hiding.ts";
import { type Coverage, guardOf, NO_SCHEMA, redactConfiguration, secretVariables } from "./redact-configuration.ts";
import { hasMark, isTrue } from "./view.ts";

export interface RedactOptions extends Omit<HidingOptions, "placeholder"> {
  /** Default: the text `REDACTED`. */
  readonly placeholder?: HidingOptions["placeholder"];
  /** Sections that only tell secrets, and become null. */
  readonly leftOut?: readonly string[];
}

export const REDACTED = "(sensitive)";

const HIDDEN: Json = { kind: "string", value: REDACTED };

/** Fields that hold an address, and fields that the engine writes from names and numbers of its own. */
const ADDRESSES = new Set(
  "address previous_address module_address resource to_display module triggering_resource_address calling_resource_address references depends_on".split(
    " ",
  ),
);
const STRUCTURE = new Set(
  "format_version terraform_version timestamp mode type name provider_name schema_version identity_schema_version deposed deposed_key actions action_reason reason kind status action_trigger_event action_trigger_block_index actions_list_index on_failure".split(
    " ",
  ),
);

/** Redacts several documents together, so that a secret of one is hidden in all. */
export function redactDocuments(
  inputs: readonly { readonly document: Json; readonly coverage: Coverage }[],
  { placeholder = () => HIDDEN, leftOut = [], ...options }: RedactOptions,
): Json[] {
  // Most plans never ask.
  let names: Set<string>[] | undefined;
  const hider = new Hider({ ...options, placeholder }, (key) => {
    names ??= inputs.map(({ document, coverage }) => attributeNames(document, coverage));
    return names.some((each) => each.has(key));
  });
  const redactions = inputs.map(({ document, coverage }) => new Redaction(document, coverage, hider));
  for (const redaction of redactions) redaction.run([]);
  hider.isCollecting = false;
  return redactions.map((redaction) => redaction.run(leftOut));
}

class Redaction {
  private readonly document: Json;
  private readonly coverage: Coverage;
  private readonly hider: Hider;
  /** The masks that mark anything, by the address of an instance and by that of its block. */
  private readonly masks = new Map<string, Json[]>();
  private readonly blockMasks = new Map<string, Map<string, Json>>();

  private readonly secretOutputs = new Set<string>();

  constructor(document: Json, coverage: Coverage, hider: Hider) {
    this.document = document;
    this.coverage = coverage;
    this.hider = hider;
    const values = [["planned_values"], ["values"], ["prior_state", "values"]].map((path) => nodeAt(document, path));
    const deferred = itemsAt(document, "deferred_changes").flatMap((each) => memberOf(each, "resource_change") ?? []);
    for (const node of [...itemsAt(document, "resource_changes"), ...itemsAt(document, "resource_drift"), ...deferred])
      for (const side of ["before_sensitive", "after_sensitive"]) this.note(node, nodeAt(node, ["change", side]));
    for (const node of values.flatMap((each) => resourceNodes(memberOf(each, "root_module"))))
      this.note(node, memberOf(node, "sensitive_values"));
    for (const { key, value } of [...values, nodeAt(document, ["configuration", "root_module"])].flatMap((each) =>
      membersOf(memberOf(each, "outputs")),
    ))
      if (isTrue(memberOf(value, "sensitive"))) this.secretOutputs.add(key);
    for (const { key, value } of membersOf(memberOf(document, "output_changes")))
      if (["before_sensitive", "after_sensitive"].some((side) => hasMark(memberOf(value, side))))
        this.secretOutputs.add(key);
  }

  run(leftOut: readonly string[]): Json {
    const { document, hider, coverage, secretOutputs } = this;
    const variables = secretVariables(memberOf(document, "configuration"), coverage);
    return mapParts(document, (section, key) => {
      if (leftOut.includes(String(key))) return { kind: "null" };
      if (key === "variables")
        return mapParts(section, (variable, name) => {
          const how = variables.get(String(name));
          return mapParts(variable, (value, field) => {
            if (!how || field === "deprecated") return hider.value(value, OPEN, "");
            return how === "hidden" ? hider.hidden(value, "secret") : hider.value(value, SECRET, "");
          });
        });
      if (key === "configuration")
        return redactConfiguration(section, {
          hider,
          coverage,
          secretOutputs,
          variables,
          masksOf: (address) => [...(this.blockMasks.get(address)?.values() ?? [])],
        });
      return key === "output_changes" ? this.outputs(section) : this.structure(section, String(key));
    });
  }

  private note(node: Json, mask: Json | undefined): void {
    if (!mask || !hasMark(mask)) return;
    for (const address of [stringAt(node, "address"), stringAt(node, "previous_address")])
      if (address !== undefined) appendTo(this.masks, address, mask);
    const block = this.blockOf(node);
    this.blockMasks.set(block, (this.blockMasks.get(block) ?? new Map<string, Json>()).set(printGoJson(mask), mask));
  }

  private blockOf(node: Json): string {
    const address = stringAt(node, "address") ?? "";
    return address.replace(/\[(?:\d+|"(?:[^"\\]|\\.)*")\]/gs, "");
  }

  /** Whatever has no rule of its own, such as a newer engine's field, still loses the copies of secrets. */
  private structure(node: Json, key: string): Json {
    const { hider } = this;
    if (node.kind === "array") return mapParts(node, (item) => this.structure(item, key));
    if (node.kind === "object") {
      if (key === "outputs") return this.outputs(node);
      if (
        [
          "resources",
          "resource_changes",
          "resource_drift",
          "resource_change",
          "action_invocations",
          "action_invocation",
        ].includes(key)
      )
        return this.resource(node);
      return mapParts(node, (inner, name) => this.structure(inner, String(name)));
    }
    if (hider.isCollecting || STRUCTURE.has(key)) return node;
    const isKey = key === "index" || key === "instance_key" || key === "attribute";
    if (!isKey && !ADDRESSES.has(key)) return hider.value(node, OPEN, "");
    const text = node.kind === "string" ? (isKey ? hider.key(node.value) : hider.address(node.value)) : undefined;
    return text === undefined || text === stringAt(node) ? node : { kind: "string", value: text };
  }

  private outputs(section: Json): Json {
    return mapParts(section, (output, name) =>
      this.parts(output, this.secretOutputs.has(String(name)) ? SECRET : OPEN, `output.${name}`),
    );
  }

  private resource(node: Json): Json {
    const own = memberOf(node, "config_sensitive");
    const masks = own ? [own] : (this.masks.get(stringAt(node, "address") ?? "") ?? []);
    const mode = stringAt(node, "mode") ?? "action";
    const guard = guardOf(
      this.coverage,
      stringAt(node, "provider_name") ?? "",
      mode,
      stringAt(node, "type") ?? "",
      masks,
    );
    const isPlain =
      masks.length === 0 &&
      !guard.isDoubted &&
      !(guard.schema && "attributes" in guard.schema && declaresSecrets(guard.schema));
    // Nothing in it is a secret itself, so one quick search tells whether it is left as it is.
    if (isPlain && (this.hider.isCollecting || !this.hider.mayHaveCopies(node, this.blockOf(node)))) return node;
    return this.parts(node, guard, this.blockOf(node));
  }

  /** The fields of a resource, an output or a change. */
  private parts(node: Json, guard: Guard, owner: string): Json {
    const { hider } = this;
    return mapParts(node, (inner, key) => {
      switch (key) {
        case "change":
          return this.parts(inner, guard, owner);
        case "value":
        case "values":
        case "before":
        case "after":
        case "config_values":
          return hider.value(inner, guard, owner);
        case "identity":
        case "before_identity":
        case "after_identity":
        case "importing":
          return mapParts(inner, (value) =>
            guard.schema === NO_SCHEMA ? hider.hidden(value, "uncovered") : hider.value(value, OPEN, owner),
          );
        case "generated_config":
          // It repeats the values in another syntax, which may escape a secret beyond recognition.
          return guard.isDoubted ? hider.hidden(inner, "uncovered") : hider.value(inner, OPEN, owner);
        case "replace_paths":
          return mapParts(inner, (path) => this.path(path, guard));
        case "type":
          return inner.kind === "array"
            ? verdictOf(guard) && !hider.isCollecting
              ? { kind: "string", value: "string" }
              : this.mask(inner, OPEN)
            : inner;
        default:
          return /_(?:unknown|sensitive)$|^sensitive_values$/.test(String(key))
            ? this.mask(inner, guard)
            : this.structure(inner, String(key));
      }
    });
  }

  /** A mask repeats the keys of its value, which within a secret are part of it. */
  private mask(mask: Json, guard: Guard): Json {
    if (this.hider.isCollecting || (mask.kind !== "object" && mask.kind !== "array")) return mask;
    const hasKeys = (node: Json): boolean => membersOf(node).length > 0 || itemsAt(node).some(hasKeys);
    if (verdictOf(guard)) return hasKeys(mask) ? { kind: "bool", value: hasMark(mask) } : mask;
    const step = stepper(guard);
    return mapParts(mask, (inner, at) => this.mask(inner, step(at)), this.hider.key);
  }

  private path(path: Json, root: Guard): Json {
    const items: Json[] = [];
    let guard = root;
    for (const step of itemsAt(path)) {
      if (verdictOf(guard)) break;
      items.push(this.structure(step, "attribute"));
      guard = stepper(guard)(step.kind === "number" ? Number(step.text) : (stringAt(step) ?? ""));
    }
    return { kind: "array", items };
  }
}
