import { digest } from "../object/encoding.ts"
import { canonicalJson, recordAt } from "../object/json.ts"
import type { KubeObject } from "../object/KubeObject.ts"
import { isSecret } from "../object/ref.ts"
import { namedBy } from "../task/model.ts"
import type { AnyItem, AnyPlan } from "./model.ts"

const digests = new WeakMap<KubeObject, string>()

/** A plain digest of a task's own copy of an object. For a Secret it must never be stored. */
export function contentDigest(object: KubeObject): string {
  let known = digests.get(object)
  if (known === undefined) digests.set(object, (known = digest(canonicalJson(object))))
  return known
}

/**
 * Names what a plan would do. A Secret's values are left out, since a status that anyone may read
 * would let them test guesses; a pass finds changed values by looking at the live Secret.
 */
export const revisionOf = (plan: AnyPlan, context: ReadonlyArray<string | undefined>): string =>
  digest(canonicalJson([context, outline(plan)])).slice(0, 16)

function outline(node: AnyPlan | AnyItem): unknown {
  if (node._tag === "Plan" || node._tag === "Group") {
    return [node.name, node.strategy, node.items.map(outline)]
  }
  const options = JSON.parse(JSON.stringify(node.options)) as unknown
  const enabled = node._tag === "Toggle" && node.enabled
  return [node._tag, node.name, options, enabled, namedBy(node).map(publicDigest)]
}

function publicDigest(object: KubeObject): string {
  if (!isSecret(object)) return contentDigest(object)
  const { annotations, ...metadata } = object.metadata
  const maps = [recordAt(object, "data"), recordAt(object, "stringData"), annotations ?? {}]
  const keys = maps.map((map) => Object.keys(map).sort())
  return digest(canonicalJson([metadata, object["type"], object["immutable"], keys]))
}
