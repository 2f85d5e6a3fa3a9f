import {
  claimSpec,
  condition,
  LATER,
  nodeSelector,
  selector,
  sharedSources,
  type Specimen,
  specimen,
  TIME,
} from "./specimen.ts"

const main = { name: "main", image: "app:1" }
const labels = { app: "web" }

const pod = (spec: object, container: object = {}, more: object = {}) =>
  specimen("v1", "Pod", { spec: { containers: [{ ...main, ...container }], ...spec }, ...more })

const volume = (source: object) =>
  pod({ serviceAccountName: "app", volumes: [{ name: "data", ...source }] })

const term = { labelSelector: selector, topologyKey: "zone", matchLabelKeys: ["release"] }
const items = [{ key: "a", path: "conf/a", mode: 256 }]
const files = [
  { path: "labels", fieldRef: { fieldPath: "metadata.labels" } },
  {
    path: "cpu",
    resourceFieldRef: { containerName: "main", resource: "limits.cpu", divisor: "1m" },
  },
]
const state = (name: string, current: object) => ({
  name,
  image: "app:1",
  imageID: "app",
  ready: false,
  restartCount: 1,
  state: current,
})

const pods = [
  pod(
    { restartPolicy: "OnFailure", activeDeadlineSeconds: 60, hostname: "web", subdomain: "all" },
    {
      imagePullPolicy: "Always",
      terminationMessagePolicy: "File",
      ports: [
        { name: "http", containerPort: 80, hostPort: 8080, protocol: "TCP" },
        { name: "dns", containerPort: 53, protocol: "UDP" },
      ],
    },
  ),
  pod(
    {},
    {
      env: [
        { name: "A", value: "a" },
        { name: "B", valueFrom: { fieldRef: { apiVersion: "v1", fieldPath: "status.podIP" } } },
        { name: "C", valueFrom: { fieldRef: { fieldPath: "metadata.labels['app']" } } },
        {
          name: "D",
          valueFrom: { resourceFieldRef: { resource: "limits.memory", divisor: "1Mi" } },
        },
        { name: "E", valueFrom: { secretKeyRef: { name: "app", key: "key" } } },
        { name: "F", valueFrom: { configMapKeyRef: { name: "app", key: "key" } } },
      ],
      envFrom: [{ prefix: "P_", configMapRef: { name: "app" } }, { secretRef: { name: "app" } }],
    },
  ),
  pod(
    { terminationGracePeriodSeconds: 20 },
    {
      livenessProbe: {
        httpGet: {
          path: "/",
          port: 80,
          scheme: "HTTPS",
          httpHeaders: [{ name: "X-A", value: "a" }],
        },
        periodSeconds: 5,
        successThreshold: 1,
        terminationGracePeriodSeconds: 5,
      },
      readinessProbe: { tcpSocket: { port: "http" }, failureThreshold: 2 },
      startupProbe: { grpc: { port: 81 }, initialDelaySeconds: 1 },
      lifecycle: { postStart: { exec: { command: ["true"] } }, preStop: { sleep: { seconds: 5 } } },
    },
  ),
  pod(
    { resourceClaims: [{ name: "gpu", resourceClaimName: "gpu" }] },
    {
      resources: {
        requests: { cpu: "500m", memory: "1Gi", "example.com/gpu": "1" },
        limits: { cpu: "1", memory: "1Gi", "example.com/gpu": "1", "hugepages-2Mi": "4Mi" },
        claims: [{ name: "gpu", request: "one" }],
      },
      resizePolicy: [{ resourceName: "memory", restartPolicy: "RestartContainer" }],
    },
  ),
  pod(
    { resources: { requests: { cpu: "1" }, limits: { cpu: "2", memory: "2Gi" } } },
    { resources: { requests: { cpu: "500m" }, limits: { memory: "1Gi" } } },
  ),
  pod({
    initContainers: [
      { name: "setup", image: "setup:1" },
      {
        name: "proxy",
        image: "proxy:1",
        restartPolicy: "Always",
        startupProbe: { tcpSocket: { port: 80 } },
      },
    ],
  }),
  pod(
    {
      os: { name: "linux" },
      shareProcessNamespace: true,
      securityContext: {
        runAsUser: 1000,
        fsGroup: 1000,
        fsGroupChangePolicy: "OnRootMismatch",
        supplementalGroups: [10],
        supplementalGroupsPolicy: "Strict",
        seLinuxChangePolicy: "Recursive",
        sysctls: [
          { name: "net.core.somaxconn", value: "1" },
          { name: "kernel.shmmax", value: "1" },
        ],
        seccompProfile: { type: "Localhost", localhostProfile: "profiles/a.json" },
        appArmorProfile: { type: "RuntimeDefault" },
      },
    },
    {
      securityContext: {
        runAsGroup: 1000,
        allowPrivilegeEscalation: false,
        privileged: false,
        procMount: "Default",
        capabilities: { add: ["NET_ADMIN"], drop: ["ALL"] },
        seccompProfile: { type: "RuntimeDefault" },
        appArmorProfile: { type: "Localhost", localhostProfile: "app" },
      },
    },
  ),
  pod({ hostUsers: false }, { securityContext: { procMount: "Unmasked" } }),
  pod({
    os: { name: "windows" },
    hostNetwork: true,
    securityContext: {
      windowsOptions: {
        hostProcess: true,
        runAsUserName: "NT AUTHORITY\\SYSTEM",
        gmsaCredentialSpecName: "app",
      },
    },
  }),
  pod(
    {
      hostNetwork: true,
      hostPID: true,
      dnsPolicy: "None",
      dnsConfig: {
        nameservers: ["192.0.2.1"],
        searches: ["a.example"],
        options: [{ name: "ndots", value: "2" }],
      },
      hostAliases: [{ ip: "192.0.2.2", hostnames: ["a.example"] }],
      imagePullSecrets: [{ name: "registry" }],
      readinessGates: [{ conditionType: "example.com/ready" }],
    },
    { ports: [{ containerPort: 80, hostPort: 80 }] },
  ),
  pod({
    nodeSelector: { disk: "fast" },
    schedulingGates: [{ name: "example.com/wait" }],
    tolerations: [
      { key: "a", operator: "Equal", value: "b", effect: "NoExecute", tolerationSeconds: 5 },
      { operator: "Exists", effect: "NoSchedule" },
    ],
    affinity: {
      nodeAffinity: {
        requiredDuringSchedulingIgnoredDuringExecution: nodeSelector,
        preferredDuringSchedulingIgnoredDuringExecution: [
          {
            weight: 10,
            preference: { matchExpressions: [{ key: "a", operator: "In", values: ["b"] }] },
          },
        ],
      },
    },
  }),
  pod(
    {
      affinity: {
        podAffinity: {
          preferredDuringSchedulingIgnoredDuringExecution: [
            { weight: 10, podAffinityTerm: { topologyKey: "zone", namespaces: ["other"] } },
          ],
        },
        podAntiAffinity: {
          requiredDuringSchedulingIgnoredDuringExecution: [
            { ...term, mismatchLabelKeys: ["owner"] },
          ],
        },
      },
      topologySpreadConstraints: [
        {
          ...term,
          maxSkew: 1,
          minDomains: 2,
          whenUnsatisfiable: "DoNotSchedule",
          nodeTaintsPolicy: "Honor",
        },
      ],
    },
    {},
    { metadata: { labels: { release: "one" } } },
  ),
  pod(
    {
      volumes: [
        { name: "scratch", emptyDir: { medium: "Memory", sizeLimit: "1Gi" } },
        { name: "disk", persistentVolumeClaim: { claimName: "disk" } },
      ],
    },
    {
      volumeMounts: [
        { name: "scratch", mountPath: "/a", subPath: "a", mountPropagation: "HostToContainer" },
        { name: "scratch", mountPath: "/b", readOnly: true, recursiveReadOnly: "Enabled" },
      ],
      volumeDevices: [{ name: "disk", devicePath: "/dev/disk" }],
    },
  ),
  volume({ configMap: { name: "app", defaultMode: 420, items } }),
  volume({ secret: { secretName: "app", items } }),
  volume({ downwardAPI: { items: files } }),
  volume({
    projected: {
      sources: [
        { serviceAccountToken: { path: "token", expirationSeconds: 600 } },
        { configMap: { name: "app", items } },
        { secret: { name: "app" } },
        { downwardAPI: { items: files } },
      ],
    },
  }),
  volume({ csi: { driver: "disk.example", nodePublishSecretRef: { name: "app" } } }),
  volume({ ephemeral: { volumeClaimTemplate: { metadata: { labels }, spec: claimSpec } } }),
  ...sharedSources.map(volume),
  pod(
    { securityContext: { seccompProfile: { type: "RuntimeDefault" } } },
    {},
    {
      metadata: {
        annotations: {
          "controller.kubernetes.io/pod-deletion-cost": "10",
          "seccomp.security.alpha.kubernetes.io/pod": "runtime/default",
          "container.apparmor.security.beta.kubernetes.io/main": "localhost/app",
        },
      },
    },
  ),
  pod(
    { restartPolicy: "Never", nodeName: "node" },
    {},
    {
      status: {
        phase: "Running",
        conditions: [condition("Ready"), condition("example.com/ready")],
        hostIP: "192.0.2.1",
        hostIPs: [{ ip: "192.0.2.1" }],
        podIP: "192.0.2.2",
        podIPs: [{ ip: "192.0.2.2" }, { ip: "2001:db8::2" }],
        containerStatuses: [
          {
            ...state("main", { terminated: { exitCode: 1 } }),
            user: { linux: { uid: 1, gid: 1 } },
          },
        ],
      },
    },
  ),
]

const template = (spec: object = {}) => ({
  metadata: { labels },
  spec: { containers: [main], ...spec },
})
const running = { selector: { matchLabels: labels }, template: template(), minReadySeconds: 5 }
const counts = { observedGeneration: 1, replicas: 2, readyReplicas: 2, availableReplicas: 1 }
const toEnd = template({ restartPolicy: "Never" })
const rollingUpdate = (settings: object) => ({ type: "RollingUpdate", rollingUpdate: settings })

const workloads = [
  specimen("apps/v1", "Deployment", {
    spec: {
      ...running,
      selector,
      replicas: 2,
      revisionHistoryLimit: 2,
      progressDeadlineSeconds: 60,
      strategy: rollingUpdate({ maxSurge: "25%", maxUnavailable: 0 }),
    },
    status: {
      ...counts,
      updatedReplicas: 2,
      collisionCount: 1,
      conditions: [condition("Available")],
    },
  }),
  specimen("apps/v1", "ReplicaSet", {
    spec: running,
    status: { ...counts, fullyLabeledReplicas: 2 },
  }),
  specimen("v1", "ReplicationController", {
    spec: { ...running, selector: labels, replicas: 2 },
    status: counts,
  }),
  specimen("apps/v1", "StatefulSet", {
    spec: {
      ...running,
      serviceName: "web",
      podManagementPolicy: "Parallel",
      ordinals: { start: 1 },
      updateStrategy: rollingUpdate({ partition: 1 }),
      persistentVolumeClaimRetentionPolicy: { whenDeleted: "Delete", whenScaled: "Retain" },
      template: template({
        containers: [{ ...main, volumeMounts: [{ name: "data", mountPath: "/data" }] }],
      }),
      volumeClaimTemplates: [{ metadata: { name: "data" }, spec: claimSpec }],
    },
    status: { ...counts, currentReplicas: 2 },
  }),
  specimen("apps/v1", "DaemonSet", {
    spec: { ...running, updateStrategy: rollingUpdate({ maxSurge: 0, maxUnavailable: "10%" }) },
    status: {
      desiredNumberScheduled: 1,
      currentNumberScheduled: 1,
      numberReady: 1,
      numberMisscheduled: 0,
    },
  }),
  specimen("apps/v1", "ControllerRevision", { revision: 1, data: { a: "b" } }),
  specimen("v1", "PodTemplate", { template: template() }),
  specimen("batch/v1", "Job", {
    spec: {
      template: toEnd,
      parallelism: 2,
      completions: 2,
      backoffLimit: 1,
      activeDeadlineSeconds: 60,
      managedBy: "example.com/jobs",
      podReplacementPolicy: "Failed",
    },
    status: {
      startTime: TIME,
      completionTime: LATER,
      succeeded: 2,
      conditions: [condition("SuccessCriteriaMet"), condition("Complete")],
    },
  }),
  specimen("batch/v1", "Job", {
    spec: {
      template: toEnd,
      completionMode: "Indexed",
      completions: 5,
      backoffLimitPerIndex: 1,
      maxFailedIndexes: 2,
      successPolicy: { rules: [{ succeededIndexes: "0,2-3", succeededCount: 2 }] },
      podFailurePolicy: {
        rules: [
          {
            action: "FailIndex",
            onExitCodes: { containerName: "main", operator: "In", values: [1, 42] },
          },
          { action: "Ignore", onPodConditions: [{ type: "DisruptionTarget", status: "True" }] },
        ],
      },
    },
    status: {
      startTime: TIME,
      active: 1,
      ready: 1,
      failed: 1,
      completedIndexes: "0-1",
      failedIndexes: "3",
      uncountedTerminatedPods: { succeeded: ["one"] },
    },
  }),
  specimen("batch/v1", "Job", {
    spec: { template: toEnd, suspend: true, manualSelector: true, selector },
    status: { startTime: TIME, conditions: [condition("FailureTarget"), condition("Failed")] },
  }),
  specimen("batch/v1", "CronJob", {
    spec: {
      schedule: "*/5 1-3 * * mon",
      timeZone: "Europe/Berlin",
      concurrencyPolicy: "Forbid",
      startingDeadlineSeconds: 60,
      jobTemplate: { spec: { template: toEnd } },
    },
    status: { lastScheduleTime: TIME },
  }),
]

export const podSpecimens: ReadonlyArray<Specimen> = [...pods, ...workloads]
