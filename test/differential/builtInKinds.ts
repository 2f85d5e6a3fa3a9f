import { claimSpec, podSpec, podTemplate, port } from "./podTemplates.ts"
import {
  conditions,
  count,
  firstAnd,
  flag,
  labels,
  mostly,
  pick,
  quantity,
  rarely,
  selector,
  some,
  type Template,
  word,
  wordMap,
} from "./templates.ts"

export interface Kind {
  readonly apiVersions: ReadonlyArray<string>
  readonly kind: string
  readonly plural: string
  readonly clusterScoped?: boolean
  /** All but the metadata and the status. */
  readonly body: Template
  readonly status?: Template
  readonly scales?: boolean
  /** For a custom resource: its CRD, and later editions of it. */
  readonly definitions?: ReadonlyArray<object>
}

function kind(apiVersion: string, name: string, body: Template, more: Partial<Kind> = {}): Kind {
  const plural = `${name.toLowerCase().replace(/y$/, "ie").replace(/ss$/, "sse")}s`
  return { apiVersions: [apiVersion], kind: name, plural, body, ...more }
}

const RBAC = "rbac.authorization.k8s.io"
const clusterScoped = true
const amount = rarely(pick(0, 1, "25%", "100%"), "150%", "x", -1)
const bytes = rarely(pick("YQ==", "Yg==", "", "YR=="), "!")
const workload = {
  selector: rarely({ matchLabels: { app: "a" } }, { matchLabels: { app: "b" } }, {}),
  template: podTemplate(),
  "minReadySeconds??": count,
}
const replicated = { ...workload, "replicas?": count }
const replicaStatus = {
  replicas: mostly(3, 0),
  "readyReplicas?": count,
  "availableReplicas??": count,
  "observedGeneration?": count,
  "conditions?": conditions,
}
const jobSpec = {
  template: podTemplate({ restartPolicy: rarely(pick("Never", "OnFailure"), "Always") }),
  "parallelism?": count,
  "completions??": count,
  "backoffLimit?": count,
  "suspend?": flag,
  "completionMode??": pick("Indexed", "NonIndexed"),
  "ttlSecondsAfterFinished??": count,
}
const rules = some(
  {
    apiGroups: [""],
    resources: firstAnd("pods", "secrets"),
    verbs: rarely(firstAnd("get", "list"), []),
  },
  rarely(
    { apiGroups: ["apps"], resources: ["*"], verbs: ["*"], "resourceNames?": some("a") },
    { verbs: ["get"] },
  ),
  rarely(
    { apiGroups: ["*"], resources: ["a"], verbs: ["get"] },
    { nonResourceURLs: ["/x"], verbs: ["get"] },
  ),
)
const binding = {
  roleRef: { "apiGroup?": RBAC, kind: mostly("ClusterRole", "Role"), name: mostly("a", "b") },
  "subjects?": some(
    { kind: pick("User", "Group"), name: word, "apiGroup?": RBAC },
    { kind: rarely("ServiceAccount", "Robot"), name: word, namespace: mostly("a", "") },
  ),
}
const backend = {
  service: { name: word, port: rarely(pick({ number: 80 }, { name: "http" }), {}) },
}
const peers = some(
  { podSelector: selector, "namespaceSelector?": selector },
  { ipBlock: { cidr: rarely("192.0.2.0/24", "nowhere") } },
)
const policyPorts = some({ port, "protocol?": "UDP", "endPort??": 9000 }, {})
const ingress = {
  loadBalancer: { "ingress?": some({ ip: "192.0.2.1" }, { hostname: "a.example" }) },
}
const webhook = (name: string) => ({
  name: rarely(name, "short"),
  // The rules match nothing that exists, so the server never calls it.
  rules: some({
    apiGroups: ["none.example"],
    apiVersions: ["v1"],
    resources: ["nones"],
    operations: firstAnd("CREATE", "UPDATE"),
  }),
  clientConfig: {
    service: { name: "none", namespace: "none", "path?": "/a" },
    "caBundle??": bytes,
  },
  sideEffects: rarely("None", "Some"),
  admissionReviewVersions: ["v1"],
  "failurePolicy?": pick("Ignore", "Fail"),
  "timeoutSeconds??": rarely(5, 31),
  "objectSelector??": selector,
})
const webhooks = { webhooks: some(webhook("a.hooks.example"), webhook("b.hooks.example")) }

/** `nodePort` is one that no other sequence uses at the same time. */
export const builtInKinds = (nodePort: number): ReadonlyArray<Kind> => [
  kind("v1", "ConfigMap", {
    "data?": { "a?": word, "b?": pick("", "b"), "c??": rarely("c", null) },
    "binaryData??": rarely({ d: bytes }, { a: bytes }, { "a/b": bytes }),
    "immutable??": mostly(false, true),
  }),
  kind("v1", "Secret", {
    "data?": { "a?": bytes, "b?": bytes },
    "stringData?": { "b?": word, "c?": pick("", "é") },
    "type??": mostly("Opaque", "example.com/a", "kubernetes.io/tls"),
    "immutable??": mostly(false, true),
  }),
  kind("v1", "ServiceAccount", {
    "automountServiceAccountToken?": flag,
    "secrets?": some({ name: "a", "namespace??": "b" }, { name: "b" }),
    "imagePullSecrets?": some({ name: "a" }, { name: "b" }),
  }),
  kind(
    "v1",
    "Service",
    {
      spec: {
        "type?": rarely(
          pick("ClusterIP", "NodePort", "LoadBalancer", mostly("ClusterIP", "ExternalName")),
          "Other",
        ),
        "selector?": labels,
        ports: firstAnd(
          { name: rarely("a", ""), port: 80, "targetPort?": port, "protocol?": "TCP" },
          { name: "b", port: 80, protocol: "UDP" },
          {
            name: "c",
            port: rarely(443, 0, 80),
            "nodePort??": rarely(nodePort, 80),
            "appProtocol??": "https",
          },
        ),
        "clusterIP??": rarely(pick("None", ""), "nowhere"),
        "externalName??": "a.example",
        "sessionAffinity??": pick("ClientIP", "None"),
        "externalTrafficPolicy??": pick("Local", "Cluster"),
        "internalTrafficPolicy??": pick("Local", "Cluster"),
        "ipFamilyPolicy??": mostly(pick("SingleStack", "PreferDualStack"), "RequireDualStack"),
        "publishNotReadyAddresses??": flag,
      },
    },
    { status: ingress },
  ),
  kind(
    "v1",
    "Pod",
    { spec: podSpec({ "nodeName??": "node", "activeDeadlineSeconds??": pick(10, 20) }) },
    {
      status: {
        "phase?": pick("Running", "Succeeded"),
        "conditions?": conditions,
        "podIP??": "192.0.2.7",
      },
    },
  ),
  kind(
    "v1",
    "PersistentVolumeClaim",
    { spec: claimSpec },
    { status: { "phase?": pick("Bound", "Pending"), "capacity?": { storage: "1024Mi" } } },
  ),
  kind(
    "v1",
    "PersistentVolume",
    {
      spec: {
        capacity: { storage: pick("1Gi", "2048Mi") },
        accessModes: claimSpec.accessModes,
        hostPath: { path: mostly("/a", "/b") },
        "persistentVolumeReclaimPolicy?": pick("Retain", "Recycle"),
        "storageClassName?": word,
      },
    },
    { clusterScoped },
  ),
  kind(
    "v1",
    "Namespace",
    { "spec??": { finalizers: some("kubernetes", rarely("example.com/a", "plain")) } },
    {
      clusterScoped,
      status: { "phase?": mostly("Active", "Terminating"), "conditions?": conditions },
    },
  ),
  kind(
    "v1",
    "Endpoints",
    {
      "subsets?": some({
        addresses: firstAnd({ ip: rarely("192.0.2.1", "x") }, { ip: "192.0.2.2" }),
        "ports?": [{ port: pick(80, 81) }],
      }),
    },
    { plural: "endpoints" },
  ),
  kind("v1", "LimitRange", {
    spec: {
      limits: some({
        type: "Container",
        "max?": { cpu: "4000m" },
        "default?": { cpu: 2 },
        "min?": { cpu: "0.1" },
      }),
    },
  }),
  kind(
    "v1",
    "ResourceQuota",
    {
      spec: {
        "hard?": {
          "count/nones.none.example?": pick(1, "2000m"),
          "requests.example.com/none?": pick("1024Mi", 5),
        },
      },
    },
    { status: { "hard?": { "count/nones.none.example": "1" } } },
  ),
  kind(
    "apps/v1",
    "Deployment",
    {
      spec: {
        ...replicated,
        "paused??": flag,
        "revisionHistoryLimit??": count,
        "strategy?": mostly(
          {
            "type?": "RollingUpdate",
            "rollingUpdate?": { "maxSurge?": amount, "maxUnavailable?": amount },
          },
          { type: "Recreate" },
        ),
      },
    },
    { status: replicaStatus, scales: true },
  ),
  kind("apps/v1", "ReplicaSet", { spec: replicated }, { status: replicaStatus, scales: true }),
  kind(
    "apps/v1",
    "StatefulSet",
    {
      spec: {
        ...replicated,
        serviceName: mostly("a", "b", ""),
        "podManagementPolicy??": pick("OrderedReady", "Parallel"),
        "updateStrategy?": pick(
          { "type?": "RollingUpdate", "rollingUpdate?": { "partition?": count } },
          { type: "OnDelete" },
        ),
        "volumeClaimTemplates??": [{ metadata: { name: "data" }, spec: claimSpec }],
      },
    },
    { status: replicaStatus, scales: true },
  ),
  kind(
    "apps/v1",
    "DaemonSet",
    {
      spec: {
        ...workload,
        "updateStrategy?": pick(
          { rollingUpdate: { "maxUnavailable?": amount, "maxSurge??": amount } },
          { type: "OnDelete" },
        ),
      },
    },
    { status: { "numberReady?": count, "numberAvailable?": count, "conditions?": conditions } },
  ),
  kind(
    "batch/v1",
    "Job",
    { spec: jobSpec },
    { status: { "active?": count, "succeeded??": count, "conditions?": conditions } },
  ),
  kind(
    "batch/v1",
    "CronJob",
    {
      spec: {
        schedule: rarely(pick("*/5 * * * *", "@daily", "0 1 * jan mon-fri"), "61 * * * *", "* *"),
        "suspend?": flag,
        "concurrencyPolicy??": rarely("Forbid", "Never"),
        "successfulJobsHistoryLimit??": count,
        jobTemplate: { spec: jobSpec },
      },
    },
    { status: { "lastScheduleTime?": "2020-01-01T00:00:00.5Z" } },
  ),
  kind(`${RBAC}/v1`, "Role", { "rules?": rules }),
  kind(
    `${RBAC}/v1`,
    "ClusterRole",
    {
      "rules?": rules,
      "aggregationRule??": { clusterRoleSelectors: some({ matchLabels: wordMap }) },
    },
    { clusterScoped },
  ),
  kind(`${RBAC}/v1`, "RoleBinding", binding),
  kind(`${RBAC}/v1`, "ClusterRoleBinding", binding, { clusterScoped }),
  kind("networking.k8s.io/v1", "NetworkPolicy", {
    spec: {
      podSelector: selector,
      "ingress?": some({ "from?": peers, "ports?": policyPorts }),
      "egress?": some({ "to?": peers, "ports?": policyPorts }),
      "policyTypes?": some("Ingress", rarely("Egress", "Both")),
    },
  }),
  kind(
    "networking.k8s.io/v1",
    "Ingress",
    {
      spec: {
        "ingressClassName?": word,
        "defaultBackend?": backend,
        "tls??": [{ hosts: ["a.example"], secretName: word }],
        rules: some({
          "host?": rarely(pick("a.example", "*.example"), "192.0.2.1"),
          http: {
            paths: [
              {
                path: rarely("/", "x"),
                pathType: rarely(pick("Prefix", "Exact"), "Regex"),
                backend,
              },
            ],
          },
        }),
      },
    },
    { status: ingress },
  ),
  kind(
    "networking.k8s.io/v1",
    "IngressClass",
    {
      spec: {
        controller: mostly("example.com/a", "example.com/b", "plain"),
        "parameters?": { kind: "A", name: word },
      },
    },
    { clusterScoped },
  ),
  kind(
    "policy/v1",
    "PodDisruptionBudget",
    { spec: { "minAvailable?": amount, "maxUnavailable??": amount, "selector?": selector } },
    {
      status: { "currentHealthy?": count, "disruptionsAllowed?": count, "conditions?": conditions },
    },
  ),
  kind(
    "autoscaling/v2",
    "HorizontalPodAutoscaler",
    {
      spec: {
        scaleTargetRef: { apiVersion: "apps/v1", kind: "Deployment", name: word },
        "minReplicas?": mostly(pick(1, 2), 0),
        maxReplicas: mostly(5, 1),
        "metrics?": some({
          type: "Resource",
          resource: { name: "memory", target: { type: "AverageValue", averageValue: quantity } },
        }),
        "behavior??": { "scaleDown?": { "stabilizationWindowSeconds?": count } },
      },
    },
    { status: { desiredReplicas: count, "currentReplicas?": count, "conditions?": conditions } },
  ),
  kind("coordination.k8s.io/v1", "Lease", {
    spec: {
      "holderIdentity?": pick("a", "b", ""),
      "leaseDurationSeconds?": mostly(15, 0),
      "leaseTransitions?": count,
      "renewTime?": rarely("2020-01-01T00:00:00.123456Z", "2020-01-01T00:00:00Z"),
    },
  }),
  kind(
    "storage.k8s.io/v1",
    "StorageClass",
    {
      provisioner: mostly("example.com/a", "example.com/b"),
      "parameters??": wordMap,
      "reclaimPolicy??": pick("Delete", "Retain"),
      "allowVolumeExpansion?": flag,
      "mountOptions?": some("a", "b"),
    },
    { clusterScoped },
  ),
  kind(
    "scheduling.k8s.io/v1",
    "PriorityClass",
    {
      value: mostly(10, 0, 2e9),
      "description?": pick("", "a"),
      "globalDefault??": false,
      "preemptionPolicy??": pick("Never", "PreemptLowerPriority"),
    },
    { clusterScoped },
  ),
  kind("admissionregistration.k8s.io/v1", "ValidatingWebhookConfiguration", webhooks, {
    clusterScoped,
  }),
  kind("admissionregistration.k8s.io/v1", "MutatingWebhookConfiguration", webhooks, {
    clusterScoped,
  }),
]
