// The steps between a decoded object and the store, which all verbs that write share.
import { cloneJson, jsonEquals } from "#core"
import type { Attributes } from "../admission/Attributes.ts"
import { mutatingAdmission, validatingAdmission } from "../admission/chain.ts"
import { withEmptyLists } from "../shape/empties.ts"
import {
  ensure,
  int,
  items,
  metaOf,
  put,
  specOf,
  text,
  texts,
  type Tree,
  withMeta,
} from "../tree.ts"
import {
  validateFinalizerDomains,
  validateMetadata,
  validateMetadataUpdate,
  validateName,
} from "../validation/metadata.ts"
import { dnsSubdomain } from "../validation/names.ts"
import { Problems } from "../validation/Problems.ts"
import { admitToNamespace, dropDuplicateOwners, warnOfFinalizers } from "./admission.ts"
import { alreadyExists, conflict, forbidden, invalid, unclassified } from "./ApiError.ts"
import type { Call, Resource } from "./Call.ts"
import { generateName, generateUid } from "./identifiers.ts"
import { isDryRun } from "./options.ts"
import { scaleCall, scaleOf } from "./scale.ts"
import { isLargerThan } from "./size.ts"

const ETCD_REQUEST_BYTES = 1_572_864
const SERVER_OWNED = ["deletionTimestamp", "deletionGracePeriodSeconds", "selfLink"]

/** The real server holds these without some defaults, so writing them back changes their version. */
const defaultedOnRead = new WeakSet<Tree>()

export function readLive({ server, resource, namespace, name }: Call): Tree | undefined {
  const stored = server.store.get(resource.groupKind, namespace, name)
  return stored && resource.fromStorage(stored)
}

function validate(call: Call, object: Tree, old: Tree | undefined): void {
  const { resource, subresource } = call
  const { rules } = resource
  const metadata = metaOf(object)
  const problems = new Problems()
  if (old) validateMetadataUpdate(problems, metadata, metaOf(old))
  else validateName(problems, metadata, rules.name ?? dnsSubdomain)
  validateMetadata(problems, metadata)
  if (!rules.takesPlainFinalizers) validateFinalizerDomains(problems, metadata)
  const check = old && subresource === "status" ? rules.validateStatus : rules.validate
  const ofMetadata = problems.all.length
  check?.(problems, object, old, call)
  if (!old && rules.checksMetadataLast && problems.all.length > ofMetadata)
    problems.all.splice(0, ofMetadata)
  if (problems.all.length > 0) throw invalid(resource, text(metadata, "name"), problems.all)
  if (resource.custom && !subresource) warnOfFinalizers(call, object, old)
}

/**
 * The real server compares a write with the object as it is read, and then as it is stored. So one
 * that holds something which reading drops, such as empty labels, is written every time.
 */
const isAlreadyStored = (resource: Resource, next: Tree, existing: Tree): boolean =>
  !defaultedOnRead.has(existing) &&
  jsonEquals(next, existing) &&
  (!resource.custom || jsonEquals(next, resource.toStorage(resource.fromStorage(existing))))

/** Stores the object, unless this is a dry run or nothing would change. */
export function commit(call: Call, object: Tree, dryRun: boolean): Tree {
  const { server, resource, namespace } = call
  const next = resource.toStorage(object)
  if (dryRun) return resource.fromStorage(next)
  const existing = server.store.get(resource.groupKind, namespace, text(metaOf(object), "name"))
  const lacksDefaults = resource.rules.toStorage !== undefined && next !== object
  if (existing && !lacksDefaults && isAlreadyStored(resource, next, existing)) {
    return resource.fromStorage(existing)
  }
  if (isLargerThan(next, ETCD_REQUEST_BYTES)) throw unclassified("etcdserver: request is too large")
  const stored = server.store.put(resource.groupKind, next)
  if (lacksDefaults) defaultedOnRead.add(stored)
  return resource.fromStorage(stored)
}

export function createObject(call: Call, object: Tree): Tree {
  const { server, resource, namespace } = call
  const { rules, groupKind } = resource
  const isTaken = (name: string): Tree | undefined => server.store.get(groupKind, namespace, name)
  const given = metaOf(object)
  if (!resource.verbs.includes("create")) {
    const why = "create not allowed while custom resource definition is terminating"
    throw forbidden(resource, text(given, "name"), why)
  }
  admitToNamespace(call, text(given, "name") || text(given, "generateName"), true)
  const dryRun = isDryRun(call)
  const attributes: Attributes = { call, operation: "CREATE", object, old: undefined, dryRun }
  mutatingAdmission(attributes)
  const metadata = ensure(object, "metadata")
  const prefix = text(metadata, "generateName")
  dropDuplicateOwners(call, object)
  for (const key of SERVER_OWNED) put(metadata, key, undefined)
  metadata["uid"] = generateUid(server.random)
  metadata["creationTimestamp"] = server.timestamp()
  if (prefix && !metadata["name"]) metadata["name"] = generateName(prefix, server.random, isTaken)
  if (resource.subresources.has("status") && !rules.keepsStatusOnCreate) {
    put(object, "status", cloneJson(resource.empty["status"]))
  }
  if (rules.isNewGeneration) metadata["generation"] = 1
  rules.prepare?.(object, undefined, call)
  validate(call, object, undefined)
  validatingAdmission(attributes)

  // Only a POST, which has no name in its URL, is refused for carrying a version.
  if (!call.name && !dryRun && Number(metadata["resourceVersion"]) > 0) {
    throw unclassified("resourceVersion should not be set on objects to be created")
  }
  const name = text(metadata, "name")
  const existing = isTaken(name)
  if (existing) {
    const isEnding = metaOf(existing)["deletionTimestamp"] !== undefined
    throw alreadyExists(resource, name, isEnding ? "object is being deleted: " : "")
  }
  return commit(call, object, dryRun)
}

/** A write that changes nothing but the times in `managedFields` keeps the old times. */
function keepTimesIfUnchanged(object: Tree, old: Tree): void {
  const entries = items(metaOf(object), "managedFields")
  const oldEntries = items(metaOf(old), "managedFields")
  if (entries.length !== oldEntries.length) return
  if (entries.every((entry, index) => entry["time"] === oldEntries[index]?.["time"])) return
  const managedFields = entries.map((entry, index) => {
    const copy = { ...entry }
    put(copy, "time", oldEntries[index]?.["time"])
    return copy
  })
  if (jsonEquals(withMeta(object, { managedFields }), old)) {
    metaOf(object)["managedFields"] = managedFields
  }
}

function checkVersion({ resource, name }: Call, metadata: Tree, old: Tree): void {
  const given = text(metadata, "resourceVersion")
  if (!/^\d*$/.test(given)) {
    throw unclassified(`strconv.ParseUint: parsing ${JSON.stringify(given)}: invalid syntax`)
  }
  if (Number(given) === 0 && resource.rules.needsVersionOnUpdate) {
    const problems = new Problems()
    problems.invalid("metadata.resourceVersion", 0, "must be specified for an update")
    throw invalid({ group: resource.group, kind: resource.plural }, name, problems.all)
  }
  if (Number(given) !== 0 && Number(given) !== Number(old["resourceVersion"])) {
    const why =
      "the object has been modified; please apply your changes to the latest version and try again"
    throw conflict(resource, name, why)
  }
  metadata["resourceVersion"] = old["resourceVersion"]
}

function prepareUpdate(call: Call, object: Tree, old: Tree): void {
  const { rules, subresources } = call.resource
  const oldMetadata = metaOf(old)
  put(metaOf(object), "generation", oldMetadata["generation"])
  if (call.subresource === "status") {
    put(object, "spec", old["spec"])
    rules.prepareStatus?.(object, old, call)
  } else {
    if (subresources.has("status")) put(object, "status", old["status"])
    rules.prepare?.(object, old, call)
    if (rules.isNewGeneration?.(object, old)) {
      metaOf(object)["generation"] = int(oldMetadata, "generation") + 1
    }
  }
  const metadata = metaOf(object)
  metadata["uid"] ||= oldMetadata["uid"]
  metadata["creationTimestamp"] = oldMetadata["creationTimestamp"]
  put(metadata, "selfLink", undefined)
  if (oldMetadata["deletionTimestamp"]) {
    metadata["deletionTimestamp"] = oldMetadata["deletionTimestamp"]
  }
  const grace = "deletionGracePeriodSeconds"
  put(metadata, grace, metadata[grace] ?? oldMetadata[grace])
}

/** Admission sees a write through `scale` as one of a Scale. */
function updateAttributes(call: Call, object: Tree, old: Tree): Attributes {
  const shared = { call, operation: "UPDATE", dryRun: isDryRun(call) } as const
  if (call.subresource !== "scale") return { ...shared, object, old }
  const type = scaleCall(call).resource
  return { ...shared, type, object: scaleOf(call, object), old: scaleOf(call, old) }
}

function mutateUpdate(call: Call, object: Tree, old: Tree): void {
  const attributes = updateAttributes(call, object, old)
  mutatingAdmission(attributes)
  const path = call.resource.rules.scale?.wanted
  if (!attributes.type || !attributes.object || !path) return
  const replicas = int(specOf(attributes.object), "replicas")
  path.slice(0, -1).reduce(ensure, object)[path.at(-1) ?? ""] = replicas
}

export function updateObject(call: Call, object: Tree, old: Tree): Tree {
  const { server, resource, namespace, name } = call
  admitToNamespace(call, name, false)
  mutateUpdate(call, object, old)
  dropDuplicateOwners(call, object)
  checkVersion(call, metaOf(object), metaOf(old))
  prepareUpdate(call, object, old)
  validate(call, object, old)
  validatingAdmission(updateAttributes(call, object, old))
  keepTimesIfUnchanged(object, old)
  const isReleased =
    metaOf(old)["deletionTimestamp"] !== undefined &&
    int(metaOf(old), "deletionGracePeriodSeconds") === 0 &&
    texts(metaOf(object), "finalizers").length === 0 &&
    !resource.rules.isHeld?.(object)
  if (!isReleased) return commit(call, object, isDryRun(call))
  if (!isDryRun(call)) server.store.remove(resource.groupKind, namespace, name)
  return withEmptyLists(object) as Tree
}
