import * as Effect from "effect/Effect"
import { type ClusterError, type ClusterService, Forbidden } from "kubeplan"
import { describePermissions, type Permission, persistenceOf, stringAt, valueAt } from "#core"
import type { Log } from "../model/log.ts"
import type { Reach } from "../model/options.ts"
import { ownRights, type Resolved } from "./ownRights.ts"

const REVIEW = { apiVersion: "authorization.k8s.io/v1", kind: "SelfSubjectAccessReview" }

/** A review that gives no verdict has not said no. The request itself will tell. */
function isRefused(
  cluster: ClusterService,
  { resource: path = "", ...rest }: Permission,
): Effect.Effect<boolean, ClusterError> {
  const [resource, subresource] = path.split("/")
  const spec = { resourceAttributes: { ...rest, resource, subresource } }
  return cluster.create({ ...REVIEW, metadata: { name: "" }, spec }).pipe(
    Effect.map(
      ({ status }) => valueAt(status, "allowed") === false && !stringAt(status, "evaluationError"),
    ),
    Effect.catch((error) =>
      persistenceOf(error) === "transient" ? Effect.fail(error) : Effect.succeed(false),
    ),
  )
}

const describeRefused = Effect.fnUntraced(function* (
  cluster: ClusterService,
  permissions: ReadonlyArray<Permission>,
): Effect.fn.Return<string, ClusterError> {
  const answers = yield* Effect.forEach(permissions, (it) => isRefused(cluster, it), {
    concurrency: "unbounded",
  })
  const refused = permissions.filter((_, index) => answers[index])
  return describePermissions(refused).join("; ")
})

/**
 * Fails if the controller lacks a right that it needs, and warns if it lacks a useful one. A right
 * that only a plan needs is not checked here, and its lack shows in the owner's status.
 */
export const checkRights = Effect.fnUntraced(function* (
  cluster: ClusterService,
  resolved: Resolved,
  reach: Reach,
  log: Log,
): Effect.fn.Return<void, ClusterError> {
  const { needed, useful } = ownRights(resolved, reach, cluster.defaultNamespace)
  const [lacksNeeded, lacksUseful] = yield* Effect.all(
    [describeRefused(cluster, needed), describeRefused(cluster, useful)],
    { concurrency: 2 },
  )
  const remedy = "Controller.rbac gives the roles that it needs"
  if (lacksNeeded) {
    const all = lacksUseful ? `${lacksNeeded}; ${lacksUseful}` : lacksNeeded
    const detail = `the controller "${resolved.definition.name}" is forbidden to ${all}. ${remedy}`
    return yield* new Forbidden({ subject: resolved.definition.kind, detail })
  }
  if (lacksUseful) log("warn", `it is forbidden to ${lacksUseful}. ${remedy}`)
})
