// Writes packs/ from the real providers: npm run packs -- [ADDRESS...]. To bundle another provider or version, change the list.
import { execFileSync } from "node:child_process";
import { mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { brotliCompressSync } from "node:zlib";
import { BUILT_IN, encodePack, readSchemaDocument } from "../src/schema/index.ts";
import { bundledPacks, installProvider } from "../src/workspace/index.ts";
import { ENGINE_PACKAGES, install } from "./conda.ts";

const OWN = "terrajson.local/terrajson/";
const { version: ownVersion } = JSON.parse(readFileSync(new URL("../package.json", import.meta.url), "utf8")) as {
  version: string;
};

const VERSIONS: Record<string, readonly string[]> = {
  "hashicorp/archive": ["2.8.0"],
  "hashicorp/aws": ["5.100.0", "6.46.0"],
  "hashicorp/azuread": ["3.8.0"],
  "hashicorp/azurerm": ["3.62.1", "4.74.0"],
  "hashicorp/cloudinit": ["2.4.0"],
  "hashicorp/external": ["2.4.0"],
  "hashicorp/google": ["6.49.2", "7.33.0"],
  "hashicorp/helm": ["2.17.0", "3.1.2"],
  "hashicorp/http": ["3.6.0"],
  "hashicorp/kubernetes": ["2.38.0", "3.1.0"],
  "hashicorp/local": ["2.9.0"],
  "hashicorp/null": ["3.3.0"],
  "hashicorp/random": ["3.9.0"],
  "hashicorp/time": ["0.14.0"],
  "hashicorp/tls": ["4.3.0"],
  "hashicorp/vault": ["5.9.0"],
  "kreuzwerker/docker": ["4.2.0"],
  // Not restapi: which of its attributes are sensitive depends on the environment that a plan was made in.
  [`${OWN}k8s`]: [ownVersion],
  [BUILT_IN]: ["1.15.5"],
};

const terraform = join(install("engines", ENGINE_PACKAGES), "bin", "terraform");
const packs = bundledPacks();

/** A provider's source address, and the directory in which `init` finds it. */
function provide(address: string, name: string, version: string, scratch: string): [source: string, plugins: string] {
  if (address === BUILT_IN) return [address, scratch];
  if (address.startsWith(OWN)) return [address, installProvider(name, join(scratch, "plugins")).mirror];
  // conda-forge files every provider under hashicorp.
  return [
    `hashicorp/${name}`,
    join(install(`${name}-${version}`, [`terraform-provider-${name}=${version}`]), "plugins"),
  ];
}

function dumpSchema(address: string, version: string): unknown {
  const name = address.split("/").at(-1) as string;
  const scratch = mkdtempSync(join(tmpdir(), "terrajson-pack-"));
  try {
    const [source, plugins] = provide(address, name, version, scratch);
    writeFileSync(
      join(scratch, "main.tf.json"),
      JSON.stringify({ terraform: { required_providers: { [name]: { source } } } }),
    );
    writeFileSync(join(scratch, "cli.tfrc"), "");
    const env = { ...process.env, TF_CLI_CONFIG_FILE: join(scratch, "cli.tfrc"), CHECKPOINT_DISABLE: "1" };
    const run = (...args: string[]): string =>
      execFileSync(terraform, args, { cwd: scratch, env, encoding: "utf8", maxBuffer: 2 ** 28 });
    run("init", `-plugin-dir=${plugins}`);
    return JSON.parse(run("providers", "schema", "-json"));
  } finally {
    rmSync(scratch, { recursive: true });
  }
}

const wanted = process.argv.slice(2);
if (wanted.length === 0) rmSync(packs.root, { recursive: true, force: true });
for (const address of wanted.length > 0 ? wanted : Object.keys(VERSIONS)) {
  const versions = VERSIONS[address];
  if (!versions) throw new Error(`${address} is not in the list.`);
  rmSync(join(packs.root, address), { recursive: true, force: true });
  for (const version of versions) {
    const [schema] = readSchemaDocument(dumpSchema(address, version), address).values();
    if (!schema) throw new Error(`The engine listed no schema for ${address}.`);
    const pack = encodePack(schema, brotliCompressSync);
    mkdirSync(dirname(packs.path(address, version)), { recursive: true });
    writeFileSync(packs.path(address, version), pack);
    console.error(`${address} ${version}: ${pack.length} bytes`);
  }
}
