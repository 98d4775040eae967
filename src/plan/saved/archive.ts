import type { Readable } from "node:stream";
import { promisify } from "node:util";
import { crc32, inflateRawSync } from "node:zlib";
import { type Entry, fromBuffer, type Options, type ZipFile, type ZipFileOptions } from "yauzl";
import { DiagnosticError, error, isDiagnosticError, locatePath } from "../../core/diagnostics/index.ts";

/** What the entries that are read may expand to, together. A plan of 10,000 resources has about 20 MiB. */
export const MAX_EXPANDED: number = 500 * 2 ** 20;

export function isZip(bytes: Uint8Array): boolean {
  return bytes[0] === 0x50 && bytes[1] === 0x4b;
}

export function corrupt(name: string, detail: string): DiagnosticError {
  return new DiagnosticError(error("plan/corrupt", "The saved plan is corrupt", detail, locatePath(name)));
}

/** The entries of a saved plan that have a bearing on its JSON. */
export async function readArchive(bytes: Uint8Array, name: string): Promise<Map<string, Buffer>> {
  const open = promisify<Buffer, Options, ZipFile>(fromBuffer);
  const zip = await open(Buffer.from(bytes.buffer, bytes.byteOffset, bytes.length), {}).catch(() => {
    throw corrupt(name, "Its zip archive has no end. The file is probably cut short.");
  });
  try {
    const entries: Entry[] = [];
    await new Promise((resolve, reject) =>
      zip
        .on("entry", (entry: Entry) => entries.push(entry))
        .on("end", resolve)
        .on("error", reject),
    );
    const wanted = entries.filter(({ fileName }) =>
      /^(?:tfplan|tfstate|\.terraform\.lock\.hcl|tfconfig\/.*[^/])$/s.test(fileName),
    );

    if (wanted.reduce((sum, entry) => sum + entry.uncompressedSize, 0) > MAX_EXPANDED)
      throw new DiagnosticError(
        error(
          "input/too-large",
          "The saved plan expands too far",
          `The limit is ${MAX_EXPANDED / 2 ** 20} MiB.`,
          locatePath(name),
        ),
      );
    const files = new Map<string, Buffer>();
    for (const entry of wanted) {
      const stream = await promisify<Entry, ZipFileOptions, Readable>(zip.openReadStream).call(zip, entry, {
        decodeFileData: false,
      } as ZipFileOptions);
      const packed = Buffer.concat(await stream.toArray());
      // In one piece this is several times as quick as the library's stream, and the stated size still holds.
      const size = Math.max(entry.uncompressedSize, 64);
      const content =
        entry.compressionMethod === 0 ? packed : inflateRawSync(packed, { maxOutputLength: size, chunkSize: size + 1 });
      if (crc32(content) !== entry.crc32)
        throw corrupt(name, "An entry of its zip archive does not match its checksum.");
      files.set(entry.fileName, content);
    }
    return files;
  } catch (thrown) {
    throw isDiagnosticError(thrown) ? thrown : corrupt(name, "An entry of its zip archive cannot be unpacked.");
  }
}
