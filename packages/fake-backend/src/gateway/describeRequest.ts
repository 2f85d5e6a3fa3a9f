import { type ApiRequest, arrayAt, stringAt } from "#core"
import type { Kinds } from "../client/Kinds.ts"
import type { FakeRequest, Verb } from "./FakeRequest.ts"

type Draft = { -readonly [Field in keyof FakeRequest]: FakeRequest[Field] }

const HEALTH = new Set(["readyz", "livez", "healthz"])
const NAMESPACE_SUBRESOURCES = new Set(["status", "finalize"])
const NAME_SELECTOR = /(?:^|,)metadata\.name==?([^,\\]+)(?:,|$)/

export const isWatch = ({ method, query }: ApiRequest): boolean =>
  method === "GET" && (query?.["watch"] === "true" || query?.["watch"] === "1")

function decoded(segment: string): string {
  try {
    return segment.includes("%") ? decodeURIComponent(segment) : segment
  } catch {
    return segment
  }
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

export function describeRequest(request: ApiRequest, kinds: Kinds): FakeRequest {
  const { path, query, body } = request
  const segments = path.split("/").filter(Boolean).map(decoded)
  const root = segments.shift() ?? ""
  if (root !== "api" && root !== "apis")
    return { verb: HEALTH.has(root) ? "health" : "other", path }

  const group = root === "api" ? "" : segments.shift()
  const version = segments.shift()
  if (group === undefined) return { verb: "discovery", path }
  if (segments.length === 0) return { verb: "discovery", path, group }

  const scoped =
    segments[0] === "namespaces" &&
    segments.length > 2 &&
    !NAMESPACE_SUBRESOURCES.has(segments[2] ?? "")
  const namespace = scoped ? segments[1] : undefined
  const [resource = "", addressed, subresource] = segments.slice(scoped ? 2 : 0)
  const name =
    addressed ??
    (request.method === "GET"
      ? NAME_SELECTOR.exec(query?.["fieldSelector"] ?? "")?.[1]
      : stringAt(body, "metadata", "name"))
  const served = kinds.in(group ? `${group}/${version}` : `${version}`)
  const kind = served.find(({ plural }) => plural === resource)?.kind
  // A DeleteOptions body takes the place of the query.
  const dryRun =
    request.method === "DELETE" && body !== undefined
      ? arrayAt(body, "dryRun").length > 0
      : Boolean(query?.["dryRun"])
  const verb = subresource === "exec" ? "exec" : verbOf(request, addressed !== undefined)
  const described: Draft = { verb, path, group, resource }
  if (kind) described.kind = kind
  if (subresource) described.subresource = subresource
  if (namespace) described.namespace = namespace
  if (name) described.name = name
  if (dryRun) described.dryRun = dryRun
  return described
}
