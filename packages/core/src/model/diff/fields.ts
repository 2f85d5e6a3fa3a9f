import { nodeOfItem } from "../object/fieldSet.ts"
import { isRecord, jsonEquals, stringAt, valueAt } from "../object/json.ts"
import type { FieldSet } from "../object/KubeObject.ts"

/** A field that is added has no `before`; one that is removed has no `after`. */
export interface FieldChange {
  /** Such as `spec.template.spec.containers[name=app].image`. */
  readonly path: string
  readonly before?: unknown
  readonly after?: unknown
}

export function fieldChanges(before: unknown, after: unknown, path = ""): Array<FieldChange> {
  if (jsonEquals(before, after)) return []
  if (isRecord(before) && isRecord(after)) {
    return [...new Set([...Object.keys(before), ...Object.keys(after)])].flatMap((key) =>
      fieldChanges(valueAt(before, key), valueAt(after, key), childPath(path, key)),
    )
  }
  const items =
    Array.isArray(before) && Array.isArray(after) ? itemChanges(before, after, path) : undefined
  return (
    items ?? [
      {
        path,
        ...(before === undefined ? {} : { before }),
        ...(after === undefined ? {} : { after }),
      },
    ]
  )
}

const childPath = (path: string, key: string): string =>
  /^[\w-]+$/.test(key) ? `${path}${path && "."}${key}` : `${path}[${JSON.stringify(key)}]`

/** `undefined` when the lists are best shown whole. */
function itemChanges(
  before: ReadonlyArray<unknown>,
  after: ReadonlyArray<unknown>,
  path: string,
): Array<FieldChange> | undefined {
  const [left, right] = [byName(before), byName(after)]
  if (left && right) {
    const common = (from: typeof left, other: typeof left): unknown =>
      [...from.keys()].filter((it) => other.has(it))
    if (!jsonEquals(common(left, right), common(right, left))) return undefined
    return [...new Set([...left.keys(), ...right.keys()])].flatMap((name) =>
      fieldChanges(left.get(name), right.get(name), `${path}[name=${name}]`),
    )
  }
  if (before.length !== after.length) return undefined
  return before.flatMap((item, index) => fieldChanges(item, after[index], `${path}[${index}]`))
}

function byName(items: ReadonlyArray<unknown>): Map<string | undefined, unknown> | undefined {
  const named = new Map(items.map((item) => [stringAt(item, "name"), item]))
  return named.size === items.length && !named.has(undefined) ? named : undefined
}

/**
 * Merges the desired value into the live one, to estimate an apply that the server cannot dry-run.
 * Fields that we own and no longer name are removed.
 */
export function overlaid(live: unknown, desired: unknown, owned?: FieldSet): unknown {
  if (Array.isArray(live) && Array.isArray(desired)) {
    return desired.map((item: unknown, index) =>
      overlaid(live[index], item, owned && nodeOfItem(owned, live[index])),
    )
  }
  if (!isRecord(live) || !isRecord(desired)) return desired
  const others = Object.entries(live).filter(
    ([key]) => Object.hasOwn(desired, key) || !owned?.[`f:${key}`],
  )
  const fields = Object.entries(desired).map(([key, value]) => [
    key,
    overlaid(valueAt(live, key), value, owned?.[`f:${key}`]),
  ])
  return Object.fromEntries([...others, ...fields])
}
