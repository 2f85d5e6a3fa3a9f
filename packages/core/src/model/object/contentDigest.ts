import { plainDigest } from "./digests.ts"
import type { KubeObject } from "./KubeObject.ts"

const digests = new WeakMap<KubeObject, string>()

/** A plain digest of a task's own copy of an object. For a Secret it must never be stored. */
export function contentDigest(object: KubeObject): string {
  let known = digests.get(object)
  if (known === undefined) digests.set(object, (known = plainDigest(object)))
  return known
}
