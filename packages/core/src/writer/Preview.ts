import * as Effect from "effect/Effect"
import { anyServed, locate, resolveKinds } from "../live/kinds.ts"
import type { LiveObjects } from "../live/read.ts"
import type { Reader, Reading } from "../live/Reader.ts"
import type { ObjectDiff } from "../model/diff/PlanDiff.ts"
import type { ClusterError } from "../model/errors/cluster.ts"
import { isBuiltIn, isCrd, kindDefinedBy } from "../model/object/kinds.ts"
import type { KubeObject } from "../model/object/KubeObject.ts"
import { Stage, stageOf } from "../model/object/order.ts"
import { identityOf, kindKey, refOf, type Target, targetOf } from "../model/object/ref.ts"

export type Details = Pick<ObjectDiff, "fields" | "unchecked">

/** The cluster as the tasks previewed so far would have left it. */
export class Preview {
  /** CRDs that would have been created or changed, by the `Kind.group` that each defines. */
  readonly crds = new Map<string, KubeObject>()
  /** By task path and identity. */
  readonly details = new Map<string, Details>()
  /** A webhook or a policy would have changed, so a dry run may meet other admission than the run. */
  changesAdmission = false
  /** `undefined` stands for a deletion. */
  readonly #written = new Map<string, KubeObject | undefined>()

  get hasWritten(): boolean {
    return this.#written.size > 0
  }

  touches(identity: string): boolean {
    return this.#written.has(identity)
  }

  write(identity: string, object: KubeObject): void {
    this.#written.set(identity, object)
    this.changesAdmission ||= stageOf(object) === Stage.interceptors
    if (isCrd(object)) this.crds.set(kindDefinedBy(object).groupKind, object)
  }

  remove(object: KubeObject): void {
    this.#written.set(identityOf(refOf(object)), undefined)
    this.changesAdmission ||= stageOf(object) === Stage.interceptors
  }

  /** Reads whole objects, with the previewed changes in place of what is stored. */
  reader(stored: Reader, namespace: string): Reader {
    const written = this.#written
    const asked = new Set<string>()
    // A run notices a removed CRD when a write fails. A diff has to ask discovery, once per kind.
    const resolve: Reader["resolve"] = (kind, options) =>
      Effect.suspend(() => {
        const key = kindKey(kind)
        const fresh = options?.fresh || (!isBuiltIn(kind) && !asked.has(key))
        asked.add(key)
        return stored.resolve(kind, { fresh })
      })
    const read = Effect.fnUntraced(function* <T extends Target>(
      readStored: Reader["fresh"],
      targets: ReadonlyArray<T>,
      { members }: Reading<T> = {},
    ): Effect.fn.Return<LiveObjects, ClusterError> {
      const refs = targets.filter(({ identity }) => !written.has(identity)).map(({ ref }) => ref)
      // A version that only a previewed CRD serves cannot be read yet.
      const resolutionOf = yield* resolveKinds({ resolve }, refs)
      const readable = refs.flatMap((ref) => {
        const served = anyServed(resolutionOf(ref))
        return served ? [locate(ref, served, namespace)] : []
      })
      const live = yield* readStored(readable, { members, needsBody: () => true })
      for (const { identity } of targets) {
        const object = written.get(identity)
        if (object) live.set(identity, object)
      }
      return live
    })
    const fresh: Reader["fresh"] = (targets, reading) => read(stored.fresh, targets, reading)
    const recent: Reader["recent"] = (targets, reading) => read(stored.recent, targets, reading)
    const get: Reader["get"] = (ref) =>
      Effect.map(fresh([targetOf(ref)]), (live) => [...live.values()][0])
    const source: Reader["source"] = ({ ref }) =>
      Effect.map(get(ref), (object) => ({ object, isCached: false }))
    const isDeleted = (object: KubeObject): boolean => {
      const identity = identityOf(refOf(object))
      return written.has(identity) && !written.get(identity)
    }
    // What an earlier task has deleted no longer holds back its Namespace or its CRD.
    const list: Reader["list"] = (query, options) =>
      Effect.map(stored.list(query, options), (all) => ({
        ...all,
        items: all.items.filter((it) => !isDeleted(it)),
      }))
    return { ...stored, resolve, get, list, source, fresh, recent, plannedCrds: this.crds }
  }
}
