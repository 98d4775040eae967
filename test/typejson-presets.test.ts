import assert from "node:assert/strict";
import { describe, test } from "node:test";
import { diff, equal, printDocument, satisfies } from "../src/entries/typejson.ts";

const text = (value) => JSON.stringify(value);

function tables(preset, build, { same, satisfied = [], different }) {
  describe(preset, () => {
    const relations = ([, first, second]) =>
      [equal, satisfies].map((relation) => relation(text(build(first)), text(build(second)), preset));
    for (const row of same) test(`equal: ${row[0]}`, () => assert.deepEqual(relations(row), [true, true]));
    for (const row of satisfied) test(`satisfied: ${row[0]}`, () => assert.deepEqual(relations(row), [false, true]));
    for (const row of different) test(`different: ${row[0]}`, () => assert.deepEqual(relations(row), [false, false]));
  });
}

const statement = (fields = {}) => ({ Effect: "Allow", Action: "s3:GetObject", Resource: "*", ...fields });
const policy = ({ Version = "2012-10-17", Statement, ...fields }) => ({
  Version: Version || undefined,
  Statement: Statement ?? [statement(fields)],
});
const condition = (value, operator = "StringEquals") => ({ Condition: { [operator]: { "aws:username": value } } });
const ROOT = "arn:aws:iam::123456789012:root";

tables("iam-policy", policy, {
  same: [
    [
      "the order of statements",
      { Statement: [statement({ Sid: "A" }), statement({ Effect: "Deny" })] },
      { Statement: [statement({ Effect: "Deny" }), statement({ Sid: "A" })] },
    ],
    ["a lone statement", { Statement: statement() }, {}],
    ["the order of actions", { Action: ["a:B", "a:C"] }, { Action: ["a:C", "a:B"] }],
    ["a lone action", { Action: ["s3:GetObject"] }, {}],
    ["the case of Effect", { Effect: "allow" }, {}],
    ["an empty list", { NotAction: [], Condition: {} }, {}],
    ["an account and its root", { Principal: { AWS: "123456789012" } }, { Principal: { AWS: [ROOT] } }],
    ["a condition's types", condition([true, 3600]), condition(["3600", "true"])],
    ["the default version", { Version: "" }, { Version: "2008-10-17" }],
  ],
  different: [
    ["Allow and Deny", {}, { Effect: "Deny" }],
    ["Action and NotAction", {}, { Action: undefined, NotAction: "s3:GetObject" }],
    ["one more principal", { Principal: { AWS: ROOT } }, { Principal: { AWS: [ROOT, "210987654321"] } }],
    ["two bare principals", { Principal: "*" }, { Principal: ROOT }],
    ["everyone and every account", { Principal: "*" }, { Principal: { AWS: "*" } }],
    ["the kind of principal", { Principal: { AWS: "123456789012" } }, { Principal: { Federated: "123456789012" } }],
    [
      "a root in another partition",
      { Principal: { AWS: ROOT } },
      { Principal: { AWS: ROOT.replace("aws", "aws-cn") } },
    ],
    [
      "a root and a user",
      { Principal: { AWS: "123456789012" } },
      { Principal: { AWS: ROOT.replace("root", "user/root") } },
    ],
    ["a condition's value", condition("a"), condition("A")],
    ["a condition's operator", condition("a"), condition("a", "StringNotEquals")],
    ["a condition with no values", condition([]), { Condition: { StringEquals: {} } }],
    ["two spellings of a number in text", condition("1.10"), condition("1.1")],
    ["an unknown key", {}, { Conditon: { Bool: {} } }],
    ["the case of an action", {}, { Action: "s3:getobject" }],
    ["a repeated action", {}, { Action: ["s3:GetObject", "s3:GetObject"] }],
    ["the Sid", { Sid: "A" }, { Sid: "B" }],
    ["the version", {}, { Version: "" }],
    [
      "actions that swap statements",
      { Statement: [statement({ Action: "a:A" }), statement({ Action: "a:B", Resource: "x" })] },
      { Statement: [statement({ Action: "a:B" }), statement({ Action: "a:A", Resource: "x" })] },
    ],
  ],
});

test("one action added to a reordered policy is one edit", () => {
  const [a, b] = [statement({ Sid: "A", Action: ["s3:GetObject", "s3:PutObject"] }), statement({ Sid: "B" })];
  const after = [b, { ...a, Action: ["s3:DeleteObject", "s3:PutObject", "s3:GetObject"] }];
  const { edits } = diff(text(policy({ Statement: [a, b] })), text(policy({ Statement: after })), "iam-policy");
  assert.deepEqual(
    edits.map(({ kind, label, after: added }) => [kind, label, printDocument(added)]),
    [["add", '/Statement/[Sid="A"]/Action/0', '"s3:DeleteObject"']],
  );
});

const variables = (...names) => names.map((name) => ({ name, value: "1" }));

tables(
  "ecs-container-definitions",
  (fields) => (Array.isArray(fields) ? fields : [{ name: "web", image: "nginx", ...fields }]),
  {
    same: [
      ["the order of containers", [{ name: "a" }, { name: "b" }], [{ name: "b" }, { name: "a" }]],
      [
        "what ECS fills in",
        {},
        {
          cpu: 0,
          essential: true,
          environment: [],
          mountPoints: [],
          portMappings: [],
          volumesFrom: [],
          systemControls: [],
          command: null,
        },
      ],
      ["the order of variables", { environment: variables("A", "B") }, { environment: variables("B", "A") }],
      [
        "the default protocol",
        { portMappings: [{ containerPort: 80 }] },
        { portMappings: [{ containerPort: 80, protocol: "tcp" }] },
      ],
      [
        "a health check's defaults",
        { healthCheck: { command: ["CMD", "true"] } },
        { healthCheck: { command: ["CMD", "true"], interval: 30, timeout: 5, retries: 3 } },
      ],
    ],
    satisfied: [
      [
        "a host port that ECS chose",
        { portMappings: [{ containerPort: 80 }] },
        { portMappings: [{ containerPort: 80, hostPort: 80, protocol: "tcp" }] },
      ],
    ],
    different: [
      ["a reordered command", { command: ["a", "b"] }, { command: ["b", "a"] }],
      ["a reordered entry point", { entryPoint: ["a", "b"] }, { entryPoint: ["b", "a"] }],
      [
        "reordered environment files",
        { environmentFiles: [{ value: "a" }, { value: "b" }] },
        { environmentFiles: [{ value: "b" }, { value: "a" }] },
      ],
      ["a container that is not essential", {}, { essential: false }],
      ["a variable's value", { environment: variables("A") }, { environment: [{ name: "A", value: "2" }] }],
      [
        "another protocol",
        { portMappings: [{ containerPort: 80 }] },
        { portMappings: [{ containerPort: 80, protocol: "udp" }] },
      ],
      [
        "a host port that was written",
        { portMappings: [{ containerPort: 80, hostPort: 80 }] },
        { portMappings: [{ containerPort: 80, hostPort: 8080 }] },
      ],
      ["privilege", {}, { privileged: true }],
    ],
  },
);

const deployment = ({ metadata, spec, pod, status, ...container }) => ({
  apiVersion: "apps/v1",
  kind: "Deployment",
  metadata: { name: "web", ...metadata },
  spec: { ...spec, template: { spec: { ...pod, containers: [{ name: "web", image: "nginx", ...container }] } } },
  status,
});
const limits = (cpu, memory) => ({ resources: { limits: { cpu, memory } } });

tables("kubernetes", deployment, {
  same: [
    [
      "a container's defaults",
      { ports: [{ containerPort: 80 }] },
      { ports: [{ containerPort: 80, protocol: "TCP" }], resources: {}, terminationMessagePolicy: "File" },
    ],
    ["a pod's defaults", {}, { pod: { restartPolicy: "Always", dnsPolicy: "ClusterFirst", securityContext: {} } }],
    [
      "a probe's defaults",
      { readinessProbe: { httpGet: { port: 80 } } },
      { readinessProbe: { httpGet: { port: 80, scheme: "HTTP" }, periodSeconds: 10 } },
    ],
    ["quantities", limits(0.5, "1024Mi"), limits("500m", "1Gi")],
    [
      "bookkeeping",
      {},
      { metadata: { managedFields: [{}], annotations: { "deployment.kubernetes.io/revision": "3" } } },
    ],
  ],
  satisfied: [
    [
      "what the server owns",
      {},
      {
        metadata: { uid: "u", namespace: "default", resourceVersion: "9" },
        spec: { replicas: 1 },
        imagePullPolicy: "Always",
        status: { replicas: 1 },
      },
    ],
  ],
  different: [
    ["a reordered command", { command: ["a", "b"] }, { command: ["b", "a"] }],
    ["reordered variables, which may refer to each other", { env: variables("A", "B") }, { env: variables("B", "A") }],
    [
      "reordered init containers",
      { pod: { initContainers: [{ name: "a" }, { name: "b" }] } },
      { pod: { initContainers: [{ name: "b" }, { name: "a" }] } },
    ],
    ["replicas that were written", { spec: { replicas: 2 } }, { spec: { replicas: 3 } }],
    ["mega and mebi", limits(1, "1M"), limits(1, "1Mi")],
    ["milli and mega", limits("1m", 1), limits("1M", 1)],
    ["one more label", {}, { metadata: { labels: { a: "b" } } }],
    [
      "an empty volume source",
      { pod: { volumes: [{ name: "a", emptyDir: {} }] } },
      { pod: { volumes: [{ name: "a" }] } },
    ],
    ["privilege", {}, { securityContext: { privileged: true } }],
  ],
});
