import { DiagnosticError, error, MAX_DEPTH } from "../diagnostics/index.ts";
import { fromDouble, fromInteger, parseNumber } from "../number/index.ts";
import { DYNAMIC, decodeType, type Type } from "./type.ts";
import { mappingOf, memberType, sequenceOf } from "./typed-parts.ts";
import { NULL, UNKNOWN, type Value } from "./value.ts";

const UTF8 = new TextDecoder("utf-8", { ignoreBOM: true });
const TRUE: Value = { kind: "bool", value: true };
const FALSE: Value = { kind: "bool", value: false };

/** A resource wraps a document of the greatest depth in a few levels of its own. */
const MAX_NESTING = MAX_DEPTH * 2;

/**
 * Reads a value in the engine's MessagePack encoding. The bytes give the structure. `type`, as far as it is given and
 * fits, adds what they leave open: list, set or tuple, map or object, and whether a text is a number.
 * Throws a `DiagnosticError` for corrupt bytes.
 */
export function decodeMsgpack(bytes: Uint8Array, type?: Type): Value {
  const reader = new Reader(bytes);
  const value = reader.value(type, 0);
  if (reader.at < bytes.length) fail("It goes on after its end.");
  return value;
}

function fail(detail: string): never {
  throw new DiagnosticError(error("value/corrupt", "Corrupt MessagePack value", detail));
}

/** Names and the types of dynamic values repeat in every object of a type, so the latest short text is kept for each hash. */
const RECENT: string[] = new Array(4096).fill("");
const RECENT_TYPES = new Map<string, Type>();

class Reader {
  at = 0;
  private readonly bytes: Uint8Array;

  constructor(bytes: Uint8Array) {
    this.bytes = bytes;
  }

  value(type: Type | undefined, depth: number): Value {
    if (depth > MAX_NESTING) fail(`It nests deeper than ${MAX_NESTING} levels.`);
    const code = this.unsigned(1);
    if (code < 0x80 || code >= 0xe0) return { kind: "number", value: fromInteger(code < 0x80 ? code : code - 256) };
    if (code < 0x90) return this.mapping(code & 0x0f, type, depth);
    if (code < 0xa0) return this.sequence(code & 0x0f, type, depth);
    if (code < 0xc0) return this.text(code & 0x1f, type);
    if (code === 0xc0) return type && type !== DYNAMIC ? { kind: "null", type } : NULL;
    if (code === 0xc2 || code === 0xc3) return code === 0xc3 ? TRUE : FALSE;
    if (code >= 0xca && code <= 0xd3) return this.number(code);
    if (code >= 0xd9 && code <= 0xdb) return this.text(this.unsigned(1 << (code - 0xd9)), type);
    if (code >= 0xde) return this.mapping(this.unsigned(2 << (code - 0xde)), type, depth);
    if (code >= 0xdc) return this.sequence(this.unsigned(2 << (code - 0xdc)), type, depth);
    if (code < 0xc7) fail("It has a kind of value that the engine does not write.");
    // Every extension is an unknown. Its content only narrows what the value may become.
    this.skip(1 + (code >= 0xd4 ? 1 << (code - 0xd4) : this.unsigned(1 << (code - 0xc7))));
    return type ? { kind: "unknown", type } : UNKNOWN;
  }

  /** Moves past some bytes, and gives where they start. */
  private skip(length: number): number {
    if (length > this.bytes.length - this.at) fail("It is cut short.");
    this.at += length;
    return this.at - length;
  }

  private unsigned(length: number): number {
    let result = 0;
    for (let at = this.skip(length); at < this.at; at++) result = result * 256 + (this.bytes[at] as number);
    return result;
  }

  private number(code: number): Value {
    const length = code < 0xcc ? 4 << (code - 0xca) : 1 << (code & 3);
    if (code >= 0xcc && length < 8) {
      const size = this.unsigned(length);
      const isNegative = code >= 0xd0 && size >= 2 ** (8 * length - 1);
      return { kind: "number", value: fromInteger(isNegative ? size - 2 ** (8 * length) : size) };
    }
    const view = new DataView(this.bytes.buffer, this.bytes.byteOffset + this.skip(length), length);
    if (code >= 0xcc)
      return { kind: "number", value: fromInteger(code === 0xcf ? view.getBigUint64(0) : view.getBigInt64(0)) };
    const double = length === 4 ? view.getFloat32(0) : view.getFloat64(0);
    return Number.isNaN(double) ? fail("It has a NaN.") : { kind: "number", value: fromDouble(double) };
  }

  private string(length: number): string {
    const { bytes } = this;
    const start = this.skip(length);
    if (length > 200) return UTF8.decode(bytes.subarray(start, this.at));
    let hash = 0;
    for (let at = start; at < this.at; at++) hash = (hash * 31 + (bytes[at] as number)) | 0;
    const known = RECENT[hash & 4095] as string;
    let same = known.length === length ? 0 : -1;
    while (same >= 0 && same < length && known.charCodeAt(same) === bytes[start + same]) same++;
    if (same === length) return known;
    const text = UTF8.decode(bytes.subarray(start, this.at));
    // Only in ASCII are characters and bytes the same.
    if (text.length === length) RECENT[hash & 4095] = text;
    return text;
  }

  private text(length: number, type: Type | undefined): Value {
    const value = this.string(length);
    // The engine sends a number as text when neither int64 nor float64 holds it exactly.
    const number = type?.kind === "number" ? parseNumber(value) : undefined;
    return number === undefined ? { kind: "string", value } : { kind: "number", value: number };
  }

  private sequence(length: number, type: Type | undefined, depth: number): Value {
    const first = this.bytes[this.at] ?? 0;
    // A dynamic value is its type, as JSON in a binary string, and then itself.
    if (length === 2 && first >= 0xc4 && first <= 0xc6) {
      this.at++;
      return this.value(readType(this.string(this.unsigned(1 << (first - 0xc4)))), depth + 1);
    }
    const items: Value[] = [];
    for (let index = 0; index < length; index++) items.push(this.value(memberType(type, index), depth + 1));
    return sequenceOf(items, type);
  }

  private mapping(length: number, type: Type | undefined, depth: number): Value {
    const entries = new Map<string, Value>();
    for (let count = 0; count < length; count++) {
      const code = this.unsigned(1);
      if (code >> 5 !== 5 && (code < 0xd9 || code > 0xdb)) fail("It has a key that is not a string.");
      const key = this.string(code < 0xc0 ? code & 0x1f : this.unsigned(1 << (code - 0xd9)));
      entries.set(key, this.value(memberType(type, key), depth + 1));
    }
    return mappingOf(entries, type);
  }
}

function readType(text: string): Type {
  let type = RECENT_TYPES.get(text);
  if (type) return type;
  try {
    type = decodeType(JSON.parse(text));
  } catch {
    // The parser's message would quote the text.
  }
  if (!type) fail("The type of a dynamic value is not valid.");
  if (RECENT_TYPES.size > 256) RECENT_TYPES.clear();
  RECENT_TYPES.set(text, type);
  return type;
}
