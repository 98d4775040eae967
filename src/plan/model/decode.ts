// The model of a JSON plan or state whose shape has been checked. Values are joined with their masks when they are first read.

import { type Address, parseAddress } from "../../core/address/index.ts";
import { itemsAt, type Json, memberOf, membersOf, nodeAt, stringAt } from "../../core/json/index.ts";
import type { Path } from "../../core/value/index.ts";
import {
  type Action,
  type Change,
  type CheckResult,
  type Plan,
  REASONS,
  type Resource,
  type ResourceChange,
  type State,
  type Values,
} from "./model.ts";
import { isTrue, type View, viewOf } from "./view.ts";

const ACTIONS: readonly Action[] = [
  "no-op",
  "create",
  "read",
  "update",
  "delete",
  "delete-then-create",
  "create-then-delete",
  "forget",
  "create-then-forget",
  "forget-then-create",
  "open",
];

function once<T>(make: () => T): () => T {
  let made: { value: T } | undefined;
  return () => {
    made ??= { value: make() };
    return made.value;
  };
}

function strings(node: Json | undefined, key: string): string[] {
  return itemsAt(node, key).map((item) => stringAt(item) ?? "");
}

/** The format's description has a path of one step as just that name. */
function pathOf(node: Json | undefined): Path {
  if (node?.kind === "string") return [node.value];
  return itemsAt(node).map((step) => (step.kind === "number" ? Number(step.text) : (stringAt(step) ?? "")));
}

/** Before format 0.2, an address lacked its module and key, and a newer engine's may not parse. The other fields then serve. */
function addressOf(node: Json): Address {
  const text = (key: string): string => stringAt(node, key) ?? "";
  return (
    parseAddress(text("address")) ?? {
      modules: [],
      module: text("module_address"),
      mode: stringAt(node, "mode") ?? "managed",
      type: text("type"),
      name: text("name"),
    }
  );
}

class Changed implements Change {
  readonly action: Action;
  readonly actions: readonly string[];
  readonly #whole: () => Json;
  #before: View | undefined;
  #after: View | undefined;

  constructor(head: Json | undefined, whole: () => Json) {
    this.actions = strings(head, "actions");
    const joined = this.actions.join("-then-");
    this.action = ACTIONS.find((action) => action === joined) ?? "other";
    this.#whole = whole;
  }

  get document(): Json {
    return this.#whole();
  }

  get before(): View {
    this.#before ??= viewOf(this.part("before"), undefined, this.part("before_sensitive"));
    return this.#before;
  }

  get after(): View {
    this.#after ??= viewOf(this.part("after"), this.part("after_unknown"), this.part("after_sensitive"));
    return this.#after;
  }

  protected part(key: string): Json | undefined {
    return memberOf(this.document, key);
  }
}

class ChangedResource extends Changed implements ResourceChange {
  readonly address: string;
  readonly provider: string;
  readonly kind: ResourceChange["kind"];
  readonly isImport: boolean;
  readonly previousAddress: string | undefined;
  readonly deposed: string | undefined;
  readonly reason: ResourceChange["reason"];
  readonly #head: Json;
  #parsed: Address | undefined;

  constructor(head: Json, whole: () => Json) {
    super(memberOf(head, "change"), whole);
    const [previous, reason] = [stringAt(head, "previous_address"), stringAt(head, "action_reason")];
    this.#head = head;
    this.address = stringAt(head, "address") ?? "";
    this.provider = stringAt(head, "provider_name") ?? "";
    this.isImport = nodeAt(head, ["change", "importing"])?.kind === "object";
    this.previousAddress = previous === this.address ? undefined : previous;
    this.deposed = stringAt(head, "deposed");
    this.reason = REASONS.find((each) => each === reason) ?? "unspecified";
    this.kind =
      this.action !== "no-op" ? this.action : this.isImport ? "import" : this.previousAddress ? "move" : "no-op";
  }

  get parsedAddress(): Address {
    this.#parsed ??= addressOf(this.#head);
    return this.#parsed;
  }

  get replacePaths(): Path[] {
    return itemsAt(this.part("replace_paths")).map(pathOf);
  }

  protected override part(key: string): Json | undefined {
    return nodeAt(this.document, ["change", key]);
  }
}

/** `head` need not have the values, if `whole` gives them. */
export function decodeChange(head: Json, whole: () => Json = () => head): ResourceChange {
  return new ChangedResource(head, once(whole));
}

/** The resources of a module and of all within it. */
export function resourceNodes(module: Json | undefined): Json[] {
  return [...itemsAt(module, "resources"), ...itemsAt(module, "child_modules").flatMap(resourceNodes)];
}

function decodeValues(node: Json | undefined, changes: readonly ResourceChange[] = []): Values {
  const changed = new Map(changes.filter(({ deposed }) => !deposed).map((change) => [change.address, change]));
  const resources = resourceNodes(memberOf(node, "root_module")).map((document): Resource => {
    const address = stringAt(document, "address") ?? "";
    return {
      address,
      parsedAddress: addressOf(document),
      provider: stringAt(document, "provider_name") ?? "",
      // A planned resource has no mask of unknowns, and its sensitive one misses what the schema marks in a replacement.
      values:
        changed.get(address)?.after ??
        viewOf(memberOf(document, "values"), undefined, memberOf(document, "sensitive_values")),
      deposed: stringAt(document, "deposed_key"),
      isTainted: isTrue(memberOf(document, "tainted")),
      document,
    };
  });
  const outputs = membersOf(memberOf(node, "outputs")).map(({ key, value }): [string, View] => [
    key,
    viewOf(memberOf(value, "value"), { kind: "bool", value: !memberOf(value, "value") }, memberOf(value, "sensitive")),
  ]);
  return { resources, outputs: new Map(outputs) };
}

function decodeChecks(document: Json): CheckResult[] {
  return itemsAt(document, "checks").flatMap((check) =>
    (itemsAt(check, "instances").length > 0 ? itemsAt(check, "instances") : [check]).map((each) => ({
      address: stringAt(each, "address", "to_display") ?? "",
      status: stringAt(each, "status") ?? "unknown",
      problems: itemsAt(each, "problems").map((problem) => stringAt(problem, "message") ?? ""),
    })),
  );
}

function versionsOf(document: Json): Pick<State, "formatVersion" | "engineVersion" | "checks" | "document"> {
  return {
    formatVersion: stringAt(document, "format_version") ?? "",
    engineVersion: stringAt(document, "terraform_version"),
    checks: decodeChecks(document),
    document,
  };
}

export function decodeJsonState(document: Json): State {
  return { ...versionsOf(document), ...decodeValues(memberOf(document, "values")) };
}

export function decodePlan(document: Json): Plan {
  const changes = once(() => itemsAt(document, "resource_changes").map((each) => decodeChange(each)));
  const flag = (key: string): boolean | undefined =>
    memberOf(document, key) ? isTrue(memberOf(document, key)) : undefined;
  const prior = memberOf(document, "prior_state");
  const plannedValues = once(() => decodeValues(memberOf(document, "planned_values"), changes()));
  const priorState = once(() => (prior?.kind === "object" ? decodeJsonState(prior) : undefined));
  const declared = nodeAt(document, ["configuration", "root_module", "variables"]);
  return {
    ...versionsOf(document),
    variables: new Map(
      membersOf(memberOf(document, "variables")).map(({ key, value }) => [
        key,
        viewOf(memberOf(value, "value"), undefined, nodeAt(declared, [key, "sensitive"])),
      ]),
    ),
    get changes(): readonly ResourceChange[] {
      return changes();
    },
    drift: itemsAt(document, "resource_drift").map((each) => decodeChange(each)),
    deferred: itemsAt(document, "deferred_changes").map((each) => ({
      reason: stringAt(each, "reason") ?? "unknown",
      change: decodeChange(memberOf(each, "resource_change") ?? each),
    })),
    outputs: membersOf(memberOf(document, "output_changes")).map(({ key, value }) =>
      Object.assign(new Changed(value, () => value), { name: key }),
    ),
    get plannedValues(): Values {
      return plannedValues();
    },
    get priorState(): State | undefined {
      return priorState();
    },
    relevantAttributes: itemsAt(document, "relevant_attributes").map((each) => ({
      resource: stringAt(each, "resource") ?? "",
      path: pathOf(memberOf(each, "attribute")),
    })),
    timestamp: stringAt(document, "timestamp"),
    isErrored: flag("errored") === true,
    isComplete: flag("complete"),
    isApplyable: flag("applyable"),
  };
}
