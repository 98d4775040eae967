import { traversals } from "../../core/hcl/index.ts";
import { type Block, findArgument } from "../decode/index.ts";
import {
  providerAddress,
  providerNamed,
  providerOf,
  type Reference,
  referencesOf,
  resourceAddress,
  subjectOf,
} from "../modules/index.ts";
import type { CheckContext } from "./context.ts";

export interface Dependency {
  readonly on: string;
  /** Absent for one that nothing spells out, such as that of a resource on its provider. */
  readonly reference?: Reference;
}

/**
 * The nodes are `var.a`, `local.a`, `output.a`, `provider.a` and the addresses of resources. A call has several:
 * `module.a` for its instances, `module.a.var.b` for an input, `module.a.output.b`, and `module.a.*` for all of it.
 */
export class Dependencies {
  private readonly context: CheckContext;
  private readonly written = new Map<string, Dependency[]>();
  /** The call that a node for an output belongs to, and the output's name. */
  private readonly outputs = new Map<string, readonly [call: Block, name: string]>();
  private readonly needs = new Map<string, readonly string[]>();

  private constructor(context: CheckContext) {
    this.context = context;
    for (const reference of referencesOf(context.index)) {
      const [from, on] = [nodeOf(reference), this.targetOf(reference)];
      // The engine lets a variable's validation use the variable, and leaves a resource that uses itself to the plan.
      if (from !== undefined && on !== undefined && (from !== on || reference.subject?.kind === "local"))
        this.add(from, { on, reference });
    }
    for (const [address, block] of context.index.resources) this.add(address, { on: `provider.${providerOf(block)}` });
    for (const [name, { body }] of context.index.calls) {
      this.add(`module.${name}.*`, { on: `module.${name}` });
      for (const item of body.items)
        if (item.kind === "argument" && !body.shape.rule.arguments.has(item.name))
          this.add(`module.${name}.*`, { on: `module.${name}.var.${item.name}` });
    }
  }

  private static readonly known = new WeakMap<object, Dependencies>();

  static of(context: CheckContext): Dependencies {
    const dependencies = Dependencies.known.get(context.index) ?? new Dependencies(context);
    Dependencies.known.set(context.index, dependencies);
    return dependencies;
  }

  nodes(): string[] {
    return [...this.written.keys()];
  }

  of(node: string): readonly Dependency[] {
    const [call, output = ""] = this.outputs.get(node) ?? [];
    if (!call) return this.written.get(node) ?? [];
    const [prefix, called] = [`module.${call.labels[0]}`, this.context.called(call)];
    const needed = typeof called === "object" ? Dependencies.of(called).needsOf(output) : [];
    const outside = needed.flatMap((need) =>
      need.startsWith("var.") ? `${prefix}.${need}` : (passedProvider(call, need) ?? []),
    );
    return [prefix, ...outside].map((on) => ({ on }));
  }

  /** The variables, and the providers from outside, that one of the module's outputs waits for. */
  private needsOf(output: string): readonly string[] {
    if (!this.needs.has(output)) {
      // A module that calls itself ends here.
      this.needs.set(output, []);
      const reached = new Set([`output.${output}`]);
      for (const node of reached) for (const { on } of this.of(node)) reached.add(on);
      const isOutside = (node: string): boolean =>
        node.startsWith("var.") ||
        (node.startsWith("provider.") && !this.context.index.providers.has(node.slice("provider.".length)));
      this.needs.set(output, [...reached].filter(isOutside));
    }
    return this.needs.get(output) ?? [];
  }

  private add(from: string, dependency: Dependency): void {
    const all = this.written.get(from) ?? [];
    this.written.set(from, all);
    all.push(dependency);
  }

  private targetOf({ subject, role }: Reference): string | undefined {
    if (!subject || subject.kind === "context" || role === "address") return undefined;
    const call = subject.kind === "call" ? this.context.index.calls.get(subject.name) : undefined;
    if (!call) return subject.address;
    const [step] = subject.rest;
    if (!step || !("name" in step)) return `${subject.address}.*`;
    const node = `${subject.address}.output.${step.name}`;
    this.outputs.set(node, [call, step.name]);
    return node;
  }
}

function nodeOf({ site: { argument, blocks } }: Reference): string | undefined {
  const [top] = blocks;
  // An action runs before or after its resource, and may use it.
  if (!top || blocks.some(({ type }) => type === "action_trigger")) return undefined;
  const [name] = top.labels;
  switch (top.type) {
    case "locals":
      return `local.${argument.name}`;
    case "variable":
      return `var.${name}`;
    case "output":
      return `output.${name}`;
    case "import": {
      // Its target waits for it.
      const to = findArgument(top.body, "to");
      const [target] = to && to !== argument ? traversals(to.expression) : [];
      const subject = target && subjectOf(target);
      return subject?.kind === "resource" ? subject.address : undefined;
    }
    case "provider":
      return `provider.${providerAddress(top)}`;
    case "module":
      return top.body.shape.rule.arguments.has(argument.name) || blocks[1]?.type === "lifecycle"
        ? `module.${name}`
        : `module.${name}.var.${argument.name}`;
    default:
      return top.slot.rule?.schema ? resourceAddress(top) : undefined;
  }
}

/** The caller's node for a called module's node of a provider. */
function passedProvider(call: Block, node: string): string | undefined {
  const map = findArgument(call.body, "providers")?.expression;
  if (map?.kind !== "object") return node;
  const entry = map.entries.find(({ key }) => `provider.${providerNamed(key)}` === node);
  return entry && `provider.${providerNamed(entry.value)}`;
}
