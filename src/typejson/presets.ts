import type { Rule, Rules } from "./rule.ts";

// docs/typejson-presets.md gives the source of each preset, and what it leaves out on purpose.

/** The same rule for each of the space-separated names under a pointer. */
function under(pointer: string, names: string, rule: Rule): Rules {
  return Object.fromEntries(names.split(" ").map((name) => [`${pointer}/${name}`, rule]));
}

function defaults(pointer: string, values: Readonly<Record<string, unknown>>): Rules {
  return Object.fromEntries(Object.entries(values).map(([name, value]) => [`${pointer}/${name}`, { default: value }]));
}

const VALUES: Rule = { wrap: true, unordered: true, omitempty: true };

const IAM_POLICY: Rules = {
  "/Version": { default: "2008-10-17" },
  "/Statement": { wrap: true, key: "Sid", omitempty: true },
  "/Statement/*/Effect": { caseless: true },
  ...under("/Statement/*", "Action NotAction Resource NotResource Principal/* NotPrincipal/*", VALUES),
  ...under("/Statement/*", "Principal/AWS NotPrincipal/AWS", { format: "aws-principal" }),
  "/Statement/*/Condition": { omitempty: true },
  // An empty list of values matches nothing, which is not the same as no condition.
  "/Statement/*/Condition/*/*": { wrap: true, unordered: true, coerce: true },
};

const ECS_CONTAINER_DEFINITIONS: Rules = {
  "": { key: "name" },
  "/*/*": { omitempty: true },
  ...defaults("/*", { essential: true, cpu: 0, versionConsistency: "enabled" }),
  ...under("/*", "environment secrets ulimits logConfiguration/secretOptions", { key: "name", omitempty: true }),
  "/*/logConfiguration/options": { omitempty: true },
  "/*/portMappings": { key: ["containerPort", "protocol"] },
  "/*/portMappings/*/protocol": { default: "tcp" },
  // It is the container's port in some network modes and 0 in others, and the mode is not in this document.
  "/*/portMappings/*/hostPort": { computed: true },
  "/*/mountPoints": { key: "containerPath" },
  "/*/dependsOn": { key: "containerName" },
  ...under("/*", "mountPoints/*/readOnly volumesFrom/*/readOnly", { default: false }),
  ...defaults("/*/healthCheck", { interval: 30, timeout: 5, retries: 3 }),
  "/*/restartPolicy/restartAttemptPeriod": { default: 300 },
  ...under("/*", "linuxParameters/capabilities/add linuxParameters/capabilities/drop", {
    unordered: true,
    omitempty: true,
  }),
};

/** What holds for every Kubernetes object. */
export const KUBERNETES_METADATA: Rules = {
  ...under("/metadata", "uid creationTimestamp", { computed: true }),
  ...under("/metadata", "resourceVersion generation", { computed: "volatile" }),
  ...under("/metadata", "name namespace", { computed: true, replace: true }),
  ...under("/metadata", "managedFields selfLink", { ignore: true }),
  ...under("/metadata/annotations", "deployment.kubernetes.io~1revision deprecated.daemonset.template.generation", {
    ignore: true,
  }),
  "/metadata/annotations/kubectl.kubernetes.io~1last-applied-configuration": { ignore: true, sensitive: true },
  ...under("/metadata", "labels annotations", { omitempty: true }),
  "/metadata/finalizers": { unordered: true, omitempty: true },
  "/metadata/ownerReferences": { key: "uid", omitempty: true },
  "/kind": { replace: true },
};

const POD = "/spec/template/spec";
const CONTAINER = `${POD}/containers/*`;

const KUBERNETES: Rules = {
  ...KUBERNETES_METADATA,
  "/status": { computed: "volatile" },
  // What these default to depends on the kind, so the server's word is taken where they are not written.
  ...under(
    "/spec",
    "replicas strategy updateStrategy revisionHistoryLimit progressDeadlineSeconds podManagementPolicy persistentVolumeClaimRetentionPolicy",
    { computed: true },
  ),
  ...under(
    "/spec",
    "type clusterIP clusterIPs ipFamilies ipFamilyPolicy sessionAffinity internalTrafficPolicy externalTrafficPolicy",
    { computed: true },
  ),
  "/spec/ports": { key: ["port", "protocol"] },
  "/spec/ports/*/protocol": { default: "TCP" },
  ...under("/spec/ports/*", "targetPort nodePort", { computed: true }),

  "/spec/jobTemplate/metadata": { omitempty: true },
  "/spec/jobTemplate/spec/template": { like: "/spec/template" },
  "/spec/template/metadata": { omitempty: true },
  "/spec/template/metadata/creationTimestamp": { omitempty: true },
  ...defaults(POD, {
    restartPolicy: "Always",
    dnsPolicy: "ClusterFirst",
    schedulerName: "default-scheduler",
    terminationGracePeriodSeconds: 30,
  }),
  [`${POD}/securityContext`]: { omitempty: true },
  [`${POD}/serviceAccount`]: { computed: true },
  [`${POD}/volumes`]: { key: "name", omitempty: true },
  ...under(
    `${POD}/volumes/*`,
    "configMap/defaultMode secret/defaultMode projected/defaultMode downwardAPI/defaultMode",
    { default: 0o644 },
  ),
  [`${POD}/containers`]: { key: "name" },
  [`${POD}/initContainers/*`]: { like: CONTAINER },
  "/spec/containers": { key: "name" },
  ...under("/spec", "containers/* initContainers/*", { like: CONTAINER }),

  ...defaults(CONTAINER, {
    terminationMessagePath: "/dev/termination-log",
    terminationMessagePolicy: "File",
    "env/*/valueFrom/fieldRef/apiVersion": "v1",
    "ports/*/protocol": "TCP",
  }),
  [`${CONTAINER}/imagePullPolicy`]: { computed: true },
  ...under(CONTAINER, "resources env", { omitempty: true }),
  ...under(`${CONTAINER}/resources`, "limits/* requests/*", { coerce: true, format: "kubernetes-quantity" }),
  [`${CONTAINER}/ports`]: { key: ["containerPort", "protocol"], omitempty: true },
  [`${CONTAINER}/volumeMounts`]: { key: "mountPath", omitempty: true },
  [`${CONTAINER}/volumeMounts/*/readOnly`]: { default: false },
  ...defaults(`${CONTAINER}/livenessProbe`, {
    timeoutSeconds: 1,
    periodSeconds: 10,
    successThreshold: 1,
    failureThreshold: 3,
    "httpGet/scheme": "HTTP",
  }),
  ...under(CONTAINER, "readinessProbe startupProbe", { like: `${CONTAINER}/livenessProbe` }),
};

export type Preset = "iam-policy" | "ecs-container-definitions" | "kubernetes";

export const PRESETS: Readonly<Record<Preset, Rules>> = {
  "iam-policy": IAM_POLICY,
  "ecs-container-definitions": ECS_CONTAINER_DEFINITIONS,
  kubernetes: KUBERNETES,
};
