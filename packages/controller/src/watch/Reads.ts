import * as Context from "effect/Context"
import * as Effect from "effect/Effect"
import {
  type ClusterError,
  type ClusterService,
  type KindRef,
  type KubeObject,
  type ListQuery,
  type ObjectList,
  type ObjectRef,
  type Resolution,
  Unavailable,
  UnknownKind,
} from "kubeplan"
import { cloneJson, identityOf, isSecret, PART_OF, refOf, SecretSeen } from "#core"
import { parseLabelSelector } from "../model/labelSelector.ts"
import { answerOf, type Subject } from "./Interests.ts"

/** One answer of the server. */
export interface Read {
  readonly subject: Subject
  readonly answer: unknown
  /** What would tell of a change. While there is none, or it is disconnected, the answer is not reused. */
  watch: { readonly isLive: boolean } | undefined
}

export interface ReadsOptions {
  /** What the owner's last pass read, if nothing was heard of it since. */
  readonly remembered: ReadonlyMap<string, Read> | undefined
  /** It is called before the request, so that no change after the answer can go unheard. */
  readonly onSubject: (subject: Subject) => void
  readonly onWritten: (object: KubeObject) => void
  readonly setId: string
  /** The identities of the owner and of its record. They guard writes, and so are always read anew. */
  readonly owner: string
  readonly record: string
}

const versionOf = (object: KubeObject | undefined): string =>
  `${object?.metadata.uid} ${object?.metadata.resourceVersion}`

const versionsOf = ({ items }: ObjectList): string => items.map(versionOf).join()

/** The shared check of discovery stands in for a watch. */
const POLLED = { isLive: true }

/**
 * What one pass reads, which is what its owner must be woken for. A pass that only time has brought
 * gets the last pass's answers again, and has them confirmed by the server before it may write.
 */
export class Reads {
  readonly all = new Map<string, Read>()
  /** By identity, the objects that were read or written with the set's label. */
  readonly members = new Map<string, ObjectRef>()
  hasTriedToWrite = false
  hasWrittenRecord = false
  /** An answer that was given again has turned out to be out of date, so the pass counts for nothing. */
  isOutdated = false
  readonly #cluster: ClusterService
  readonly #options: ReadsOptions
  readonly #unconfirmed = new Set<Effect.Effect<boolean, ClusterError>>()

  constructor(cluster: ClusterService, options: ReadsOptions) {
    this.#cluster = cluster
    this.#options = options
  }

  /** A kind that is served stays so for most who ask. Only the others depend on discovery. */
  readonly resolve: ClusterService["resolve"] = ({ apiVersion, kind }, options) => {
    const ref = { apiVersion, kind }
    const key = `resolve ${apiVersion} ${kind}`
    const ask = this.#cluster.resolve(ref, options)
    const recalled = this.#recall<Resolution>(
      key,
      this.#cluster.resolve(ref, { fresh: true }),
      answerOf,
    )
    if (recalled) return Effect.succeed(recalled.answer)
    return Effect.map(ask, (answer) => {
      if (answer._tag === "Served" && !options?.fresh) return answer
      const subject = { _tag: "Kind", ref, answer: answerOf(answer) } as const
      this.#options.onSubject(subject)
      this.all.set(key, { subject, answer, watch: POLLED })
      return answer
    })
  }

  readonly get: ClusterService["get"] = (given, options) =>
    Effect.flatMap(this.locate(given), (ref) => {
      const identity = identityOf(ref)
      const ask = this.#cluster.get(ref, options)
      if (identity === this.#options.owner) return ask
      const key = `get ${ref.apiVersion} ${identity} ${options?.metadataOnly} ${options?.subresource}`
      const answer = this.#read(key, { _tag: "Object", ref }, ask, versionOf)
      return Effect.tap(answer, (object) =>
        SecretSeen.useSync((onSeen) => {
          if (!object) return
          if (identity === this.#options.record) this.all.delete(key)
          // An answer that is given again does not pass the client, which reports Secrets.
          if (isSecret(ref)) onSeen(object)
          this.#saw(object)
        }),
      )
    })

  readonly list: ClusterService["list"] = (given, options) =>
    Effect.flatMap(this.#scoped(given), (query) => {
      const isSelected = parseLabelSelector(query.labelSelector) ?? (() => true)
      let listed: ReadonlySet<string | undefined> | undefined
      // An object that leaves the selector is known only by having been in the list.
      const covers = (object: KubeObject): boolean =>
        !listed || listed.has(object.metadata.uid) || isSelected(object)
      const ask = Effect.map(this.#cluster.list(query, options), (list) => {
        listed = new Set(list.items.map(({ metadata }) => metadata.uid))
        for (const item of list.items) this.#saw(item)
        return list
      })
      const key = `list ${JSON.stringify([query, options?.limit])}`
      return this.#read(key, { _tag: "List", ref: query, covers }, ask, versionsOf)
    })

  /** `resultOf` gives the object as the write left it. */
  write<A>(
    ref: ObjectRef,
    write: Effect.Effect<A, ClusterError>,
    resultOf: (result: A) => KubeObject | undefined,
  ): Effect.Effect<A, ClusterError> {
    return Effect.gen({ self: this }, function* () {
      this.hasTriedToWrite = true
      for (const isCurrent of this.#unconfirmed) {
        if (!this.isOutdated && !(yield* isCurrent)) this.isOutdated = true
        this.#unconfirmed.delete(isCurrent)
      }
      // A write that meets a Conflict is tried again at once.
      const detail = "something that the pass has read has changed since"
      if (this.isOutdated) return yield* new Unavailable({ subject: ref, detail })
      const result = yield* write
      const object = resultOf(result)
      this.hasWrittenRecord ||= identityOf(ref) === this.#options.record
      if (object) this.#saw(object)
      if (object) this.#options.onWritten(object)
      return result
    })
  }

  /** Where the server has the object. `namespace` is for one that names none. */
  locate(
    { apiVersion, kind, name, ...given }: ObjectRef,
    namespace = this.#cluster.defaultNamespace,
  ): Effect.Effect<ObjectRef, ClusterError> {
    return Effect.map(this.#isNamespaced({ apiVersion, kind, name, ...given }), (isNamespaced) =>
      isNamespaced
        ? { apiVersion, kind, namespace: given.namespace || namespace, name }
        : { apiVersion, kind, name },
    )
  }

  #scoped(query: ListQuery): Effect.Effect<ListQuery, ClusterError> {
    const { apiVersion, kind, labelSelector, fieldSelector, metadataOnly } = query
    return Effect.map(this.#isNamespaced({ apiVersion, kind }), (isNamespaced) => {
      const namespace = (isNamespaced && query.namespace) || undefined
      return { apiVersion, kind, namespace, labelSelector, fieldSelector, metadataOnly }
    })
  }

  #isNamespaced(subject: KindRef | ObjectRef): Effect.Effect<boolean, ClusterError> {
    return Effect.flatMap(this.resolve(subject), (answer) => {
      if (answer._tag === "Served") return Effect.succeed(answer.served.namespaced)
      const others = answer._tag === "OtherVersions" ? answer.served : []
      return new UnknownKind({ subject, servedVersions: others.map((it) => it.apiVersion) })
    })
  }

  #read<A>(
    key: string,
    subject: Subject,
    ask: Effect.Effect<A, ClusterError>,
    version: (answer: A) => string,
  ): Effect.Effect<A, ClusterError> {
    const recalled = this.#recall(key, ask, version)
    if (recalled) return Effect.succeed(recalled.answer)
    this.#options.onSubject(subject)
    return Effect.map(ask, (answer) => {
      // The caller may change what it gets.
      this.all.set(key, { subject, answer: cloneJson(answer), watch: undefined })
      return answer
    })
  }

  #recall<A>(
    key: string,
    ask: Effect.Effect<A, ClusterError>,
    version: (answer: A) => string,
  ): { readonly answer: A } | undefined {
    const read = this.hasTriedToWrite ? undefined : this.#options.remembered?.get(key)
    if (!read?.watch?.isLive) return undefined
    const answer = read.answer as A
    if (this.all.get(key) !== read) {
      this.all.set(key, read)
      this.#options.onSubject(read.subject)
      this.#unconfirmed.add(Effect.map(ask, (now) => version(now) === version(answer)))
    }
    return { answer: cloneJson(answer) }
  }

  #saw(object: KubeObject): void {
    if (object.metadata.labels?.[PART_OF] === this.#options.setId)
      this.members.set(identityOf(refOf(object)), refOf(object))
  }
}

/** Set for the length of a pass. */
export const CurrentReads = Context.Reference<Reads | undefined>("kubeplan/Reads", {
  defaultValue: () => undefined,
})

/** One service for all passes, so that they share their informers. Each call goes to its own pass's `Reads`. */
export function trackedCluster(cluster: ClusterService): ClusterService {
  const write = <A>(
    ref: ObjectRef,
    options: { readonly dryRun?: boolean | undefined } | undefined,
    send: Effect.Effect<A, ClusterError>,
    resultOf: (result: A) => KubeObject | undefined,
  ): Effect.Effect<A, ClusterError> =>
    CurrentReads.use((reads) =>
      reads && !options?.dryRun ? reads.write(ref, send, resultOf) : send,
    )
  const itself = (object: KubeObject): KubeObject => object
  return {
    ...cluster,
    resolve: (...args) => CurrentReads.use((reads) => (reads ?? cluster).resolve(...args)),
    get: (...args) => CurrentReads.use((reads) => (reads ?? cluster).get(...args)),
    list: (...args) => CurrentReads.use((reads) => (reads ?? cluster).list(...args)),
    apply: (object, options) =>
      write(refOf(object), options, cluster.apply(object, options), (result) => result.object),
    create: (object, options) =>
      write(refOf(object), options, cluster.create(object, options), itself),
    update: (object, options) =>
      write(refOf(object), options, cluster.update(object, options), itself),
    patch: (ref, patch, options) => write(ref, options, cluster.patch(ref, patch, options), itself),
    delete: (ref, options) => write(ref, options, cluster.delete(ref, options), () => undefined),
  }
}
