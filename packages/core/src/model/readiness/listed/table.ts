// What ready means for the kinds of popular projects, from each project's API types and CRDs.
// A state from which the controller recovers by itself is not listed as failed.
import { groupKindOf, groupOf, type KindRef } from "../../object/ref.ts"
import {
  field,
  fieldOtherThan,
  isFalse,
  isNotTrue,
  isTrue,
  type ListedKind,
  phase,
  within,
} from "./ListedKind.ts"

const READY: ListedKind = { ready: [isTrue("Ready")] }
const PAUSED = field("spec.paused", true)
const DEADLINE_PASSED = isFalse("Progressing", "ProgressDeadlineExceeded")
const GREEN: ListedKind = { ready: [field("status.health", "green")] }

/** By API group, and then by kinds, which are separated by spaces. */
const TABLE: Readonly<Record<string, Readonly<Record<string, ListedKind>>>> = {
  "cert-manager.io": {
    // While a certificate is renewed or reissued, `Ready` still describes the old one.
    Certificate: { ...READY, waiting: [isTrue("Issuing")] },
    CertificateRequest: {
      ...READY,
      failed: [isTrue("Denied"), isTrue("InvalidRequest"), isFalse("Ready", "Failed", "Denied")],
    },
    "Issuer ClusterIssuer": READY,
  },

  "gateway.networking.k8s.io": {
    GatewayClass: { ready: [isTrue("Accepted")] },
    Gateway: {
      waiting: [
        isNotTrue("Accepted"),
        isFalse("ResolvedRefs"),
        within("listeners", isFalse("Accepted")),
        within("listeners", isFalse("ResolvedRefs")),
        within("listeners", isTrue("Conflicted")),
      ],
      ready: [isTrue("Programmed")],
    },
    ListenerSet: { waiting: [isNotTrue("Accepted")], ready: [isTrue("Programmed")] },
    "HTTPRoute GRPCRoute TLSRoute TCPRoute UDPRoute": {
      onlyWith: "parentRefs",
      waiting: [
        within("parents", isNotTrue("ResolvedRefs")),
        within("parents", isFalse("Programmed")),
      ],
      ready: [within("parents", isTrue("Accepted"))],
    },
    // A policy gets a status only once a route uses its target.
    BackendTLSPolicy: {
      waiting: [
        within("ancestors", isNotTrue("Accepted")),
        within("ancestors", isNotTrue("ResolvedRefs")),
      ],
      ready: [],
    },
  },

  "argoproj.io": {
    Application: {
      ready: [field("status.health.status", "Healthy", "Suspended")],
      waiting: [field("status.operationState.phase", "Running", "Terminating")],
    },
    ApplicationSet: {
      waiting: [isTrue("ErrorOccurred"), isTrue("RolloutProgressing")],
      ready: [isTrue("ResourcesUpToDate")],
    },
    Rollout: {
      generationAsText: true,
      paused: [PAUSED],
      failed: [field("status.abort", true), isTrue("InvalidSpec"), DEADLINE_PASSED],
      waiting: [fieldOtherThan("status.phase", "Healthy")],
      ready: [isTrue("Available")],
      replicas: ["updatedReplicas", "availableReplicas"],
    },
    "AnalysisRun Experiment": {
      failed: [phase("Failed", "Error", "Inconclusive")],
      ready: [phase("Successful")],
    },
    Workflow: {
      paused: [field("spec.suspend", true)],
      failed: [phase("Failed", "Error")],
      ready: [phase("Succeeded")],
    },
    CronWorkflow: { waiting: [isTrue("SpecError"), isTrue("SubmissionError")], ready: [] },
    EventBus: { waiting: [isNotTrue("Configured")], ready: [isTrue("Deployed")] },
    EventSource: { waiting: [isNotTrue("SourcesProvided")], ready: [isTrue("Deployed")] },
    Sensor: {
      waiting: [isNotTrue("DependenciesProvided"), isNotTrue("TriggersProvided")],
      ready: [isTrue("Deployed")],
    },
  },

  "monitoring.coreos.com": {
    "Prometheus PrometheusAgent Alertmanager ThanosRuler": {
      paused: [PAUSED],
      waiting: [isNotTrue("Reconciled")],
      ready: [isTrue("Available")],
    },
  },

  "elasticsearch.k8s.elastic.co": {
    // A single node has nowhere to put replicas, so it stays yellow while it serves everything.
    Elasticsearch: { ready: [phase("Ready"), field("status.health", "green", "yellow")] },
  },
  "kibana.k8s.elastic.co": { Kibana: GREEN },
  "apm.k8s.elastic.co": { ApmServer: GREEN },
  "enterprisesearch.k8s.elastic.co": { EnterpriseSearch: GREEN },
  "maps.k8s.elastic.co": { ElasticMapsServer: GREEN },
  "beat.k8s.elastic.co": { Beat: GREEN },
  "agent.k8s.elastic.co": { Agent: GREEN },
  "logstash.k8s.elastic.co": { Logstash: GREEN },

  "kafka.strimzi.io": {
    "Kafka KafkaBridge KafkaConnect KafkaConnector KafkaMirrorMaker KafkaMirrorMaker2 KafkaTopic KafkaUser":
      {
        ...READY,
        paused: [field(["metadata", "annotations", "strimzi.io/pause-reconciliation"], "true")],
        waiting: [isTrue("NotReady")],
      },
  },

  "pkg.crossplane.io": {
    "Provider Configuration Function": { ready: [isTrue("Installed"), isTrue("Healthy")] },
  },
  "apiextensions.crossplane.io": {
    CompositeResourceDefinition: {
      waiting: [isNotTrue("Offered")],
      ready: [isTrue("Established")],
    },
  },

  "external-secrets.io": {
    "ExternalSecret ClusterExternalSecret SecretStore ClusterSecretStore PushSecret": READY,
  },

  "bitnami.com": { SealedSecret: { ready: [isTrue("Synced")] } },

  "snapshot.storage.k8s.io": {
    "VolumeSnapshot VolumeSnapshotContent": { ready: [field("status.readyToUse", true)] },
  },

  "operators.coreos.com": {
    Subscription: {
      paused: [isTrue("InstallPlanPending", "RequiresApproval")],
      waiting: [
        "ResolutionFailed",
        "InstallPlanFailed",
        "InstallPlanPending",
        "BundleUnpackFailed",
      ].map((type) => isTrue(type)),
      ready: [field("status.state", "AtLatestKnown", "UpgradeAvailable")],
    },
    ClusterServiceVersion: { ready: [phase("Succeeded")] },
    InstallPlan: {
      paused: [phase("RequiresApproval")],
      failed: [phase("Failed")],
      ready: [phase("Complete")],
    },
    CatalogSource: { ready: [field("status.connectionState.lastObservedState", "READY")] },
  },

  "rabbitmq.com": {
    RabbitmqCluster: {
      paused: [field(["metadata", "labels", "rabbitmq.com/pauseReconciliation"], "true")],
      waiting: [isNotTrue("ReconcileSuccess")],
      ready: [isTrue("AllReplicasReady"), isTrue("ClusterAvailable")],
    },
    "Binding Exchange Federation OperatorPolicy Permission Policy Queue SchemaReplication Shovel SuperStream TopicPermission User Vhost":
      READY,
  },

  "keda.sh": {
    "ScaledObject ScaledJob": {
      ...READY,
      paused: [isTrue("Paused")],
      waiting: [isTrue("Fallback")],
    },
  },

  // The summary condition is `Ready` in v1beta1 and `Available` in v1beta2.
  "cluster.x-k8s.io": {
    Cluster: {
      paused: [PAUSED],
      waiting: [isNotTrue("Ready"), isNotTrue("Available")],
      ready: [phase("Provisioned")],
    },
    Machine: {
      failed: [phase("Failed")],
      waiting: [isNotTrue("Ready")],
      ready: [phase("Running")],
    },
    "MachineDeployment MachinePool": {
      paused: [PAUSED],
      waiting: [isNotTrue("Ready"), isNotTrue("Available"), isTrue("RollingOut")],
      ready: [phase("Running")],
    },
    MachineHealthCheck: { waiting: [isFalse("RemediationAllowed")], ready: [] },
  },
  "addons.cluster.x-k8s.io": {
    ClusterResourceSet: { waiting: [isNotTrue("ResourcesApplied")], ready: [] },
  },
  "controlplane.cluster.x-k8s.io": {
    KubeadmControlPlane: {
      waiting: [isNotTrue("Ready"), isTrue("RollingOut")],
      ready: [isTrue("Available")],
    },
  },

  "postgresql.cnpg.io": {
    Cluster: {
      paused: [field(["metadata", "annotations", "cnpg.io/hibernation"], "on")],
      waiting: [isNotTrue("Ready")],
      ready: [phase("Cluster in healthy state")],
    },
    Backup: { failed: [phase("failed")], ready: [phase("completed")] },
    "Database Publication Subscription": { ready: [field("status.applied", true)] },
  },

  "ceph.rook.io": {
    CephCluster: {
      waiting: [field("status.ceph.health", "HEALTH_ERR")],
      ready: [phase("Ready", "Connected")],
    },
    "CephBlockPool CephFilesystem CephNFS CephObjectStore CephObjectStoreUser CephClient": {
      ready: [phase("Ready", "Connected")],
    },
  },

  "route.openshift.io": { Route: { ready: [within("ingress", isTrue("Admitted"))] } },
  "apps.openshift.io": {
    DeploymentConfig: {
      paused: [PAUSED],
      failed: [DEADLINE_PASSED],
      ready: [isTrue("Progressing", "NewReplicationControllerAvailable")],
    },
  },
  "build.openshift.io": {
    Build: { failed: [phase("Failed", "Error", "Cancelled")], ready: [phase("Complete")] },
  },
  "operator.openshift.io": {
    IngressController: {
      waiting: [isTrue("Degraded"), isTrue("Progressing")],
      ready: [isTrue("Available")],
    },
  },
}

/** Each Crossplane provider has groups of its own. `forProvider` tells its managed resources. */
const PROVIDER_GROUP = /\.(crossplane|upbound)\.io$/
const MANAGED_RESOURCE: ListedKind = {
  ...READY,
  onlyWith: "forProvider",
  paused: [field(["metadata", "annotations", "crossplane.io/paused"], "true")],
  waiting: [isNotTrue("Synced"), isFalse("LastAsyncOperation")],
}

/** By `Kind.group`. */
export const LISTED_KINDS: ReadonlyMap<string, ListedKind> = new Map(
  Object.entries(TABLE).flatMap(([group, entries]) =>
    Object.entries(entries).flatMap(([kinds, entry]) =>
      kinds.split(" ").map((kind) => [`${kind}.${group}`, entry] as const),
    ),
  ),
)

export function listedKindOf(kind: KindRef): ListedKind | undefined {
  const isProvider = PROVIDER_GROUP.test(groupOf(kind.apiVersion))
  return LISTED_KINDS.get(groupKindOf(kind)) ?? (isProvider ? MANAGED_RESOURCE : undefined)
}
