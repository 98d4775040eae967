// The `configuration` section.

import {
  type Block,
  constantOf,
  declaredType,
  findArgument,
  findBlocks,
  findString,
  isFlagSet,
  variableDefault,
} from "../../config/decode/index.ts";
import { providerNamed, providerOf, resourceAddress } from "../../config/modules/index.ts";
import { NEVER } from "../../config/schema/index.ts";
import { nonEmpty, printFields, printList, printText } from "../../core/address/index.ts";
import { compareStrings, goString } from "../../core/json/index.ts";
import { printMembers, printTypeJson, printValueJson } from "../../core/value/index.ts";
import { ExpressionPrinter, printDependencies } from "./expressions.ts";
import type { SavedModule } from "./modules.ts";
import type { PriorState } from "./prior-state.ts";
import { type Bindings, ProviderConfigs } from "./provider-configs.ts";
import { kindOf, type Saved, since } from "./saved.ts";

export function printConfiguration(saved: Saved, root: SavedModule, prior: PriorState): string {
  const providers = new ProviderConfigs(saved);
  const isDetailed = since(saved, NEVER, 11);

  const printModule = (module: SavedModule, outer: Bindings, passed: Bindings): string => {
    const printer = new ExpressionPrinter(saved, module);
    const blocksOf = (type: string): Block[] =>
      [...module.index.resources.values()]
        .filter((block) => block.type === type)
        .sort((left, right) => compareStrings(left.labels.join("."), right.labels.join(".")));
    const bindings = providers.bind(
      module,
      ["resource", "data", "ephemeral", "action"].flatMap(blocksOf),
      printer,
      outer,
      passed,
    );
    const repetition = ({ body }: Block): Record<string, string | undefined> => {
      const [count, each] = ["count", "for_each"].map((name) => findArgument(body, name));
      return {
        count_expression: count && nonEmpty(printer.argument(count)),
        for_each_expression: each && nonEmpty(printer.argument(each)),
      };
    };

    const printResource = (block: Block): string => {
      const [type = "", name = ""] = block.labels;
      const mode = block.type === "resource" ? "managed" : block.type;
      const config = providerOf(block);
      const { key = `${module.address}${module.address && ":"}${config}` } = bindings.get(config) ?? {};
      const names = { type: goString(type), name: goString(name), provider_config_key: goString(key) };
      const address = goString(resourceAddress(block));
      if (mode === "action") return printFields({ address, ...names, ...repetition(block) });
      const schema = saved.schemas.use(
        bindings.get(config.replace(/\..*/s, ""))?.provider ?? config,
        kindOf({ mode }),
        type,
      );
      const provisioners = findBlocks(block.body, "provisioner").map(({ labels, body }) =>
        printFields({ type: printText(labels[0]), expressions: nonEmpty(printer.provisioner(body)) }),
      );
      return printFields({
        address,
        mode: goString(mode),
        ...names,
        provisioners: printList(provisioners),
        expressions: nonEmpty(printer.body(block.body)),
        schema_version: String(schema?.version ?? prior.versionOf({ mode, type }) ?? 0),
        ...repetition(block),
        depends_on: printDependencies(findArgument(block.body, "depends_on")),
      });
    };

    const printCall = (block: Block, name: string): string => {
      const child = module.child(name);
      const map = findArgument(block.body, "providers")?.expression;
      const given = (map?.kind === "object" ? map.entries : []).flatMap(({ key, value }) => {
        const binding = bindings.get(providerNamed(value));
        return binding ? [[providerNamed(key), binding] as const] : [];
      });
      const text = (argument: string): string | undefined => {
        const value = constantOf(findArgument(block.body, argument));
        return value?.kind === "string" ? printText(value.value) : undefined;
      };
      return printFields({
        source: text("source") ?? printText(child.source),
        expressions: nonEmpty(printer.body(block.body)),
        ...repetition(block),
        module: printModule(child, bindings, new Map(given)),
        version_constraint: text("version"),
        depends_on: printDependencies(findArgument(block.body, "depends_on")),
      });
    };

    const printOutput = ({ body }: Block): string => {
      const value = findArgument(body, "value");
      return printFields({
        sensitive: isFlagSet(body, "sensitive") && "true",
        ephemeral: isDetailed && isFlagSet(body, "ephemeral") && "true",
        deprecated: since(saved, NEVER, 10) && printText(findString(body, "deprecated")),
        expression: value ? printer.argument(value) : "{}",
        depends_on: printDependencies(findArgument(body, "depends_on")),
        description: printText(findString(body, "description")),
      });
    };

    const printVariable = ({ body }: Block): string => {
      const [fallback, type] = [variableDefault(body), declaredType(body)?.type];
      return printFields({
        type: isDetailed && type && type.kind !== "dynamic" && printTypeJson(type),
        default: fallback && printValueJson(fallback),
        description: printText(findString(body, "description")),
        required: isDetailed && !fallback && "true",
        sensitive: isFlagSet(body, "sensitive") && "true",
        ephemeral: isDetailed && isFlagSet(body, "ephemeral") && "true",
        deprecated: since(saved, NEVER, 10) && printText(findString(body, "deprecated")),
      });
    };

    return printFields({
      outputs: nonEmpty(printMembers(module.index.outputs, printOutput)),
      resources: printList(
        ["resource", "data", ...(isDetailed ? ["ephemeral"] : [])].flatMap(blocksOf).map(printResource),
      ),
      module_calls: nonEmpty(printMembers(module.index.calls, printCall)),
      variables: nonEmpty(printMembers(module.index.variables, printVariable)),
      actions: printList(blocksOf("action").map(printResource)),
    });
  };

  const module = printModule(root, new Map(), new Map());
  return printFields({ provider_config: providers.print(), root_module: module });
}
