import { isDeepStrictEqual } from "node:util"
import { type Engine, Plan, Status } from "kubeplan/promise"
import { deploy } from "./plan.ts"
import { FINALIZER, type WebApp } from "./webApp.ts"

/** One pass over one WebApp. It gives the milliseconds until the next is due, if one is. */
export async function reconcile(engine: Engine, app: WebApp): Promise<number | undefined> {
  const { name, generation, resourceVersion, deletionTimestamp, finalizers = [] } = app.metadata
  const setFinalizers = (finalizers: ReadonlyArray<string>) =>
    engine.cluster.patch(app, {
      type: "merge",
      body: { metadata: { resourceVersion, finalizers } },
    })

  if (!finalizers.includes(FINALIZER)) {
    // Like every write to the WebApp, this one brings the next pass.
    if (!deletionTimestamp) await setFinalizers([...finalizers, FINALIZER])
    return undefined
  }

  const plan = deletionTimestamp ? Plan.teardown() : deploy(name, app.spec)
  const pass = await engine.reconcile(plan, {
    owner: app,
    status: app.status?.plan,
    // Undoes drift, by running finished tasks again. It skips the migration, which is `once`.
    repair: true,
    // `app` comes from a cache, and another replica may be working on a newer one.
    checkOwner: true,
  })

  if (deletionTimestamp && pass.status.state === "Complete") {
    await setFinalizers(finalizers.filter((it) => it !== FINALIZER))
    return undefined
  }

  const conditions = Status.toConditions(pass.status, { observedGeneration: generation })
  const status = { plan: pass.status, conditions }
  if (!isDeepStrictEqual(status, app.status)) {
    await engine.cluster.applyStatus(app, status, { ifUnchanged: true })
  }
  return pass.requeueAfter
}
