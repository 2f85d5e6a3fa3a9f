import { fromBase64, utf8Text } from "../object/encoding.ts"
import { isRecord, stringAt, valueAt } from "../object/json.ts"
import type { KubeObject } from "../object/KubeObject.ts"
import { groupKindOf, identityOf, type ObjectRef } from "../object/ref.ts"
import { placeholdersOf } from "./rewrites.ts"

// These are the fields that others fill in, and that we leave to them without being told to.

type Path = ReadonlyArray<string>

/** It is base64, so the server takes it, but it holds no certificate. `Cg==` is the usual one. */
function isDummyBundle(value: unknown): boolean {
  const bytes = typeof value === "string" ? fromBase64(value) : undefined
  return bytes !== undefined && !utf8Text(bytes).includes("-----BEGIN")
}

/** Where the manifest has a dummy `caBundle`. */
export function dummyBundles(body: KubeObject): ReadonlyArray<Path> {
  const find = (value: unknown, [key, ...rest]: Path, path: Path): ReadonlyArray<Path> => {
    if (key === undefined) return isDummyBundle(value) ? [path] : []
    if (key !== "*") return find(valueAt(value, key), rest, [...path, key])
    const items: ReadonlyArray<unknown> = Array.isArray(value) ? value : []
    return items.flatMap((item, index) => find(item, rest, [...path, String(index)]))
  }
  return placeholdersOf(body)
    .filter((path) => path.endsWith(".caBundle"))
    .flatMap((path) => find(body, path.split("."), []))
}

/** The dummies in whose place the live object has a certificate. Webhooks are matched by name. */
export const injectedBundles = (body: KubeObject, live: KubeObject): ReadonlyArray<Path> =>
  dummyBundles(body).filter((path) => {
    let [wanted, current]: [unknown, unknown] = [body, live]
    for (const key of path) {
      wanted = Array.isArray(wanted) ? wanted[Number(key)] : valueAt(wanted, key)
      current = Array.isArray(current)
        ? current.find((it) => stringAt(it, "name") === stringAt(wanted, "name"))
        : valueAt(current, key)
    }
    return current !== undefined && !isDummyBundle(current)
  })

const AUTOSCALERS = new Set(["HorizontalPodAutoscaler.autoscaling", "ScaledObject.keda.sh"])

/** The identity of the object that this one scales, if it is an autoscaler. */
export function scaleTargetOf(object: KubeObject, namespace: string): string | undefined {
  const target = valueAt(object, "spec", "scaleTargetRef")
  if (!isRecord(target) || !AUTOSCALERS.has(groupKindOf(object))) return undefined
  // KEDA lets both be left out.
  const ref: ObjectRef = {
    apiVersion: stringAt(target, "apiVersion") || "apps/v1",
    kind: stringAt(target, "kind") || "Deployment",
    namespace: object.metadata.namespace || namespace,
    name: stringAt(target, "name") ?? "",
  }
  return identityOf(ref)
}
