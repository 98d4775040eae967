import { DiagnosticError, error, firstIndex, locatePath } from "../../core/diagnostics/index.ts";
import { DYNAMIC, decodeType, encodeType } from "../../core/value/index.ts";
import {
  ATTRIBUTE_FLAGS,
  type AttributeSchema,
  type BlockSchema,
  type NestedSchema,
  type Nesting,
  nestedAttribute,
  type ProviderSchema,
  SCHEMA_KINDS,
  type VersionedSchema,
} from "./provider-schema.ts";
import { REMEDIES } from "./remedies.ts";

// A pack is one provider's schema: a line of JSON, the index, followed by compressed chunks of JSON.
// docs/schemas.md describes the format.

const FORMAT = "terrajson-pack";
const VERSION = 1;

/** Larger chunks compress better, and smaller ones are quicker to open. */
const CHUNK_SIZE = 16 * 1024;

/** Brotli in one direction. It is passed in because browsers and Node get it differently. */
export type Codec = (bytes: Uint8Array) => Uint8Array;

interface Index {
  readonly format: string;
  readonly version: number;
  /** The first key and the byte length of each chunk. */
  readonly chunks: readonly (readonly [string, number])[];
}

type PackedNested = readonly [nesting: Nesting, minItems: number, maxItems: number, block: number];
type PackedAttribute = readonly [name: string, flags: number, type: unknown, nested?: PackedNested];
type PackedBlock = readonly [
  attributes: readonly PackedAttribute[],
  blocks: readonly (readonly [string, PackedNested])[],
];

interface Chunk {
  /** From `kind name` to the schema's version and its place in `blocks`. */
  readonly schemas: Readonly<Record<string, readonly [number, number]>>;
  /** Each distinct block once. Some schemas repeat one thousands of times. */
  readonly blocks: readonly PackedBlock[];
}

export function encodePack(provider: ProviderSchema, compress: Codec): Uint8Array {
  const entries = SCHEMA_KINDS.flatMap((kind) =>
    provider.names(kind).map((name) => ({ key: `${kind} ${name}`, kind, name })),
  );
  entries.sort((left, right) => (left.key < right.key ? -1 : 1));
  const chunks: [string, Uint8Array][] = [];
  for (let at = 0; at < entries.length; ) {
    const writer = new ChunkWriter();
    const first = entries[at]?.key ?? "";
    for (let entry = entries[at]; entry && writer.size < CHUNK_SIZE; entry = entries[++at]) {
      writer.add(entry.key, provider.get(entry.kind, entry.name) as VersionedSchema);
    }
    chunks.push([first, compress(new TextEncoder().encode(writer.text()))]);
  }
  return joinChunks(chunks);
}

/** A sound pack with each chunk passed through `recode`, for a reader that has no Brotli. */
export function recodePack(bytes: Uint8Array, recode: Codec): Uint8Array {
  let offset = bytes.indexOf(0x0a) + 1;
  const { chunks } = JSON.parse(new TextDecoder().decode(bytes.subarray(0, offset))) as Index;
  return joinChunks(
    chunks.map(([first, length]) => {
      offset += length;
      return [first, recode(bytes.subarray(offset - length, offset))];
    }),
  );
}

function joinChunks(chunks: readonly (readonly [first: string, bytes: Uint8Array])[]): Uint8Array {
  const index: Index = { format: FORMAT, version: VERSION, chunks: chunks.map(([key, bytes]) => [key, bytes.length]) };
  const pieces = [new TextEncoder().encode(`${JSON.stringify(index)}\n`), ...chunks.map(([, bytes]) => bytes)];
  const pack = new Uint8Array(pieces.reduce((sum, { length }) => sum + length, 0));
  let offset = 0;
  for (const piece of pieces) {
    pack.set(piece, offset);
    offset += piece.length;
  }
  return pack;
}

class ChunkWriter {
  size = 0;
  private readonly schemas: Record<string, [number, number]> = {};
  private readonly places = new Map<string, number>();

  add(key: string, { version, block }: VersionedSchema): void {
    this.schemas[key] = [version, this.block(block)];
  }

  text(): string {
    return `{"schemas":${JSON.stringify(this.schemas)},"blocks":[${[...this.places.keys()].join(",")}]}`;
  }

  private block({ attributes, blocks }: BlockSchema): number {
    const packed: PackedBlock = [
      [...attributes].map(([name, { flags, type, nested }]) => {
        const bits = flags.reduce((sum, flag) => sum | (1 << ATTRIBUTE_FLAGS.indexOf(flag)), 0);
        return nested ? [name, bits, null, this.nested(nested)] : [name, bits, encodeType(type)];
      }),
      [...blocks].map(([name, nested]) => [name, this.nested(nested)]),
    ];
    const text = JSON.stringify(packed);
    if (!this.places.has(text)) {
      this.places.set(text, this.places.size);
      this.size += text.length;
    }
    return this.places.get(text) as number;
  }

  private nested({ nesting, minItems, maxItems, block }: NestedSchema): PackedNested {
    return [nesting, minItems, maxItems, this.block(block)];
  }
}

/** Opens a pack. A chunk is decompressed when a type in it is first used. A damaged pack throws a `DiagnosticError`. */
export function decodePack(bytes: Uint8Array, decompress: Codec, filename: string): ProviderSchema {
  const fail = (summary: string, detail: string): never => {
    throw new DiagnosticError(error("schema/invalid", summary, detail, locatePath(filename)));
  };
  const parse = (read: () => Uint8Array): unknown => {
    try {
      return JSON.parse(new TextDecoder().decode(read()));
    } catch {
      return fail("Damaged schema pack", REMEDIES.replacePack);
    }
  };
  let offset = bytes.indexOf(0x0a) + 1;
  const index = parse(() => bytes.subarray(0, offset)) as Index | null;
  if (index?.format !== FORMAT || index.version !== VERSION) {
    return fail(
      "Unknown schema pack format",
      "A newer terrajson may have written it. Upgrade, or delete it and pull again.",
    );
  }
  const chunks = index.chunks.map(([first, length]) => {
    const start = offset;
    offset += length;
    let reader: ChunkReader | undefined;
    const open = (): ChunkReader =>
      (reader ??= new ChunkReader(parse(() => decompress(bytes.subarray(start, start + length))) as Chunk));
    return { first, open };
  });
  return {
    get: (kind, name) => {
      const key = `${kind} ${name}`;
      return chunks[firstIndex(chunks, ({ first }) => first > key) - 1]?.open().get(key);
    },
    names: (kind) =>
      chunks.flatMap(({ open }) =>
        open()
          .keys()
          .filter((key) => key.startsWith(`${kind} `))
          .map((key) => key.slice(kind.length + 1)),
      ),
  };
}

const FLAG_SETS = new Map<number, AttributeSchema["flags"]>();

class ChunkReader {
  private readonly chunk: Chunk;
  private readonly decoded = new Map<number, BlockSchema>();

  constructor(chunk: Chunk) {
    this.chunk = chunk;
  }

  keys(): string[] {
    return Object.keys(this.chunk.schemas);
  }

  get(key: string): VersionedSchema | undefined {
    const entry = this.chunk.schemas[key];
    return entry && { version: entry[0], block: this.block(entry[1]) };
  }

  private block(place: number): BlockSchema {
    let schema = this.decoded.get(place);
    if (!schema) {
      const [attributes, blocks] = this.chunk.blocks[place] as PackedBlock;
      schema = {
        attributes: new Map(attributes.map((attribute) => [attribute[0], this.attribute(attribute)])),
        blocks: new Map(blocks.map(([name, nested]) => [name, this.nested(nested)])),
      };
      this.decoded.set(place, schema);
    }
    return schema;
  }

  private attribute([, bits, type, nested]: PackedAttribute): AttributeSchema {
    const flags = FLAG_SETS.get(bits) ?? ATTRIBUTE_FLAGS.filter((_, at) => bits & (1 << at));
    FLAG_SETS.set(bits, flags);
    return nested ? nestedAttribute(this.nested(nested), flags) : { type: decodeType(type) ?? DYNAMIC, flags };
  }

  private nested([nesting, minItems, maxItems, block]: PackedNested): NestedSchema {
    return { nesting, minItems, maxItems, block: this.block(block) };
  }
}
