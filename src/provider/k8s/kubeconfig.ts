// The cluster and the user of one context of a kubeconfig.
import { existsSync } from "node:fs";
import { homedir } from "node:os";
import { delimiter, dirname, join, resolve } from "node:path";
import { ProviderError } from "../sdk/index.ts";
import { readSetting } from "../shared/index.ts";
import type { Exec } from "./exec.ts";

/** How to reach a cluster, and as whom. Certificates and keys are PEM text. */
export interface Access {
  readonly host?: string | undefined;
  readonly ca?: string | undefined;
  readonly serverName?: string | undefined;
  readonly insecure?: boolean | undefined;
  readonly proxy?: string | undefined;
  readonly token?: string | undefined;
  readonly tokenFile?: string | undefined;
  readonly cert?: string | undefined;
  readonly key?: string | undefined;
  readonly exec?: Exec | undefined;
  readonly impersonated?: string | undefined;
}

/** One entry of a file, whose relative paths start from that file's directory. */
interface Entry {
  readonly values: Readonly<Record<string, unknown>>;
  readonly directory: string;
}

function refuse(detail: string): never {
  throw new ProviderError("Invalid kubeconfig", detail);
}

function record(value: unknown): Readonly<Record<string, unknown>> {
  return typeof value === "object" && value !== null ? (value as Record<string, unknown>) : {};
}

function list(value: unknown): readonly unknown[] {
  return Array.isArray(value) ? value : [];
}

function text({ values }: Pick<Entry, "values">, key: string): string | undefined {
  return typeof values[key] === "string" && values[key] !== "" ? values[key] : undefined;
}

/** A kubeconfig is YAML 1.1, which has several words for true. */
function flag(entry: Entry, key: string): boolean {
  return /^(?:true|yes|y|on)$/i.test(text(entry, key) ?? "");
}

function isEmpty(value: unknown): boolean {
  return Object.keys(value ?? "").length === 0;
}

function pem(entry: Entry, key: string): string | undefined {
  const [data, path] = [text(entry, `${key}-data`), text(entry, key)];
  return data ? Buffer.from(data, "base64").toString() : path && readSetting(resolve(entry.directory, path), key);
}

/** Unless `isTyped`, every scalar but null stays text, so that a token or a name of digits is not rounded. */
async function readFiles(given: string | undefined, isTyped: boolean): Promise<Entry[]> {
  // As kubectl does, this passes over the missing files of a list.
  const paths = given
    ? [given]
    : (process.env.KUBECONFIG || join(homedir(), ".kube", "config"))
        .split(delimiter)
        .filter((path) => existsSync(path));
  if (paths.length === 0) refuse("There is none. Give config_path or host, or set KUBECONFIG.");
  const { parseDocument } = await import("yaml");
  return paths.map((path) => {
    const document = parseDocument(readSetting(path, "config_path"), {
      merge: true,
      ...(!isTyped && { schema: "failsafe", customTags: ["null"] }),
    });
    const [problem] = document.errors;
    if (problem) refuse(`${path}:${problem.linePos?.[0].line}: it is not valid YAML.`);
    return { values: record(document.toJS()), directory: dirname(resolve(path.replace(/^~(?=\/)/, () => homedir()))) };
  });
}

/** Of several files, the first to give a name or a current context wins. */
export async function readKubeconfig(path: string | undefined, contextName: string | undefined): Promise<Access> {
  const files = await readFiles(path, false);
  const entriesOf = (kind: string, from: readonly Entry[]): { named: Entry["values"]; directory: string }[] =>
    from.flatMap(({ values, directory }) =>
      list(values[`${kind}s`]).map((each) => ({ named: record(each), directory })),
    );
  const find = (kind: "context" | "cluster" | "user", name: string, from: readonly Entry[] = files): Entry => {
    const at = entriesOf(kind, files).findIndex(({ named }) => named.name === name);
    const { named, directory } = entriesOf(kind, from)[at] ?? refuse(`It has no ${kind} "${name}".`);
    return { values: record(named[kind]), directory };
  };
  const current = contextName ?? files.map((file) => text(file, "current-context")).find(Boolean);
  const context = find("context", current ?? refuse("It has no current context. Give config_context."));
  const clusterName = text(context, "cluster") ?? "";
  const cluster = find("cluster", clusterName);
  const userName = text(context, "user");
  const user = userName ? find("user", userName) : { values: {}, directory: "" };
  // To go on without one of these would be to act as someone else.
  const unsupported = ["auth-provider", "username", "password", "as-groups", "as-uid", "as-user-extra"].find(
    (key) => !isEmpty(user.values[key]),
  );
  if (unsupported)
    refuse(`The user's "${unsupported}" is not supported. Use a token, a client certificate or an exec plugin.`);
  const tokenFile = text(user, "tokenFile");
  const exec = user.values.exec ? readExec({ ...user, values: record(user.values.exec) }) : undefined;
  const extension = exec?.wantsCluster
    ? list(find("cluster", clusterName, await readFiles(path, true)).values.extensions)
        .map(record)
        .find(({ name }) => name === "client.authentication.k8s.io/exec")
    : undefined;
  return {
    host: text(cluster, "server"),
    ca: pem(cluster, "certificate-authority"),
    serverName: text(cluster, "tls-server-name"),
    insecure: flag(cluster, "insecure-skip-tls-verify"),
    proxy: text(cluster, "proxy-url"),
    token: text(user, "token"),
    tokenFile: tokenFile && resolve(user.directory, tokenFile),
    cert: pem(user, "client-certificate"),
    key: pem(user, "client-key"),
    exec: exec && { ...exec, clusterConfig: extension?.extension },
    impersonated: text(user, "as"),
  };
}

function readExec(entry: Entry): Exec {
  const command = text(entry, "command") ?? refuse("Its exec plugin has no command.");
  return {
    apiVersion: text(entry, "apiVersion") ?? refuse("Its exec plugin has no apiVersion."),
    command: command.includes("/") ? resolve(entry.directory, command) : command,
    args: list(entry.values.args).map((each) => String(each ?? "")),
    env: Object.fromEntries(
      list(entry.values.env).map((each) => [String(record(each).name), String(record(each).value ?? "")]),
    ),
    wantsCluster: flag(entry, "provideClusterInfo"),
    needsTerminal: text(entry, "interactiveMode") === "Always",
    installHint: text(entry, "installHint"),
  };
}
