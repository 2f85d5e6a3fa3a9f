import type { KubeObject } from "kubeplan"
import { fromBase64, isSecret, recordAt, stringAt, utf8Text } from "#core"

/** Annotations of a Secret that are known to say nothing of its values. */
const HARMLESS =
  /^(kubernetes\.io\/service-account\.(name|uid)|kubeplan\.dev\/keep|meta\.helm\.sh\/.+|applyset\.kubernetes\.io\/.+)$/
/** A shorter value, such as `true` or `default`, is found in annotations by chance. */
const SHORTEST_VALUE = 8

/** With its contents gone, a set's record would read as damaged. */
const isSetRecord = (object: KubeObject): boolean =>
  stringAt(object, "metadata", "annotations", "applyset.kubernetes.io/tooling")?.startsWith(
    "kubeplan",
  ) === true

/** The Secret that it holds a copy of may have changed since, or be out of our sight. */
const embedsSecret = (text: string): boolean =>
  /\bkind[\\"]*: ?[\\"]*Secret\b/.test(text) && /\b(data|stringData)[\\"]*:/.test(text)

function formsOf(secret: KubeObject): string[] {
  return Object.values(recordAt(secret, "data")).flatMap((encoded) => {
    const plain = utf8Text(fromBase64(String(encoded)) ?? new Uint8Array()).trim()
    if (plain.length < SHORTEST_VALUE) return []
    return [plain, JSON.stringify(plain).slice(1, -1), String(encoded)]
  })
}

function keepingAnnotations(
  object: KubeObject,
  keep: (key: string, value: string) => boolean,
): KubeObject {
  const { annotations = {}, ...metadata } = object.metadata
  const kept = Object.entries(annotations).filter(([key, value]) => keep(key, value))
  return {
    ...object,
    metadata: kept.length > 0 ? { ...metadata, annotations: Object.fromEntries(kept) } : metadata,
  }
}

/** Secrets keep their keys, with empty values. No annotation of any object keeps a copy of one. */
export function withoutSecrets(objects: ReadonlyArray<KubeObject>): KubeObject[] {
  const values = [...new Set(objects.filter(isSecret).flatMap(formsOf))]
  const isClean = (_: string, text: string): boolean =>
    !embedsSecret(text) && !values.some((value) => text.includes(value))
  return objects.flatMap((object) => {
    if (!isSecret(object)) return keepingAnnotations(object, isClean)
    if (isSetRecord(object)) return []
    const data = Object.fromEntries(Object.keys(recordAt(object, "data")).map((key) => [key, ""]))
    return {
      ...keepingAnnotations(object, (key) => HARMLESS.test(key)),
      ...("data" in object && { data }),
    }
  })
}
