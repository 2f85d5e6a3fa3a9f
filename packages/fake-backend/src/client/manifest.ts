import * as Result from "effect/Result"
import type { KubeObject, Manifest } from "kubeplan"
import { snapshot, stringAt } from "#core"

function orThrow(copy: Result.Result<KubeObject, string>): KubeObject {
  if (Result.isSuccess(copy)) return copy.success
  throw new TypeError(`Not a Kubernetes object: ${copy.failure}`)
}

export const plainObjectOf = (manifest: Manifest): KubeObject => orThrow(snapshot(manifest))

/** The name is `""` where the server is to generate it. */
export const plainObjectToCreate = (manifest: Manifest): KubeObject =>
  orThrow(snapshot(manifest, { nameless: Boolean(stringAt(manifest, "metadata", "generateName")) }))
