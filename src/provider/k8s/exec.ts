// Credential plugins, such as `aws eks get-token`.
import { execFile } from "node:child_process";
import { promisify } from "node:util";
import { parseDocument, stringAt } from "../../core/json/index.ts";
import { type BaseContext, ProviderError } from "../sdk/index.ts";
import type { Credentials } from "../shared/index.ts";

export interface Exec {
  readonly apiVersion: string;
  readonly command: string;
  readonly args: readonly string[];
  readonly env: Readonly<Record<string, string>>;
  readonly wantsCluster: boolean;
  /** What the cluster's entry holds for its plugin. */
  readonly clusterConfig?: unknown;
  readonly needsTerminal?: boolean;
  readonly installHint?: string | undefined;
}

export async function runExec(
  { apiVersion, command, args, env, wantsCluster, clusterConfig, needsTerminal, installHint }: Exec,
  cluster: object,
  context: BaseContext,
): Promise<Credentials> {
  const fail = (problem: string): never => {
    throw new ProviderError("The credential plugin failed", `${command} ${problem}`);
  };
  if (needsTerminal) fail('has the interactiveMode "Always", and a provider has no terminal to give it.');
  const spec = { interactive: false, ...(wantsCluster && { cluster: { ...cluster, config: clusterConfig } }) };
  const info = { apiVersion, kind: "ExecCredential", spec };
  const running = promisify(execFile)(command, args, {
    env: { ...process.env, ...env, KUBERNETES_EXEC_INFO: JSON.stringify(info) },
    signal: context.signal,
    timeout: 300_000,
  });
  running.child.stdin?.end();
  const { stdout } = await running.catch(({ code, signal }: { code?: unknown; signal?: unknown }) => {
    context.signal.throwIfAborted();
    if (code === "ENOENT") fail(`was not found.${installHint ? `\n\n${installHint}` : ""}`);
    // What it printed may hold a credential.
    return fail(`ended with ${code ?? signal}. Run it yourself to see why.`);
  });
  const { document } = parseDocument(stdout);
  const [token, cert, key, expiry] = ["token", "clientCertificateData", "clientKeyData", "expirationTimestamp"].map(
    (name) => stringAt(document, "status", name),
  );
  if (!token && !cert && !key) fail("printed no ExecCredential with a token or a certificate.");
  if (!cert !== !key) fail("printed a certificate without its key, or a key without its certificate.");
  if (stringAt(document, "apiVersion") !== apiVersion) fail(`did not answer in ${apiVersion}, which it was asked for.`);
  if (token) context.addSecret(token);
  return { authorization: token && `Bearer ${token}`, cert, key, expires: expiry ? Date.parse(expiry) : undefined };
}
