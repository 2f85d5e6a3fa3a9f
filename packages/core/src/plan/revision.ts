import { contentDigest } from "../model/object/contentDigest.ts"
import { plainDigest } from "../model/object/digests.ts"
import { recordAt } from "../model/object/json.ts"
import type { KubeObject } from "../model/object/KubeObject.ts"
import { isSecret } from "../model/object/ref.ts"
import type { ApplyOptions, CustomOptions } from "../model/task/options.ts"
import { restartRefs } from "../model/value/restart.ts"
import { kindOf, namedBy } from "../tasks/table.ts"
import type { AnyItem, AnyPlan } from "./model.ts"

/**
 * Names what a plan would do. A Secret's values are left out, since a status that anyone may read
 * would let them test guesses; a pass finds changed values by looking at the live Secret.
 */
export const revisionOf = (plan: AnyPlan, context: ReadonlyArray<string | undefined>): string =>
  plainDigest([context, outline(plan)]).slice(0, 16)

function outline(node: AnyPlan | AnyItem): unknown {
  if (node._tag === "Plan" || node._tag === "Group") {
    return [node.name, node.strategy, node.items.map(outline)]
  }
  const given: ApplyOptions & CustomOptions = node.options
  // Rights have no effect on a run, and an input is read on every pass anyway.
  const relevant = {
    ...given,
    rights: undefined,
    input: undefined,
    restartOn: given.restartOn && restartRefs(given),
  }
  const options = JSON.parse(JSON.stringify(relevant)) as unknown
  return [
    node._tag,
    node.name,
    options,
    kindOf(node).revisionInput(node),
    namedBy(node).map(publicDigest),
  ]
}

function publicDigest(object: KubeObject): string {
  if (!isSecret(object)) return contentDigest(object)
  const { annotations, ...metadata } = object.metadata
  const maps = [recordAt(object, "data"), recordAt(object, "stringData"), annotations ?? {}]
  const keys = maps.map((map) => Object.keys(map).sort())
  return plainDigest([metadata, object["type"], object["immutable"], keys])
}
