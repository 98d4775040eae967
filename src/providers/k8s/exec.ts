// Credential plugins, such as `aws eks get-token`.
import { execFile } from "node:child_process";
import { promisify } from "node:util";
import { parseDocument, stringAt } from "../../json/index.ts";
import { type BaseContext, ProviderError } from "../../provider/index.ts";
import type { Credentials } from "../shared/index.ts";

export interface Exec {
  readonly apiVersion: string;
  readonly command: string;
  readonly args: readonly string[];
  readonly env: Readonly<Record<string, string>>;
  readonly wantsCluster: boolean;
}

export async function runExec(
  { apiVersion, command, args, env, wantsCluster }: Exec,
  cluster: object,
  context: BaseContext,
): Promise<Credentials> {
  const info = { apiVersion, kind: "ExecCredential", spec: { interactive: false, ...(wantsCluster && { cluster }) } };
  const running = promisify(execFile)(command, args, {
    env: { ...process.env, ...env, KUBERNETES_EXEC_INFO: JSON.stringify(info) },
    signal: context.signal,
    timeout: 300_000,
  });
  running.child.stdin?.end();
  const { stdout } = await running.catch(({ code, signal }: { code?: unknown; signal?: unknown }) => {
    context.signal.throwIfAborted();
    // What it printed may hold a credential.
    const cause = code === "ENOENT" ? "was not found" : `ended with ${code ?? signal}. Run it yourself to see why`;
    throw new ProviderError("The credential plugin failed", `${command} ${cause}.`);
  });
  const { document } = parseDocument(stdout);
  const [token, cert, key, expiry] = ["token", "clientCertificateData", "clientKeyData", "expirationTimestamp"].map(
    (name) => stringAt(document, "status", name),
  );
  if (!token && !(cert && key))
    throw new ProviderError(
      "The credential plugin failed",
      `${command} printed no ExecCredential with a token or a certificate.`,
    );
  if (token) context.addSecret(token);
  return { authorization: token && `Bearer ${token}`, cert, key, expires: expiry ? Date.parse(expiry) : undefined };
}
