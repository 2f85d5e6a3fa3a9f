import type { ApiResponse } from "#core"
import { bind, bindByBody } from "../subresources/binding.ts"
import { evict } from "../subresources/eviction.ts"
import { asPartialUpdate } from "../subresources/partialUpdates.ts"
import { issueToken } from "../subresources/token.ts"
import { ensure, metaOf, put, text, type Tree } from "../tree.ts"
import { matchUrl } from "./admission.ts"
import { ApiError, badRequest, methodNotAllowed, notFound, notModelled } from "./ApiError.ts"
import { decodeBody, recordUpdate } from "./bodies.ts"
import type { Call } from "./Call.ts"
import { patchEdit, putEdit } from "./edits.ts"
import { listObjects, objectAt } from "./list.ts"
import { checkWriteOptions, contentTypeOf, isSet } from "./options.ts"
import { presenterOf, presentList } from "./present.ts"
import { deleteObject, deleteOptionsOf } from "./remove.ts"
import { scaleCall, scaleOf, throughScale } from "./scale.ts"
import { isLargerThan, MAX_BODY_BYTES } from "./size.ts"
import { createObject, readLive, updateObject } from "./write.ts"

const PLAIN_SUBRESOURCES = ["", "status", "scale", "finalize"]

/** A POST to one of these endpoints performs an action, and its body is not stored. */
const ACTIONS = new Map([
  ["bindings", bindByBody],
  ["pods/binding", bind],
  ["pods/eviction", evict],
  ["serviceaccounts/token", issueToken],
])

const endpointOf = ({ resource, subresource }: Call): string =>
  subresource ? `${resource.plural}/${subresource}` : resource.plural

const actionOf = (call: Call): ((call: Call) => Tree) | undefined =>
  call.resource.group === "" ? ACTIONS.get(endpointOf(call)) : undefined

function verbOf({ request: { method }, name }: Call): string {
  if (method === "GET") return name ? "get" : "list"
  if (method === "DELETE") return name ? "delete" : "deletecollection"
  if (method === "POST") return "create"
  return method === "PUT" ? "update" : "patch"
}

/** Refuses a verb that this URL does not have. */
export function checkVerb(call: Call, verb: string): void {
  const { resource, namespace, name, subresource } = call
  if (actionOf(call)) {
    if (verb === "create" && namespace && Boolean(name) === Boolean(subresource)) return
    throw methodNotAllowed()
  }
  const isModelled = PLAIN_SUBRESOURCES.includes(subresource) || asPartialUpdate(call)
  // The kinds that are computed on request, and not stored, cannot be watched.
  if (!isModelled || !resource.verbs.includes("watch")) throw notModelled(endpointOf(call))
  const verbs = resource.subresources.get(subresource)?.verbs ?? resource.verbs
  const misplaced =
    (verb === "create" ? name : !name && (verb === "update" || verb === "patch")) ||
    (resource.namespaced && !namespace && verb !== "list" && verb !== "watch")
  // A terminating CRD drops verbs from discovery that it still serves.
  if (misplaced || !(verbs.includes(verb) || (resource.custom && !subresource))) {
    throw methodNotAllowed()
  }
}

function create(call: Call): Tree {
  checkWriteOptions(call, "CreateOptions")
  const object = decodeBody(call)
  const metadata = ensure(object, "metadata")
  matchUrl(call, object)
  for (const key of ["uid", "deletionTimestamp", "deletionGracePeriodSeconds"]) {
    put(metadata, key, undefined)
  }
  return createObject(call, recordUpdate(call, undefined, object))
}

function change(call: Call, verb: string): { status: number; object: Tree } {
  const scales = call.subresource === "scale"
  const typed = scales ? scaleCall(call) : call
  const edit = verb === "update" ? putEdit(typed) : patchEdit(typed, call.resource.custom)
  const live = readLive(call)
  const wanted = (scales ? throughScale(call, edit) : edit)(live)
  if (!live) return { status: 201, object: createObject(call, wanted) }
  const object = updateObject(call, wanted, live)
  return { status: 200, object: scales ? scaleOf(call, object) : object }
}

function deleteCollection(call: Call): Tree {
  const options = deleteOptionsOf(call)
  const page = listObjects(call)
  for (const object of page.items)
    deleteObject({ ...call, name: text(metaOf(object), "name") }, options)
  return presentList(call, page)
}

/** Answers a request for a resource, other than a watch. */
export function serve(call: Call): ApiResponse {
  const { request, resource, name, subresource } = call
  const verb = verbOf(call)
  checkVerb(call, verb)
  if (request.body !== undefined && isLargerThan(request.body, MAX_BODY_BYTES)) {
    const message = `Request entity too large: limit is ${MAX_BODY_BYTES}`
    throw new ApiError(413, "RequestEntityTooLarge", message)
  }
  if ((verb === "create" || verb === "update") && !/json|yaml/.test(contentTypeOf(call))) {
    const message =
      "the body of the request was in an unknown format - accepted media types include: application/json, application/yaml"
    throw new ApiError(415, "UnsupportedMediaType", message)
  }
  if (verb === "list") {
    if (isSet(call.query["watch"])) throw badRequest("a watch cannot be answered in one response")
    return { status: 200, body: presentList(call, listObjects(call)) }
  }
  if (verb === "deletecollection") return { status: 200, body: deleteCollection(call) }
  const present = presenterOf(call)
  if (verb === "create") return { status: 201, body: present((actionOf(call) ?? create)(call)) }
  if (verb === "delete") {
    return { status: 200, body: present(deleteObject(call, deleteOptionsOf(call))) }
  }
  if (verb === "get") {
    const live = call.asOf === undefined ? readLive(call) : objectAt(call, call.asOf)
    if (!live) throw notFound(resource, name)
    return { status: 200, body: present(subresource === "scale" ? scaleOf(call, live) : live) }
  }
  const { status, object } = change(asPartialUpdate(call) ?? call, verb)
  return { status, body: present(object) }
}
