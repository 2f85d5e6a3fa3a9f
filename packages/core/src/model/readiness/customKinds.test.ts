import { describe, expect, it } from "vitest"
import { judge } from "./judge.ts"

/** `Type=Status/Reason@observedGeneration`, separated by spaces. */
const conditions = (text) => ({
  conditions: text.split(" ").map((item) => {
    const [, type, status, reason, generation] = /^(\w+)=(\w+)(?:\/(\w+))?(?:@(\d))?$/.exec(item)
    return { type, status, reason, ...(generation && { observedGeneration: Number(generation) }) }
  }),
})
function verdictOf(groupKind, status, { metadata = {}, ...spec } = {}) {
  const [kind, ...group] = groupKind.split(".")
  const object = {
    apiVersion: [group.join("."), "v1"].filter(Boolean).join("/"),
    kind,
    metadata: { name: "demo", generation: 2, ...metadata },
    spec,
    status: typeof status === "string" ? conditions(status) : status,
  }
  const { state, reason, note } = judge(object, [], [])
  return note ? `Warned: ${note}` : reason ? `${state}: ${reason}` : state
}

describe("the general rule", () => {
  // oxfmt-ignore
  it.each([
    ["Available=True", /^Ready$/],
    ["Available=False/NoPods", /^InProgress.*Available is False \(NoPods\)/],
    ["Available=True@1", /^InProgress.*generation 2/],
    ["Available=True@1 Other=True@2", /^InProgress.*generation 2/],
    ["Other=True@1", /^InProgress.*generation 2/],
    ["Accepted=True@1 Available=True@2", /^Ready$/],
    ["Ready=True Degraded=True", /^InProgress.*Degraded/],
    ["Ready=True Synced=False", /^InProgress.*Synced/],
    ["Ready=True Installed=False Progressing=True BackupReady=False", /^Ready$/],
    ["Available=True Progressing=True", /^Ready$/],
    ["Progressing=True", /^InProgress/],
    ["Accepted=Unknown", /^InProgress/],
    ["DatabaseReady=False", /^InProgress/],
    ["NotReady=False", /^Ready$/],
    ["Failed=True", /^InProgress/],
    ["Failed=False", /^Ready$/],
    ["UpgradeAvailable=False", /^Warned/],
    [{ ancestors: [conditions("Accepted=False")] }, /^InProgress/],
    [{ phase: "Running" }, /^Ready$/],
    [{ phase: "Pending", message: "no quota" }, /^InProgress.*status.phase is Pending \(no quota\)/],
    [{ state: "CREATE_FAILED" }, /^InProgress/],
    [{ state: "NotReady" }, /^InProgress/],
    [{ state: "Ready, no error" }, /^Ready$/],
    [{ health: "red" }, /^InProgress/],
    [{ clusterStatus: "Updating" }, /^InProgress/],
    [{ phase: "Running", backupStatus: "Failed" }, /^Ready$/],
    [{ lastBackupStatus: "Failed" }, /^Warned/],
    [{ phase: "Updating", ...conditions("Ready=True") }, /^Ready$/],
    [{ ready: false }, /^InProgress/],
    [{ healthy: true }, /^Ready$/],
    [{ readyReplicas: 1 }, /^InProgress: 1 of 2/],
    [{ readyReplicas: 2 }, /^Ready$/],
    [{ phase: "Brewing" }, /^Warned.*nothing in its status was recognised.*kubeplan.dev\/ready-when/],
    [{ observedGeneration: 2, url: "x" }, /^Ready$/],
    [{ conditions: [], phase: "", detail: null }, /^Ready$/],
    [undefined, /^Ready$/],
  ])("reads %j as %s", (status, expected) => {
    expect(verdictOf("Widget.example.com", status, { replicas: 2 })).toMatch(expected)
  })

  it.each([
    ["PersistentVolume", { phase: "Pending" }],
    ["ResourceQuota", { hard: { pods: "1" } }],
    [
      "HorizontalPodAutoscaler.autoscaling",
      { desiredReplicas: 0, ...conditions("ScalingActive=False") },
    ],
    ["Ingress.networking.k8s.io", { loadBalancer: { ingress: [{ ip: "192.0.2.1" }] } }],
    ["CronJob.batch", { lastScheduleTime: "2030-01-01T00:00:00Z" }],
  ])("neither waits for a %s nor warns about it", (kind, status) => {
    expect(verdictOf(kind, status)).toBe("Ready")
  })
})

const GATEWAY = "Gateway.gateway.networking.k8s.io"
const ROUTE = "HTTPRoute.gateway.networking.k8s.io"
const ELASTIC = "Elasticsearch.elasticsearch.k8s.elastic.co"
const attached = { parentRefs: [{ name: "a" }] }
const parents = (...items) => ({ parents: items.map(conditions) })
const rollout = (more) => ({
  observedGeneration: "2",
  updatedReplicas: 1,
  availableReplicas: 1,
  ...conditions("Available=True"),
  ...more,
})

describe("listed kinds", () => {
  // oxfmt-ignore
  it.each([
    ["Certificate.cert-manager.io", undefined, /^InProgress: it has no status yet/],
    ["Certificate.cert-manager.io", "Ready=True@2", /^Ready$/],
    ["Certificate.cert-manager.io", "Ready=True@1", /^InProgress/],
    ["Certificate.cert-manager.io", "Ready=True Issuing=True", /^InProgress/],
    ["Certificate.example.com", undefined, /^Ready$/],
    ["CertificateRequest.cert-manager.io", "Ready=False/Pending", /^InProgress/],
    ["CertificateRequest.cert-manager.io", "Ready=False/Failed", /^Failed/],
    [GATEWAY, "Accepted=True Programmed=False/AddressNotAssigned", /^InProgress.*AddressNotAssigned/],
    [GATEWAY, "Accepted=True", /^InProgress.*no condition Programmed/],
    [GATEWAY, "Accepted=True@2 Programmed=True@1", /^InProgress.*generation 2/],
    [GATEWAY, "Accepted=True Programmed=True", /^Ready$/],
    [GATEWAY, { ...conditions("Programmed=True"), listeners: [conditions("ResolvedRefs=False")] }, /^InProgress: in status.listeners/],
    [ROUTE, undefined, /^Ready$/],
    [ROUTE, { parents: [] }, /^InProgress/, attached],
    [ROUTE, parents("Accepted=True", "Accepted=False"), /^InProgress/, attached],
    [ROUTE, parents("Accepted=True ResolvedRefs=False"), /^InProgress/, attached],
    [ROUTE, parents("Accepted=True@1"), /^InProgress.*generation 2/, attached],
    [ROUTE, parents("Accepted=False@1", "Accepted=True@2"), /^Ready$/, attached],
    ["BackendTLSPolicy.gateway.networking.k8s.io", undefined, /^Ready$/],
    ["Rollout.argoproj.io", rollout({ phase: "Healthy" }), /^Ready$/],
    ["Rollout.argoproj.io", rollout({ phase: "Paused" }), /^InProgress/],
    ["Rollout.argoproj.io", rollout({ updatedReplicas: 0 }), /^InProgress/],
    ["Rollout.argoproj.io", rollout({ abort: true, message: "metric failed" }), /^Failed.*metric failed/],
    ["Rollout.argoproj.io", rollout({ abort: true, observedGeneration: "1" }), /^InProgress/],
    ["Rollout.argoproj.io", undefined, /^Warned.*spec.paused/, { paused: true }],
    ["Workflow.argoproj.io", { phase: "Running" }, /^InProgress/],
    ["AppProject.argoproj.io", undefined, /^Ready$/],
    ["Prometheus.monitoring.coreos.com", "Available=Degraded Reconciled=True", /^InProgress/],
    ["ServiceMonitor.monitoring.coreos.com", undefined, /^Ready$/],
    [ELASTIC, { phase: "Ready", health: "red" }, /^InProgress.*health is red/],
    [ELASTIC, { phase: "ApplyingChanges", health: "green" }, /^InProgress/],
    [ELASTIC, { phase: "Ready", health: "yellow" }, /^Ready$/],
    ["Kafka.kafka.strimzi.io", "NotReady=True/Creating", /^InProgress.*Creating/],
    ["Kafka.kafka.strimzi.io", { observedGeneration: 1 }, /^Warned/, { metadata: { annotations: { "strimzi.io/pause-reconciliation": "true" } } }],
    ["Bucket.s3.aws.upbound.io", undefined, /^InProgress/, { forProvider: {} }],
    ["Bucket.s3.aws.upbound.io", "Ready=True Synced=False", /^InProgress/, { forProvider: {} }],
    ["ProviderConfig.aws.upbound.io", undefined, /^Ready$/],
    ["Provider.pkg.crossplane.io", "Installed=True Healthy=False", /^InProgress/],
    ["ExternalSecret.external-secrets.io", "Ready=False", /^InProgress/],
    ["SealedSecret.bitnami.com", "Synced=False", /^InProgress/],
    ["VolumeSnapshot.snapshot.storage.k8s.io", { readyToUse: false, error: { message: "no driver" } }, /^InProgress.*no driver/],
    ["Subscription.operators.coreos.com", { state: "UpgradePending" }, /^InProgress/],
    ["Subscription.operators.coreos.com", "InstallPlanPending=True/RequiresApproval", /^Warned/],
    ["RabbitmqCluster.rabbitmq.com", "ClusterAvailable=True AllReplicasReady=False", /^InProgress/],
    ["ScaledObject.keda.sh", "Ready=True Active=False", /^Ready$/],
    ["ScaledObject.keda.sh", "Paused=True@1", /^InProgress/],
    ["Cluster.cluster.x-k8s.io", { phase: "Provisioned", ...conditions("Available=False") }, /^InProgress/],
    ["Cluster.postgresql.cnpg.io", { phase: "Setting up primary" }, /^InProgress/],
    ["CephCluster.ceph.rook.io", { phase: "Ready", ceph: { health: "HEALTH_ERR" } }, /^InProgress/],
    ["CephCluster.ceph.rook.io", { phase: "Ready", ceph: { health: "HEALTH_WARN" } }, /^Ready$/],
    ["Route.route.openshift.io", { ingress: [conditions("Admitted=False/HostAlreadyClaimed")] }, /^InProgress.*HostAlreadyClaimed/],
    ["DeploymentConfig.apps.openshift.io", "Progressing=True/ReplicationControllerUpdated", /^InProgress/],
  ].map(([kind, status, expected, spec]) => [kind, status, expected, spec]))("%s with %j is %s", (kind, status, expected, spec) => {
    expect(verdictOf(kind, status, spec)).toMatch(expected)
  })
})
