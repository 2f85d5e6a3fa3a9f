import * as Effect from "effect/Effect"
import type { ClusterService } from "../../cluster/Cluster.ts"
import { type Deletable, grantsRights } from "../../model/decisions/deleteOrder.ts"
import type { ClusterError } from "../../model/errors/cluster.ts"
import { arrayAt, stringAt } from "../../model/object/json.ts"
import { isBinding } from "../../model/object/kinds.ts"
import type { ObjectRef } from "../../model/object/ref.ts"
import { whereAllowed } from "../../writer/gate/reading.ts"

const WHO_AM_I = {
  apiVersion: "authentication.k8s.io/v1",
  kind: "SelfSubjectReview",
  metadata: { name: "" },
}

/**
 * The objects among these from which the run may have its rights, the widest binding first. It is
 * empty where the server cannot say who the run is, as before Kubernetes 1.28.
 */
export const ownRightsAmong = Effect.fnUntraced(function* <T extends Deletable>(
  cluster: ClusterService,
  targets: ReadonlyArray<T>,
): Effect.fn.Return<ReadonlyArray<T>, ClusterError> {
  const rights = targets.filter(({ ref }) => grantsRights(ref))
  if (!rights.some(({ ref }) => isBinding(ref) || ref.kind === "ServiceAccount")) return []
  const review = yield* whereAllowed(cluster.create(WHO_AM_I, { dryRun: true }))
  const user = stringAt(review, "status", "userInfo", "username")
  const groups = arrayAt(review, "status", "userInfo", "groups")
  if (user === undefined || groups.includes("system:masters")) return []

  const isUs = (subject: unknown, namespace: string | undefined): boolean => {
    const [kind, name] = [stringAt(subject, "kind"), stringAt(subject, "name")]
    if (kind !== "ServiceAccount") return kind === "Group" ? groups.includes(name) : name === user
    return user === `system:serviceaccount:${stringAt(subject, "namespace") ?? namespace}:${name}`
  }
  const bindings = rights
    .filter(({ ref, live }) => arrayAt(live, "subjects").some((it) => isUs(it, ref.namespace)))
    .toSorted((left, right) => Number(!!left.ref.namespace) - Number(!!right.ref.namespace))
  const isBound = (role: ObjectRef): boolean =>
    bindings.some(
      ({ ref, live }) =>
        stringAt(live, "roleRef", "kind") === role.kind &&
        stringAt(live, "roleRef", "name") === role.name &&
        (role.namespace ?? ref.namespace) === ref.namespace,
    )
  const others = rights.filter(({ ref }) =>
    ref.kind === "ServiceAccount" ? isUs(ref, undefined) : isBound(ref),
  )
  return [...bindings, ...others]
})
