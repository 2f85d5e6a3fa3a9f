import {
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
} from "./templates.ts"

export const port = rarely(pick(80, 8080, "http"), 70_000, "bad_name")

const handler = pick(
  { httpGet: { port, "path?": pick("/x", ""), "scheme??": "HTTPS" } },
  { tcpSocket: { port } },
  { exec: { command: ["true"] } },
  { grpc: { port: 81 } },
)

const probe = mostly(
  { httpGet: { port }, "periodSeconds?": count, "successThreshold??": pick(0, 1, 1, 2) },
  handler,
)

const container = (name: string): Template => ({
  name: rarely(name, "Bad", "main"),
  image: pick(
    "app",
    "app:1",
    "app:2",
    "app:latest",
    "host:5000/app",
    `app@sha256:${"a".repeat(64)}`,
  ),
  "args??": some("a", "b", ""),
  "workingDir??": pick("", "/w"),
  "tty??": flag,
  "imagePullPolicy??": rarely(pick("Never", "Always", ""), "Sometimes"),
  "env?": some(
    { name: rarely("A", "B", "a=b"), "value?": pick("", "1", "2") },
    { name: "B", value: word },
    {
      name: "C",
      valueFrom: mostly(
        { fieldRef: { fieldPath: rarely("metadata.name", "spec.bogus") } },
        { secretKeyRef: { name: "s", key: "k", "optional?": flag } },
        { resourceFieldRef: { resource: "limits.cpu" } },
      ),
    },
  ),
  "envFrom??": some(
    { configMapRef: { name: word } },
    { secretRef: { name: word }, "prefix?": "P" },
  ),
  "ports?": some(
    { containerPort: 80, "name?": "http", "protocol?": rarely("TCP", "HTTP") },
    { containerPort: 80, protocol: "UDP" },
    { containerPort: rarely(81, 0, 80), "name??": pick("other", "http") },
  ),
  "resources?": pick(
    { "requests?": { "cpu?": quantity, "memory?": quantity } },
    { limits: { cpu: "2Gi", "memory?": mostly("2Gi", quantity) }, "requests?": { cpu: quantity } },
  ),
  "volumeMounts??": some({ name: "data", mountPath: "/data", "readOnly?": flag }),
  "livenessProbe??": probe,
  "readinessProbe??": probe,
  "lifecycle??": { preStop: pick({ exec: { command: ["true"] } }, { httpGet: { port } }) },
  "securityContext??": {
    "privileged?": flag,
    "runAsUser?": count,
    "allowPrivilegeEscalation??": flag,
    "capabilities?": { drop: some("ALL") },
  },
})

const volumes = firstAnd(
  mostly(
    { name: "data", "emptyDir?": { "sizeLimit??": "1024Mi" } },
    { name: "data", hostPath: { path: "/d" } },
    { name: "data", persistentVolumeClaim: { claimName: "c", "readOnly?": flag } },
  ),
  {
    name: "config",
    configMap: {
      name: word,
      "defaultMode??": pick(0, 256, 999),
      "items??": [{ key: "a", path: rarely("a", "../a") }],
    },
  },
  { name: "secret", secret: { secretName: rarely(word, "") } },
  {
    name: "info",
    projected: {
      sources: some(
        { serviceAccountToken: { path: "t" } },
        { downwardAPI: { items: [{ path: "n", fieldRef: { fieldPath: "metadata.name" } }] } },
      ),
    },
  },
)

export const podSpec = (more: object = {}): Template => ({
  containers: firstAnd(container("main"), container("side")),
  "initContainers??": [
    { name: "init", image: "init:1", "restartPolicy??": "Always", "readinessProbe??": probe },
  ],
  "volumes?": volumes,
  "nodeSelector??": labels,
  "serviceAccountName??": pick("a", "b", ""),
  "serviceAccount??": word,
  "hostNetwork??": false,
  "automountServiceAccountToken??": flag,
  "terminationGracePeriodSeconds??": pick(0, 5),
  "dnsPolicy??": rarely(pick("Default", ""), "None"),
  "priorityClassName??": mostly("system-node-critical", "absent"),
  "securityContext??": { "runAsNonRoot?": flag, "fsGroup?": count },
  "imagePullSecrets??": some({ name: "a" }, { name: "b" }),
  "tolerations??": some(
    { key: "a", "value?": word, "effect?": "NoSchedule" },
    { operator: rarely("Exists", "Equal") },
  ),
  "topologySpreadConstraints??": [
    {
      maxSkew: rarely(1, 0),
      topologyKey: "zone",
      whenUnsatisfiable: "DoNotSchedule",
      "labelSelector?": selector,
    },
  ],
  ...more,
})

export const podTemplate = (
  more: object = { "restartPolicy??": rarely("Always", "Never") },
): Template => ({
  metadata: { labels: { app: rarely("a", "b"), "tier?": word }, "annotations??": labels },
  spec: podSpec(more),
})

export const claimSpec = {
  accessModes: mostly(["ReadWriteOnce"], some("ReadWriteOnce", "ReadOnlyMany", "ReadWriteOncePod")),
  resources: { requests: { storage: mostly(pick("1Gi", "1024Mi"), quantity) } },
  "storageClassName??": pick("", "fast"),
  "volumeMode??": pick("Filesystem", "Block"),
  "volumeName??": word,
}
