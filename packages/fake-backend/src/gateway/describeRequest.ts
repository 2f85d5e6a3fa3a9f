import { type ApiRequest, arrayAt, stringAt } from "#core"
import type { Kinds } from "../client/Kinds.ts"
import type { FakeRequest, Verb } from "../request/FakeRequest.ts"
import { parsePath } from "../request/path.ts"
import { ADMIN } from "../server/admission/user.ts"

type Draft = { -readonly [Field in keyof FakeRequest]: FakeRequest[Field] }

const HEALTH = new Set(["readyz", "livez", "healthz"])
const NAME_SELECTOR = /(?:^|,)metadata\.name==?([^,\\]+)(?:,|$)/

export function isWatch({ method, path, query }: ApiRequest): boolean {
  if (method !== "GET") return false
  if (query?.["watch"] === "true" || query?.["watch"] === "1") return true
  const target = path.includes("/watch/") ? parsePath(path) : undefined
  return target?.type === "resource" && target.hasWatchPrefix
}

function verbOf(request: ApiRequest, named: boolean): Verb {
  switch (request.method) {
    case "GET":
      return isWatch(request) ? "watch" : named ? "get" : "list"
    case "POST":
      return "create"
    case "PUT":
      return "update"
    case "PATCH":
      return request.headers?.["content-type"]?.includes("apply-patch") ? "apply" : "patch"
    case "DELETE":
      return named ? "delete" : "deletecollection"
  }
}

/** The header by which `cluster.client` and `serveFake` name a client. It grants nothing. */
const CLIENT_HEADER = "kubeplan-client"

export function clientHeader(name: string): Record<string, string> {
  if (typeof name !== "string" || name === "") throw new TypeError("A client needs a name")
  return { [CLIENT_HEADER]: name }
}

const actorOf = ({ headers }: ApiRequest): string =>
  headers?.[CLIENT_HEADER] ||
  headers?.["impersonate-user"] ||
  headers?.["user-agent"]?.split(/[/ ]/, 1)[0] ||
  ADMIN.name

export function describeRequest(request: ApiRequest, kinds: Kinds): FakeRequest {
  const actor = actorOf(request)
  const { path, query, body } = request
  const target = parsePath(path)
  if (target.type === "other")
    return { actor, verb: HEALTH.has(target.root) ? "health" : "other", path }
  const { group } = target
  if (group === undefined) return { actor, verb: "discovery", path }
  if (target.type === "discovery") return { actor, verb: "discovery", path, group }

  const { apiVersion, plural: resource, namespace, subresource } = target
  const name =
    target.name ||
    (request.method === "GET"
      ? NAME_SELECTOR.exec(query?.["fieldSelector"] ?? "")?.[1]
      : stringAt(body, "metadata", "name"))
  const kind = kinds.in(apiVersion).find(({ plural }) => plural === resource)?.kind
  // A DeleteOptions body takes the place of the query.
  const dryRun =
    request.method === "DELETE" && body !== undefined
      ? arrayAt(body, "dryRun").length > 0
      : Boolean(query?.["dryRun"])
  const verb = subresource === "exec" ? "exec" : verbOf(request, target.name !== "")
  const described: Draft = { actor, verb, path, group, resource }
  if (kind) described.kind = kind
  if (subresource) described.subresource = subresource
  if (namespace) described.namespace = namespace
  if (name) described.name = name
  if (dryRun) described.dryRun = dryRun
  return described
}
