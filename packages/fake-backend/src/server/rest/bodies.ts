// From a request body to the object that the client wants stored, with its field owners.
import { cloneJson, isRecord } from "#core"
import { setOfPaths, type Fields } from "../ownership/FieldSet.ts"
import { checkShape } from "../ownership/checkShape.ts"
import { entriesOf, type Owners, ownersOf, requestedOwners } from "../ownership/Managers.ts"
import { conflictError, trackApply, type Tracking, trackUpdate } from "../ownership/track.ts"
import { DecodeError } from "../shape/decode.ts"
import { ensure, items, metaOf, put, text, type Tree, withMeta } from "../tree.ts"
import { type ApiError, badRequest, unclassified } from "./ApiError.ts"
import type { Call, Resource } from "./Call.ts"
import { afterApply, forgiveClientSideApply } from "./lastApplied.ts"
import { isSet, managerOf } from "./options.ts"

/** Decodes and defaults an object. `refuse` words the error, which differs from verb to verb. */
export function decodeObject(call: Call, body: Tree, refuse: (why: string) => ApiError): Tree {
  const { resource, query, warnings } = call
  const unknown: Array<string> = []
  const object = orRefuse(() => resource.decode(body, unknown), refuse)
  const complaints = unknown.map((path) => `unknown field ${JSON.stringify(path)}`)
  if (complaints.length > 0 && query["fieldValidation"] === "Strict") {
    throw refuse(`strict decoding error: ${complaints.join(", ")}`)
  }
  if (query["fieldValidation"] !== "Ignore") warnings.push(...complaints)
  // An empty list asks for the owners to be cleared, and decoding has dropped it.
  const entries = metaOf(body)["managedFields"]
  if (!resource.custom && Array.isArray(entries) && entries.length === 0) {
    ensure(object, "metadata")["managedFields"] = []
  }
  resource.rules.defaults?.(object)
  return object
}

function orRefuse(decode: () => Tree, refuse: (why: string) => ApiError): Tree {
  try {
    return decode()
  } catch (error) {
    throw error instanceof DecodeError ? refuse(error.message) : error
  }
}

/** The body of a POST or PUT. */
export function decodeBody(call: Call): Tree {
  const { apiVersion, version, kind, custom } = call.resource
  const { body } = call.request
  if (!isRecord(body)) throw badRequest("the body of the request is not a JSON object")
  const given = {
    apiVersion: text(body, "apiVersion") || (custom ? "" : apiVersion),
    kind: text(body, "kind") || (custom ? "" : kind),
  }
  const refuse = (why: string): ApiError =>
    badRequest(`${given.kind} in version "${version}" cannot be handled as a ${kind}: ${why}`)
  if (!given.kind) throw refuse("Object 'Kind' is missing")
  if (given.apiVersion !== apiVersion) {
    throw badRequest(
      `the API version in the data (${given.apiVersion}) does not match the expected API version (${apiVersion})`,
    )
  }
  if (given.kind !== kind && !custom) throw refuse("it is of another kind")
  return decodeObject(call, { ...body, ...given }, refuse)
}

const ignoredFields = new WeakMap<Resource, Map<string, Fields>>()

function ignoredBy({ resource, subresource }: Call): Fields {
  const sets = ignoredFields.get(resource) ?? new Map<string, Fields>()
  if (!sets.has(subresource)) {
    const usual =
      subresource === "status" ? ["spec"] : resource.subresources.has("status") ? ["status"] : []
    sets.set(subresource, setOfPaths(...(resource.rules.ignored?.[subresource] ?? usual)))
    ignoredFields.set(resource, sets)
  }
  return sets.get(subresource)
}

function trackingOf(call: Call, operation: string, manager = managerOf(call)): Tracking {
  const { shape, apiVersion, knowsVersion } = call.resource
  return {
    shape,
    knowsVersion,
    writer: { manager, operation, apiVersion, subresource: call.subresource },
    time: call.server.timestamp(),
    ignored: ignoredBy(call),
  }
}

const withoutOwners = (object: Tree): Tree =>
  metaOf(object)["managedFields"] ? withMeta(object, { managedFields: undefined }) : object

/**
 * The real server converts the object for owners under other versions, and that step refuses
 * duplicate list keys.
 */
const hasOtherVersions = ({ resource }: Call, owners: Owners): boolean =>
  resource.custom &&
  owners.some(
    ({ apiVersion }) => apiVersion !== resource.apiVersion && resource.knowsVersion(apiVersion),
  )

/** Records in `object` who owns what after a write that is not an apply. */
export function recordUpdate(call: Call, live: Tree | undefined, object: Tree): Tree {
  const { resource, subresource } = call
  const before = live ?? resource.empty
  let owners = (subresource ? undefined : requestedOwners(object)) ?? ownersOf(before)
  const metadata = ensure(object, "metadata")
  put(metadata, "managedFields", undefined)
  // An object whose owners were cleared is not tracked again until its next apply.
  if (owners.length > 0 || !live) {
    // An object that does not fit its schema, before or after the write, loses its owners too.
    const duplicates = hasOtherVersions(call, owners) ? "refused" : "allowed"
    const misfits = (one: Tree): boolean =>
      checkShape(resource.shape, one, duplicates) !== undefined
    owners =
      misfits(object) || misfits(before)
        ? []
        : trackUpdate(trackingOf(call, "Update"), owners, withoutOwners(before), object)
  }
  put(metadata, "managedFields", entriesOf(owners))
  return object
}

function checkApplied(call: Call): Tree {
  const { apiVersion, group, version, kind, shape } = call.resource
  const { body } = call.request
  if (!isRecord(body)) throw badRequest("error decoding YAML: the body is not an object")
  if (body["apiVersion"] !== apiVersion || body["kind"] !== kind) {
    throw badRequest(`invalid object type: ${text(body, "apiVersion")}, Kind=${text(body, "kind")}`)
  }
  if (Array.isArray(metaOf(body)["managedFields"]) && items(metaOf(body), "managedFields").length) {
    throw badRequest("metadata.managedFields must be nil")
  }
  const problem = checkShape(shape, body, "refused")
  if (!problem) return body
  const subject = `${text(metaOf(body), "namespace")}/${text(metaOf(body), "name")}`
  throw unclassified(
    `failed to create typed patch object (${subject}; ${group}/${version}, Kind=${kind}): ${problem}`,
  )
}

/** The result of a server-side apply. */
export function applyBody(call: Call, live: Tree | undefined): Tree {
  const { resource, query, namespace, name } = call
  const applied = checkApplied(call)
  const before = withoutOwners(live ?? resource.empty)
  const misfit = live && checkShape(resource.shape, before, "allowed")
  let owners: Owners = live ? ownersOf(live) : []
  if (misfit) {
    const step =
      owners.length > 0
        ? "failed to create typed live object"
        : "failed to create manager for existing fields: failed to convert new object"
    throw unclassified(`${step} (${namespace}/${name}): ${misfit}`)
  }
  if (live && owners.length === 0) {
    const first = trackingOf(call, "Update", "before-first-apply")
    owners = trackUpdate(first, [], resource.empty, cloneJson(before))
  }
  const result = trackApply(trackingOf(call, "Apply"), owners, before, applied)
  if (result.conflicts.length > 0 && !isSet(query["force"])) {
    const conflicts = forgiveClientSideApply(call, before, result.conflicts)
    if (conflicts.length > 0) throw conflictError(conflicts)
  }
  const object = orRefuse(
    () => resource.decodeApplied(result.object),
    (why) =>
      unclassified(`failed to convert new object (${namespace}/${name}) to proper version: ${why}`),
  )
  resource.rules.defaults?.(object)
  afterApply(call, applied, object)
  put(ensure(object, "metadata"), "managedFields", entriesOf(result.owners))
  return object
}
