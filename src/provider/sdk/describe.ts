// Schemas as the protocol's messages.
import type { MessageInitShape } from "@bufbuild/protobuf";
import { encodeType } from "../../core/value/index.ts";
import type { AttributeSchema, BlockSchema, ParameterSchema, SignatureSchema } from "../../generated/provider_pb.ts";
import type { FunctionDefinition } from "./definitions.ts";
import { type Field, type Fields, nestedFields } from "./fields.ts";
import { typeOfField } from "./layout.ts";

function nesting({ shape }: Field): number {
  return ["object", "list", "set", "map"].indexOf(shape.kind) + 1;
}

function typeBytes(field: Field): Uint8Array {
  return Buffer.from(JSON.stringify(encodeType(typeOfField(field))));
}

export function describeBlock(
  fields: Fields,
  description: string = "",
  deprecated?: string,
): MessageInitShape<typeof BlockSchema> {
  const entries = Object.entries(fields);
  return {
    description,
    deprecated: deprecated !== undefined,
    attributes: entries.filter(([, { block }]) => !block).map(([name, field]) => describeAttribute(name, field, false)),
    blocks: entries.flatMap(([name, field]) => {
      const { block, flags, shape } = field;
      if (!block) return [];
      // A single block is required by having exactly one item.
      const exactly = shape.kind === "object" && flags.required ? 1 : 0;
      return {
        name,
        nesting: nesting(field),
        block: describeBlock(nestedFields(field) ?? {}, flags.description, flags.deprecated),
        minItems: BigInt(block.min ?? (flags.required && shape.kind !== "map" ? 1 : 0)),
        maxItems: BigInt(block.max ?? exactly),
      };
    }),
  };
}

function describeAttribute(
  name: string,
  field: Field,
  isWithinWriteOnly: boolean,
): MessageInitShape<typeof AttributeSchema> {
  const { required = false, optional, computed, sensitive = false, deprecated, description = "" } = field.flags;
  const writeOnly = isWithinWriteOnly || field.flags.writeOnly === true;
  const nested = nestedFields(field);
  return {
    name,
    description,
    required,
    optional: !required && (optional === true || !computed),
    // The engine lets a provider plan a default only for a computed attribute.
    computed: Boolean(computed) || field.flags.default !== undefined,
    sensitive,
    writeOnly,
    deprecated: deprecated !== undefined,
    ...(nested
      ? {
          nestedType: {
            nesting: nesting(field),
            attributes: Object.entries(nested).map(([key, inner]) => describeAttribute(key, inner, writeOnly)),
          },
        }
      : { type: typeBytes(field) }),
  };
}

export function describeFunction({
  parameters,
  variadic,
  returns,
  description = "",
}: FunctionDefinition): MessageInitShape<typeof SignatureSchema> {
  const parameter = (name: string, field: Field): MessageInitShape<typeof ParameterSchema> => ({
    name,
    type: typeBytes(field),
    allowsNull: !field.flags.required,
    description: field.flags.description ?? "",
  });
  return {
    description,
    parameters: Object.entries(parameters).map(([name, field]) => parameter(name, field)),
    ...(variadic && { variadic: parameter("rest", variadic) }),
    returns: { type: typeBytes(returns) },
  };
}
