// Converts repositories that hold .tf.json files as a new user would: no flags, an empty cache. See docs/testing.md.
// Usage: json-corpus REPOSITORY...
import { basename } from "node:path";
import { cli, directory } from "../test/support/files.ts";

interface Printed {
  readonly severity: string;
  readonly code: string;
}

const repositories = process.argv.slice(2);
let passed = 0;
for (const repository of repositories) {
  const args = ["convert", repository, "--to", "hcl", "--verify", "--out", directory(), "--format", "json"];
  const { status, stderr } = cli(args, { env: { TERRAJSON_CACHE_DIR: directory() } });
  // Only codes are printed, since some public files hold real credentials.
  const codes = (stderr as string)
    .split("\n")
    .filter((line) => line.startsWith("{"))
    .map((line) => JSON.parse(line) as Printed)
    .flatMap(({ severity, code }) => (severity === "error" ? [code] : []));
  if (status === 0) passed++;
  console.log(`${status === 0 ? "pass" : "FAIL"} ${basename(repository)} ${[...new Set(codes)].join(" ")}`.trimEnd());
}
console.log(`${passed} of ${repositories.length} pass.`);
