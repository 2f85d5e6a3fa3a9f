// The built-in plugins that judge Pods and claims.
import fc from "fast-check"
import { expect, it } from "vitest"
import type { Json } from "../differential/operations.ts"
import { mergePatch, post, remove } from "../differential/scenarios/scenario.ts"
import { type Comparison, dryRun, type Wording } from "./Comparison.ts"

const LABEL = "pod-security.kubernetes.io"

const container = (name: string, more: object = {}) => ({ name, image: "app:1", ...more })
const pod = (spec: object = {}, metadata: object = {}) => ({
  metadata: { name: "a", ...metadata },
  spec: { containers: [container("a")], ...spec },
})
const using = (resources: object, more: object = {}) =>
  pod({ containers: [container("a", { resources })], ...more })
const claim = (storage: string) => ({
  metadata: { name: "a" },
  spec: { accessModes: ["ReadWriteOnce"], resources: { requests: { storage } } },
})

const some = (fields: Record<string, Array<unknown>>) =>
  fc.record(
    Object.fromEntries(
      Object.entries(fields).map(([key, values]) => [key, fc.constantFrom(...values)]),
    ),
    { requiredKeys: [] },
  )
const profiles = [
  { type: "RuntimeDefault" },
  { type: "Unconfined" },
  { type: "Localhost", localhostProfile: "a" },
]
const SHARED_CONTEXT = {
  runAsNonRoot: [true, true, false],
  runAsUser: [0, 1000],
  seccompProfile: profiles,
  appArmorProfile: profiles,
  seLinuxOptions: [
    { type: "container_engine_t" },
    { type: "spc_t", user: "a" },
    { role: "a" },
    { level: "s0" },
  ],
}
const containers = (name: string) =>
  fc
    .tuple(
      some({
        ...SHARED_CONTEXT,
        capabilities: [
          { drop: ["ALL"] },
          { add: ["NET_BIND_SERVICE"] },
          { add: ["SYS_ADMIN", "CHOWN"], drop: ["ALL"] },
        ],
        procMount: ["Default"],
      }),
      fc.constantFrom({}, { privileged: true }, { allowPrivilegeEscalation: false }),
      some({
        ports: [
          [{ containerPort: 80 }],
          [{ containerPort: 80, hostPort: 8000 + name.charCodeAt(0) }],
        ],
        lifecycle: [{ preStop: { httpGet: { port: 80, host: `${name}.example` } } }],
      }),
    )
    .map(([context, privilege, more]) =>
      container(name, { securityContext: { ...context, ...privilege }, ...more }),
    )
const SYSCTLS = [
  "net.ipv4.tcp_rmem",
  "net.ipv4.tcp_fin_timeout",
  "net.ipv4.tcp_syncookies",
  "kernel.msgmax",
]
const podSpecs = fc
  .tuple(
    fc.tuple(containers("b"), containers("a")),
    some({ ...SHARED_CONTEXT, sysctls: SYSCTLS.map((name) => [{ name, value: "1" }]) }),
    some({
      hostPID: [true, false],
      volumes: [
        [{ name: "a", emptyDir: {} }],
        [
          { name: "a", hostPath: { path: "/a" } },
          { name: "b", nfs: { server: "a", path: "/a" } },
        ],
      ],
    }),
  )
  .map(([both, securityContext, more]) => ({ containers: both, securityContext, ...more }))

/** The real server has warnings of other plugins too. */
const ofPodSecurity: Wording = ({ body, warnings = [] }) => [
  (body as Json).message,
  warnings.filter((warning) => warning.includes("PodSecurity")),
]

export function podCases(compare: () => Comparison): void {
  it.for([
    "baseline:latest",
    "baseline:v1.18",
    "baseline:v1.30",
    "restricted:latest",
    "restricted:v1.7",
    "restricted:v1.22",
  ])("holds random Pods to %s", async (standard) => {
    const both = compare()
    const [level, version] = standard.split(":")
    const name = standard.replace(/\W/g, "-")
    const path = await both.namespace(name, {
      [`${LABEL}/enforce`]: level,
      [`${LABEL}/enforce-version`]: version,
    })
    let refused = 0
    for (const spec of fc.sample(podSpecs, { seed: 1, numRuns: 40 })) {
      const { real, fake } = await both.pair.send(dryRun(`${path}/pods`, pod(spec)))
      expect([fake.status, ofPodSecurity(fake)]).toEqual([real.status, ofPodSecurity(real)])
      refused += Number(real.status === 403)
    }
    expect(refused).toBeGreaterThan(20)
  })

  it("lets a restricted Pod in, and warns of a workload", async () => {
    const both = compare()
    const path = await both.namespace("strict", { [`${LABEL}/enforce`]: "restricted" })
    const securityContext = {
      allowPrivilegeEscalation: false,
      capabilities: { drop: ["ALL"] },
      runAsNonRoot: true,
      seccompProfile: { type: "RuntimeDefault" },
    }
    await both.same(403, post(`${path}/pods`, pod()))
    await both.same(
      201,
      post(`${path}/pods`, pod({ containers: [container("a", { securityContext })] })),
    )
    await both.same(
      201,
      dryRun(
        `${path}/pods`,
        pod({ os: { name: "windows" }, securityContext: { runAsNonRoot: true } }, { name: "b" }),
      ),
    )
    const labels = { app: "a" }
    const deployment = {
      metadata: { name: "a" },
      spec: { selector: { matchLabels: labels }, template: pod({}, { labels }) },
    }
    await both.same(201, post("/apis/apps/v1/namespaces/strict/deployments", deployment))
  })

  it("checks the labels of a Namespace, and its Pods when they tighten", async () => {
    const both = compare()
    for (const labels of [
      { [`${LABEL}/enforce`]: "Restricted" },
      { [`${LABEL}/audit-version`]: "1.30" },
    ]) {
      await both.same(422, post("/api/v1/namespaces", { metadata: { name: "odd", labels } }))
    }
    const path = await both.namespace("tightened")
    for (const name of ["b", "a"])
      await both.same(201, post(`${path}/pods`, pod({ hostPID: true }, { name })))
    const tighten = mergePatch(path, { metadata: { labels: { [`${LABEL}/enforce`]: "baseline" } } })
    await both.soon(200, tighten, ({ warnings = [] }) => warnings.join().includes("1 other pod"))
    await both.soon(
      403,
      mergePatch(`${path}/pods/a`, { spec: { containers: [container("a", { image: "app:2" })] } }),
    )
    await both.same(200, mergePatch(`${path}/pods/a`, { metadata: { labels: { a: "b" } } }))
  })

  it("applies and enforces a LimitRange", async () => {
    const both = compare()
    const path = await both.namespace("ranged")
    const limits = [
      {
        type: "Container",
        min: { cpu: "100m" },
        max: { cpu: "1" },
        default: { cpu: "400m", memory: "1Gi" },
        maxLimitRequestRatio: { cpu: "4" },
      },
      { type: "Pod", max: { memory: "2Gi" } },
      { type: "PersistentVolumeClaim", min: { storage: "1Gi" }, max: { storage: "2Gi" } },
    ]
    await both.same(201, post(`${path}/limitranges`, { metadata: { name: "a" }, spec: { limits } }))
    await both.soon(403, post(`${path}/pods`, using({ limits: { cpu: "2" } })))
    await both.same(201, dryRun(`${path}/pods`, pod({ initContainers: [container("b")] })))
    await both.same(403, post(`${path}/pods`, using({ requests: { cpu: "50m" } })))
    await both.same(
      422,
      post(`${path}/pods`, using({ requests: { cpu: "500m" } })),
      () => undefined,
    )
    await both.same(
      403,
      post(`${path}/pods`, pod({ containers: ["a", "b", "c"].map((name) => container(name)) })),
    )
    const sidecars = ["b", "c"].map((name) => container(name, { restartPolicy: "Always" }))
    await both.same(403, post(`${path}/pods`, pod({ initContainers: sidecars })))
    await both.same(
      201,
      dryRun(`${path}/pods`, pod({ initContainers: [container("b"), container("c")] })),
    )
    for (const size of ["1Mi", "3Gi"])
      await both.same(403, post(`${path}/persistentvolumeclaims`, claim(size)))
    await both.same(201, post(`${path}/persistentvolumeclaims`, claim("2Gi")))
  })

  it("applies a RuntimeClass", async () => {
    const both = compare()
    const path = await both.namespace("sandboxed")
    const scheduling = { nodeSelector: { a: "1" }, tolerations: [{ key: "a", operator: "Exists" }] }
    const runtimeClass = {
      metadata: { name: "heavy" },
      handler: "a",
      overhead: { podFixed: { cpu: "250m" } },
      scheduling,
    }
    await both.same(201, post("/apis/node.k8s.io/v1/runtimeclasses", runtimeClass))
    const heavy = (more: object) =>
      dryRun(`${path}/pods`, pod({ runtimeClassName: "heavy", ...more }))
    await both.soon(
      201,
      heavy({
        nodeSelector: { b: "2" },
        tolerations: [{ key: "a", operator: "Equal", value: "b" }],
      }),
    )
    await both.same(201, heavy({ overhead: { cpu: "0.25" } }))
    await both.same(403, heavy({ overhead: { cpu: "1" } }))
    await both.same(403, heavy({ nodeSelector: { a: "2" } }))
    await both.same(403, heavy({ runtimeClassName: undefined, overhead: { cpu: "1" } }))
    await both.same(403, heavy({ runtimeClassName: "missing" }))
  })

  it("resolves priority classes, and keeps the system's", async () => {
    const both = compare()
    const path = await both.namespace("ranked")
    const classes = "/apis/scheduling.k8s.io/v1/priorityclasses"
    await both.same(
      201,
      post(classes, { metadata: { name: "high" }, value: 7, preemptionPolicy: "Never" }),
    )
    await both.soon(201, dryRun(`${path}/pods`, pod({ priorityClassName: "high" })))
    await both.same(403, post(`${path}/pods`, pod({ priorityClassName: "missing" })))
    await both.same(
      403,
      post(`${path}/pods`, pod({ priorityClassName: "high", priority: 8 })),
      () => undefined,
    )
    await both.same(403, remove(`${classes}/system-node-critical`, { dryRun: ["All"] }))
  })
}
