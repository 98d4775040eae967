import assert from "node:assert/strict";
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { after, before, describe, test } from "node:test";
import { setTimeout as sleep } from "node:timers/promises";
import { startCluster } from "./support/cluster.ts";
import { needsEngine } from "./support/engine.ts";
import { directory, ROOT } from "./support/files.ts";
import { changedLines, ENGINES, interruptApply, stateOf, steps } from "./support/providers.ts";

const DEFINITIONS = "/apis/apiextensions.k8s.io/v1/customresourcedefinitions";
const UPDATE = { "k8s_custom_resource.web": "update" };

describe("the k8s provider", { ...needsEngine, concurrency: 2 }, () => {
  let cluster: Awaited<ReturnType<typeof startCluster>>;
  before(async () => {
    cluster = await startCluster();
  });
  after(() => cluster.stop());

  const define = (group, scope = "Namespaced") =>
    cluster.call(
      "POST",
      DEFINITIONS,
      JSON.parse(
        readFileSync(join(ROOT, "examples/k8s/widgets.json"), "utf8")
          .replaceAll("example.com", group)
          .replace("Namespaced", scope),
      ),
    );
  const settings = (token = "FAKE-admin") =>
    `provider "k8s" {\n host = "${cluster.host}"\n token = "${token}"\n cluster_ca_certificate = file("${cluster.root}/server.crt")\n}\n`;
  const widget = (group, body, metadata = '{ name = "web", labels = { tier = 1 } }') => `
    resource "k8s_custom_resource" "web" {
      api_version = "${group}/v1"
      kind = "Widget"
      metadata = ${metadata}
      ${body}
    }
    output "object" { value = k8s_custom_resource.web.object }\n`;

  for (const engine of ENGINES) {
    test(`${engine}: a custom resource with nested defaults settles`, async () => {
      const group = `${engine}.example.com`;
      const path = `/apis/${group}/v1/namespaces/default/widgets/web`;
      const spec = (ports, more = "") =>
        `{ image = "a", ports = [${ports}], settings = { key = sensitive("FAKE-1"), big = 9007199254740993, text = "\\u0085é" }, ${more} }`;
      const [http, dns] = ['{ name = "http", port = 80 }', '{ name = "dns", port = 53, protocol = "UDP" }'];
      const value = (...args) => settings() + widget(group, `spec = ${spec(...args)}`);
      let version = "";
      const written = (isWritten, more) => async (result) => {
        const { metadata } = await cluster.call("GET", path);
        assert.equal(metadata.resourceVersion !== version, isWritten);
        assert.doesNotMatch(result.printed, /FAKE-|^Warning: (?!Imported)/m);
        version = metadata.resourceVersion;
        await more?.(result);
      };
      const patch = (body) => async () => {
        version = (await cluster.call("PATCH", path, body)).metadata.resourceVersion;
      };
      await steps("k8s", engine, [
        {
          config: settings() + widget(group, `spec_json = jsonencode(${spec([http, dns])})`),
          async before({ run }) {
            const { code, output } = await run("plan", "-out=early");
            assert.deepEqual([code, /object += \(known after apply\)/.test(output)], [0, true], output);
            const applied = run("apply", "early");
            await sleep(2000).then(() => define(group));
            assert.match((await applied).output, /Apply complete[\s\S]*"Rolling"/);
          },
          check: written(true, ({ outputs, directory: cwd }) => {
            assert.deepEqual(outputs.object, {
              replicas: 1,
              strategy: { type: "Rolling" },
              ports: [{ protocol: "TCP" }, { protocol: "UDP" }],
            });
            assert.match(readFileSync(join(cwd, "terraform.tfstate"), "utf8"), /"big": ?9007199254740993/);
          }),
        },
        { config: value([http, dns]), expectActions: UPDATE, check: written(false) },
        { config: value([dns, http], "replicas = null, strategy = {}"), expectActions: UPDATE, check: written(false) },
        {
          before: patch({ spec: { image: "b", settings: { added: 1 } }, metadata: { labels: { other: "x" } } }),
          check: written(true, ({ printed }) =>
            assert.deepEqual(changedLines(printed).sort(), ['image = "b" -> "a"', "response = (sensitive value)"]),
          ),
        },
        {
          before: patch({ spec: { strategy: { type: "Recreate" } } }),
          check: written(true, ({ printed }) =>
            assert.deepEqual(changedLines(printed), ['type = "Recreate" -> "Rolling"', "response = (sensitive value)"]),
          ),
        },
        { config: value([dns, http]).replace("FAKE-admin", "FAKE-limited"), check: written(false) },
        {
          config: value([dns, http], 'replicas = sensitive("FAKE-2")').replace(
            "spec =",
            'rules = { "/replicas" = { sensitive = true } }\nspec =',
          ),
          expectError: /replicas/,
          check: written(false),
        },
        {
          config: value([dns, http]),
          before: ({ run }) => run("state", "rm", "k8s_custom_resource.web"),
          expectError: /exists already/,
        },
        {
          config: `${value([dns, http])}import {\n to = k8s_custom_resource.web\n id = "${group}/v1/Widget/default/web"\n}`,
          check: written(false),
        },
        {
          config: value([http]),
          check: written(true, async () => assert.equal((await cluster.call("GET", path)).spec.ports.length, 1)),
        },
        {
          config: settings() + widget(group, "", '{ name = "web", lables = {} }'),
          expectError: /Did you mean "labels"/,
        },
        {
          config: settings() + widget(group, "", '{ name = "other" }'),
          expectActions: { "k8s_custom_resource.web": "replace" },
        },
      ]);
      assert.deepEqual((await cluster.call("GET", `/apis/${group}/v1/widgets`)).items, []);
    });

    test(`${engine}: conditions, Ctrl-C and finalizers`, async () => {
      const group = `${engine}.wait.example.com`;
      const path = `/apis/${group}/v1/widgets/web`;
      await define(group, "Cluster");
      const config = (image, time) =>
        settings() +
        widget(
          group,
          `spec = { image = "${image}" }\nwait { condition = "Ready" }\ntimeouts {\n create = "${time}"\n update = "${time}"\n delete = "1s"\n}`,
        );
      const exists = async () => {
        while (!(await cluster.call("GET", path)).spec) await sleep(50);
      };
      const ready = (observedGeneration) =>
        cluster.call("PATCH", `${path}/status`, {
          status: { conditions: [{ type: "Ready", status: "True", observedGeneration }] },
        });
      await steps("k8s", engine, [
        {
          config: config("a", "1m"),
          async before({ directory: cwd, run }) {
            await interruptApply(engine, cwd, exists());
            assert.equal(stateOf(cwd)[0].status, "tainted");
            await run("destroy", "-auto-approve");
            exists()
              .then(() => sleep(300))
              .then(() => ready(1));
          },
        },
        { config: config("b", "1s"), expectError: /Ready is from before the latest change/ },
        {
          config: settings(),
          before: () => cluster.call("PATCH", path, { metadata: { finalizers: ["example.com/hold"] } }),
          expectError: /waits for its finalizers: example.com\/hold/,
          check: ({ directory: cwd }) => assert.equal(stateOf(cwd).length, 1),
        },
        { before: () => cluster.call("PATCH", path, { metadata: { finalizers: null } }), expectActions: {} },
      ]);
    });
  }

  test("the example runs with each kind of kubeconfig", async () => {
    await define("example.com");
    const home = directory({
      token: "FAKE-admin\n",
      "plugin.cjs": `const { kind, spec } = JSON.parse(process.env.KUBERNETES_EXEC_INFO);
        const read = (name) => require("fs").readFileSync(process.env.KEYS + name, "utf8");
        const status = process.argv[2] === "token" ? { token: spec.cluster.server && "FAKE-admin" } : { clientCertificateData: read("/client.crt"), clientKeyData: read("/client.key") };
        console.log(JSON.stringify({ kind, status }));`,
    });
    const plugin = (what) =>
      `exec: { apiVersion: client.authentication.k8s.io/v1, command: node, args: ["${home}/plugin.cjs", ${what}], env: [{ name: KEYS, value: "${cluster.root}" }], provideClusterInfo: true }`;
    const as = (user) => () =>
      writeFileSync(
        join(home, "config"),
        `\ufeffcurrent-context: "010"\r\ncontexts: [{ name: 010, context: { cluster: a, user: b } }]\r
clusters: [{ name: a, cluster: { server: "${cluster.host}", certificate-authority-data: ${btoa(cluster.ca)} } }]\r
users: [{ name: b, user: { ${user} } }]\r\n`,
      );
    await steps(
      "k8s",
      "terraform",
      [
        {
          config: readFileSync(join(ROOT, "examples/k8s/main.tf"), "utf8").replace(/terraform \{.*?\n\}/s, ""),
          before: as("tokenFile: token"),
        },
        { before: as("token: FAKE-wrong"), expectError: /401 Unauthorized/ },
        { before: as('token: "FAKE-1'), expectError: /config:\d: it is not valid YAML/ },
        { before: as("auth-provider: { name: oidc }"), expectError: /"auth-provider" is not supported/ },
        {
          before: as(`client-certificate: "${cluster.root}/client.crt", client-key: "${cluster.root}/client.key"`),
          expectActions: {},
        },
        { before: as(plugin("token")), expectActions: {} },
        { before: as(plugin("certificate")), expectActions: {} },
      ],
      { env: { KUBECONFIG: `${home}/missing:${home}/config` } },
    );
  });
});
