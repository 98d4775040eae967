// Builds the playground as a static folder and, without --build, serves it on the loopback address.
import { copyFileSync, mkdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { dirname, join, resolve } from "node:path";
import { parseArgs } from "node:util";
import { brotliDecompressSync, gzipSync } from "node:zlib";
import { build, context } from "esbuild";
import { packPath } from "../playground/pack-shelf.ts";
import { recodePack } from "../src/config/schema/index.ts";
import { bundledPacks } from "../src/files/schemas/index.ts";

const SITE = "playground/site";

/** Gives the library's messages the page's remedies in place of the command's. */
const pageRemedies = {
  name: "page-remedies",
  setup: ({ onResolve }) =>
    onResolve({ filter: /\/remedies\.ts$/ }, ({ path, resolveDir }) =>
      resolve(resolveDir, path) === resolve("src/config/schema/remedies.ts")
        ? { path: resolve("playground/remedies.ts") }
        : undefined,
    ),
};

function fail(message) {
  console.error(message);
  process.exit(2);
}

function readOptions() {
  try {
    return parseArgs({
      options: { build: { type: "boolean" }, port: { type: "string" }, out: { type: "string", default: SITE } },
    }).values;
  } catch (thrown) {
    return fail(`${thrown.message}\nUsage: npm run playground -- [--build] [--port N] [--out DIR]`);
  }
}

/** Serves a folder, and gives its address. Without a port, it takes a free one. */
async function serve(servedir, port) {
  if (port !== undefined && !(/^\d+$/.test(port) && Number(port) >= 1 && Number(port) <= 65535))
    fail(`--port takes a number from 1 to 65535, not "${port}".`);
  const server = await context({ logLevel: "silent" });
  try {
    const served = await server.serve({ host: "127.0.0.1", servedir, ...(port && { port: Number(port) }) });
    return `http://127.0.0.1:${served.port}/`;
  } catch (thrown) {
    return fail(
      `Cannot serve the playground: ${thrown.message}.\nChoose another --port, or leave it out for a free one.`,
    );
  }
}

const options = readOptions();
const { out } = options;
// This comes first, so that a second run that finds its port taken leaves the first one's site alone.
const address = options.build ? undefined : await serve(out, options.port);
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
  plugins: [pageRemedies],
  define: { BUNDLED_PACKS: JSON.stringify(listed) },
  logLevel: "warning",
});
copyFileSync("playground/index.html", join(out, "index.html"));

console.log(address ? `The playground is at ${address}` : `Built ${out}`);
