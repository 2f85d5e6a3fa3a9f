import { recordAt } from "../object/json.ts"
import { holdsData } from "../object/kinds.ts"
import type { KubeObject } from "../object/KubeObject.ts"
import { CREATE_ONLY, IGNORE, KEEP, PART_OF, READY_WHEN, RECREATE } from "../object/marks.ts"
import { isSecret } from "../object/ref.ts"
import { readyAnnotationProblem } from "../readiness/annotation.ts"
import { didYouMean } from "../runtime/spelling.ts"
import type { ApplyOptions } from "../task/options.ts"

/** How one object is treated: its task's options, and its own annotations. */
export interface Policy {
  readonly keep: boolean
  readonly createOnly: boolean
  readonly recreate: boolean
  readonly ignore: ReadonlyArray<ReadonlyArray<string>>
}

const isOn = (object: KubeObject, annotation: string): boolean =>
  object.metadata.annotations?.[annotation] === "true"

export function policyOf(object: KubeObject, options: ApplyOptions): Policy {
  const taskRecreates = holdsData(object)
    ? options.recreate === "including-data"
    : !!options.recreate
  return {
    keep: options.keep === true || isOn(object, KEEP),
    createOnly: options.createOnly === true || isOn(object, CREATE_ONLY),
    recreate: taskRecreates || isOn(object, RECREATE),
    ignore: pointersOf(object, options.ignore)
      .map(segmentsOf)
      .flatMap((path) => asSent(object, path)),
  }
}

export function policyProblem(
  object: KubeObject,
  ignore: ReadonlyArray<string> | undefined,
): string | undefined {
  const { annotations, labels } = object.metadata
  if (labels?.[PART_OF] !== undefined) return `the label ${PART_OF} is set by kubeplan: remove it`
  for (const annotation of [KEEP, CREATE_ONLY, RECREATE]) {
    const value = annotations?.[annotation] ?? "false"
    if (value !== "true" && value !== "false") {
      return `the annotation ${annotation} must be the string "true" or "false"`
    }
  }
  const invalid = pointersOf(object, ignore).find(
    (pointer) =>
      !/^\/./.test(pointer) || /^\/(apiVersion|kind|metadata(\/name(space)?)?)$/.test(pointer),
  )
  return invalid === undefined
    ? readyAnnotationProblem(object)
    : `"${invalid}" cannot be ignored: give a JSON pointer to a field, such as /spec/replicas`
}

const PREFIX = "kubeplan.dev/"
const POLICIES = [KEEP, CREATE_ONLY, IGNORE, RECREATE, READY_WHEN]

/** A policy that is misspelt, or written as a label, has no effect, and the object may be lost for it. */
export function policyWarnings({ metadata }: KubeObject): ReadonlyArray<string> {
  const names = POLICIES.map((it) => it.slice(PREFIX.length))
  const misspelt = Object.keys(metadata.annotations ?? {}).flatMap((key) => {
    const isUnknown = key.startsWith(PREFIX) && !POLICIES.includes(key)
    const hint = isUnknown && didYouMean(key.slice(PREFIX.length), names)
    return hint ? `the annotation ${key} is unknown and is ignored${hint}` : []
  })
  const misplaced = POLICIES.filter((key) => metadata.labels?.[key] && !metadata.annotations?.[key])
  return [
    ...misspelt,
    ...misplaced.map((key) => `${key} counts only as an annotation, not as a label`),
  ]
}

function pointersOf(object: KubeObject, ignore: ReadonlyArray<string> = []): ReadonlyArray<string> {
  const annotated: unknown = object.metadata.annotations?.[IGNORE]
  if (typeof annotated !== "string") return ignore
  return [...ignore, ...annotated.split(",").map((pointer) => pointer.trim())]
}

const segmentsOf = (pointer: string): ReadonlyArray<string> =>
  pointer
    .split("/")
    .slice(1)
    .map((segment) => segment.replaceAll("~1", "/").replaceAll("~0", "~"))

/** A Secret's `stringData` is sent and stored as `data`. */
function asSent(object: KubeObject, path: ReadonlyArray<string>): Policy["ignore"] {
  const [field, ...rest] = path
  if (field !== "stringData" || !isSecret(object)) return [path]
  const keys = rest.length > 0 ? [rest] : Object.keys(recordAt(object, field)).map((key) => [key])
  return keys.map((key) => ["data", ...key])
}
