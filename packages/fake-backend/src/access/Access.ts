import {
  type ApiRequest,
  type ApiResponse,
  arrayAt,
  cloneJson,
  isRecord,
  recordAt,
  stringAt,
  valueAt,
} from "#core"
import type { Kinds } from "../client/Kinds.ts"
import type { FakeRequest, RequestMatch, Verb } from "../request/FakeRequest.ts"
import { matches } from "../request/matching.ts"
import { failure } from "../request/status.ts"
import { ADMIN, type User, userOf } from "../server/admission/user.ts"
import type { ApiServer } from "../server/ApiServer.ts"
import { grantFor } from "../server/rbac/authorizer.ts"
import type { Attempt } from "../server/rbac/rules.ts"
import { rulesReview } from "./rulesReview.ts"

interface Denial {
  readonly match: RequestMatch
  hits: number
}

const ACCESS_REVIEWS = new Set([
  "SelfSubjectAccessReview",
  "SelfSubjectRulesReview",
  "SubjectAccessReview",
  "LocalSubjectAccessReview",
])

/** Users may always review their own identity and rights, so a test cannot deny these. */
const isSelfReview = ({ verb, group, resource }: Attempt): boolean =>
  verb === "create" &&
  (group === "authorization.k8s.io" || group === "authentication.k8s.io") &&
  resource?.startsWith("selfsubject") === true

function forbidden(user: User, attempt: Attempt): ApiResponse {
  const { verb, group, resource, subresource, namespace, name, path } = attempt
  if (resource === undefined)
    return failure(403, `forbidden: User "${user.name}" cannot ${verb} path "${path}"`)
  const subject = `${resource}${group ? `.${group}` : ""}${name ? ` "${name}"` : ""}`
  const target = `"${resource}${subresource ? `/${subresource}` : ""}" in API group "${group}"`
  const scope = namespace ? `in the namespace "${namespace}"` : "at the cluster scope"
  const message = `${subject} is forbidden: User "${user.name}" cannot ${verb} resource ${target} ${scope}`
  return failure(403, message, { ...(name && { name }), ...(group && { group }), kind: resource })
}

/** Authorizes requests by the RBAC objects, except for the rights that a test has denied. */
export class Access {
  readonly denials = new Set<Denial>()
  readonly #server: ApiServer
  readonly #kinds: Kinds

  constructor(server: ApiServer, kinds: Kinds) {
    this.#server = server
    this.#kinds = kinds
  }

  /** Returns the 403 for this request, or `undefined` if it is allowed. */
  refusal(raw: ApiRequest, request: FakeRequest): ApiResponse | undefined {
    const user = userOf(raw)
    if (user === ADMIN && this.denials.size === 0) return undefined
    for (const attempt of this.#attemptsOf(request)) {
      const denial = this.#denialOf(attempt, request)
      if (denial) denial.hits++
      if (denial || grantFor(this.#server.objects, user, attempt) === undefined)
        return forbidden(user, attempt)
    }
    return undefined
  }

  /** Answers the request if it is a review. Reviews are never stored. */
  review(raw: ApiRequest, { verb, group, kind = "" }: FakeRequest): ApiResponse | undefined {
    if (verb !== "create") return undefined
    const whoAmI = group === "authentication.k8s.io" && kind === "SelfSubjectReview"
    if (!whoAmI && !(group === "authorization.k8s.io" && ACCESS_REVIEWS.has(kind))) return undefined
    if (!isRecord(raw.body)) return failure(400, `the body of a ${kind} must be an object`)
    const caller = userOf(raw)
    const namespace = stringAt(raw.body, "spec", "namespace")
    const listsRules = kind === "SelfSubjectRulesReview"
    if (listsRules && !namespace) return failure(400, "no namespace on request")
    const status = whoAmI
      ? { userInfo: { username: caller.name, groups: caller.groups } }
      : listsRules
        ? rulesReview(this.#server.objects, caller, namespace ?? "")
        : this.#verdict(recordAt(raw.body, "spec"), caller, kind.startsWith("Self"))
    if (typeof status === "string") {
      const causes = [{ reason: "FieldValueInvalid", field: "spec", message: status }]
      return failure(422, `${kind}.${group} "" is invalid: spec: ${status}`, { causes })
    }
    const body = { apiVersion: `${group}/v1`, kind, ...cloneJson(raw.body), metadata: {}, status }
    return { status: 201, headers: { "content-type": "application/json" }, body }
  }

  /** Returns the review's status, or a message that says what is wrong with its spec. */
  #verdict(spec: unknown, caller: User, aboutCaller: boolean): object | string {
    const resource = valueAt(spec, "resourceAttributes")
    const nonResource = valueAt(spec, "nonResourceAttributes")
    if (isRecord(resource) === isRecord(nonResource)) {
      return "exactly one of nonResourceAttributes or resourceAttributes must be specified"
    }
    const groups = arrayAt(spec, "groups") as ReadonlyArray<string>
    const user = aboutCaller ? caller : { name: stringAt(spec, "user") ?? "", groups }
    if (user.name === "" && groups.length === 0)
      return "at least one of user or group must be specified"

    const attempt: Attempt = isRecord(resource)
      ? { verb: "", group: "", resource: "", ...resource }
      : { verb: stringAt(nonResource, "verb") ?? "", path: stringAt(nonResource, "path") }
    const kind = this.#kinds.find(attempt.group, ({ plural }) => plural === attempt.resource)?.kind
    const asked = { ...attempt, path: attempt.path ?? "", kind } as FakeRequest
    if (user.name === caller.name && this.#denialOf(attempt, asked)) return { allowed: false }
    const reason = grantFor(this.#server.objects, user, attempt)
    return { allowed: reason !== undefined, ...(reason && { reason }) }
  }

  #attemptsOf(request: FakeRequest): Attempt[] {
    const { verb, path, group, resource, name } = request
    if (resource === undefined) return [{ verb: "get", path }]
    // A request for a Namespace is authorized as a request within that namespace.
    const attempt =
      group === "" && resource === "namespaces" && verb !== "create"
        ? { ...request, namespace: name }
        : request
    // A name in the body is not known yet when a create is authorised.
    if (verb === "create" && !request.subresource) return [{ ...attempt, name: undefined }]
    if (verb === "exec") return [{ ...attempt, verb: "create" }]
    if (verb !== "apply") return [attempt]
    const creates =
      !request.subresource && this.#server.handle({ method: "GET", path }).status === 404
    return (creates ? ["patch", "create"] : ["patch"]).map((needed) => ({
      ...attempt,
      verb: needed,
    }))
  }

  #denialOf(attempt: Attempt, request: FakeRequest): Denial | undefined {
    if (attempt.resource === undefined || isSelfReview(attempt)) return undefined
    const asRight = { ...request, verb: attempt.verb as Verb }
    // A right does not depend on whether the request is a dry run.
    delete asRight.dryRun
    return [...this.denials].find(({ match }) => matches(match, asRight) || matches(match, request))
  }
}
