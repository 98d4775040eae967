// Bundles the library and the command into dist/.
import { execFileSync } from "node:child_process";
import { rmSync } from "node:fs";
import { build } from "esbuild";

const common = { bundle: true, platform: "node", target: "node20.19", packages: "external", logLevel: "warning" };

rmSync("dist", { recursive: true, force: true });
await build({
  ...common,
  format: "esm",
  splitting: true,
  entryPoints: ["src/index.ts", "src/hcl2json.ts"],
  outdir: "dist/lib",
});
// On its own, so that it shares no chunk with code that needs Node.
await build({ ...common, format: "esm", platform: "neutral", entryPoints: ["src/hcl.ts"], outdir: "dist/lib" });
// One CommonJS file starts sooner than any ES module can.
await build({
  ...common,
  format: "cjs",
  packages: "bundle",
  minify: true,
  entryPoints: ["src/cli/main.ts"],
  outfile: "dist/bin/terrajson.cjs",
  define: { "import.meta.url": "bundleUrl" },
  banner: { js: '#!/usr/bin/env node\nconst bundleUrl = require("node:url").pathToFileURL(__filename);' },
});
execFileSync(process.execPath, ["node_modules/typescript/bin/tsc"], { stdio: "inherit" });
