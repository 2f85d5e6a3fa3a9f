import { holdsData } from "../object/kinds.ts"
import type { KubeObject } from "../object/KubeObject.ts"
import { CREATE_ONLY, IGNORE, KEEP, PART_OF, RECREATE } from "../object/marks.ts"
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

export const isKept = (object: KubeObject): boolean => isOn(object, KEEP)

export function policyOf(object: KubeObject, options: ApplyOptions): Policy {
  const taskRecreates = holdsData(object)
    ? options.recreate === "including-data"
    : !!options.recreate
  return {
    keep: options.keep === true || isKept(object),
    createOnly: options.createOnly === true || isOn(object, CREATE_ONLY),
    recreate: taskRecreates || isOn(object, RECREATE),
    ignore: pointersOf(object, options.ignore).map(segmentsOf),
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
    ? undefined
    : `"${invalid}" cannot be ignored: give a JSON pointer to a field, such as /spec/replicas`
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
