// Valid manifests of the common kinds. Few values are used, so that two manifests overlap.
import fc from "fast-check"
import { pick, record } from "../properties/support/property.ts"

const some = (model) => fc.record(model, { requiredKeys: [], noNullPrototype: true })
const joined = (...parts) => fc.tuple(...parts).map((all) => Object.assign({}, ...all))
const just = (value) => fc.constant(value)
const pairs = fc.dictionary(pick("a", "b", "c"), pick("1", "2"), {
  minKeys: 1,
  noNullPrototype: true,
})
const named = (names, item) =>
  fc.uniqueArray(joined(record({ name: pick(...names) }), item), {
    selector: (it) => it.name,
    minLength: 1,
  })

const handler = pick(
  { httpGet: { path: "/", port: 80 } },
  { tcpSocket: { port: 80 } },
  { exec: { command: ["true"] } },
)
const source = pick(
  { value: "text" },
  { valueFrom: { fieldRef: { fieldPath: "metadata.name" } } },
  { valueFrom: { secretKeyRef: { name: "s", key: "k" } } },
)
const container = joined(
  record({
    image: pick("demo:1", "demo:latest", "demo", "host:5000/demo"),
    env: named(["A", "B"], source),
  }),
  some({
    imagePullPolicy: pick("Always", "Never"),
    args: pick(["one"], ["one", "two"]),
    ports: pick(80, 81).map((containerPort) => [{ name: "http", containerPort }]),
    livenessProbe: joined(handler, some({ periodSeconds: pick(5, 20) })),
    lifecycle: pick(
      { preStop: { exec: { command: ["true"] } } },
      { preStop: { httpGet: { port: 80 } } },
    ),
    resources: pick(
      {},
      { limits: { cpu: "1" } },
      { requests: { cpu: "2" } },
      { limits: { cpu: "4" }, requests: { cpu: "3" } },
    ),
    securityContext: pick(
      { privileged: true },
      { allowPrivilegeEscalation: false },
      { runAsUser: 0 },
    ),
  }),
)
const volume = pick({ emptyDir: {} }, { configMap: { name: "c" } }, { secret: { secretName: "s" } })

const podSpec = fc
  .tuple(
    record({ containers: named(["main", "side"], container) }),
    some({
      volumes: named(["one", "two"], volume),
      nodeSelector: pairs,
      terminationGracePeriodSeconds: pick(0, 60),
    }),
    pick(
      {},
      { serviceAccountName: "robot" },
      { serviceAccountName: "" },
      { serviceAccount: "robot" },
      { serviceAccount: "other" },
    ),
    pick(
      {},
      { dnsPolicy: "None", dnsConfig: { nameservers: ["127.0.0.1"] } },
      { hostPID: true },
      { shareProcessNamespace: true },
    ),
    fc.boolean(),
  )
  .map(([{ containers }, optional, account, sharing, mounts]) => {
    const volumeMounts = optional.volumes?.map(({ name }) => ({ name, mountPath: `/${name}` }))
    const mounted = containers.map((it) => (mounts && volumeMounts ? { ...it, volumeMounts } : it))
    return { containers: mounted, ...optional, ...account, ...sharing }
  })

const labels = { app: "demo" }
const workload = podSpec.map((spec) => ({
  selector: { matchLabels: labels },
  template: { metadata: { labels }, spec },
}))
const jobSpec = joined(
  podSpec.map((spec) => ({ template: { spec: { ...spec, restartPolicy: "Never" } } })),
  some({ backoffLimit: pick(0, 3), activeDeadlineSeconds: pick(60, 90) }),
)
const strategy = (other, rollingUpdate) =>
  pick({}, { type: other }, { type: "RollingUpdate", rollingUpdate })

const servicePorts = pick(
  [{ port: 80 }],
  [{ port: 81, targetPort: "http" }],
  [{ name: "http", port: 80, targetPort: 8080 }],
  [
    { name: "http", port: 81 },
    { name: "dns", port: 53, protocol: "UDP" },
  ],
)
const backend = pick(
  { service: { name: "s", port: { number: 80 } } },
  { service: { name: "s", port: { name: "http" } } },
  { resource: { apiGroup: "example.com", kind: "Bucket", name: "b" } },
)
const peers = just([{ ports: [{ port: 80 }] }])

const SPECS = {
  "apps/v1 Deployment": joined(
    workload,
    some({ replicas: pick(0, 3), strategy: strategy("Recreate", { maxSurge: 2 }) }),
  ),
  "apps/v1 DaemonSet": joined(
    workload,
    some({ updateStrategy: strategy("OnDelete", { maxUnavailable: 2 }) }),
  ),
  "apps/v1 StatefulSet": joined(
    workload,
    just({ serviceName: "s" }),
    some({
      updateStrategy: strategy("OnDelete", { partition: 2 }),
      podManagementPolicy: just("Parallel"),
    }),
  ),
  "batch/v1 Job": jobSpec,
  "batch/v1 CronJob": joined(
    record({ schedule: just("0 0 * * *"), jobTemplate: record({ spec: jobSpec }) }),
    some({ suspend: fc.boolean() }),
  ),
  "v1 Service": joined(
    record({ selector: pairs, ports: servicePorts }),
    pick(
      {},
      { type: "ClusterIP" },
      { clusterIP: "None" },
      { type: "NodePort" },
      { type: "NodePort", externalTrafficPolicy: "Local" },
      { type: "LoadBalancer", loadBalancerSourceRanges: ["127.0.0.0/8"] },
    ),
    pick(
      {},
      { sessionAffinity: "ClientIP" },
      { sessionAffinity: "None" },
      { ipFamilyPolicy: "PreferDualStack" },
    ),
  ),
  "networking.k8s.io/v1 NetworkPolicy": joined(
    just({ podSelector: {} }),
    some({ ingress: peers, egress: peers }),
    pick({}, {}, { policyTypes: ["Egress"] }),
  ),
  "networking.k8s.io/v1 Ingress": joined(
    record({ defaultBackend: backend }),
    some({ ingressClassName: pick("a", "b") }),
  ),
  "policy/v1 PodDisruptionBudget": joined(
    just({ selector: {} }),
    pick({ minAvailable: 1 }, { maxUnavailable: "50%" }),
  ),
  "autoscaling/v2 HorizontalPodAutoscaler": joined(
    just({
      maxReplicas: 5,
      scaleTargetRef: { apiVersion: "apps/v1", kind: "Deployment", name: "d" },
    }),
    some({
      minReplicas: pick(2, 3),
      behavior: pick(
        { scaleDown: { stabilizationWindowSeconds: 60 } },
        { scaleUp: { selectPolicy: "Min" } },
      ),
    }),
  ),
}

const BODIES = {
  ...Object.fromEntries(Object.entries(SPECS).map(([kind, spec]) => [kind, record({ spec })])),
  "v1 ConfigMap": pick("data", "binaryData").chain((field) =>
    record({ [field]: pick({ a: "MQ==" }, { a: "Mg==", b: "MQ==" }) }),
  ),
  "v1 Secret": fc.oneof(record({ stringData: pairs }), just({ data: { a: "MQ==" } })),
}

export const KINDS = Object.keys(BODIES)

export function manifestOf(key: string) {
  const [apiVersion, kind] = key.split(" ")
  return joined(
    just({ apiVersion, kind }),
    record({ metadata: some({ labels: pairs, annotations: pairs }) }),
    BODIES[key],
  )
}
