import type { KubeObject } from "kubeplan"
import {
  arrayAt,
  canonicalJson,
  keyedDigest,
  PART_OF,
  recordAt,
  stringAt,
  toBase64,
  valueAt,
} from "#core"
import { marked, podTemplatePath } from "./labels.ts"

/** `ConfigMap/NAME` or `Secret/NAME`. */
export type Dependency = string

/** `undefined` stands for an object that does not exist. */
export type Contents = ReadonlyMap<Dependency, KubeObject | undefined>

export const dependencyOf = ({ apiVersion, kind, metadata }: KubeObject): Dependency | undefined =>
  apiVersion === "v1" && (kind === "ConfigMap" || kind === "Secret")
    ? `${kind}/${metadata.name}`
    : undefined

/** What a workload's pods mount, or pull images with. As in KUDO, `env` does not count. */
export function dependenciesOf(object: KubeObject): ReadonlyArray<Dependency> {
  const path = podTemplatePath(object)
  const spec = path && recordAt(object, ...path, "spec")
  const named = (kind: string, list: string, ...field: string[]): string[] =>
    arrayAt(spec, list).flatMap((item) => {
      const name = stringAt(item, ...field)
      return name ? [`${kind}/${name}`] : []
    })
  const all = [
    ...named("ConfigMap", "volumes", "configMap", "name"),
    ...named("Secret", "volumes", "secret", "secretName"),
    ...named("Secret", "imagePullSecrets", "name"),
  ]
  return [...new Set(all)].sort()
}

/** The same for an object as rendered and as stored, or a change of plan would restart pods. */
function contentOf(object: KubeObject | undefined): unknown {
  const skip = valueAt(object, "metadata", "annotations", "kudo.dev/skip-hash-calculation")
  if (object === undefined || skip !== undefined) return null
  const map = (change: (text: string) => string, ...path: string[]): object =>
    Object.fromEntries(
      Object.keys(recordAt(object, ...path)).map((key) => [
        key,
        change(stringAt(object, ...path, key) ?? ""),
      ]),
    )
  const base64 = (text: string): string => text.replace(/[\r\n]/g, "")
  const data = {
    ...map(object.kind === "Secret" ? base64 : toBase64, "data"),
    ...map(base64, "binaryData"),
    ...map(toBase64, "stringData"),
  }
  return [{ ...map(String, "metadata", "labels"), [PART_OF]: undefined }, data]
}

/**
 * Annotates a pod template so that its pods restart when a dependency changes. Anyone who can read
 * the workload sees the hash, so it is keyed: it cannot be used to test guesses at a Secret.
 */
export function withDependencyHash(
  object: KubeObject,
  contents: Contents,
  key: Uint8Array,
): KubeObject {
  const path = podTemplatePath(object)
  const all = dependenciesOf(object).map((name) => [name, contentOf(contents.get(name))])
  if (path === undefined || all.length === 0) return object
  const hash = keyedDigest(key)(canonicalJson(all))
  return marked(object, path, "annotations", { "kudo.dev/dependencies-hash": hash })
}
