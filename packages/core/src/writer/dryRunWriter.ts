import * as Effect from "effect/Effect"
import * as Result from "effect/Result"
import type { ClusterService } from "../cluster/Cluster.ts"
import type { Desired } from "../model/apply/Desired.ts"
import { deadWebhookIn } from "../model/apply/webhooks.ts"
import { ownsReference } from "../model/decisions/ownership.ts"
import { overlaid } from "../model/diff/fields.ts"
import { visibleChanges } from "../model/diff/visible.ts"
import type { ClusterError } from "../model/errors/cluster.ts"
import { sameContent, withMetadata, without } from "../model/object/edit.ts"
import { appliedFields, leavesIn } from "../model/object/fieldSet.ts"
import { jsonEquals } from "../model/object/json.ts"
import type { KubeObject, ManagedFieldsEntry } from "../model/object/KubeObject.ts"
import { groupKindOf, identityOf, refOf } from "../model/object/ref.ts"
import type { Preview } from "./Preview.ts"
import { checkCreatable, send } from "./send.ts"
import { update } from "./update.ts"
import type { Applied, ApplyRequest, Writer } from "./Writer.ts"

interface Prediction extends Applied {
  /** Why the server could not check it. */
  readonly unchecked?: string | undefined
  /** The version that the server started from. */
  readonly before?: KubeObject | undefined
}

interface DryRun {
  /** It comes from `dryRunCluster`, so nothing here can write. */
  readonly cluster: ClusterService
  readonly preview: Preview
  readonly fieldManager: string
  readonly inSet: boolean
}

/** The writer of one task under `diff`. It asks the server where it can, and estimates elsewhere. */
export function dryRunWriter(dryRun: DryRun, path: string): Writer {
  const { cluster, preview, fieldManager } = dryRun
  /** By identity, objects that would have been deleted to make way for a new one. */
  const replaced = new Map<string, KubeObject>()

  const apply = Effect.fnUntraced(function* (
    request: ApplyRequest,
  ): Effect.fn.Return<Applied, ClusterError> {
    const { target, body, seen } = request
    const { identity } = target
    const predecessor = replaced.get(identity)
    replaced.delete(identity)
    const {
      action,
      object,
      unchecked,
      before = seen,
    }: Prediction = predecessor
      ? { action: "created", object: estimated(withoutOwners(predecessor), body, fieldManager) }
      : yield* predict(dryRun, request, 1)
    if (action === "unchanged") return { action, object }

    const fields = visibleChanges(action === "created" ? predecessor : before, object)
    preview.details.set(`${path} ${identity}`, unchecked ? { fields, unchecked } : { fields })
    const stored = withMetadata(object, { uid: object.metadata.uid ?? `preview ${identity}` })
    preview.write(identity, stored)
    return { action, object: stored }
  })

  const identityOfLive = (live: KubeObject): string => identityOf(refOf(live))
  const remove: Writer["delete"] = Effect.fnUntraced(function* (live, { propagation }) {
    const identity = identityOfLive(live)
    const result = preview.touches(identity)
      ? undefined
      : yield* Effect.result(cluster.delete(refOf(live), { propagation }))
    if (result && Result.isFailure(result)) {
      const { _tag, message } = result.failure
      const isAdmission = _tag === "Rejected" || _tag === "Unavailable"
      const runMaySucceed =
        isAdmission && (preview.changesAdmission || /not support dry run/.test(message))
      if (!runMaySucceed) return yield* result.failure
      const unchecked = "its admission could not be tried as the run would meet it"
      preview.details.set(`${path} ${identity}`, { fields: [], unchecked })
    }
    preview.remove(live)
    return "accepted" as const
  })
  return {
    cluster,
    apply,
    patchMetadata: (live, metadata) => Effect.succeed(withMetadata(live, metadata)),
    patchBeforeDelete: (live) => Effect.succeed(live),
    removeOwner: () => Effect.void,
    checkCreatable: (successor, live) => checkCreatable(cluster, successor, { live, fieldManager }),
    deleteToReplace: (live, options) =>
      Effect.tap(remove(live, options), () =>
        Effect.sync(() => replaced.set(identityOfLive(live), live)),
      ),
    delete: remove,
  }
}

/**
 * A recreated object has only the owners that its manifest names, so its former owners can be
 * pruned.
 */
const withoutOwners = (live: KubeObject): KubeObject =>
  without(live, ["metadata", "ownerReferences"])

const estimated = (live: KubeObject | undefined, body: KubeObject, manager: string): KubeObject =>
  overlaid(live, body, live && appliedFields(live, manager)) as KubeObject

function estimate({ seen, body }: ApplyRequest, manager: string, unchecked: string): Prediction {
  const object = estimated(seen, body, manager)
  const action = !seen ? "created" : sameContent(seen, object) ? "unchanged" : "configured"
  return { action, object, unchecked }
}

const MAX_ATTEMPTS = 5

const isSameVersion = (one: KubeObject, other: KubeObject | undefined): boolean =>
  one.metadata.resourceVersion === other?.metadata.resourceVersion

const predict = Effect.fnUntraced(function* (
  dryRun: DryRun,
  request: ApplyRequest,
  attempt: number,
): Effect.fn.Return<Prediction, ClusterError> {
  const { cluster, preview, fieldManager, inSet } = dryRun
  const { target, body, seen, live, force, predecessors } = request
  if ((yield* cluster.resolve(target.ref))._tag !== "Served") {
    return estimate(request, fieldManager, "its version is not served until the CRD is applied")
  }
  if (preview.touches(target.identity)) {
    return estimate(request, fieldManager, "an earlier task changes it first")
  }
  if (seen?.metadata.deletionTimestamp) {
    const unchecked = "it is being deleted, and will then be created again"
    return { action: "created", object: body, unchecked }
  }

  const result = yield* Effect.result(
    live
      ? update({ cluster, fieldManager, isDryRun: true }, request, live)
      : send(cluster, body, { fieldManager, force }),
  )
  if (Result.isFailure(result)) {
    const unchecked = whyRunMaySucceed(result.failure, preview, target)
    return unchecked === undefined
      ? yield* result.failure
      : estimate(request, fieldManager, unchecked)
  }
  const { object } = result.success
  if (!seen) return { action: "created", object }
  // What someone else has written since our read is no change that the run would make.
  const latest = isSameVersion(seen, object) ? seen : yield* cluster.get(target.ref)
  const before = isSameVersion(seen, latest) ? seen : latest
  if (!before || (before !== seen && !isSameVersion(before, object))) {
    // The version that the dry run started from is gone, so nothing can be compared with its result.
    const next = { ...request, seen: latest, live: latest && live }
    const prediction =
      attempt < MAX_ATTEMPTS
        ? yield* predict(dryRun, next, attempt + 1)
        : estimate(next, fieldManager, "someone else keeps changing it")
    return { before: latest, ...prediction }
  }
  const keepsOwnership =
    predecessors.length === 0 &&
    jsonEquals(appliedFields(before, fieldManager), appliedFields(object, fieldManager))
  const leftovers = predecessors.flatMap((entry) => leavesIn(entry.fieldsV1 ?? {}, body).unnamed)
  const unchecked =
    leftovers.length > 0 ? `adoption also removes or resets ${leftovers.join(", ")}` : undefined
  const isSame = sameContent(before, object) && (!inSet || keepsOwnership) && !unchecked
  const after = withoutFormerOwners(object, request)
  return { action: isSame ? "unchanged" : "configured", object: after, unchecked, before }
})

/** An adoption removes the references that only its predecessors had set, which a dry run cannot show. */
function withoutFormerOwners(object: KubeObject, { predecessors }: ApplyRequest): KubeObject {
  const { ownerReferences, managedFields = [] } = object.metadata
  if (!ownerReferences || predecessors.length === 0) return object
  const isPredecessor = ({ manager, operation }: ManagedFieldsEntry): boolean =>
    predecessors.some((it) => it.manager === manager && it.operation === operation)
  const kept = ownerReferences.filter((reference) => {
    const writers = managedFields.filter((it) => ownsReference(it.fieldsV1, reference))
    return writers.length === 0 || !writers.every(isPredecessor)
  })
  return kept.length > 0 ? withMetadata(object, { ownerReferences: kept }) : withoutOwners(object)
}

/** Why a refused dry run does not mean that the real run would be refused. */
function whyRunMaySucceed(
  error: ClusterError,
  preview: Preview,
  { ref, input }: Desired,
): string | undefined {
  const webhook = deadWebhookIn(error, input, ref.namespace ?? "")
  if (webhook) return `the plan's own webhook ${webhook.name} is down, and has to be mended first`
  const namespace = identityOf({ apiVersion: "v1", kind: "Namespace", name: ref.namespace ?? "" })
  if (error._tag === "NamespaceNotFound") {
    return preview.touches(namespace)
      ? "its Namespace does not exist until the plan creates it"
      : undefined
  }
  if (error._tag === "InvalidObject") {
    if (preview.hasWritten && error.detail.includes("unable to get policy"))
      return "it binds an admission policy that the plan may create first"
    return preview.crds.has(groupKindOf(ref)) ? "the plan changes its schema first" : undefined
  }
  const isRefusal =
    error._tag === "Forbidden" || error._tag === "NotFound" || error._tag === "Rejected"
  return isRefusal && preview.hasWritten && /not found|was found/.test(error.detail)
    ? `it refers to something that the plan may create first: ${error.detail}`
    : undefined
}
