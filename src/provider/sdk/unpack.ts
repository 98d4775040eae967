import { parseDocument } from "../../core/json/index.ts";
import { decodeMsgpack, decodeState, type Type, type Value } from "../../core/value/index.ts";
import type { Packed } from "../../generated/provider_pb.ts";
import { ProviderError } from "./provider-error.ts";

/** A value in a request, which the protocol allows in MessagePack or in JSON. Gives `undefined` if it has neither. */
export function unpackValue(packed: Packed | undefined, type: Type): Value | undefined {
  if (packed?.msgpack.length) return decodeMsgpack(packed.msgpack, type);
  if (!packed?.json.length) return undefined;
  const { document } = parseDocument(Buffer.from(packed.json).toString(), { maxDepth: 1024 });
  if (!document) throw new ProviderError("Cannot read the request", "A value in it is not valid JSON.");
  return decodeState(document, type);
}
