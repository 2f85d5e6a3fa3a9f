import { ApiError, detailsOf, forbidden } from "../rest/ApiError.ts"
import type { Call, Resource } from "../rest/Call.ts"
import { metaOf, text, type Tree } from "../tree.ts"
import { userOf } from "./user.ts"
import type { AdmissionRequest } from "./Webhook.ts"

/** A write, as admission sees it. */
export interface Attributes {
  readonly call: Call
  readonly operation: AdmissionRequest["operation"]
  /** Absent for a deletion. Mutating admission changes it in place. */
  readonly object: Tree | undefined
  /** Absent for a creation. */
  readonly old: Tree | undefined
  readonly dryRun: boolean
  /** The type of the objects, where a subresource has its own, such as Scale. */
  readonly type?: Resource | undefined
  /** The request's options, where they are not those of its query. */
  readonly options?: Tree | undefined
}

export const nameOf = ({ call, object }: Attributes): string =>
  call.name || text(object && metaOf(object), "name")

/** For a write to a Namespace, admission uses its name as the namespace. */
export const namespaceOf = (attributes: Attributes): string =>
  attributes.call.resource.groupKind === "Namespace"
    ? nameOf(attributes)
    : attributes.call.namespace

/**
 * Builds the 403 of an admission plugin. For an object without a name yet, it shows `generateName`.
 */
export function denial(attributes: Attributes, why: string): ApiError {
  const { call, object } = attributes
  const name = nameOf(attributes) || text(object && metaOf(object), "generateName")
  return forbidden(call.resource, name || "Unknown", why)
}

/** Builds a denial with another status code and reason, and repeats `why` as its cause. */
export function denialAs(
  attributes: Attributes,
  [code, reason]: readonly [number, string],
  why: string,
): ApiError {
  const { message, details = detailsOf(attributes.call.resource, "") } = denial(attributes, why)
  return new ApiError(code, reason, message, { ...details, causes: [{ message: why }] })
}

const OPTIONS = { CREATE: "CreateOptions", UPDATE: "UpdateOptions", DELETE: "DeleteOptions" }

function optionsOf({ call: { query }, operation, dryRun, options }: Attributes): Tree {
  const { fieldManager, fieldValidation } = query
  return {
    kind: OPTIONS[operation],
    apiVersion: "meta.k8s.io/v1",
    ...(dryRun && { dryRun: ["All"] }),
    ...(options ?? {
      ...(fieldManager && { fieldManager }),
      ...(fieldValidation && { fieldValidation }),
    }),
  }
}

/**
 * Builds an AdmissionRequest without its UID and objects, for a webhook or policy that matched the
 * version `wanted`.
 */
export function describeWrite(attributes: Attributes, wanted: Resource): Tree {
  const { call, operation, dryRun, type } = attributes
  const { subresource } = call
  const kindOf = ({ apiVersion, version, kind }: Resource): Tree => ({
    group: apiVersion.slice(0, Math.max(0, apiVersion.indexOf("/"))),
    version,
    kind,
  })
  const resourceOf = ({ group, version, plural }: Resource): Tree => ({
    group,
    version,
    resource: plural,
  })
  const [name, namespace, user] = [
    nameOf(attributes),
    namespaceOf(attributes),
    userOf(call.request),
  ]
  return {
    kind: kindOf(type ?? wanted),
    resource: resourceOf(wanted),
    requestKind: kindOf(type ?? call.resource),
    requestResource: resourceOf(call.resource),
    ...(subresource && { subResource: subresource, requestSubResource: subresource }),
    ...(name && { name }),
    ...(namespace && { namespace }),
    operation,
    userInfo: { username: user.name, groups: user.groups },
    dryRun,
    options: optionsOf(attributes),
  }
}

/** One of the write's objects, in the version that a webhook or policy matched. */
export function inVersion(
  { call: { resource }, type }: Attributes,
  object: Tree | undefined,
  wanted: Resource,
): Tree | undefined {
  if (!object || type || wanted === resource) return object
  return converted(object, wanted)
}

export const converted = (object: Tree, to: Resource): Tree =>
  to.convert ? to.convert(object) : to.fromStorage(object)

/** Replaces the object's contents in place, so that every reference to it sees the change. */
export function replaceContents(object: Tree, next: Tree): void {
  for (const key in object) delete object[key]
  Object.assign(object, next)
}

/** Several errors as one message, the way Kubernetes joins them. */
export function joinErrors(messages: ReadonlyArray<string>): string {
  const distinct = [...new Set(messages)]
  return distinct.length === 1 ? distinct.join("") : `[${distinct.join(", ")}]`
}
