// OpenTofu's encrypted plans: AES-GCM, with a key that PBKDF2 derives from a passphrase.
import { type CipherGCMTypes, createDecipheriv, pbkdf2Sync } from "node:crypto";
import { DiagnosticError, error, locatePath } from "../../core/diagnostics/index.ts";
import { type Json, memberOf, membersOf, parseDocument, stringAt } from "../../core/json/index.ts";
import { MAX_EXPANDED } from "./archive.ts";

/** OpenTofu's default is 600,000. */
const MAX_ITERATIONS = 20_000_000;
const NONCE = 12;
const TAG = 16;

export function isEncrypted(bytes: Uint8Array): boolean {
  const start = Buffer.from(bytes.subarray(0, 65_536)).toString("latin1");
  return /^\s*\{\s*"(?:meta|encrypted_data|encryption_version)"/.test(start) && start.includes('"encrypted_data"');
}

export function decrypt(bytes: Uint8Array, passphrase: string | undefined, name: string): Buffer {
  const fail = (summary: string, detail: string): never => {
    throw new DiagnosticError(error("plan/encrypted", summary, detail, locatePath(name)));
  };
  const { document } = parseDocument(Buffer.from(bytes).toString(), { maxSize: MAX_EXPANDED });
  const data = Buffer.from(stringAt(document, "encrypted_data") ?? "", "base64");
  if (data.length < NONCE + TAG) fail("The encrypted plan is corrupt", "The file is probably cut short.");
  if (stringAt(document, "encryption_version") !== "v0")
    fail("Unknown version of encryption", 'Use "tofu show -json".');
  // A key provider's entry may have any name, so it is known by its fields.
  const derivations = membersOf(memberOf(document, "meta"))
    .slice(0, 8)
    .map(({ value }) => parseDocument(Buffer.from(stringAt(value) ?? "", "base64").toString()).document)
    .filter((each) => memberOf(each, "iterations"));
  if (derivations.length === 0)
    fail(
      "The plan is not encrypted with a passphrase",
      'Only the key provider pbkdf2 is supported. Use "tofu show -json".',
    );
  if (!passphrase) return fail("The plan is encrypted", "Set TERRAJSON_PLAN_PASSPHRASE to its passphrase.");
  for (const derivation of derivations) {
    const number = (node: Json | undefined): number => Number(node?.kind === "number" ? node.text : Number.NaN);
    const [iterations, length] = [
      number(memberOf(derivation, "iterations")),
      number(memberOf(derivation, "key_length")),
    ];
    const hash = stringAt(derivation, "hash_function") ?? "";
    if (
      !(Number.isInteger(iterations) && iterations > 0 && iterations <= MAX_ITERATIONS) ||
      ![16, 24, 32].includes(length) ||
      !["sha256", "sha512"].includes(hash)
    )
      fail(
        "Unsupported encryption settings",
        `It takes AES, SHA-256 or SHA-512, and at most ${MAX_ITERATIONS} iterations.`,
      );
    const key = pbkdf2Sync(
      passphrase,
      Buffer.from(stringAt(derivation, "salt") ?? "", "base64"),
      iterations,
      length,
      hash,
    );
    const decipher = createDecipheriv(
      `aes-${length * 8}-gcm` as CipherGCMTypes,
      key,
      data.subarray(0, NONCE),
    ).setAuthTag(data.subarray(-TAG));
    try {
      return Buffer.concat([decipher.update(data.subarray(NONCE, -TAG)), decipher.final()]);
    } catch {
      // Another key provider may be the one that was used.
    }
  }
  return fail(
    "Wrong passphrase",
    "The passphrase in TERRAJSON_PLAN_PASSPHRASE does not open the plan, or the file was altered.",
  );
}
