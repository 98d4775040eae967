import { parse as parseCsv } from "csv-parse/browser/esm/sync";
import { isDiagnosticError, MAX_DEPTH } from "../diagnostics/index.ts";
import { type JsonNode, parseJson } from "../json/index.ts";
import { parseNumber } from "../number/index.ts";
import {
  DYNAMIC,
  equalTypes,
  NULL,
  NUMBER,
  numberValue,
  printValueJson,
  STRING,
  stringValue,
  type Type,
  typeOf,
  unknownBecause,
  type Value,
} from "../value/index.ts";
import { fromBase64, toBase64, toBytes, toHex, toText } from "./bytes.ts";
import { type Builtin, define, giveUp, type Host, refuse, text, valued, variadic } from "./define.ts";
import { decodeYaml } from "./yaml-decode.ts";
import { encodeYaml } from "./yaml-encode.ts";

const encodable = valued(DYNAMIC, { takesNull: true });

export function jsonText(value: Value): string {
  try {
    return printValueJson(value);
  } catch (thrown) {
    if (!isDiagnosticError(thrown)) throw thrown;
    return refuse("JSON cannot hold infinity");
  }
}

function fromJson(node: JsonNode): Value {
  if (node.kind === "array") return { kind: "tuple", items: node.items.map(fromJson) };
  if (node.kind === "number") return numberValue(parseNumber(node.text) ?? giveUp("a number has too many digits"));
  if (node.kind !== "object")
    return node.kind === "null"
      ? NULL
      : node.kind === "string"
        ? stringValue(node.value.toWellFormed())
        : { kind: "bool", value: node.value };
  const entries = new Map<string, Value>();
  for (const member of node.members) {
    const [key, value] = [member.key.toWellFormed().normalize("NFC"), fromJson(member.value)];
    const earlier = entries.get(key);
    if (earlier && !equalTypes(typeOf(earlier), typeOf(value))) refuse("a key is repeated with another type");
    entries.set(key, value);
  }
  return { kind: "object", entries };
}

function decodeCsv(whole: string): Value {
  let rows: string[][];
  try {
    rows = parseCsv(whole.replace(/\r(?=\n|$)/g, ""), { skip_empty_lines: true, record_delimiter: "\n" });
  } catch (thrown) {
    return refuse(
      `line ${(thrown as { lines?: number }).lines ?? 1} is not valid CSV, or has another number of fields`,
    );
  }
  const [header = refuse("the text has no header line"), ...records] = rows;
  if (new Set(header).size < header.length) refuse("two columns have the same name");
  const element: Type = { kind: "object", attributes: new Map(header.map((name) => [name, STRING])) };
  return {
    kind: "list",
    element,
    items: records.map((record) => ({
      kind: "object",
      entries: new Map(header.map((name, at) => [name, stringValue(record[at] ?? "")])),
    })),
  };
}

const NAMESPACES = new Map(
  Object.entries({ dns: "10", url: "11", oid: "12", x500: "14" }).map(([name, part]) => [
    name,
    `6ba7b8${part}9dad11d180b400c04fd430c8`,
  ]),
);

function uuidV5(namespace: string, name: string, host: Host): string {
  const written = /^(?:urn:uuid:|\{)?([\da-f]{8}(?:-?[\da-f]{4}){3}-?[\da-f]{12})\}?$/i
    .exec(namespace)?.[1]
    ?.replaceAll("-", "");
  const hex = NAMESPACES.get(namespace) ?? written ?? refuse("the namespace is dns, url, oid, x500 or a UUID");
  const bytes = host.digest(
    "sha1",
    Uint8Array.from([...(hex.match(/../g) ?? []).map((pair) => Number.parseInt(pair, 16)), ...toBytes(name)]),
  );
  const stamped = bytes
    .subarray(0, 16)
    .map((byte, at) => (at === 6 ? (byte & 0x0f) | 0x50 : at === 8 ? (byte & 0x3f) | 0x80 : byte));
  return toHex(stamped).replace(/^(.{8})(.{4})(.{4})(.{4})/, "$1-$2-$3-$4-");
}

/** Each hash is there for a string and for a file. */
export const DIGESTS: readonly (readonly [
  name: string,
  algorithm: Parameters<Host["digest"]>[0],
  print: (bytes: Uint8Array) => string,
])[] = [
  ["md5", "md5", toHex],
  ["sha1", "sha1", toHex],
  ["sha256", "sha256", toHex],
  ["sha512", "sha512", toHex],
  ["base64sha256", "sha256", toBase64],
  ["base64sha512", "sha512", toBase64],
];

function supported(encoding: string, host: Host): string {
  return host.hasEncoding(encoding) ? encoding : giveUp("the encoding is not supported");
}

export function impure(name: string): Value {
  return unknownBecause(`${name} gives another result at each run`, STRING);
}

export const ENCODINGS: Readonly<Record<string, Builtin>> = {
  ...Object.fromEntries(
    DIGESTS.map(([name, algorithm, print]) => [
      name,
      define([text], STRING, (whole, { host }) => print(host.digest(algorithm, toBytes(whole)))),
    ]),
  ),
  base64decode: define([text], STRING, (whole) => toText(fromBase64(whole))),
  base64encode: define([text], STRING, (whole) => toBase64(toBytes(whole))),
  base64gzip: define([text], STRING, () =>
    unknownBecause("the bytes of base64gzip depend on the engine's compressor", STRING),
  ),
  bcrypt: variadic([text], valued(NUMBER), STRING, (_, costs) =>
    costs.length > 1 ? refuse("it takes at most 2") : impure("bcrypt"),
  ),
  csvdecode: define([text], DYNAMIC, decodeCsv),
  jsondecode: define([text], DYNAMIC, (whole) => {
    const { root, diagnostics } = parseJson(whole);
    if (diagnostics[0]?.code === "input/too-deep") giveUp(`it nests deeper than ${MAX_DEPTH} levels`);
    return root && !whole.startsWith("\ufeff")
      ? fromJson(root)
      : refuse(diagnostics[0]?.summary ?? "JSON has no byte order mark");
  }),
  jsonencode: define([encodable], STRING, jsonText),
  rsadecrypt: define([text, text], STRING, (secret, key, { host }) =>
    key.includes("BEGIN OPENSSH")
      ? unknownBecause("rsadecrypt is given a key in OpenSSH's format", STRING)
      : toText(host.decryptRsa(fromBase64(secret), key) ?? refuse("the key does not decrypt it")),
  ),
  textdecodebase64: define([text, text], STRING, (whole, encoding, { host }) => {
    const decoded = host.decodeText(fromBase64(whole), supported(encoding, host));
    return decoded === undefined || decoded.includes("\ufffd") ? refuse("the bytes are not in that encoding") : decoded;
  }),
  textencodebase64: define([text, text], STRING, (whole, encoding, { host }) =>
    toBase64(host.encodeText(whole, supported(encoding, host)) ?? refuse("the encoding lacks a character")),
  ),
  urlencode: define([text], STRING, (whole) =>
    encodeURIComponent(whole).replace(/%20|[!'()*]/g, (each) =>
      each === "%20" ? "+" : `%${each.charCodeAt(0).toString(16).toUpperCase()}`,
    ),
  ),
  uuid: define([], STRING, () => impure("uuid")),
  uuidv5: define([text, text], STRING, (namespace, name, { host }) => uuidV5(namespace, name, host)),
  yamldecode: define([text], DYNAMIC, (whole, { run }) => decodeYaml(whole, run)),
  yamlencode: define([encodable], STRING, encodeYaml),
};

export const TOFU_ENCODINGS: Readonly<Record<string, Builtin>> = {
  base64gunzip: define([text], STRING, (whole, { host }) =>
    toText(host.gunzip(fromBase64(whole)) ?? refuse("the bytes are not gzip")),
  ),
  urldecode: define([text], STRING, (whole) => {
    try {
      return decodeURIComponent(whole.replaceAll("+", " "));
    } catch {
      return refuse("it has an invalid escape");
    }
  }),
};
