// Bundles the library and the command into dist/.
import { execFileSync } from "node:child_process";
import { rmSync } from "node:fs";
import { build } from "esbuild";

const common = {
  bundle: true,
  platform: "node",
  target: "node20.19",
  packages: "external",
  format: "esm",
  splitting: true,
  logLevel: "warning",
};

rmSync("dist", { recursive: true, force: true });
await build({ ...common, entryPoints: { index: "src/index.ts" }, outdir: "dist/lib" });
await build({
  ...common,
  entryPoints: { terrajson: "src/cli/main.ts" },
  outdir: "dist/bin",
  banner: { js: "#!/usr/bin/env node" },
});
execFileSync(process.execPath, ["node_modules/typescript/bin/tsc"], { stdio: "inherit" });
