import { existsSync, readdirSync, readFileSync } from "node:fs";
import { homedir } from "node:os";
import { join, sep } from "node:path";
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
class PackDirectory implements Shelf {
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
    let versions = this.listed.get(address);
    if (!versions) {
      const directory = this.directory(address);
      const names = existsSync(directory) ? accessing(directory, () => readdirSync(directory)) : [];
      versions = names.filter((name) => name.endsWith(EXTENSION)).map((name) => name.slice(0, -EXTENSION.length));
      this.listed.set(address, versions);
    }
    return versions;
  }

  open(address: string, version: string): ProviderSchema {
    let schema = this.opened.get(`${address} ${version}`);
    if (!schema) {
      const path = this.path(address, version);
      schema = decodePack(
        accessing(path, () => readFileSync(path)),
        brotliDecompressSync,
        path,
      );
      this.opened.set(`${address} ${version}`, schema);
    }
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
    return this.root + sep + address.replace(":", "%3A");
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
  const root = TERRAJSON_CACHE_DIR || `${XDG_CACHE_HOME || LOCALAPPDATA || `${homedir()}${sep}.cache`}${sep}terrajson`;
  return new PackDirectory(`${root}${sep}schemas`);
}

/** Many files name no provider, and need not look for the cache. */
class LazyCache implements Shelf {
  private packs: PackDirectory | undefined;

  versions(address: string): readonly string[] {
    this.packs ??= cachedPacks();
    return this.packs.versions(address);
  }

  open(address: string, version: string): ProviderSchema {
    return (this.packs ?? cachedPacks()).open(address, version);
  }
}

/** The output of `terraform providers schema -json`: the path of a file, or the parsed document. */
export type SchemaInput = string | object;

export function openCatalog(schemas: readonly SchemaInput[] = []): Catalog {
  const given = schemas.flatMap((schema) => [
    ...(typeof schema === "string"
      ? readSchemaDocument(readJsonFile(schema), schema)
      : readSchemaDocument(schema, "<schema>")),
  ]);
  return { given: new Map(given), cache: new LazyCache(), bundled: bundledPacks() };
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
