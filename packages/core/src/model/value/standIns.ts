import * as Result from "effect/Result"
import { withMetadata } from "../object/edit.ts"
import { canonicalJson, valueAt } from "../object/json.ts"
import type { KubeObject } from "../object/KubeObject.ts"
import { groupKindOf } from "../object/ref.ts"
import { snapshot } from "../object/snapshot.ts"
import { compute, type Source, sourcesIn, type ValueNode } from "./nodes.ts"

/** Stands for a name or a namespace that depends on what is read. */
export const ANY_NAME = "*"

const MARK = "unknown-"
/** Up to this many kinds, every combination of served and not served is tried. */
const MAX_COMBINED_KINDS = 6

/** A stand-in that works as text, a number, a list or an object, as does every part of it. */
function proxyStandIn(text: string, target: object = {}): unknown {
  const part = (): unknown => proxyStandIn(text, () => {})
  return new Proxy(target, {
    apply: part,
    ownKeys: () => [text],
    getOwnPropertyDescriptor: () => ({ enumerable: true, configurable: true }),
    get(_, key) {
      if (key === Symbol.toPrimitive) return (hint: string) => (hint === "number" ? 1 : text)
      if (key === "toJSON" || key === "toString" || key === "valueOf") return () => text
      if (key === Symbol.iterator || key === "map" || key === "flatMap") {
        const items = [part()]
        return (Reflect.get(items, key) as () => unknown).bind(items)
      }
      return typeof key === "symbol" ? undefined : part()
    },
  })
}

/** Runs `select` on a stand-in, as it may build the manifests. A scalar result is not used. */
function selected(source: Source, live: unknown): unknown {
  const given =
    source.op === "from" ? Result.getOrUndefined(Result.try(() => source.select(live))) : undefined
  return typeof given === "object" && given !== null ? given : live
}

/** Each kind of stand-in is tried with two texts, to show which names depend on the value. */
const STAND_INS: ReadonlyArray<(source: Source) => unknown> = [
  () => `${MARK}a`,
  () => `${MARK}b`,
  () => proxyStandIn(`${MARK}c`),
  () => proxyStandIn(`${MARK}d`),
  (source) => selected(source, proxyStandIn(`${MARK}e`)),
  (source) => selected(source, proxyStandIn(`${MARK}f`)),
  () => "",
]

function servedCombinations(kinds: ReadonlyArray<Source>): ReadonlyArray<ReadonlySet<Source>> {
  if (kinds.length > MAX_COMBINED_KINDS) {
    const allBut = kinds.map((kind) => kinds.filter((it) => it !== kind))
    return [[], kinds, ...kinds.map((kind) => [kind]), ...allBut].map((some) => new Set(some))
  }
  return Array.from(
    { length: 2 ** kinds.length },
    (_, bits) => new Set(kinds.filter((_kind, index) => bits & (1 << index))),
  )
}

function objectsFor(node: ValueNode, read: (source: Source) => unknown): ReadonlyArray<KubeObject> {
  const made = Result.try(() =>
    Array.from(compute(node, read) as Iterable<{ toJson?: () => unknown }>, (it) =>
      snapshot(JSON.parse(JSON.stringify(it.toJson?.() ?? it))),
    ),
  )
  return Result.getOrElse(made, () => [])
    .flatMap((it) => Result.getOrElse(it, () => []))
    .filter((it) => !groupKindOf(it).includes(MARK) && typeof valueAt(it, "metadata") === "object")
}

/**
 * The objects that a value can give, found by calling its functions with stand-ins. It makes no
 * request. A branch that only a particular text leads to is missed.
 */
export function likelyObjects(node: ValueNode): ReadonlyArray<KubeObject> {
  const sources = sourcesIn([node])
  const kinds = sources.filter(({ op }) => op === "served")
  const trials = STAND_INS.map((standIn) =>
    servedCombinations(kinds).flatMap((served) =>
      objectsFor(node, (source) => (source.op === "served" ? served.has(source) : standIn(source))),
    ),
  )
  // A name or a namespace counts as fixed if more than one trial gives it.
  const trialsWith = new Map<string, number>()
  const partsOf = (object: KubeObject): ReadonlyArray<string> =>
    (["name", "namespace"] as const).map(
      (field) => `${groupKindOf(object)} ${field} ${object.metadata[field]}`,
    )
  for (const objects of trials) {
    for (const part of new Set(objects.flatMap(partsOf)))
      trialsWith.set(part, (trialsWith.get(part) ?? 0) + 1)
  }
  const likely = new Map<string, KubeObject>()
  for (const [trial, objects] of trials.entries()) {
    for (const object of objects) {
      const [hasName, hasNamespace] = partsOf(object).map((it) => (trialsWith.get(it) ?? 0) > 1)
      // The last trial is there for the branches that only a false value takes.
      const isPlaced = hasNamespace || trial === trials.length - 1
      const known = withMetadata(object, {
        ...(!hasName && { name: ANY_NAME }),
        ...(!isPlaced && object.metadata.namespace && { namespace: ANY_NAME }),
      })
      const { name, namespace } = known.metadata
      const key = canonicalJson([known.apiVersion, known.kind, namespace, name])
      if (!likely.has(key)) likely.set(key, known)
    }
  }
  return [...likely.values()]
}
