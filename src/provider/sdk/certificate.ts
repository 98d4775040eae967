import { generateKeyPairSync, randomBytes, sign } from "node:crypto";

/** One DER element. Nothing in the certificate is longer than two bytes can say. */
function der(tag: number, ...parts: readonly (Uint8Array | string)[]): Buffer {
  const body = Buffer.concat(parts.map((part) => (typeof part === "string" ? Buffer.from(part) : part)));
  const { length } = body;
  const size = length < 0x80 ? [length] : length < 0x100 ? [0x81, length] : [0x82, length >> 8, length & 0xff];
  return Buffer.concat([Buffer.from([tag, ...size]), body]);
}

const SEQUENCE = 0x30;

function identifier(hex: string): Buffer {
  return der(0x06, Buffer.from(hex, "hex"));
}

/** RFC 5280 wants two digits for the year until 2049, and four from then on. */
function time(date: Date): Buffer {
  const text = date.toISOString().replace(/[-:T]|\.\d+/g, "");
  return date.getUTCFullYear() < 2050 ? der(0x17, text.slice(2)) : der(0x18, text);
}

/** A new self-signed certificate for `localhost`, which is the name that the engine checks. */
export function createCertificate(): { key: string; certificate: Buffer } {
  const { publicKey, privateKey } = generateKeyPairSync("ec", { namedCurve: "P-256" });
  const ecdsaWithSha256 = der(SEQUENCE, identifier("2a8648ce3d040302"));
  const name = der(SEQUENCE, der(0x31, der(SEQUENCE, identifier("550403"), der(0x0c, "localhost"))));
  const alternativeName = der(SEQUENCE, identifier("551d11"), der(0x04, der(SEQUENCE, der(0x82, "localhost"))));
  const day = 86_400_000;
  const body = der(
    SEQUENCE,
    der(0xa0, der(0x02, Buffer.of(2))),
    der(0x02, Buffer.of(1), randomBytes(15)),
    ecdsaWithSha256,
    name,
    der(SEQUENCE, time(new Date(Date.now() - day)), time(new Date(Date.now() + 30 * day))),
    name,
    publicKey.export({ type: "spki", format: "der" }),
    der(0xa3, der(SEQUENCE, alternativeName)),
  );
  return {
    key: privateKey.export({ type: "pkcs8", format: "pem" }).toString(),
    certificate: der(SEQUENCE, body, ecdsaWithSha256, der(0x03, Buffer.of(0), sign("sha256", body, privateKey))),
  };
}

export function toPem(certificate: Buffer): string {
  return `-----BEGIN CERTIFICATE-----\n${certificate.toString("base64")}\n-----END CERTIFICATE-----\n`;
}
