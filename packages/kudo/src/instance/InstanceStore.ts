import * as Effect from "effect/Effect"
import * as Schedule from "effect/Schedule"
import {
  Cluster,
  type ClusterError,
  type ClusterService,
  type InvalidStatus,
  type KubeObject,
  type PlanStatus,
  Status,
} from "kubeplan"
import { canonicalJson, persistenceOf } from "#core"
import { catching, InstanceError, type KudoError } from "../errors.ts"
import type { InstanceName } from "../render/Renderer.ts"
import { fromSecret, type InstanceRecord, secretRefOf, toSecret } from "./record.ts"

export type StoreError = ClusterError | KudoError | InvalidStatus

/** For requests outside a task, which the engine does not repeat. It gives up after some 6 s. */
export const retryTransient = <A, E, R>(request: Effect.Effect<A, E, R>): Effect.Effect<A, E, R> =>
  Effect.retry(request, {
    schedule: Schedule.exponential("100 millis"),
    times: 6,
    while: (error) => persistenceOf(error) === "transient",
  })

/** The name goes into a label, whose value has at most 63 characters. */
export const isInstanceName = (name: string): boolean =>
  name.length <= 63 &&
  name.split(".").every((part) => /^[a-z0-9](?:[-a-z0-9]*[a-z0-9])?$/.test(part))

/** The Secret of one instance. It takes no lock: a run that finds itself superseded stops. */
export class InstanceStore {
  readonly name: InstanceName
  readonly #cluster: ClusterService
  #stored: { readonly secret: KubeObject; readonly record: InstanceRecord } | undefined

  private constructor(cluster: ClusterService, name: InstanceName) {
    this.#cluster = cluster
    this.name = name
  }

  static readonly open = Effect.fnUntraced(function* (options: {
    readonly instance: string
    readonly namespace?: string | undefined
  }): Effect.fn.Return<InstanceStore, StoreError, Cluster> {
    const cluster = yield* Cluster
    const namespace = options.namespace || cluster.defaultNamespace
    const store = new InstanceStore(cluster, { instance: options.instance, namespace })
    if (isInstanceName(options.instance)) store.#stored = yield* retryTransient(store.#read())
    return store
  })

  get record(): InstanceRecord | undefined {
    return this.#stored?.record
  }

  save(record: InstanceRecord): Effect.Effect<void, StoreError> {
    if (canonicalJson(record) === canonicalJson(this.record)) return Effect.void
    const ours = [record.run.id, this.record?.run.id]
    const write = Effect.suspend(() => {
      const secret = toSecret(this.name, record, this.#stored?.secret)
      return this.#stored ? this.#cluster.update(secret) : this.#cluster.create(secret)
    })
    // Our own write, whose reply was lost, or another process that resumes the same run.
    const writeOverOurs = Effect.flatMap(
      this.#read(),
      (live): Effect.Effect<KubeObject, StoreError> => {
        if (live === undefined || !ours.includes(live.record.run.id))
          return Effect.fail(this.#superseded())
        this.#stored = live
        return write
      },
    )
    return retryTransient(
      Effect.catchTag(write, ["Conflict", "AlreadyExists", "NotFound"], () => writeOverOurs),
    ).pipe(Effect.map((secret) => void (this.#stored = { secret, record })))
  }

  saveStatus(status: PlanStatus): Effect.Effect<void, StoreError> {
    const { record } = this
    return record ? this.save({ ...record, run: { ...record.run, status } }) : Effect.void
  }

  remove(): Effect.Effect<void, StoreError> {
    const remove = Effect.flatMap(this.#read(), (live): Effect.Effect<unknown, StoreError> => {
      if (live === undefined) return Effect.void
      if (live.record.run.id !== this.record?.run.id) return Effect.fail(this.#superseded())
      const { uid, resourceVersion } = live.secret.metadata
      return this.#cluster.delete(secretRefOf(this.name), { uid, resourceVersion })
    })
    return Effect.asVoid(retryTransient(remove))
  }

  #superseded(): InstanceError {
    const detail = "another run changed or removed it meanwhile, so this one stopped"
    return new InstanceError({ instance: this.name.instance, detail })
  }

  #read() {
    const [cluster, name] = [this.#cluster, this.name]
    return Effect.gen(function* () {
      const secret = yield* cluster.get(secretRefOf(name))
      if (secret === undefined) return undefined
      const record = yield* catching(() => fromSecret(name, secret))
      yield* Status.decode(record.run.status)
      return { secret, record }
    })
  }
}
