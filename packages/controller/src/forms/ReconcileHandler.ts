import * as Effect from "effect/Effect"
import * as Result from "effect/Result"
import {
  Cluster,
  type ClusterError,
  type ClusterService,
  Conflict,
  type KindRef,
  type KubeObject,
  type ObjectRef,
  type ServedKind,
  type WriteOptions,
} from "kubeplan"
import {
  asManifest,
  cloneJson,
  describeRef,
  groupKindOf,
  inNamespace,
  isSecret,
  refOf,
  snapshot,
} from "#core"
import type { Cache, ReconcileForm } from "../model/Definition.ts"
import { keyOf } from "../model/key.ts"
import { parseLabelSelector } from "../model/labelSelector.ts"
import { callUser } from "../model/userCall.ts"
import type { Handler, PassEnd, PassStart } from "../queue/Loop.ts"
import type { Collection } from "../watch/Collection.ts"
import { isRenewed, ownerKeys, type Parts } from "./Parts.ts"

export interface Owned {
  readonly served: ServedKind
  readonly collection: Collection
}

/** The passes of a controller that does its own work. */
export class ReconcileHandler implements Handler {
  readonly #parts: Parts<ReconcileForm>
  /** The `owns` kinds come first, since they are not narrowed by the label selector. */
  readonly #cached: ReadonlyArray<Owned>

  constructor(parts: Parts<ReconcileForm>, owned: ReadonlyArray<Owned>) {
    const { loop, owners, served } = parts
    this.#parts = parts
    this.#cached = [...owned, { served, collection: owners.collection }]
    owners.collection.onChange(({ before, after, isListed }) => {
      const object = after ?? before
      if (!object) return
      if (isRenewed(before, after)) loop.forgetFailures(keyOf(object.metadata))
      loop.add(keyOf(object.metadata), isListed ? "listed" : "changed")
    })
    for (const { collection } of owned) {
      collection.onChange(({ before, after, isListed }) => {
        for (const key of [before, after].flatMap((it) => (it ? ownerKeys(it, served) : [])))
          loop.add(key, isListed ? "listed" : "changed")
      })
    }
  }

  *keys(): ReturnType<Handler["keys"]> {
    for (const { metadata } of this.#parts.owners.collection.objects())
      yield [keyOf(metadata), { isUrgent: false }]
  }

  reset(): void {}

  pass({ key, log }: PassStart): Effect.Effect<PassEnd, never, Cluster> {
    const { owners, definition, cluster } = this.#parts
    let hasWritten = false
    return Effect.gen({ self: this }, function* () {
      const object = yield* Effect.mapError(owners.current(key), (error) => {
        return { error, message: error.message }
      })
      if (!object) return { result: "done" } as const
      const namespace = object.metadata.namespace ?? cluster.defaultNamespace
      const writing = this.#writing(() => (hasWritten = true))
      const returned = yield* callUser((onSecret) =>
        definition.form.reconcile(cloneJson(object), this.#cacheIn(namespace, onSecret)),
      ).pipe(Effect.provideService(Cluster, inNamespace(writing, namespace)))
      if (typeof returned === "number" && returned >= 0)
        return { result: "waiting", requeueAfter: returned, hasWritten } as const
      if (typeof returned === "number" || typeof returned === "string")
        log("warn", "reconcile() must return nothing, or milliseconds that are not negative")
      return { result: "done", hasWritten } as const
    }).pipe(
      Effect.catch(({ error, message }) => {
        log(error instanceof Conflict ? "debug" : "error", message)
        return Effect.succeed<PassEnd>({ result: "error", backsOff: true, hasWritten })
      }),
    )
  }

  #cacheIn(fallback: string, onSecret: (secret: unknown) => void): Cache {
    const handOut = <T>(object: KubeObject): T => {
      if (isSecret(object)) onSecret(object)
      return cloneJson(object) as T
    }
    return {
      get: (target) => {
        const manifest = snapshot(asManifest(target))
        const ref = refOf(Result.getOrThrowWith(manifest, (problem) => new TypeError(problem)))
        const { served, collection } = this.#cachedKind(ref)
        const namespace = served.namespaced ? ref.namespace || fallback : undefined
        const object = collection.get({ ...ref, namespace })
        return object && handOut(object)
      },
      list: ({ namespace, labelSelector, ...kind }) => {
        const { served, collection } = this.#cachedKind(kind)
        const isSelected = parseLabelSelector(labelSelector)
        if (!isSelected) throw new TypeError(`"${labelSelector}" is not a label selector`)
        const isInScope = ({ metadata }: KubeObject): boolean =>
          !namespace || !served.namespaced || metadata.namespace === namespace
        // The server's order, which does not depend on the order in which events came.
        return [...collection.objects()]
          .filter((object) => isInScope(object) && isSelected(object))
          .sort((left, right) => (keyOf(left.metadata) < keyOf(right.metadata) ? -1 : 1))
          .map(handOut<never>)
      },
    }
  }

  /** An empty answer for another kind would pass for "there is none". */
  #cachedKind({ apiVersion, kind }: KindRef): Owned {
    const found = this.#cached.find(({ served }) => isSameKind(served, { apiVersion, kind }))
    if (found) return found
    throw new TypeError(`${describeRef({ apiVersion, kind })} is not cached: add it to "owns"`)
  }

  /** The cluster, with the controller's field manager. What it writes shows in the cache at once. */
  #writing(onWrite: () => void): ClusterService {
    const { cluster, owners, served, fieldManager } = this.#parts
    const write = <Options extends WriteOptions, A>(
      ref: ObjectRef,
      options: Options | undefined,
      send: (options: Options) => Effect.Effect<A, ClusterError>,
      resultOf: (result: A) => KubeObject,
    ): Effect.Effect<A, ClusterError> => {
      const sent = send({
        ...options,
        fieldManager: options?.fieldManager ?? fieldManager,
      } as Options)
      if (options?.dryRun) return sent
      const key = keyOf({ ...ref, namespace: served.namespaced ? (ref.namespace ?? "") : "" })
      const isOwner = groupKindOf(ref) === groupKindOf(served)
      return Effect.suspend(() => {
        onWrite()
        if (isOwner) owners.doubt(key)
        return Effect.map(sent, (result) => {
          const object = resultOf(result)
          if (isOwner && isSameKind(object, served)) owners.saw(key, cloneJson(object))
          for (const { served: kind, collection } of this.#cached)
            if (isSameKind(kind, object)) collection.offer(cloneJson(object))
          return result
        })
      })
    }
    const itself = (object: KubeObject): KubeObject => object
    return {
      ...cluster,
      apply: (object, options) =>
        write(
          refOf(object),
          options,
          (it) => cluster.apply(object, it),
          (it) => it.object,
        ),
      create: (object, options) =>
        write(refOf(object), options, (it) => cluster.create(object, it), itself),
      update: (object, options) =>
        write(refOf(object), options, (it) => cluster.update(object, it), itself),
      patch: (ref, patch, options) =>
        write(ref, options, (it) => cluster.patch(ref, patch, it), itself),
      delete: (ref, options) =>
        Effect.suspend(() => {
          if (!options?.dryRun) onWrite()
          return cluster.delete(ref, options)
        }),
    }
  }
}

const isSameKind = (left: KindRef, right: KindRef): boolean =>
  left.apiVersion === right.apiVersion && left.kind === right.kind
