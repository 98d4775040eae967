// The process of a plugin: its socket, the handshake, and its end.

import { X509Certificate } from "node:crypto";
import { once, setMaxListeners } from "node:events";
import { mkdtempSync, rmSync, writeSync } from "node:fs";
import { createServer, type Http2Server } from "node:http2";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { createServer as createTlsServer, type Server } from "node:tls";
import { connectNodeAdapter } from "@connectrpc/connect-node";
import { GRPCController } from "../../generated/controller_pb.ts";
import { Provider as Protocol } from "../../generated/provider_pb.ts";
import { createCertificate, toPem } from "./certificate.ts";
import { current, Operation, type Session, writeLog } from "./operation.ts";
import { createService, type Registry } from "./service.ts";

/** A socket's path has room for about 100 bytes, of which the name takes 30. */
const LONGEST_DIRECTORY = 70;

export async function serve(registry: Registry): Promise<void> {
  const {
    TF_PLUGIN_MAGIC_COOKIE,
    PLUGIN_CLIENT_CERT,
    PLUGIN_PROTOCOL_VERSIONS = "6",
    PLUGIN_UNIX_SOCKET_DIR,
  } = process.env;
  const debugged = process.argv[2] === "--debug" ? process.argv[3] : undefined;
  if (!debugged && !(TF_PLUGIN_MAGIC_COOKIE && PLUGIN_PROTOCOL_VERSIONS.split(",").includes("6"))) {
    process.stderr.write(
      "This is a provider, which Terraform 1.0 or later, or OpenTofu, starts.\nTo run it yourself, add --debug and its source address.\n",
    );
    process.exit(1);
  }
  const session: Session = { stop: new AbortController(), secrets: new Set() };
  // Each request in flight listens for the stop.
  setMaxListeners(0);
  const handler = connectNodeAdapter({
    connect: false,
    grpcWeb: false,
    acceptCompression: [],
    routes: (router) =>
      router.service(Protocol, createService(registry, session)).service(GRPCController, {
        shutdown: () => {
          // The answer must leave first.
          if (!debugged) setTimeout(() => process.exit(), 1);
          return {};
        },
      }),
  });
  // In megabytes. The default of 10 stalls a few large values in parallel.
  const http = createServer({ maxSessionMemory: 4096 }, handler);
  const secured = PLUGIN_CLIENT_CERT && !debugged ? secure(http, PLUGIN_CLIENT_CERT) : undefined;
  const server = secured?.server ?? http;

  const parent = PLUGIN_UNIX_SOCKET_DIR || tmpdir();
  const directory = mkdtempSync(join(Buffer.byteLength(parent) > LONGEST_DIRECTORY ? "/tmp" : parent, "terrajson-"));
  const socket = join(directory, "socket");
  process.on("exit", () => rmSync(directory, { recursive: true, force: true }));
  await once(server.listen(socket), "listening");

  const blame = (thrown: unknown): void => (current.getStore() ?? new Operation(session)).interrupt(thrown);
  process.on("uncaughtException", blame).on("unhandledRejection", blame);
  process.stderr.on("error", () => {});
  if (debugged) {
    const reattach = {
      [debugged]: {
        Protocol: "grpc",
        ProtocolVersion: 6,
        Pid: process.pid,
        Test: true,
        Addr: { Network: "unix", String: socket },
      },
    };
    writeSync(1, `export TF_REATTACH_PROVIDERS='${JSON.stringify(reattach).replaceAll("'", "\\u0027")}'\n`);
    process.on("SIGINT", () => process.exit()).on("SIGTERM", () => process.exit());
    return;
  }
  // The engine cannot parse the padding of base64.
  writeSync(1, `1|6|unix|${socket}|grpc|${secured?.certificate.toString("base64").replace(/=+$/, "") ?? ""}\n`);
  process.stdout.write = (chunk: string | Uint8Array): boolean => {
    writeLog(
      "info",
      (current.getStore() ?? new Operation(session)).concealAll(Buffer.from(chunk).toString().trimEnd()),
    );
    return true;
  };
  // A signal to the whole process group reaches the engine too, which asks for a stop and then saves what was finished.
  process.on("SIGINT", () => {}).on("SIGTERM", () => session.stop.abort());
  // An engine that is killed says nothing.
  const engine = process.ppid;
  setInterval(() => process.ppid !== engine && process.exit(), 2000).unref();
}

/** Mutual TLS that admits the engine's one certificate. Naming it as an authority would make Node load all the public ones too. */
function secure(http: Http2Server, engineCertificate: string): { server: Server; certificate: Buffer } {
  const { key, certificate } = createCertificate();
  const admitted = new X509Certificate(engineCertificate).raw;
  const options = {
    key,
    cert: toPem(certificate),
    ca: [],
    requestCert: true,
    rejectUnauthorized: false,
    ALPNProtocols: ["h2"],
  };
  const server = createTlsServer(options, (socket) =>
    socket.getPeerX509Certificate()?.raw.equals(admitted) ? http.emit("connection", socket) : socket.destroy(),
  );
  return { server, certificate };
}
