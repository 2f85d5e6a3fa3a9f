import fc, { type Arbitrary } from "fast-check"
import type { KubeObject } from "kubeplan"
import type { Failure, Fault } from "kubeplan/fake"

const PASSING_FAILURES: ReadonlyArray<Failure> = [
  503,
  500,
  "response-lost",
  "connection-refused",
  { status: 429, retryAfterSeconds: 1 },
  { latency: "2 seconds" },
  "hang",
  "watch-broken",
  "watch-expired",
  "watch-silent",
]

/** A short name that is valid for any kind. */
export const name = (): Arbitrary<string> => fc.stringMatching(/^[a-z]([a-z0-9-]{0,10}[a-z0-9])?$/)

/** Valid labels, empty values included. */
export const labels = (): Arbitrary<Record<string, string>> =>
  fc.dictionary(name(), fc.oneof(fc.constant(""), name()), { maxKeys: 3, noNullPrototype: true })

/** A ConfigMap's `data`, or a Secret's `stringData`. */
export const data = (): Arbitrary<Record<string, string>> =>
  fc.dictionary(name(), fc.string({ unit: "grapheme" }), { maxKeys: 4, noNullPrototype: true })

export const configMap = (names: Arbitrary<string> = name()): Arbitrary<KubeObject> =>
  fc.tuple(names, labels(), data()).map(([name, labels, data]) => ({
    apiVersion: "v1",
    kind: "ConfigMap",
    metadata: { name, labels },
    data,
  }))

export const secret = (names: Arbitrary<string> = name()): Arbitrary<KubeObject> =>
  fc.tuple(names, data()).map(([name, stringData]) => ({
    apiVersion: "v1",
    kind: "Secret",
    metadata: { name },
    stringData,
  }))

/** Two of the same name differ only in fields that can change. */
export const deployment = (names: Arbitrary<string> = name()): Arbitrary<KubeObject> =>
  fc.tuple(names, fc.nat(5), fc.nat(9), data()).map(([name, replicas, tag, variables]) => {
    const env = Object.entries(variables).map(([name, value]) => ({ name, value }))
    const containers = [{ name: "main", image: `example.invalid/${name}:${tag}`, env }]
    const template = { metadata: { labels: { app: name } }, spec: { containers } }
    return {
      apiVersion: "apps/v1",
      kind: "Deployment",
      metadata: { name },
      spec: { replicas, selector: { matchLabels: { app: name } }, template },
    }
  })

/** ConfigMaps, Secrets and Deployments, no two of one kind and name. Names recur between draws. */
export function objects(): Arbitrary<KubeObject[]> {
  const names = fc.constantFrom("a", "b", "c", "d")
  return fc.uniqueArray(fc.oneof(configMap(names), secret(names), deployment(names)), {
    maxLength: 6,
    selector: ({ kind, metadata }) => `${kind}/${metadata.name}`,
  })
}

/** Up to three faults for `cluster.fail`. Each is injected once, so that any plan should get through. */
export const faults = (): Arbitrary<Fault[]> =>
  fc.array(
    fc
      .tuple(fc.constantFrom(...PASSING_FAILURES), fc.boolean(), fc.nat(30))
      .map(([as, onlyWrites, after]): Fault => {
        if (typeof as === "string" && as.startsWith("watch-"))
          return { as, verb: "watch", times: 1 }
        return { as, after, times: 1, ...(onlyWrites && { verb: "write" }) }
      }),
    { maxLength: 3 },
  )
