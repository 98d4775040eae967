import { existsSync, readdirSync, readFileSync } from "node:fs";
import { homedir } from "node:os";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { brotliDecompressSync } from "node:zlib";
import { DiagnosticError, error, locatePath } from "../diagnostics/index.ts";
import {
  type Catalog,
  compareVersions,
  decodePack,
  type ProviderSchema,
  readSchemaDocument,
  type Shelf,
} from "../schema/index.ts";
import { accessing, readSource } from "./read.ts";

const EXTENSION = ".pack";

/** A directory of packs, each at `ADDRESS/VERSION.pack`. */
export class PackDirectory implements Shelf {
  readonly root: string;
  private readonly listed = new Map<string, string[]>();
  private readonly opened = new Map<string, ProviderSchema>();

  constructor(root: string) {
    this.root = root;
  }

  path(address: string, version: string): string {
    return join(this.directory(address), version + EXTENSION);
  }

  versions(address: string): readonly string[] {
    const directory = this.directory(address);
    const names =
      this.listed.get(address) ?? (existsSync(directory) ? accessing(directory, () => readdirSync(directory)) : []);
    this.listed.set(address, names);
    return names.filter((name) => name.endsWith(EXTENSION)).map((name) => name.slice(0, -EXTENSION.length));
  }

  open(address: string, version: string): ProviderSchema {
    const path = this.path(address, version);
    const schema =
      this.opened.get(path) ??
      decodePack(
        accessing(path, () => readFileSync(path)),
        brotliDecompressSync,
        path,
      );
    this.opened.set(path, schema);
    return schema;
  }

  list(): { address: string; version: string }[] {
    const paths = existsSync(this.root)
      ? accessing(this.root, () => readdirSync(this.root, { recursive: true, encoding: "utf8" }))
      : [];
    return paths
      .filter((path) => path.endsWith(EXTENSION))
      .map((path) => path.slice(0, -EXTENSION.length).split(/[/\\]/))
      .map((steps) => ({ address: steps.slice(0, -1).join("/").replace("%3A", ":"), version: steps.at(-1) ?? "" }))
      .sort(
        (left, right) =>
          left.address.localeCompare(right.address, "en") || compareVersions(left.version, right.version),
      );
  }

  /** Windows allows no colon in a name, and a registry's address may have a port. */
  private directory(address: string): string {
    return join(this.root, address.replace(":", "%3A"));
  }
}

let bundled: PackDirectory | undefined;

export function bundledPacks(): PackDirectory {
  // This module is two levels below the package's root, in the source and in every bundle.
  bundled ??= new PackDirectory(fileURLToPath(new URL("../../packs", import.meta.url)));
  return bundled;
}

/** The cache that `schema pull` fills. */
export function cachedPacks(): PackDirectory {
  const { TERRAJSON_CACHE_DIR, XDG_CACHE_HOME, LOCALAPPDATA } = process.env;
  const root = TERRAJSON_CACHE_DIR || join(XDG_CACHE_HOME || LOCALAPPDATA || join(homedir(), ".cache"), "terrajson");
  return new PackDirectory(join(root, "schemas"));
}

/** The output of `terraform providers schema -json`: the path of a file, or the parsed document. */
export type SchemaInput = string | object;

export function openCatalog(schemas: readonly SchemaInput[] = []): Catalog {
  const given = schemas.flatMap((schema) => [
    ...(typeof schema === "string"
      ? readSchemaDocument(readJsonFile(schema), schema)
      : readSchemaDocument(schema, "<schema>")),
  ]);
  return { given: new Map(given), cache: cachedPacks(), bundled: bundledPacks() };
}

/** A schema holds no number that a double rounds, so the quickest parser will do. */
function readJsonFile(path: string): unknown {
  const { text } = readSource(path);
  try {
    return JSON.parse(text.replace(/^\ufeff/, ""));
  } catch {
    const detail = 'It is not JSON. Write the file with "terraform providers schema -json".';
    throw new DiagnosticError(error("schema/invalid", "Not a provider schema file", detail, locatePath(path)));
  }
}
