// Builds the package when it is installed from a checkout or a git URL.
import { execSync } from "node:child_process";

// For `npm install --global GIT_URL`, which pre-commit runs, npm leaves out the dependencies that the build needs.
if (process.env.npm_config_global === "true")
  execSync("npm ci --global=false --prefix . --include=dev --ignore-scripts", { stdio: ["ignore", 2, 2] });
await import("./build.mjs");
