import { condition, OWN_NAMESPACE, selector, type Specimen, specimen, TIME } from "./specimen.ts"

const RBAC = "rbac.authorization.k8s.io"
const FLOW = "flowcontrol.apiserver.k8s.io/v1"
const MICRO_TIME = "2020-01-01T00:00:00.000000Z"
/** Its key was thrown away. */
const SIGNING_REQUEST = `-----BEGIN CERTIFICATE REQUEST-----
MIGLMD8CAQAwDDEKMAgGA1UEAwwBYTAqMAUGAytlcAMhAHGqDHqooUfVejhNCotv
EYSrEmRGAD1hY7xK4hWSVMKdoAAwBQYDK2VwA0EAJhd9PNxKGKe99/NOUf1rxu1w
z3atDhjt4Awi/2E/D4gWk2vabENRfAM8mUpX+jMcC2JlNMRNul4RNzzPj0vABA==
-----END CERTIFICATE REQUEST-----
`

const about = { apiVersion: "v1", kind: "Pod", namespace: OWN_NAMESPACE, name: "a" }
const report = {
  eventTime: MICRO_TIME,
  type: "Normal",
  reason: "Seen",
  action: "Look",
  reportingInstance: "a",
}
const secret = (type: string, data: Record<string, string>, more: object = {}) =>
  specimen("v1", "Secret", {
    type,
    data: Object.fromEntries(Object.entries(data).map(([key, value]) => [key, btoa(value)])),
    ...more,
  })
const scaleTargetRef = { apiVersion: "apps/v1", kind: "Deployment", name: "web" }
const utilization = { type: "Utilization", averageUtilization: 50 }
const average = { type: "AverageValue", averageValue: "10" }
const rule = { apiGroups: ["apps"], resources: ["deployments"], verbs: ["get"] }
const subjects = [
  { kind: "ServiceAccount", name: "app", namespace: "a" },
  { kind: "Group", name: "team", apiGroup: RBAC },
]

export const clusterSpecimens: ReadonlyArray<Specimen> = [
  specimen("v1", "ConfigMap", {
    metadata: {
      labels: { "example.com/app": "web" },
      annotations: { note: "a" },
      finalizers: ["example.com/keep"],
      ownerReferences: [
        { apiVersion: "apps/v1", kind: "Deployment", name: "a", uid: "one", controller: true },
      ],
    },
    data: { "app.conf": "a" },
    binaryData: { logo: "YQ==" },
    immutable: true,
  }),
  secret("kubernetes.io/tls", { "tls.crt": "a", "tls.key": "a" }),
  secret("kubernetes.io/dockerconfigjson", { ".dockerconfigjson": "{}" }),
  secret("kubernetes.io/basic-auth", { username: "a" }, { immutable: true }),
  secret("kubernetes.io/ssh-auth", { "ssh-privatekey": "a" }),
  specimen("v1", "ServiceAccount", { secrets: [{ name: "a" }], imagePullSecrets: [{ name: "a" }] }),
  specimen("v1", "Namespace", {
    spec: { finalizers: ["kubernetes"] },
    status: { phase: "Active" },
  }),
  specimen("v1", "Event", {
    involvedObject: about,
    type: "Normal",
    reason: "Seen",
    count: 1,
    firstTimestamp: TIME,
  }),
  specimen("v1", "Event", {
    involvedObject: about,
    ...report,
    reportingComponent: "example.com/a",
    message: "a",
  }),
  specimen("events.k8s.io/v1", "Event", {
    regarding: about,
    ...report,
    reportingController: "example.com/a",
    note: "a",
    series: { count: 2, lastObservedTime: MICRO_TIME },
  }),
  specimen("v1", "Node", {
    spec: {
      podCIDR: "192.0.2.0/24",
      podCIDRs: ["192.0.2.0/24", "2001:db8::/64"],
      providerID: "example://a",
      taints: [{ key: "example.com/a", value: "b", effect: "NoSchedule" }],
    },
    status: {
      capacity: { cpu: "2", pods: "110" },
      addresses: [{ type: "InternalIP", address: "192.0.2.1" }],
      conditions: [condition("Ready")],
    },
  }),
  specimen("node.k8s.io/v1", "RuntimeClass", {
    handler: "sandbox",
    overhead: { podFixed: { cpu: "100m" } },
    scheduling: {
      nodeSelector: { sandbox: "yes" },
      tolerations: [{ key: "sandbox", operator: "Exists" }],
    },
  }),
  specimen("v1", "ResourceQuota", {
    spec: {
      hard: { pods: "10", "requests.cpu": "2", "count/jobs.batch": "5" },
      scopes: ["NotTerminating"],
    },
    status: { hard: { pods: "10" }, used: { pods: "1" } },
  }),
  specimen("v1", "ResourceQuota", {
    spec: {
      hard: { pods: "10" },
      scopeSelector: {
        matchExpressions: [
          { scopeName: "PriorityClass", operator: "In", values: ["high"] },
          { scopeName: "BestEffort", operator: "Exists" },
        ],
      },
    },
  }),
  specimen("v1", "LimitRange", {
    spec: {
      limits: [
        {
          type: "Container",
          min: { cpu: "100m" },
          max: { cpu: "2" },
          default: { cpu: "1" },
          defaultRequest: { cpu: "500m" },
          maxLimitRequestRatio: { cpu: "4" },
        },
        { type: "Pod", max: { memory: "1Gi" } },
        { type: "PersistentVolumeClaim", min: { storage: "1Gi" } },
      ],
    },
  }),
  specimen("policy/v1", "PodDisruptionBudget", {
    spec: { minAvailable: "50%", selector, unhealthyPodEvictionPolicy: "AlwaysAllow" },
    status: {
      currentHealthy: 1,
      desiredHealthy: 1,
      disruptionsAllowed: 0,
      expectedPods: 1,
      conditions: [condition("Ready")],
    },
  }),
  specimen("autoscaling/v1", "HorizontalPodAutoscaler", {
    spec: { scaleTargetRef, minReplicas: 2, maxReplicas: 5, targetCPUUtilizationPercentage: 50 },
  }),
  specimen("autoscaling/v2", "HorizontalPodAutoscaler", {
    spec: {
      scaleTargetRef,
      minReplicas: 2,
      maxReplicas: 5,
      metrics: [
        { type: "Resource", resource: { name: "cpu", target: utilization } },
        {
          type: "ContainerResource",
          containerResource: { name: "cpu", container: "main", target: average },
        },
        { type: "Pods", pods: { metric: { name: "load" }, target: average } },
        {
          type: "External",
          external: { metric: { name: "queue" }, target: { type: "Value", value: "10" } },
        },
        {
          type: "Object",
          object: { describedObject: scaleTargetRef, metric: { name: "hits" }, target: average },
        },
      ],
      behavior: {
        scaleDown: {
          stabilizationWindowSeconds: 60,
          selectPolicy: "Min",
          policies: [{ type: "Percent", value: 10, periodSeconds: 60 }],
        },
      },
    },
    status: { currentReplicas: 2, desiredReplicas: 2 },
  }),
  specimen("scheduling.k8s.io/v1", "PriorityClass", { value: 10, preemptionPolicy: "Never" }),
  specimen("coordination.k8s.io/v1", "Lease", {
    spec: {
      holderIdentity: "a",
      leaseDurationSeconds: 15,
      leaseTransitions: 1,
      renewTime: MICRO_TIME,
    },
  }),
  specimen(`${RBAC}/v1`, "Role", { rules: [rule] }),
  specimen(`${RBAC}/v1`, "ClusterRole", {
    rules: [rule, { nonResourceURLs: ["/metrics"], verbs: ["get"] }],
    aggregationRule: { clusterRoleSelectors: [selector] },
  }),
  specimen(`${RBAC}/v1`, "RoleBinding", {
    roleRef: { apiGroup: RBAC, kind: "Role", name: "a" },
    subjects,
  }),
  specimen(`${RBAC}/v1`, "ClusterRoleBinding", {
    roleRef: { apiGroup: RBAC, kind: "ClusterRole", name: "a" },
    subjects,
  }),
  specimen("certificates.k8s.io/v1", "CertificateSigningRequest", {
    spec: {
      request: btoa(SIGNING_REQUEST),
      signerName: "example.com/signer",
      usages: ["client auth"],
      expirationSeconds: 600,
    },
    status: { conditions: [{ ...condition("Failed"), lastUpdateTime: TIME }] },
  }),
  specimen(FLOW, "FlowSchema", {
    spec: {
      priorityLevelConfiguration: { name: "low" },
      matchingPrecedence: 9000,
      distinguisherMethod: { type: "ByUser" },
      rules: [
        {
          subjects: [
            { kind: "ServiceAccount", serviceAccount: { name: "app", namespace: "none" } },
            { kind: "Group", group: { name: "none" } },
          ],
          resourceRules: [{ ...rule, namespaces: ["none"] }],
          nonResourceRules: [{ verbs: ["*"], nonResourceURLs: ["/none/*"] }],
        },
      ],
    },
    status: { conditions: [condition("Dangling")] },
  }),
  specimen(FLOW, "PriorityLevelConfiguration", {
    spec: {
      type: "Limited",
      limited: {
        nominalConcurrencyShares: 1,
        lendablePercent: 10,
        limitResponse: {
          type: "Queue",
          queuing: { queues: 16, handSize: 4, queueLengthLimit: 50 },
        },
      },
    },
  }),
]
