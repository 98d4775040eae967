// One exchange over a connection, with TLS, proxies and a time limit.
import type { Dispatcher } from "undici";
import { MAX_SIZE } from "../../core/diagnostics/index.ts";

export interface Tls {
  readonly ca?: string | undefined;
  readonly cert?: string | undefined;
  readonly key?: string | undefined;
  readonly servername?: string | undefined;
  readonly rejectUnauthorized: boolean;
}

export interface Reply {
  readonly status: number;
  readonly headers: Readonly<Record<string, string | string[] | undefined>>;
  readonly text: string;
}

/** Nothing was sent, so even a POST may be tried again. */
const BEFORE_SENDING = /^(?:ECONNREFUSED|ENOTFOUND|EAI_AGAIN|EHOSTUNREACH|ENETUNREACH|UND_ERR_CONNECT_TIMEOUT)$/;
/** Nothing was sent, and another try would end the same way. */
const PERMANENT = /CERT|SELF_SIGNED|UNABLE_TO|^ERR_(?:TLS|OSSL|SSL_WRONG)|UND_ERR_INVALID_ARG/;

export interface Failure {
  readonly code: string;
  readonly kind: "unsent" | "permanent" | "uncertain";
}

export function failureOf({ code, name, syscall }: NodeJS.ErrnoException): Failure {
  // Only the code is told: a message may quote a header.
  const text = typeof code === "string" ? code : name;
  // A host can also become unreachable while its connection is in use.
  const isUnsent = BEFORE_SENDING.test(text) && syscall !== "read" && syscall !== "write";
  return { code: text, kind: isUnsent ? "unsent" : PERMANENT.test(text) ? "permanent" : "uncertain" };
}

export class Transport {
  private readonly dispatchers = new Map<string, Dispatcher>();
  private readonly proxy: string | undefined;

  /** Without a proxy, the usual variables of the environment name one. */
  constructor(proxy: string | undefined) {
    this.proxy = proxy;
  }

  async send(
    url: URL,
    options: { method: string; headers: Record<string, string>; body: string | null; signal: AbortSignal },
    tls: Tls,
  ): Promise<Reply | Failure> {
    try {
      const dispatcher = await this.dispatcher(url, tls);
      const { statusCode, headers, body } = await dispatcher.request({
        ...options,
        origin: url.origin,
        path: url.pathname + url.search,
      });
      return { status: statusCode, headers, text: await body.text() };
    } catch (thrown) {
      return failureOf(thrown as NodeJS.ErrnoException);
    }
  }

  private async dispatcher({ hostname }: URL, tls: Tls): Promise<Dispatcher> {
    // As in the engine itself, the environment's proxy is not for this machine.
    const isLocal = /^(?:localhost|127\.[\d.]+|\[::1\])$/.test(hostname);
    const { Agent, EnvHttpProxyAgent, ProxyAgent } = await import("undici");
    const key = JSON.stringify([isLocal, tls]);
    let dispatcher = this.dispatchers.get(key);
    if (!dispatcher) {
      const connect = Object.fromEntries(Object.entries(tls).filter(([, value]) => value !== undefined));
      const options = { connect, maxResponseSize: MAX_SIZE, headersTimeout: 0, bodyTimeout: 0 };
      const proxied = { ...options, requestTls: connect, proxyTunnel: false };
      dispatcher = this.proxy
        ? new ProxyAgent({ ...proxied, uri: this.proxy })
        : isLocal
          ? new Agent(options)
          : new EnvHttpProxyAgent(proxied);
      this.dispatchers.set(key, dispatcher);
    }
    return dispatcher;
  }
}
