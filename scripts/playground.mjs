// Builds the playground as a static folder and, without --build, serves it on the loopback address.
import { copyFileSync, mkdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { parseArgs } from "node:util";
import { brotliDecompressSync, gzipSync } from "node:zlib";
import { build, context } from "esbuild";
import { packPath } from "../playground/pack-shelf.ts";
import { recodePack } from "../src/config/schema/index.ts";
import { bundledPacks } from "../src/files/schemas/index.ts";

const SITE = "playground/site";

const { values } = parseArgs({
  options: { build: { type: "boolean" }, port: { type: "string" }, out: { type: "string", default: SITE } },
});
const { out } = values;
// A folder that the user named may hold other things.
if (out === SITE) rmSync(out, { recursive: true, force: true });

// Every browser can undo gzip, but not every one Brotli.
const packs = bundledPacks();
const listed = packs.list();
for (const { address, version } of listed) {
  const path = join(out, packPath({ address, version }));
  mkdirSync(dirname(path), { recursive: true });
  writeFileSync(path, gzipSync(recodePack(readFileSync(packs.path(address, version)), brotliDecompressSync)));
}

await build({
  entryPoints: ["playground/main.ts", "playground/style.css"],
  outdir: out,
  bundle: true,
  minify: true,
  format: "esm",
  target: "es2023",
  define: { BUNDLED_PACKS: JSON.stringify(listed) },
  logLevel: "warning",
});
copyFileSync("playground/index.html", join(out, "index.html"));

if (values.build) console.log(`Built ${out}`);
else {
  const server = await context({ logLevel: "silent" });
  const { port } = await server.serve({
    host: "127.0.0.1",
    servedir: out,
    ...(values.port && { port: Number(values.port) }),
  });
  console.log(`The playground is at http://127.0.0.1:${port}/`);
}
