import { digest } from "./encoding.ts"
import { canonicalJson } from "./json.ts"
import type { KubeObject } from "./KubeObject.ts"
import { remembering } from "./remembering.ts"

const digests = new WeakMap<KubeObject, string>()
const byContent = remembering()

/** A digest of plain JSON, whatever the order of its keys. */
export const plainDigest = (value: object): string =>
  byContent(JSON.stringify(value), () => digest(canonicalJson(value)))

/** A plain digest of a task's own copy of an object. For a Secret it must never be stored. */
export function contentDigest(object: KubeObject): string {
  let known = digests.get(object)
  if (known === undefined) digests.set(object, (known = plainDigest(object)))
  return known
}
