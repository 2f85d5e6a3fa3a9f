import * as Effect from "effect/Effect"
import * as Result from "effect/Result"
import type { ClusterService } from "../cluster/Cluster.ts"
import {
  hasDerivedDefaults,
  staleDefaults,
  stopsBeingHeadless,
  withIpFamilyPolicy,
} from "../model/apply/defaults.ts"
import { dummyBundles, injectedBundles } from "../model/apply/handover.ts"
import { withIgnoredFields } from "../model/apply/ignore.ts"
import {
  atVersion,
  describePath,
  type Entries,
  entriesOf,
  type FieldPath,
  otherManagersOf,
  takenOver,
} from "../model/apply/managedFields.ts"
import {
  type ClusterError,
  Conflict,
  ImmutableField,
  InvalidObject,
} from "../model/errors/cluster.ts"
import { withMetadata, withPrecondition } from "../model/object/edit.ts"
import { isApplyEntryOf } from "../model/object/fieldSet.ts"
import { valueAt } from "../model/object/json.ts"
import type { KubeObject } from "../model/object/KubeObject.ts"
import { refOf } from "../model/object/ref.ts"
import { findObstacles, type Trial, tryApply } from "./findObstacles.ts"
import { patchMetadata, send, type Sent } from "./send.ts"
import type { ApplyRequest } from "./Writer.ts"

export interface Channel {
  readonly cluster: ClusterService
  readonly fieldManager: string
  readonly isDryRun: boolean
}

/** How the server says that it cannot convert the object to the version of a `managedFields` entry. */
const NOT_CONVERTIBLE =
  /field not declared in schema|failed to (prune fields|convert)|invalid group\/version|conversion webhook|no corresponding type/

/** Applies over an object that exists, and clears away what a plain apply would leave or fail on. */
export const update = Effect.fnUntraced(function* (
  channel: Channel,
  request: ApplyRequest,
  known: KubeObject,
): Effect.fn.Return<Sent, ClusterError> {
  const { fieldManager } = channel
  const { target, body: given, force } = request
  const isScaled = valueAt(given, "spec", "replicas") == null && target.isAutoscaled()
  const takesLiveValues = isScaled || dummyBundles(given).length > 0
  const needsBody = takesLiveValues || hasDerivedDefaults(given)
  const live = needsBody ? yield* withBody(channel, known) : known
  if (stopsBeingHeadless(given, live, fieldManager))
    return yield* new ImmutableField({ subject: target.ref, fields: ["spec.clusterIP"] })

  const paths = [...injectedBundles(given, live), ...(isScaled ? [["spec", "replicas"]] : [])]
  const body = withIgnoredFields(withIpFamilyPolicy(given, live, fieldManager), live, {
    paths,
    fieldManager,
  })
  const attempt = new Attempt(
    channel,
    { ...request, body, isGuarded: request.isGuarded || takesLiveValues },
    live,
  )
  if (yield* isOurVersionGone(channel, live))
    yield* attempt.record(atVersion(entriesOf(live), body.apiVersion))
  const stale = staleDefaults(body, live, fieldManager).filter(
    (path) => force || otherManagersOf(live, path, fieldManager).length === 0,
  )
  if (stale.length > 0) yield* attempt.takeOver(stale)

  let result = yield* Effect.result(attempt.apply())
  if (Result.isFailure(result) && isAboutVersions(result.failure, attempt.live)) {
    yield* attempt.record(atVersion(entriesOf(attempt.live), body.apiVersion))
    result = yield* Effect.result(attempt.apply())
  }
  if (Result.isSuccess(result)) return result.success
  const error = result.failure
  const mayHaveObstacles =
    error._tag === "InvalidObject" && error.causes.length > 0 && !live.metadata.deletionTimestamp
  return yield* mayHaveObstacles ? withoutObstacles(attempt, error) : error
})

/** A server may skip an entry at a version that is gone, and then removes none of its fields. */
function isOurVersionGone(
  { cluster, fieldManager }: Channel,
  live: KubeObject,
): Effect.Effect<boolean> {
  const apiVersion = entriesOf(live).find((it) => isApplyEntryOf(it, fieldManager))?.apiVersion
  if (!apiVersion || apiVersion === live.apiVersion) return Effect.succeed(false)
  return Effect.match(cluster.resolve({ apiVersion, kind: live.kind }), {
    onSuccess: ({ _tag }) => _tag !== "Served",
    // A version that cannot be asked about is not gone, and must not block the apply either.
    onFailure: () => false,
  })
}

const isAboutVersions = (error: ClusterError, live: KubeObject): boolean =>
  error._tag === "Unavailable" &&
  NOT_CONVERTIBLE.test(error.detail) &&
  entriesOf(live).some(({ apiVersion }) => apiVersion !== live.apiVersion)

/** Removes the fields that make the apply invalid, in the same write, or says whose they are. */
const withoutObstacles = Effect.fnUntraced(function* (
  attempt: Attempt,
  error: InvalidObject,
): Effect.fn.Return<Sent, ClusterError> {
  const { channel, request } = attempt
  const { fieldManager } = channel
  const { subject, detail, causes } = error
  const live = yield* withManagedFields(channel, yield* withBody(channel, attempt.live))
  const trial: Trial = { ...channel, live, body: request.body, causes }
  const obstacles = yield* findObstacles(trial)
  // Only a dry run can be refused for fields that the real run would have adopted by now.
  if (!obstacles || (obstacles.length === 0 && !channel.isDryRun)) return yield* error

  const managersOf = (path: FieldPath): ReadonlyArray<string> =>
    otherManagersOf(live, path, fieldManager)
  const names = obstacles.map((path) => {
    const managers = managersOf(path).map((it) => `"${it}"`)
    return describePath(path) + (managers.length > 0 ? ` of ${managers.join(" and ")}` : "")
  })
  // This also brings out a change to an immutable field, before anything is taken from anyone.
  const object = yield* tryApply(trial, obstacles)
  if (obstacles.length === 0) return { object, created: false }
  if (!request.mayRemoveOthersFields && obstacles.some((path) => managersOf(path).length > 0)) {
    const remedy =
      'only a set removes the fields of others, from its members, and not under onConflict "fail"'
    const blame = `the manifest is valid without ${names.join(", ")}; ${remedy}`
    return yield* new InvalidObject({ subject, causes, detail: `${detail}; ${blame}` })
  }
  attempt.live = live
  yield* attempt.takeOver(obstacles)
  request.onRemoved(`removed ${names.join(", ")}, which made the object invalid`)
  return channel.isDryRun ? { object, created: false } : yield* attempt.apply()
})

/** The writes to one object. Each holds only for the version that the one before it left. */
class Attempt {
  readonly channel: Channel
  readonly request: ApplyRequest
  live: KubeObject
  #hasNewEntries = false

  constructor(channel: Channel, request: ApplyRequest, live: KubeObject) {
    this.channel = channel
    this.request = request
    this.live = live
  }

  takeOver(paths: ReadonlyArray<FieldPath>): Effect.Effect<void, ClusterError> {
    const us = { fieldManager: this.channel.fieldManager, apiVersion: this.live.apiVersion }
    return this.record(takenOver(entriesOf(this.live), paths, us))
  }

  record(managedFields: Entries): Effect.Effect<void, ClusterError> {
    const { cluster, fieldManager, isDryRun } = this.channel
    return Effect.gen({ self: this }, function* () {
      const given = this.request.body.metadata.resourceVersion
      if (given && !this.#hasNewEntries && given !== this.live.metadata.resourceVersion)
        return yield* changedMeanwhile(this.live)
      this.live = isDryRun
        ? withMetadata(this.live, { managedFields })
        : yield* patchMetadata(cluster, this.live, { managedFields }, fieldManager)
      this.#hasNewEntries = true
    })
  }

  apply(): Effect.Effect<Sent, ClusterError> {
    const { cluster, fieldManager, isDryRun } = this.channel
    const { body, force, isGuarded } = this.request
    const { live } = this
    if (!isDryRun) {
      const isBound = this.#hasNewEntries || (isGuarded && !body.metadata.resourceVersion)
      const guarded = isBound ? withPrecondition(body, live.metadata.resourceVersion) : body
      return send(cluster, guarded, { fieldManager, force })
    }
    const plain = send(cluster, body, { fieldManager, force })
    if (!this.#hasNewEntries) return plain
    // Only an apply can show a conflict between managers.
    return Effect.flatMap(Effect.result(plain), (result) =>
      Result.isFailure(result) && result.failure._tag === "FieldConflict"
        ? Effect.fail(result.failure)
        : Effect.map(tryApply({ cluster, fieldManager, live, body }), (object) => ({
            object,
            created: false,
          })),
    )
  }
}

const changedMeanwhile = (live: KubeObject): Conflict =>
  new Conflict({ subject: refOf(live), detail: "it has changed since it was read" })

/** Reads the rest of an object of which only the metadata is known. */
function withBody({ cluster }: Channel, live: KubeObject): Effect.Effect<KubeObject, ClusterError> {
  const { apiVersion: _apiVersion, kind: _kind, metadata, ...body } = live
  if (Object.keys(body).length > 0) return Effect.succeed(live)
  return Effect.flatMap(cluster.get(refOf(live)), (whole) =>
    whole && whole.metadata.resourceVersion === metadata.resourceVersion
      ? Effect.succeed({ ...whole, metadata })
      : Effect.fail(changedMeanwhile(live)),
  )
}

/**
 * The object with the entry that the server would make up for it at the next apply, if it has no
 * `managedFields`, as after a restore. An empty apply brings that out, and is only a dry run.
 */
export function withManagedFields(
  { cluster, fieldManager }: Pick<Channel, "cluster" | "fieldManager">,
  live: KubeObject,
): Effect.Effect<KubeObject, ClusterError> {
  if (entriesOf(live).length > 0) return Effect.succeed(live)
  const { apiVersion, kind, ...metadata } = refOf(live)
  const empty = { apiVersion, kind, metadata } as KubeObject
  return cluster.apply(empty, { fieldManager, dryRun: true }).pipe(
    Effect.map(({ object }) => withMetadata(live, { managedFields: entriesOf(object) })),
    // Under `diff`, the object may exist only in the preview.
    Effect.catchTag(["InvalidObject", "NamespaceNotFound", "UnknownKind"], () =>
      Effect.succeed(live),
    ),
  )
}
