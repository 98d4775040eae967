import { inert } from "../core/diagnostics/index.ts";
import { quote } from "../core/hcl/index.ts";
import { buildProvider, type Installed, installProvider, requirement } from "../provider/install/index.ts";
import { EXIT, type ExitCode, printResult, STDERR, write } from "./output.ts";

function announce(installed: Installed, isImplied: boolean): ExitCode {
  const { source, mirror, executable } = installed;
  const lines = [
    `Wrote ${executable}`,
    "It needs node on the PATH. After a rebuild, remove its entry from .terraform.lock.hcl and run init again.",
  ];
  if (!isImplied || process.env.TF_CLI_CONFIG_FILE)
    lines.push(
      "Pass the mirror to init with -plugin-dir, or name it in the engine's CLI configuration:",
      "  provider_installation {",
      "    filesystem_mirror {",
      `      path    = ${quote(mirror)}`,
      `      include = ["${source}"]`,
      "    }",
      `    direct { exclude = ["${source}"] }`,
      "  }",
    );
  write(STDERR, `${lines.map(inert).join("\n")}\n\n`);
  printResult(requirement(installed));
  return EXIT.done;
}

export function runProviderInstall(name: string, { dir }: { readonly dir?: string }): ExitCode {
  return announce(installProvider(name, dir), dir === undefined);
}

export async function runProviderBuild(
  entry: string,
  { source, version, dir }: { readonly source: string; readonly version: string; readonly dir?: string },
): Promise<ExitCode> {
  return announce(await buildProvider(entry, { source, version, mirror: dir }), dir === undefined);
}
