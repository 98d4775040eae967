import { crc32, deflateRawSync } from "node:zlib";

/** A zip archive. An entry may state another size than it has. */
export function zip(entries) {
  const [bodies, headers] = [[], []];
  for (const [name, content, size = content.length] of entries) {
    const packed = deflateRawSync(content);
    const common = Buffer.alloc(26);
    common.writeUInt16LE(8, 4);
    for (const [at, value] of [crc32(content), packed.length, size].entries()) common.writeUInt32LE(value, 10 + 4 * at);
    common.writeUInt16LE(name.length, 22);
    const offset = Buffer.alloc(14);
    offset.writeUInt32LE(Buffer.concat(bodies).length, 10);
    headers.push(Buffer.from("PK\x01\x02\0\0"), common, offset, Buffer.from(name));
    bodies.push(Buffer.from("PK\x03\x04"), common, Buffer.from(name), packed);
  }
  const end = Buffer.from("PK\x05\x06".padEnd(22, "\0"));
  end.writeUInt16LE(entries.length, 10);
  end.writeUInt32LE(Buffer.concat(bodies).length, 16);
  return Buffer.concat([...bodies, ...headers, end]);
}
