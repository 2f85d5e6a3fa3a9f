import * as Effect from "effect/Effect"
import type { Cluster, ClusterError, KubeObject } from "kubeplan"
import { numberAt, persistenceOf, recordKeeps } from "#core"
import { checkSpec } from "./checkSpec.ts"
import type { OwnerPass } from "./OwnerPass.ts"
import { buildPlan } from "./runPlan.ts"

/**
 * A user may ask to keep something and delete the owner before any pass has seen that. The plan of
 * the last spec is not run, but what it keeps must outlive the teardown.
 */
export const honourLastSpec = Effect.fnUntraced(function* (
  { definition: { form }, fieldManager }: OwnerPass,
  owner: KubeObject,
): Effect.fn.Return<void, ClusterError, Cluster> {
  const { generation = 0 } = owner.metadata
  // The deletion itself raises the generation by one.
  if ((numberAt(owner, "status", "observedGeneration") ?? 0) >= generation - 1) return
  const plan = yield* Effect.andThen(
    checkSpec(form, owner),
    buildPlan(owner, { name: "plan", build: form.plan }),
  ).pipe(Effect.orElseSucceed(() => undefined))
  if (!plan) return
  // A spec that gives no valid plan must not block the deletion. The teardown reports a bad record.
  yield* recordKeeps(plan, { owner, fieldManager, revision: `${generation}` }).pipe(
    Effect.catchTag(["InvalidPlan", "InvalidRecord"], () => Effect.void),
    Effect.catchIf(
      (error) => persistenceOf(error) !== "transient",
      () => Effect.void,
    ),
  )
})
