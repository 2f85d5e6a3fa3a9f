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
import type { FakeRequest, RequestMatch, Verb } from "../gateway/FakeRequest.ts"
import { matches } from "../gateway/matching.ts"
import { failure } from "../gateway/status.ts"
import type { ApiServer } from "../server/ApiServer.ts"
import { type Attempt, authenticated, grantFor, isSelfReview, type User } from "./rbac.ts"

export interface Denial {
  readonly match: RequestMatch
  hits: number
}

const ADMIN = authenticated({ name: "admin", groups: ["system:masters"] })
const ACCESS_REVIEWS = new Set([
  "SelfSubjectAccessReview",
  "SubjectAccessReview",
  "LocalSubjectAccessReview",
])

function userOf({ headers }: ApiRequest): User {
  const name = headers?.["impersonate-user"]
  if (!name) return ADMIN
  return authenticated({ name, groups: headers["impersonate-group"]?.split(", ").filter(Boolean) })
}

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

/** Who may do what: the stored RBAC objects, less the rights that a test has denied. */
export class Access {
  readonly denials = new Set<Denial>()
  readonly #server: ApiServer
  readonly #kinds: Kinds

  constructor(server: ApiServer, kinds: Kinds) {
    this.#server = server
    this.#kinds = kinds
  }

  /** The 403 for this request, unless it is allowed. */
  refusal(raw: ApiRequest, request: FakeRequest): ApiResponse | undefined {
    const user = userOf(raw)
    if (user === ADMIN && this.denials.size === 0) return undefined
    for (const attempt of this.#attemptsOf(request)) {
      const denial = this.#denialOf(attempt, request)
      if (denial) denial.hits++
      if (denial || grantFor(this.#server, user, attempt) === undefined)
        return forbidden(user, attempt)
    }
    return undefined
  }

  /** The answer, if the request is a review. Reviews are never stored. */
  review(raw: ApiRequest, { verb, group, kind = "" }: FakeRequest): ApiResponse | undefined {
    if (verb !== "create") return undefined
    const whoAmI = group === "authentication.k8s.io" && kind === "SelfSubjectReview"
    if (!whoAmI && !(group === "authorization.k8s.io" && ACCESS_REVIEWS.has(kind))) return undefined
    if (!isRecord(raw.body)) return failure(400, `the body of a ${kind} must be an object`)
    const caller = userOf(raw)
    const status = whoAmI
      ? { userInfo: { username: caller.name, groups: caller.groups } }
      : this.#verdict(recordAt(raw.body, "spec"), caller, kind.startsWith("Self"))
    if (typeof status === "string") {
      const causes = [{ reason: "FieldValueInvalid", field: "spec", message: status }]
      return failure(422, `${kind}.${group} "" is invalid: spec: ${status}`, { causes })
    }
    const body = { apiVersion: `${group}/v1`, kind, ...cloneJson(raw.body), metadata: {}, status }
    return { status: 201, headers: { "content-type": "application/json" }, body }
  }

  /** The review's status, or what is wrong with its spec. */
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
    const reason = grantFor(this.#server, user, attempt)
    return { allowed: reason !== undefined, ...(reason && { reason }) }
  }

  #attemptsOf(request: FakeRequest): Attempt[] {
    const { verb, path, group, resource, name } = request
    if (resource === undefined) return [{ verb: "get", path }]
    // A Namespace counts as being in itself.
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
