import type { KubeObject } from "kubeplan"
import {
  arrayAt,
  fromBase64,
  groupKindOf,
  isRecord,
  isSecret,
  recordAt,
  toBase64,
  utf8Text,
  valueAt,
} from "#core"
import { nameOf } from "./comparison.ts"

/** A shorter generated value would also match text that has nothing to do with it. */
const MIN_EMBEDDED_LENGTH = 6

const decoded = (encoded: unknown): string =>
  utf8Text(fromBase64(String(encoded)) ?? new Uint8Array())

/** What the server has allocated to a Service, each with a name that another cluster would give too. */
function allocatedTo(service: KubeObject, withPorts: boolean): Array<readonly [string, string]> {
  const named = (what: string, values: ReadonlyArray<unknown>): Array<readonly [string, string]> =>
    values.flatMap((value, index) =>
      typeof value === "number" || (typeof value === "string" && value !== "None")
        ? [[String(value), `<${what} ${index + 1} of ${nameOf(service)}>`] as const]
        : [],
    )
  const balancers = arrayAt(service, "status", "loadBalancer", "ingress")
  const ports = withPorts ? arrayAt(service, "spec", "ports") : []
  return [
    ...named("address", [
      ...arrayAt(service, "spec", "clusterIPs"),
      ...balancers.map((it) => valueAt(it, "ip")),
    ]),
    ...named(
      "node port",
      ports.map((it) => valueAt(it, "nodePort")),
    ),
  ]
}

interface PlaceholderOptions {
  /** Whether this key of a Secret holds a value that another cluster would not have. */
  readonly isGenerated: (secret: KubeObject, key: string) => boolean
  readonly withPorts: boolean
}

/**
 * Puts names in place of allocated addresses and generated values, wherever they have been copied.
 * A copy gets the name of its original, so a copy that is out of step still shows.
 */
export function withPlaceholders(
  objects: ReadonlyArray<KubeObject>,
  { isGenerated, withPorts }: PlaceholderOptions,
): (object: KubeObject) => KubeObject {
  const passwords: Array<readonly [string, string]> = []
  const addresses = new Map(
    objects.flatMap((it) => (groupKindOf(it) === "Service" ? allocatedTo(it, withPorts) : [])),
  )
  const inText = (text: string): string =>
    passwords
      .reduce((rest, [value, name]) => rest.replaceAll(value, name), text)
      .replaceAll(/\b\d+(?:\.\d+){3}\b|\b3\d{4}\b/g, (it) => addresses.get(it) ?? it)

  const generated = objects
    .filter(isSecret)
    .flatMap((secret) =>
      Object.entries(recordAt(secret, "data"))
        .filter(([key]) => isGenerated(secret, key))
        .map(([key, value]) => [decoded(value), `<${key} of ${nameOf(secret)}>`] as const),
    )
    .sort(([a, left], [b, right]) => a.length - b.length || (left < right ? -1 : 1))
  const originals = new Map<string, string>()
  for (const [value, name] of generated) {
    if (originals.has(value) || inText(value) !== value) continue
    originals.set(value, name)
    if (value.length >= MIN_EMBEDDED_LENGTH) passwords.push([value, name])
  }

  const visit = (value: unknown): unknown => {
    if (typeof value === "string") return inText(value)
    if (typeof value === "number") return addresses.get(String(value)) ?? value
    if (Array.isArray(value)) return value.map(visit)
    if (!isRecord(value)) return value
    return Object.fromEntries(Object.entries(value).map(([key, it]) => [key, visit(it)]))
  }
  return (object) => {
    const plain = visit(object) as KubeObject
    if (!isSecret(object) || !isRecord(object["data"])) return plain
    const data = Object.entries(recordAt(object, "data")).map(([key, encoded]) => {
      const value = decoded(encoded)
      const isShort = value.length < MIN_EMBEDDED_LENGTH && isGenerated(object, key)
      const text = isShort ? "<generated>" : inText(value)
      return [key, text === value ? encoded : toBase64(text)]
    })
    return { ...plain, data: Object.fromEntries(data) }
  }
}
