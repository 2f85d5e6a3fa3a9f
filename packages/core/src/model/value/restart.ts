import * as Result from "effect/Result"
import { canonicalJson, isRecord, jsonEquals, recordAt, valueAt } from "../object/json.ts"
import type { KubeObject } from "../object/KubeObject.ts"
import { RESTART_MARK } from "../object/marks.ts"
import { groupKindOf, type ObjectRef } from "../object/ref.ts"
import type { ApplyOptions } from "../task/options.ts"
import type { FromNode } from "./nodes.ts"
import { sourceRef } from "./Value.ts"

const NOT_CONTENT = new Set(["apiVersion", "kind", "metadata", "status", "immutable"])

/** The server leaves an empty map out, so having one is no change. */
const contentOf = (live: unknown): unknown =>
  Object.fromEntries(
    Object.entries(recordAt(live)).filter(
      ([field, value]) => !NOT_CONTENT.has(field) && !jsonEquals(value, {}),
    ),
  )

/** All of an object but its metadata and its status. */
export const contentNode = (ref: ObjectRef): FromNode => ({
  op: "from",
  ref,
  select: contentOf,
  isInternal: true,
})

/** The objects that `restartOn` names. The check of the options has refused any that names none. */
export const restartRefs = ({ restartOn }: ApplyOptions): ReadonlyArray<ObjectRef> =>
  (Array.isArray(restartOn) ? restartOn : []).flatMap((it) =>
    Result.getOrElse(sourceRef(it), () => []),
  )

/** Whether a change of the pod template replaces the object's Pods. A Job's cannot be changed. */
export const canRoll = (object: KubeObject): boolean =>
  isRecord(valueAt(object, "spec", "template", "spec")) && groupKindOf(object) !== "Job.batch"

/**
 * A digest of the sources, in any order. `sign` is keyed, so the mark cannot be used to guess a
 * Secret.
 */
export const restartMark = (
  contents: ReadonlyArray<readonly [identity: string, content: unknown]>,
  sign: (text: string) => string,
): string => sign(canonicalJson(["restartOn", Object.fromEntries(contents)])).slice(0, 22)

export function withRestartMark(object: KubeObject, mark: string): KubeObject {
  const spec = recordAt(object, "spec")
  const template = recordAt(spec, "template")
  const metadata = recordAt(template, "metadata")
  const annotations = { ...recordAt(metadata, "annotations"), [RESTART_MARK]: mark }
  return {
    ...object,
    spec: { ...spec, template: { ...template, metadata: { ...metadata, annotations } } },
  }
}
