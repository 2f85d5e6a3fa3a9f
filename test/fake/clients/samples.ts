import { readFileSync } from "node:fs"
import fc from "fast-check"
import { load } from "js-yaml"
import { bundledCatalogue } from "../../../packages/fake-backend/src/server/index.ts"
import type { RealServer } from "../../differential/realServer.ts"

const rootOf = (apiVersion: string) => (apiVersion === "v1" ? "/api/v1" : `/apis/${apiVersion}`)

/** Every collection of stored built-in objects, under each of its versions. */
export const collections = bundledCatalogue().groupVersions.flatMap(({ apiVersion, resources }) =>
  resources
    .filter(({ verbs }) => verbs.includes("watch"))
    .map(({ name: plural, kind, namespaced }) => ({
      apiVersion,
      kind,
      plural,
      path: (namespace?: string) =>
        `${rootOf(apiVersion)}${namespaced && namespace ? `/namespaces/${namespace}` : ""}/${plural}`,
    })),
)

export const samples = load(readFileSync(new URL("samples.yaml", import.meta.url), "utf8"))

const REQUEST = `-----BEGIN CERTIFICATE REQUEST-----
MIGLMD8CAQAwDDEKMAgGA1UEAwwBYTAqMAUGAytlcAMhANiOMaUJvMRtkpWocjAs
t+HZXA9SFlp9liLr0kYEezjNoAAwBQYDK2VwA0EA4jgF51mChrtCThC6hMybT5Xy
k1KVPh+CmMjSUyLbGvNzvCzQGACNxXodkTtHXhRnf3n0bx0gSN/Ig3NFX6YbAw==
-----END CERTIFICATE REQUEST-----
`

export const signingRequest = (name: string) => ({
  apiVersion: "certificates.k8s.io/v1",
  kind: "CertificateSigningRequest",
  metadata: { name },
  spec: {
    request: btoa(REQUEST),
    signerName: "example.com/signer",
    usages: ["client auth"],
    expirationSeconds: 4000,
  },
})

const ended = fc.record(
  {
    exitCode: fc.constantFrom(0, 0, 1),
    reason: fc.constantFrom("Completed", "Completed", "Error"),
    signal: fc.constant(9),
    finishedAt: fc.constantFrom("2019-01-01T00:00:00Z", "2021-01-01T00:00:00Z"),
  },
  { requiredKeys: ["exitCode"] },
)

const containerStatus = (name: string) =>
  fc.record({
    name: fc.constant(name),
    ready: fc.boolean(),
    started: fc.boolean(),
    restartCount: fc.nat(2),
    lastState: fc.record({ terminated: ended }, { requiredKeys: [] }),
    state: fc.oneof(
      fc.constant({ running: {} }),
      fc.record({ terminated: ended }),
      fc.record({
        waiting: fc.record({ reason: fc.constantFrom("", "PodInitializing", "ErrImagePull") }),
      }),
    ),
  })

const podStatus = fc.record(
  {
    phase: fc.constantFrom("Pending", "Running", "Succeeded", "Failed"),
    reason: fc.constantFrom("", "Evicted"),
    podIP: fc.constant("192.0.2.1"),
    conditions: fc
      .subarray(["Ready", "Initialized", "a.example/b"])
      .map((types) => types.map((type) => ({ type, status: "True" }))),
    initContainerStatuses: fc.tuple(containerStatus("sidecar"), containerStatus("init")),
    containerStatuses: fc.tuple(containerStatus("a"), containerStatus("b")),
  },
  { requiredKeys: ["phase"] },
)

/** Pods in every sort of state, since the STATUS column has many rules. */
const pods = fc.sample(podStatus, { seed: 1, numRuns: 150 }).map((status, index) => ({
  apiVersion: "v1",
  kind: "Pod",
  metadata: { name: `pod-${index}` },
  spec: {
    readinessGates: [{ conditionType: "a.example/b" }],
    initContainers: [
      { name: "sidecar", image: "i", restartPolicy: "Always" },
      { name: "init", image: "i" },
    ],
    containers: ["a", "b"].map((name) => ({ name, image: "i" })),
  },
  status,
}))

/** Writes the samples, with their status, into the Namespace `samples`. */
export async function storeSamples(server: RealServer): Promise<void> {
  async function send(request) {
    const { status, body } = await server.send(request)
    if (status >= 300) throw new Error(`${request.path}: ${JSON.stringify(body)}`)
  }
  const namespace = { apiVersion: "v1", kind: "Namespace", metadata: { name: "samples" } }
  for (const object of [namespace, ...pods, signingRequest("a"), ...samples]) {
    const { apiVersion, kind, metadata, status } = object
    const collection = collections.find((one) => one.apiVersion === apiVersion && one.kind === kind)
    const path = collection.path("samples")
    await send({ method: "POST", path, body: object })
    if (!status) continue
    const headers = { "content-type": "application/merge-patch+json" }
    await send({
      method: "PATCH",
      path: `${path}/${metadata.name}/status`,
      headers,
      body: { status },
    })
  }
}
