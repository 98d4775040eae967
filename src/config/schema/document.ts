import { DiagnosticError, error, locatePath } from "../../core/diagnostics/index.ts";
import { decodeType } from "../../core/value/index.ts";
import { parseAddress } from "./address.ts";
import {
  ATTRIBUTE_FLAGS,
  type AttributeSchema,
  type BlockSchema,
  type NestedSchema,
  nestedAttribute,
  type ProviderSchema,
  type SchemaKind,
  type VersionedSchema,
} from "./provider-schema.ts";

type Fields = Readonly<Record<string, unknown>>;

const SECTIONS: Readonly<Record<Exclude<SchemaKind, "provider">, string>> = {
  resource: "resource_schemas",
  data: "data_source_schemas",
  ephemeral: "ephemeral_resource_schemas",
  action: "action_schemas",
  list: "list_resource_schemas",
  identity: "resource_identity_schemas",
};

const NESTINGS = ["single", "group", "list", "set", "map"] as const;

/**
 * Reads the parsed output of `terraform providers schema -json`, by provider address. Each type is
 * decoded when first used. Anything malformed throws a `DiagnosticError` that names `filename`.
 */
export function readSchemaDocument(document: unknown, filename: string): Map<string, ProviderSchema> {
  const reader = new DocumentReader(filename);
  const { format_version: version, provider_schemas: providers, ...rest } = reader.fields(document);
  if (typeof version !== "string" || (!providers && Object.keys(rest).length > 0))
    reader.fail("It has no provider schemas.");
  if (!/^[01]\./.test(String(version))) reader.fail("Its format_version is newer than 1.x.");
  return new Map(
    Object.entries(reader.fields(providers)).map(([address, provider]) => [
      parseAddress(address) ?? reader.fail("It has an invalid provider address."),
      reader.provider(reader.fields(provider)),
    ]),
  );
}

class DocumentReader {
  private readonly filename: string;

  constructor(filename: string) {
    this.filename = filename;
  }

  provider(provider: Fields): ProviderSchema {
    const decoded = new Map<unknown, VersionedSchema>();
    const section = (kind: SchemaKind): Fields =>
      kind === "provider" ? { "": provider.provider ?? {} } : this.fields(provider[SECTIONS[kind]]);
    return {
      names: (kind) => Object.keys(section(kind)),
      get: (kind, name) => {
        const entries = section(kind);
        if (!Object.hasOwn(entries, name)) return undefined;
        const entry = this.fields(entries[name]);
        const schema = decoded.get(entry) ?? {
          version: Number(entry.version ?? 0),
          block: this.block(kind === "identity" ? entry : entry.block),
        };
        decoded.set(entry, schema);
        return schema;
      },
    };
  }

  fields(json: unknown): Fields {
    if (json === undefined || json === null) return {};
    return typeof json === "object" && !Array.isArray(json)
      ? (json as Fields)
      : this.fail("An object is expected where it has something else.");
  }

  fail(cause: string): never {
    const detail = `${cause} Write the file with "terraform providers schema -json".`;
    throw new DiagnosticError(error("schema/invalid", "Not a provider schema file", detail, locatePath(this.filename)));
  }

  private block(json: unknown): BlockSchema {
    const { attributes, block_types: blocks } = this.fields(json);
    const each = <T>(entries: unknown, read: (fields: Fields) => T): Map<string, T> =>
      new Map(Object.entries(this.fields(entries)).map(([name, entry]) => [name, read(this.fields(entry))]));
    return {
      attributes: each(attributes, (attribute) => this.attribute(attribute)),
      blocks: each(blocks, (nested) => this.nested(nested, nested.block)),
    };
  }

  private attribute(json: Fields): AttributeSchema {
    const flags = ATTRIBUTE_FLAGS.filter((flag) => json[flag] === true || json[`${flag}_for_import`] === true);
    if (json.nested_type) return nestedAttribute(this.nested(this.fields(json.nested_type), json.nested_type), flags);
    return { type: decodeType(json.type) ?? this.fail("An attribute has an invalid type."), flags };
  }

  private nested(json: Fields, block: unknown): NestedSchema {
    const nesting =
      NESTINGS.find((mode) => mode === json.nesting_mode) ?? this.fail("A block has an invalid nesting_mode.");
    return {
      nesting,
      minItems: Number(json.min_items ?? 0),
      maxItems: Number(json.max_items ?? 0),
      block: this.block(block),
    };
  }
}
