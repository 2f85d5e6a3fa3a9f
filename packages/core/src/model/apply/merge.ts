import { keyOfItem } from "../object/fieldSet.ts"
import { canonicalJson, isRecord, jsonEquals, type JsonRecord, valueAt } from "../object/json.ts"
import type { FieldSet, KubeObject } from "../object/KubeObject.ts"
import { type FieldPath, isLeaf } from "./managedFields.ts"

/** A field or list item that stays in the object although the manifest does not name it. */
export interface Extra {
  readonly path: FieldPath
  readonly value: unknown
}

export interface Merged {
  readonly object: KubeObject
  readonly extras: ReadonlyArray<Extra>
}

export interface Ownership {
  readonly ours: FieldSet | undefined
  readonly others: FieldSet | undefined
  /** All known fields. They tell which lists have keys, and which values are replaced whole. */
  readonly all: FieldSet | undefined
}

interface Position extends Ownership {
  readonly path: FieldPath
}

const inside = ({ ours, others, all, path }: Position, key: string): Position => ({
  ours: ours?.[key],
  others: others?.[key],
  all: all?.[key],
  path: [...path, key],
})

/**
 * What a forced server-side apply would make of the live object, before defaults and validation,
 * if the `removed` fields were gone. It is only ever sent as a dry run.
 */
export function merged(
  live: KubeObject,
  body: KubeObject,
  ownership: Ownership,
  removed: ReadonlyArray<FieldPath> = [],
): Merged {
  const gone = new Set(removed.map((path) => path.join("\n")))
  const extras: Array<Extra> = []

  /** `undefined` if the value goes. */
  function unnamed(value: unknown, at: Position, isOutermost: boolean): unknown {
    if (gone.has(at.path.join("\n"))) return undefined
    const isItem = !at.path.at(-1)?.startsWith("f:")
    // A list item goes with its last owner, even if someone else owns a field inside it.
    const isHeld = isItem ? isLeaf(at.others) || at.others?.["."] : at.others
    if (at.ours && !isHeld) return undefined
    if (isOutermost) extras.push({ path: at.path, value })
    return isLeaf(at.all) ? value : merge(value, undefined, at)
  }

  function merge(value: unknown, wanted: unknown, at: Position): unknown {
    const isNamed = wanted !== undefined
    if (isLeaf(at.all) && isNamed) return wanted
    if (isRecord(value) && (!isNamed || isRecord(wanted))) {
      const fields = Object.entries({ ...value, ...wanted }).map(([name]) => {
        const [field, given] = [valueAt(value, name), valueAt(wanted, name)]
        const child = inside(at, `f:${name}`)
        return [name, given == null ? unnamed(field, child, isNamed) : merge(field, given, child)]
      })
      return Object.fromEntries(fields.filter(([, field]) => field !== undefined))
    }
    const keyOf = itemKeys(at.all)
    if (!keyOf || !Array.isArray(value) || (isNamed && !Array.isArray(wanted))) {
      return isNamed ? wanted : value
    }
    const items = new Map<string, unknown>(value.map((item) => [keyOf(item), item]))
    const named = (Array.isArray(wanted) ? wanted : []).map((item: unknown) => {
      const key = keyOf(item)
      const current = items.get(key)
      items.delete(key)
      return merge(current, item, inside(at, key))
    })
    const rest = [...items].map(([key, item]) => unnamed(item, inside(at, key), isNamed))
    return [...named, ...rest.filter((item) => item !== undefined)]
  }

  const object = merge(live, body, { ...ownership, path: [] }) as KubeObject
  return { object, extras: extras.filter(({ value }) => value !== undefined) }
}

/** How a list knows its items, or `undefined` if it is replaced whole. */
export function itemKeys(list: FieldSet | undefined): ((item: unknown) => string) | undefined {
  const sample = Object.keys(list ?? {}).find((key) => /^[kv]:/.test(key))
  if (!list || sample === undefined) return undefined
  if (sample.startsWith("v:")) return (item) => keyOfItem(list, item) ?? `v:${canonicalJson(item)}`
  const names = Object.keys(JSON.parse(sample.slice(2)) as object)
  const selectorOf = (item: unknown): JsonRecord =>
    Object.fromEntries(names.map((name) => [name, valueAt(item, name)]))
  return (item) => keyOfItem(list, item) ?? `k:${canonicalJson(selectorOf(item))}`
}

/** The JSON merge patch that turns one value into the other. */
export function mergePatchFor(from: JsonRecord, to: JsonRecord): JsonRecord {
  const changes = Object.keys({ ...from, ...to }).flatMap((name) => {
    const [before, after] = [valueAt(from, name), valueAt(to, name)]
    if (jsonEquals(before, after)) return []
    const isNested = isRecord(before) && isRecord(after)
    return [[name, isNested ? mergePatchFor(before, after) : (after ?? null)] as const]
  })
  return Object.fromEntries(changes)
}
