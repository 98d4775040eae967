import type { MessageInitShape } from "@bufbuild/protobuf";
import { encodeMsgpack, NULL } from "../../core/value/index.ts";
import type { CalledSchema, Packed } from "../../generated/provider_pb.ts";
import type { FunctionDefinition } from "./definitions.ts";
import type { Field } from "./fields.ts";
import { typeOfField } from "./layout.ts";
import type { Operation } from "./operation.ts";
import { fromAuthor, toAuthor } from "./plain.ts";
import { isProviderError, ProviderError } from "./provider-error.ts";
import { conceal, leavesOf } from "./secrets.ts";
import { unpackValue } from "./unpack.ts";

export async function callFunction(
  definition: FunctionDefinition | undefined,
  packed: readonly Packed[],
  operation: Operation,
): Promise<MessageInitShape<typeof CalledSchema>> {
  if (!definition) return { error: { text: "This provider has no such function." } };
  const { parameters, variadic, returns } = definition;
  const names = Object.keys(parameters);
  const leaves: string[] = [];
  let argument = -1;
  const msgpack = await operation.attempt(async () => {
    try {
      const values = packed.map((each, at) => {
        const field = (parameters[names[at] ?? ""] ?? variadic) as Field;
        const value = unpackValue(each, typeOfField(field)) ?? NULL;
        leaves.push(...leavesOf(value));
        const plain = toAuthor(field, value, [names[at] ?? at]) ?? field.flags.default ?? null;
        const problem = plain === null ? undefined : field.flags.validate?.(plain);
        if (problem) throw new ProviderError(problem, "", [names[at] ?? at]);
        return plain;
      });
      const named = Object.fromEntries(names.map((name, at) => [name, values[at]]));
      return encodeMsgpack(
        fromAuthor(returns, await definition.call(named, ...values.slice(names.length)), []),
        typeOfField(returns),
      );
    } catch (thrown) {
      const step = isProviderError(thrown) ? thrown.path?.[0] : undefined;
      argument = typeof step === "number" ? Math.min(step, packed.length - 1) : names.indexOf(step ?? "");
      // Any argument may be sensitive, and only the engine knows.
      if (thrown instanceof Error && !isProviderError(thrown)) thrown.message = conceal(thrown.message, leaves);
      throw thrown;
    }
  });
  if (msgpack) return { result: { msgpack } };
  const text = operation.findings.map(({ summary, detail }) => (detail ? `${summary}: ${detail}` : summary)).join("\n");
  return { error: { text: text.replace(/\.$/, ""), ...(argument >= 0 && { argument: BigInt(argument) }) } };
}
