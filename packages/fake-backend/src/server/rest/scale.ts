// The scale subresource: a small view of an object, with owners of its own for the one field.
import { cloneJson, jsonEquals, numberAt } from "#core"
import { difference, type Fields, intersection, setOfPaths } from "../ownership/FieldSet.ts"
import {
  entriesOf,
  isSameWriter,
  type Owner,
  type Owners,
  ownersOf,
} from "../ownership/Managers.ts"
import { merge } from "../ownership/merge.ts"
import { FREE } from "../shape/Shape.ts"
import { ensure, int, metaOf, put, specOf, text, type Tree, withMeta } from "../tree.ts"
import { Problems } from "../validation/Problems.ts"
import {
  type ApiError,
  badRequest,
  conflict,
  internalError,
  invalid,
  notModelled,
  unclassified,
} from "./ApiError.ts"
import { builtInResource } from "./builtInResource.ts"
import type { Call, ScalePaths } from "./Call.ts"
import type { Edit } from "./edits.ts"
import { APPLY, contentTypeOf } from "./options.ts"

const API_VERSION = "autoscaling/v1"
const UNSET = -(2 ** 31)
const REPLICAS = setOfPaths("spec.replicas")
const SCALE = {
  name: "scales",
  singularName: "",
  namespaced: true,
  kind: "Scale",
  verbs: [],
  type: "autoscaling.v1.Scale",
}
const entries = new WeakMap<object, typeof SCALE>()

/** The same call, with Scale as the type of its body. */
export function scaleCall(call: Call): Call {
  const { catalogue } = call.server
  const entry = entries.get(catalogue) ?? { ...SCALE }
  entries.set(catalogue, entry)
  const { group, plural, namespaced } = call.resource
  const scale = builtInResource(catalogue, API_VERSION, entry)
  return { ...call, resource: { ...scale, group, plural, namespaced, knowsVersion: () => true } }
}

function pathsOf({ resource }: Call): ScalePaths {
  if (!resource.rules.scale) throw notModelled(`the scale of a ${resource.kind}`)
  return resource.rules.scale
}

export function scaleOf(call: Call, object: Tree): Tree {
  const { wanted, actual, selector } = pathsOf(call)
  const { name, namespace, uid, resourceVersion, creationTimestamp } = metaOf(object)
  const replicas = numberAt(object, ...wanted)
  if (replicas === undefined && call.request.method === "GET") {
    throw internalError(`the spec replicas field ".${wanted.join(".")}" does not exist`)
  }
  return scaleCall(call).resource.decode({
    kind: "Scale",
    apiVersion: API_VERSION,
    metadata: { name, namespace, uid, resourceVersion, creationTimestamp },
    spec: { replicas: replicas ?? UNSET },
    status: { replicas: numberAt(object, ...actual), selector: selector(object) },
  })
}

/** The real server's apply works on the scale of a custom resource only when it changes nothing. */
const cannotApply = (step: string): ApiError =>
  unclassified(`${step}: request to convert CR to an invalid group/version: autoscaling/v1`)

/** Turns an edit of the Scale into an edit of its parent. */
export function throughScale(call: Call, edit: Edit): Edit {
  const { wanted } = pathsOf(call)
  const path = setOfPaths(wanted.join("."))
  return (live) => {
    if (!live) return edit(undefined)
    const owners = ownersOf(live)
    const viewed = owners
      .filter((owner) => intersection(owner.fields, path))
      .map((owner) => ({
        ...owner,
        fields: REPLICAS,
        apiVersion: API_VERSION,
      }))
    const view = scaleOf(call, live)
    const isFragile = call.resource.custom && contentTypeOf(call) === APPLY
    if (isFragile && viewed.length === 0)
      throw cannotApply("failed to create manager for existing fields")
    const scale = edit(withMeta(view, { managedFields: entriesOf(viewed) }))
    const results = isFragile
      ? [withMeta(scale, { managedFields: undefined }), merge(FREE, view, call.request.body)]
      : []
    if (!results.every((result) => jsonEquals(result, view)))
      throw cannotApply("failed to convert new object to proper version")
    const uid = text(metaOf(scale), "uid")
    const { group, plural, custom } = call.resource
    if (uid && uid !== metaOf(live)["uid"] && !custom) {
      throw conflict(
        { group, plural: `${plural}/scale` },
        call.name,
        `Precondition failed: UID in precondition: ${uid}`,
      )
    }
    const replicas = int(specOf(scale), "replicas")
    if (live["spec"] === null)
      throw unclassified("value cannot be set because .spec is not a map[string]interface{}")
    if (replicas === UNSET)
      throw badRequest(`the spec replicas field ".${wanted.join(".")}" cannot be empty`)
    const problems = new Problems()
    problems.nonNegative("spec.replicas", replicas)
    if (problems.all.length > 0 && !call.resource.custom) {
      throw invalid({ group: "autoscaling", kind: "Scale" }, call.name, problems.all)
    }
    const object = cloneJson(live)
    wanted.slice(0, -1).reduce(ensure, object)[wanted.at(-1) ?? ""] = replicas
    const version = text(metaOf(scale), "resourceVersion")
    if (version || !call.resource.custom) metaOf(object)["resourceVersion"] = version
    const after = parentOwners(call, owners, ownersOf(scale), path)
    put(metaOf(object), "managedFields", entriesOf(after))
    return object
  }
}

/**
 * Copies the Scale's owners back to its parent. The real server matches only appliers in this step.
 * So an updater that still holds the field gets a second entry without a time, which the next write
 * drops. The fake keeps this bug.
 */
function parentOwners(call: Call, before: Owners, ofScale: Owners, path: Fields): Owners {
  const holders = ofScale.filter((owner) => intersection(owner.fields, REPLICAS))
  const keeps = (owner: Owner): boolean =>
    !!intersection(owner.fields, path) && ofScale.some((other) => isSameWriter(other, owner))
  const added = holders.filter(
    (holder) => !before.some((owner) => isSameWriter(holder, owner) && keeps(owner)),
  )
  const { apiVersion } = call.resource
  return [
    ...before
      .filter((owner) => !added.some((holder) => isSameWriter(holder, owner)))
      .map((owner) =>
        keeps(owner) ? owner : { ...owner, fields: difference(owner.fields, path) },
      ),
    ...added.map((holder) => {
      const time = before.find((owner) => isSameWriter(holder, owner))?.time ?? ""
      return { ...holder, apiVersion, time, fields: path }
    }),
  ]
}
