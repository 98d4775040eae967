import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { once } from "node:events";
import { readFileSync } from "node:fs";
import { createServer } from "node:http";
import { join } from "node:path";
import { text } from "node:stream/consumers";
import jsonServer from "json-server";
import { testProvider } from "terrajson/provider/testing";
import { TOOLS } from "../../scripts/conda.ts";
import { ENGINE_ENV } from "./engine.ts";

export const ENGINES = ["terraform", "tofu"];
export const MIRROR = join(TOOLS, "test/plugins");

export function steps(entry, engine, list, options = {}) {
  return testProvider({ entry, engine, steps: list, ...options, env: { ...ENGINE_ENV, ...options.env } });
}

/** Serves on loopback until the test ends. */
export async function listen(t, server) {
  await once(server.listen(0, "127.0.0.1"), "listening");
  t.after(() => server.close().closeAllConnections());
  return `${server.setSecureContext ? "https" : "http"}://127.0.0.1:${server.address().port}`;
}

/** json-server, made to reorder, default, add fields and re-case values. `fault` may take over a request. */
export async function restServer(t, { rewrites = true } = {}) {
  const app = jsonServer.create().set("env", "test");
  const router = jsonServer.router({ objects: [] });
  const api = { requests: [], fault: undefined, objects: () => router.db.get("objects").value(), uri: "" };
  api.writes = () => api.requests.splice(0).filter((line) => !line.startsWith("GET"));
  // json-server would round a long integer, so it stores one as text.
  app.use(async (request, response, next) => {
    api.requests.push(`${request.method} ${request.url}`);
    const body = JSON.parse((await text(request)).replace(/(?<=:)\d{20,}/g, '"#$&"') || "{}");
    const { email, tags } = body;
    const added = {
      role: "viewer",
      ...body,
      updated: api.requests.length + Math.random(),
      ...(email && { email: email.toLowerCase() }),
      ...(tags && { tags: tags.toSorted().reverse() }),
    };
    request.body = rewrites ? Object.fromEntries(Object.entries(added).reverse()) : body;
    request._body = true;
    if (!(await api.fault?.(request, response))) next();
  });
  router.render = async (request, response) => {
    if (await api.afterwards?.(request, response)) return;
    response.type("json").send(JSON.stringify(response.locals.data, undefined, 2).replace(/"#(\d+)"/g, "$1"));
  };
  app.use("/api", router);
  api.uri = await listen(t, createServer(app));
  return api;
}

/** The lines of a plan that show a change to a value. */
export function changedLines(printed) {
  const plan = printed.slice(printed.indexOf("will perform the following"), printed.indexOf("Plan: "));
  return [...plan.matchAll(/^ +[-+~] (?!resource|.*write-only)(.*[^{[(\n])$/gm)].map(([, line]) =>
    line.replace(/ +/g, " "),
  );
}

export function stateOf(directory) {
  const { resources } = JSON.parse(readFileSync(join(directory, "terraform.tfstate"), "utf8"));
  return resources.flatMap(({ instances }) => instances);
}

/** Applies, and sends Ctrl-C to the engine's whole process group, as a terminal does, once `when` resolves. */
export async function interruptApply(engine, directory, when, env = {}) {
  const child = spawn(engine, ["apply", "-auto-approve", "-no-color"], {
    cwd: directory,
    env: { ...ENGINE_ENV, ...env },
    detached: true,
  });
  const printed = Promise.all([text(child.stdout), text(child.stderr)]);
  await when;
  process.kill(-child.pid, "SIGINT");
  const output = (await printed).join("");
  assert.match(output, /Interrupt received/);
  return output;
}
