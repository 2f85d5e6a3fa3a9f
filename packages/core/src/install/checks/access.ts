import * as Effect from "effect/Effect"
import * as Findings from "../../model/Findings.ts"
import { Cluster } from "../../cluster/Cluster.ts"
import { describePermissions, type Permission, permissionsOf } from "../../describe/PolicyRule.ts"
import { FAN_OUT } from "../../live/read.ts"
import { type ClusterError, Unavailable } from "../../model/errors/cluster.ts"
import { stringAt, valueAt } from "../../model/object/json.ts"
import { type Rights, rightsProblem } from "../../model/task/Rights.ts"
import { invalidCheck } from "../check.ts"
import type { Check } from "../model.ts"
import { checkEach, unlessTerminating } from "./objects.ts"

/** `rules` hold in the account's own namespace. */
export interface Account extends Rights {
  readonly name: string
  readonly namespace: string
}

const REVIEW = { apiVersion: "authorization.k8s.io/v1", kind: "SubjectAccessReview" }

/** The account exists, and the server says that it holds these rights, through whatever role. */
export function serviceAccount(account: Account): Check<ClusterError> {
  const { name, namespace } = account
  const problem = name && namespace ? rightsProblem(account) : "it needs a name and a namespace"
  if (problem) return invalidCheck(`the service account: ${problem}`)
  const permissions = permissionsOf(account, namespace)
  return checkEach(
    [{ apiVersion: "v1", kind: "ServiceAccount", namespace, name }],
    Effect.fnUntraced(function* (lookup) {
      if (!lookup.live) return lookup.missing
      const answers = yield* Effect.forEach(permissions, (it) => isAllowed(account, it), {
        concurrency: FAN_OUT,
      })
      const refused = permissions.filter((_, index) => !answers[index])
      const lacks = describePermissions(refused).map((it) => lookup.error(`it may not ${it}`))
      return Findings.merge([unlessTerminating(lookup), ...lacks])
    }),
  )
}

const isAllowed = Effect.fnUntraced(function* (
  account: Account,
  { verb, group, resource: fullResource = "", name, namespace, path }: Permission,
): Effect.fn.Return<boolean, ClusterError, Cluster> {
  const [resource, subresource] = fullResource.split("/")
  const spec = {
    user: `system:serviceaccount:${account.namespace}:${account.name}`,
    groups: [
      "system:serviceaccounts",
      `system:serviceaccounts:${account.namespace}`,
      "system:authenticated",
    ],
    ...(path === undefined
      ? { resourceAttributes: { verb, group, resource, subresource, name, namespace } }
      : { nonResourceAttributes: { verb, path } }),
  }
  const { status } = yield* (yield* Cluster).create({ ...REVIEW, metadata: { name: "" }, spec })
  const allowed = valueAt(status, "allowed")
  const trouble = stringAt(status, "evaluationError")
  if (allowed === true) return true
  // An authorizer that could not be asked has not said no.
  if (valueAt(status, "denied") === true || (allowed === false && !trouble)) return false
  const detail = `the review gave no verdict${trouble ? `: ${trouble}` : ""}`
  return yield* new Unavailable({ subject: REVIEW, detail })
})
