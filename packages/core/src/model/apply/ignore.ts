import { appliedFields, nodeOfItem } from "../object/fieldSet.ts"
import { isRecord, stringAt, valueAt } from "../object/json.ts"
import type { FieldSet, KubeObject } from "../object/KubeObject.ts"

/**
 * Leaves fields of an existing object to others. A field that we still own is sent with its live
 * value, since leaving it out would reset it; any other is left out.
 */
export function withIgnoredFields(
  desired: KubeObject,
  live: KubeObject,
  options: { readonly paths: ReadonlyArray<ReadonlyArray<string>>; readonly fieldManager: string },
): KubeObject {
  const owned = appliedFields(live, options.fieldManager)
  return options.paths.reduce(
    (object, path) => ignoreField(object, { live, owned, isAtomic: false }, path) as KubeObject,
    desired,
  )
}

interface LiveSide {
  readonly live: unknown
  readonly owned: FieldSet | undefined
  /** Inside a list that is replaced whole, nothing can be left out. */
  readonly isAtomic: boolean
}

function ignoreField(
  desired: unknown,
  side: LiveSide,
  [key, ...rest]: ReadonlyArray<string>,
): unknown {
  const { live, owned } = side
  if (key === undefined) return owned || side.isAtomic ? live : undefined
  if (Array.isArray(desired)) return ignoreInList(desired, side, key, rest)
  if (desired !== undefined && !isRecord(desired)) return desired
  const isAtomic = side.isAtomic || (owned !== undefined && Object.keys(owned).length === 0)
  const { [key]: written, ...others } = desired ?? {}
  const value = ignoreField(
    written,
    { live: valueAt(live, key), owned: owned?.[`f:${key}`], isAtomic },
    rest,
  )
  if (value !== undefined) return { ...desired, [key]: value }
  return desired === undefined ? undefined : others
}

function ignoreInList(
  desired: ReadonlyArray<unknown>,
  { live, owned, isAtomic }: LiveSide,
  key: string,
  rest: ReadonlyArray<string>,
): unknown {
  const liveItems: ReadonlyArray<unknown> = Array.isArray(live) ? live : []
  const isKeyed = Object.keys(owned ?? {}).some((element) => element.startsWith("k:"))
  return desired.map((item, index) => {
    const name = stringAt(item, "name")
    const liveItem = name ? liveItems.find((it) => stringAt(it, "name") === name) : liveItems[index]
    // An item that is new gets its first value, as a new object does.
    if ((key !== "*" && key !== String(index)) || liveItem === undefined) return item
    const side = {
      live: liveItem,
      owned: owned && nodeOfItem(owned, liveItem),
      isAtomic: isAtomic || !isKeyed,
    }
    return ignoreField(item, side, rest) ?? item
  })
}
