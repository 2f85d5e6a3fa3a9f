import * as Result from "effect/Result"
import type { KubeObject, Manifest } from "kubeplan"
import { snapshot, recordAt, stringAt } from "#core"

export function plainObjectOf(manifest: Manifest): KubeObject {
  const copy = snapshot(manifest)
  if (Result.isSuccess(copy)) return copy.success
  throw new TypeError(`Not a Kubernetes object: ${copy.failure}`)
}

/** The name is `""` where the server is to generate it. */
export function plainObjectToCreate(manifest: Manifest): KubeObject {
  const generated = stringAt(manifest, "metadata", "generateName")
  if (!generated || stringAt(manifest, "metadata", "name")) return plainObjectOf(manifest)
  const metadata = { ...recordAt(manifest, "metadata"), name: generated }
  const copy = plainObjectOf(Object.assign({}, manifest, { metadata }))
  return { ...copy, metadata: { ...copy.metadata, name: "" } }
}
