import * as Clock from "effect/Clock"
import * as Effect from "effect/Effect"
import type { ClusterError, ClusterService, KubeObject, ObjectRef } from "kubeplan"
import { jsonEquals, numberAt, recordAt, stringAt } from "#core"

const LEASE = { apiVersion: "coordination.k8s.io/v1", kind: "Lease" }

interface LeaseOptions {
  readonly name: string
  readonly namespace: string
  readonly identity: string
  readonly leaseMs: number
}

export const monotonicMs: Effect.Effect<number> = Effect.map(Clock.monotonicTimeNanos, (nanos) =>
  Number(nanos / 1_000_000n),
)

/** A Lease's times must have exactly six decimals, or the server refuses them. */
const microTime = (milliseconds: number): string =>
  new Date(milliseconds).toISOString().replace("Z", "000Z")

const holderOf = (lease: KubeObject | undefined): string =>
  stringAt(lease, "spec", "holderIdentity") ?? ""

/**
 * One candidate's view of a Lease, kept as client-go keeps it. The times in the Lease come from
 * other clocks, so it expires by how long we ourselves have seen it unchanged.
 */
export class Lease {
  readonly ref: ObjectRef
  readonly #cluster: ClusterService
  readonly #options: LeaseOptions
  #seen: KubeObject | undefined
  #seenSince = 0
  /** We have sent a write that names us, whether or not it was answered. */
  #mayHold = false

  constructor(cluster: ClusterService, options: LeaseOptions) {
    this.ref = { ...LEASE, namespace: options.namespace, name: options.name }
    this.#cluster = cluster
    this.#options = options
  }

  /** Takes or renews the Lease. `false` means that another candidate has it. */
  readonly tryToHold: Effect.Effect<boolean, ClusterError> = Effect.gen(
    { self: this },
    function* () {
      const { identity } = this.#options
      // The holder knows the latest version, and needs one request.
      if (holderOf(this.#seen) === identity && (yield* this.#writeAsHolder(this.#seen))) return true
      const lease = yield* this.#cluster.get(this.ref)
      const now = yield* this.#observe(lease)
      const durationMs = (numberAt(lease, "spec", "leaseDurationSeconds") ?? 0) * 1000
      const isTaken = holderOf(lease) !== "" && holderOf(lease) !== identity
      if (isTaken && now < this.#seenSince + durationMs) return false
      return yield* this.#writeAsHolder(lease)
    },
  )

  /** Lets a standby take over at its next try. */
  readonly release: Effect.Effect<void, ClusterError> = Effect.gen({ self: this }, function* () {
    const lease = this.#mayHold ? yield* this.#cluster.get(this.ref) : undefined
    if (!lease || holderOf(lease) !== this.#options.identity) return
    const now = microTime(yield* Clock.currentTimeMillis)
    const vacant = { holderIdentity: "", leaseDurationSeconds: 1, acquireTime: now, renewTime: now }
    const spec = { ...recordAt(lease, "spec"), ...vacant }
    yield* this.#cluster.update({ ...lease, spec }, { fieldManager: this.#options.name })
  }).pipe(Effect.retry({ times: 2, while: ({ _tag }) => _tag === "Conflict" }))

  #writeAsHolder(lease: KubeObject | undefined): Effect.Effect<boolean, ClusterError> {
    const { name, namespace, identity, leaseMs } = this.#options
    return Effect.gen({ self: this }, function* () {
      const now = microTime(yield* Clock.currentTimeMillis)
      const transitions = lease ? (numberAt(lease, "spec", "leaseTransitions") ?? 0) + 1 : 0
      const spec = {
        ...recordAt(lease, "spec"),
        ...(holderOf(lease) !== identity && { acquireTime: now, leaseTransitions: transitions }),
        holderIdentity: identity,
        leaseDurationSeconds: Math.ceil(leaseMs / 1000),
        renewTime: now,
      }
      const options = { fieldManager: name }
      this.#mayHold = true
      yield* this.#observe(
        yield* lease
          ? this.#cluster.update({ ...lease, spec }, options)
          : this.#cluster.create({ ...LEASE, metadata: { name, namespace }, spec }, options),
      )
      return true
    }).pipe(Effect.catchTag(["Conflict", "AlreadyExists", "NotFound"], () => Effect.succeed(false)))
  }

  #observe(lease: KubeObject | undefined): Effect.Effect<number> {
    return Effect.map(monotonicMs, (now) => {
      if (!jsonEquals(lease?.["spec"], this.#seen?.["spec"])) this.#seenSince = now
      this.#seen = lease
      return now
    })
  }
}
