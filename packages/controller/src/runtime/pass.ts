import * as Effect from "effect/Effect"
import { Cluster, type ClusterError, type Manifest, type ObjectRef } from "kubeplan"
import { asManifest, groupKindOf, readsKinds, stringAt } from "#core"
import { definitionsOf } from "../model/define.ts"
import type { Controller } from "../model/Definition.ts"
import { InvalidController } from "../model/InvalidController.ts"
import { logAbout } from "../model/log.ts"
import { PASS, type PassOptions } from "../model/options.ts"
import type { OwnerPass, OwnerResult } from "../owner/OwnerPass.ts"
import { reconcileOwner } from "../owner/reconcileOwner.ts"
import { DISCOVERY_CHECK_MS } from "../watch/Watches.ts"
import { loggerOr } from "./logger.ts"

export interface PassResult {
  /** Milliseconds until the next pass is due; `undefined` when none is. */
  readonly requeueAfter: number | undefined
  /** The objects that the plan awaits or has read. A host that watches them can come back sooner. */
  readonly watch: ReadonlyArray<ObjectRef>
}

/** Nothing counts the failures of a single pass, so their pause cannot grow. */
const AFTER_THROW_MS = 30_000
const AFTER_CONFLICT_MS = 200

function nextPassOf({ requeueAfter = Infinity, backsOff, plan }: OwnerResult): number | undefined {
  const soonest = Math.min(
    requeueAfter,
    backsOff ? AFTER_THROW_MS : Infinity,
    // The host has no object to watch for a kind that comes or goes.
    plan && readsKinds(plan) ? DISCOVERY_CHECK_MS : Infinity,
  )
  return soonest === Infinity ? undefined : soonest
}

/** One pass over one owner, for a host that has a loop of its own. It reads the owner anew. */
export const pass = Effect.fnUntraced(function* (
  controller: Controller<unknown>,
  target: ObjectRef | Manifest,
  options: PassOptions = {},
): Effect.fn.Return<PassResult, InvalidController | ClusterError, Cluster> {
  const [definition] = yield* definitionsOf([controller], options, PASS)
  const form = definition?.form
  if (!definition || form?._tag !== "Plan")
    return yield* new InvalidController({ message: 'a single pass needs a controller with "plan"' })
  const given = asManifest(target)
  const field = (...path: ReadonlyArray<string>): string | undefined => stringAt(given, ...path)
  const { apiVersion, kind } = definition.kind
  const name = field("metadata", "name")
  const named = { apiVersion: field("apiVersion") ?? apiVersion, kind: field("kind") ?? kind }
  if (!name || groupKindOf(named) !== groupKindOf(definition.kind)) {
    const message = `controller "${definition.name}": a pass needs a ${kind} with its name`
    return yield* new InvalidController({ message })
  }

  const cluster = yield* Cluster
  const object = { apiVersion, kind, namespace: field("metadata", "namespace"), name }
  // The host's copy may be from before the last pass's writes.
  const owner = yield* cluster.get(object)
  if (!owner) return { requeueAfter: undefined, watch: [] }
  const single: OwnerPass = {
    definition: { ...definition, form },
    cluster,
    fieldManager: options.fieldManager ?? definition.name,
    log: logAbout(yield* loggerOr(options.logger), { controller: definition.name, object }),
    memory: {},
    isRemembered: false,
    isChanged: false,
    save: (write) => write,
    checkReads: Effect.void,
  }
  return yield* reconcileOwner(single, owner).pipe(
    Effect.map((result) => ({ requeueAfter: nextPassOf(result), watch: result.watch ?? [] })),
    Effect.catchTag(["Conflict", "NotFound"], () =>
      Effect.succeed({ requeueAfter: AFTER_CONFLICT_MS, watch: [] }),
    ),
  )
})
