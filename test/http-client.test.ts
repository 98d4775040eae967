import assert from "node:assert/strict";
import { createServer } from "node:http";
import { createServer as createTlsServer } from "node:https";
import { text } from "node:stream/consumers";
import { test } from "node:test";
import { parseDocument, printDocument } from "../src/core/json/index.ts";
import { applyPatch } from "../src/provider/restapi/json-patch.ts";
import { configure, SETTINGS } from "../src/provider/restapi/settings.ts";
import { failureOf } from "../src/provider/shared/transport.ts";
import { selfSigned } from "./support/cluster.ts";
import { directory } from "./support/files.ts";
import { listen } from "./support/providers.ts";

const context = { signal: new AbortController().signal, log() {}, addSecret() {}, conceal: (each) => each };
const NONE = Object.fromEntries(Object.keys(SETTINGS).map((name) => [name, null]));

async function client(settings) {
  const { http } = await configure({ ...NONE, ...settings }, context);
  return (method, path, body) => http.request({ method, path, body, isRead: method === "GET" }, context);
}

/** A server that records its requests. `answer` gives the status, the headers and the body. */
async function recorder(t, answer = () => []) {
  const seen = [];
  const uri = await listen(
    t,
    createServer(async (request, response) => {
      seen.push({ method: request.method, url: request.url, headers: request.headers, body: await text(request) });
      const reply = answer(seen.at(-1), seen.length);
      if (reply) response.writeHead(reply[0] ?? 200, reply[1]).end(reply[2]);
    }),
  );
  return { uri, seen };
}

test("a redirect takes credentials only to the same origin", async (t) => {
  const other = await recorder(t, ({ url }) => [url === "/gone" ? 404 : 200]);
  const targets = { "/same": "/final", "/other": `${other.uri}/x`, "/gone": `${other.uri}/gone`, "/loop": "/loop" };
  const own = await recorder(t, ({ url, body }) => [
    targets[url] ? Number(body) || 307 : 200,
    { location: targets[url] ?? "", "set-cookie": "s=FAKE-3" },
  ]);
  const request = await client({
    uri: own.uri,
    bearer_token: "FAKE-1",
    headers: { "X-Key": "FAKE-2" },
    use_cookies: true,
  });
  await request("PUT", "/same", "{}");
  const { method, body, headers } = own.seen[1];
  assert.deepEqual(
    [method, body, headers.authorization, headers["x-key"], headers.cookie],
    ["PUT", "{}", "Bearer FAKE-1", "FAKE-2", "s=FAKE-3"],
  );
  assert.equal((await request("GET", "/other")).status, 200);
  await assert.rejects(request("POST", "/other", '"FAKE-4"'), /nothing is written/);
  await assert.rejects(request("GET", "/gone"), /got no credentials/);
  await assert.rejects(request("DELETE", "/same", "301"), /does not say whether/);
  await assert.rejects(request("GET", "/loop"), /more than 10 times/);
  await assert.rejects(request("GET", `@${new URL(other.uri).host}/`), /leads away/);
  assert.deepEqual([other.seen.length, JSON.stringify(other.seen).includes("FAKE-")], [2, false]);
});

test("an OAuth token is fetched once, and again when it is refused", async (t) => {
  const issuer = await recorder(t, ({ headers }, count) =>
    headers.authorization ? [401] : [200, {}, `{"access_token": "t${count}", "expires_in": 3600}`],
  );
  const api = await recorder(t, (_, count) => [count === 3 ? 401 : 200]);
  const oauth = {
    oauth_client_id: "a b",
    oauth_client_secret: "c:d",
    oauth_token_endpoint: `${issuer.uri}/token`,
    oauth_scopes: ["x", "y"],
    endpoint_params: { audience: "z" },
  };
  const request = await client({ uri: api.uri, oauth_client_credentials: oauth });
  await Promise.all([request("GET", "/"), request("GET", "/")]);
  assert.equal((await request("POST", "/", "{}")).status, 200);
  assert.deepEqual(
    api.seen.map(({ headers }) => headers.authorization.slice(7)),
    ["t2", "t2", "t2", "t4"],
  );
  assert.equal(atob(issuer.seen[0].headers.authorization.slice(6)), "a+b:c%3Ad");
  assert.equal(
    issuer.seen[1].body,
    "grant_type=client_credentials&scope=x+y&audience=z&client_id=a+b&client_secret=c%3Ad",
  );
});

test("a token is not asked for again when that cannot help, nor used if it is no bearer's", async (t) => {
  let reply = [];
  const issuer = await recorder(t, () => reply);
  const api = await recorder(t);
  const oauth = { oauth_client_id: "a", oauth_client_secret: "b", oauth_token_endpoint: issuer.uri };
  const get = async () => (await client({ uri: api.uri, oauth_client_credentials: oauth }))("GET", "/");
  for (const [status, body, message] of [
    [429, "", /429/],
    [400, '{"error": "invalid_scope"}', /invalid_scope/],
    [200, '{"access_token": "t", "token_type": "DPoP"}', /only bearer tokens/],
  ]) {
    reply = [status, {}, body];
    await assert.rejects(get(), message);
    assert.deepEqual([issuer.seen.splice(0).length, api.seen.length], [1, 0]);
  }
  reply = [200, {}, '{"access_token": "t", "token_type": "bearer"}'];
  await get();
  assert.equal(api.seen[0].headers.authorization, "Bearer t");
});

test("Basic authentication takes an empty part, and refuses what it cannot carry", async (t) => {
  const { uri, seen } = await recorder(t);
  const sent = async (settings) => {
    await (await client({ uri, ...settings }))("GET", "/");
    return Buffer.from(seen.at(-1).headers.authorization.slice(6), "base64").toString();
  };
  assert.equal(await sent({ username: "é", password: "a:b" }), "é:a:b");
  assert.equal(await sent({ username: "FAKE-1", password: "" }), "FAKE-1:");
  assert.equal(await sent({ password: "FAKE-1" }), ":FAKE-1");
  assert.equal(await sent({ uri: uri.replace("//", "//:%40100%@") }), ":@100%");
  await assert.rejects(sent({ username: "a:b", password: "c" }), /no colon/);
  await assert.rejects(sent({ username: "a", password: "c\n" }), /no line break/);
});

test("Retry-After is read in each form and any time zone, and delays a redirect too", async (t) => {
  const zone = process.env.TZ ?? "";
  process.env.TZ = "Asia/Tokyo";
  t.after(() => Object.assign(process.env, { TZ: zone }));
  let reply = [];
  const { uri, seen } = await recorder(t, ({ url }) => (url === "/" ? reply : []));
  const request = await client({ uri, retries: { max_retries: 1, min_wait: 0.001 } });
  for (const [hours, tries] of [
    [1, 1],
    [-1, 2],
  ]) {
    const date = new Date(Date.now() + hours * 3_600_000);
    const [name, day, month, year, time] = date.toUTCString().split(/,? /);
    const weekday = date.toLocaleDateString("en", { weekday: "long", timeZone: "UTC" });
    for (const form of [
      date.toUTCString(),
      `${weekday}, ${day}-${month}-${year.slice(2)} ${time} GMT`,
      `${name} ${month} ${day.replace(/^0/, " ")} ${time} ${year}`,
    ]) {
      reply = [503, { "retry-after": form }];
      await request("GET", "/");
      assert.equal(seen.splice(0).length, tries, form);
    }
  }
  reply = [303, { location: "/done", "retry-after": "1" }];
  const start = performance.now();
  assert.equal((await request("POST", "/", "{}")).status, 200);
  assert.ok(performance.now() - start >= 990);
  reply = [303, { location: "/done", "retry-after": "9999" }];
  await assert.rejects(request("POST", "/", "{}"), { message: /asks for a pause/, isUncertain: true });
});

test("an answer is asked for without compression", async (t) => {
  const { uri, seen } = await recorder(t);
  await (await client({ uri }))("GET", "/");
  assert.equal(seen[0].headers["accept-encoding"], "identity");
});

test("a request to a host that became unreachable after the connection was made may have arrived", () => {
  assert.deepEqual(
    ["connect", "read", "write"].map((syscall) => failureOf({ code: "EHOSTUNREACH", syscall }).kind),
    ["unsent", "uncertain", "uncertain"],
  );
});

test("mutual TLS, from files or strings", async (t) => {
  const root = directory();
  const [server, user] = ["server", "user"].map((name) => selfSigned(root, name, `/CN=${name}`));
  const uri = await listen(
    t,
    createTlsServer({ ...server, ca: user.cert, requestCert: true }, (request, response) =>
      response.end(request.socket.getPeerCertificate().subject.CN),
    ),
  );
  const get = async (settings) => (await (await client({ uri, ...settings }))("GET", "/")).text;
  assert.equal(
    await get({ root_ca_file: `${root}/server.crt`, cert_file: `${root}/user.crt`, key_file: `${root}/user.key` }),
    "user",
  );
  assert.equal(await get({ insecure: true, cert_string: user.cert, key_string: user.key }), "user");
  await assert.rejects(get({ cert_string: user.cert, key_string: user.key }), /SELF_SIGNED/);
  await assert.rejects(get({ root_ca_string: server.cert }), /request failed/);
  await assert.rejects(
    get({ cert_string: user.cert, key_file: user.key }),
    ({ message }) => /key_file/.test(message) && !message.includes("PRIVATE"),
  );
});

test("time-outs, retries, the rate limit and the environment", async (t) => {
  const api = await recorder(t, ({ url }) =>
    url === "/slow" ? undefined : [Number(url.slice(1, 4)), url.endsWith("later") ? { "retry-after": "9999" } : {}],
  );
  Object.assign(process.env, {
    REST_API_URI: api.uri,
    REST_API_RETRY_MAX: "2",
    REST_API_RETRY_WAIT_MIN: "0.001",
    REST_API_TIMEOUT: "0.3",
  });
  t.after(() => Object.assign(process.env, { REST_API_URI: "", REST_API_RETRY_MAX: "", REST_API_TIMEOUT: "" }));
  const request = await client({});
  const tries = async (...args) => (await request(...args).catch(() => true)) && api.seen.splice(0).length;
  const counts = [];
  for (const line of [
    "GET /500",
    "PUT /503",
    "POST /429",
    "POST /500",
    "PATCH /502",
    "GET /501",
    "GET /400",
    "GET /429later",
    "POST /slow",
  ])
    counts.push(await tries(...line.split(" ")));
  assert.deepEqual(counts, [3, 3, 3, 1, 1, 1, 1, 1, 1]);
  await assert.rejects(request("POST", "/slow"), /no answer within 0.3 seconds/);
  const limited = await client({ rate_limit: 20 });
  const start = performance.now();
  await Promise.all(Array.from({ length: 26 }, () => limited("GET", "/200")));
  assert.ok(performance.now() - start >= 290, "Six requests beyond the burst wait their turns.");
  await assert.rejects(client({ rate_limit: 0 }), /above 0/);
});

test("JSON Patch keeps numbers exact", () => {
  const patched = (...operations) =>
    printDocument(
      applyPatch(
        parseDocument('{"a":[1,12345678901234567890123],"b/c":{}}').document,
        parseDocument(JSON.stringify(operations)).document,
      ),
    );
  assert.equal(
    patched(
      { op: "copy", from: "/a/1", path: "/b~1c/n" },
      { op: "add", path: "/a/-", value: 3 },
      { op: "move", from: "/a/0", path: "/a/2" },
      { op: "replace", path: "/a/0", value: null },
      { op: "test", path: "/a", value: [null, 3, 1] },
      { op: "remove", path: "/a/1" },
    ),
    '{"a":[null,1],"b/c":{"n":12345678901234567890123}}',
  );
  for (const operation of [
    { op: "remove", path: "/x" },
    { op: "add", path: "/a/3", value: 1 },
    { op: "test", path: "/a/0", value: 2 },
    { op: "merge" },
  ])
    assert.throws(() => patched(operation), /Operation 1/);
});
