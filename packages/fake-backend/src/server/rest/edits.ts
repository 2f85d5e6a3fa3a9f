import { isRecord } from "#core"
import { jsonPatch } from "../patch/jsonPatch.ts"
import { mergePatch } from "../patch/mergePatch.ts"
import { strategicPatch } from "../patch/strategicPatch.ts"
import { ensure, metaOf, text, type Tree } from "../tree.ts"
import { Problems } from "../validation/Problems.ts"
import { matchUrl } from "./admission.ts"
import { ApiError, badRequest, conflict, internalError, invalid, notFound } from "./ApiError.ts"
import { applyBody, decodeBody, decodeObject, recordUpdate } from "./bodies.ts"
import type { Call } from "./Call.ts"
import { APPLY, checkWriteOptions, contentTypeOf } from "./options.ts"

const JSON_PATCH = "application/json-patch+json"
const MERGE = "application/merge-patch+json"
const STRATEGIC = "application/strategic-merge-patch+json"

export const patchTypesOf = (custom: boolean): ReadonlyArray<string> =>
  custom ? [JSON_PATCH, MERGE, APPLY] : [JSON_PATCH, MERGE, APPLY, STRATEGIC]

/** Gives the wanted object from the live one, or from nothing where the verb may create. */
export type Edit = (live: Tree | undefined) => Tree

export function putEdit(call: Call): Edit {
  checkWriteOptions(call, "UpdateOptions")
  const { resource, name } = call
  const object = decodeBody(call)
  ensure(object, "metadata")
  matchUrl(call, object)
  return (live) => {
    if (!live && !resource.rules.createsOnUpdate) throw notFound(resource, name)
    const [uid, liveUid] = [object, live ?? {}].map((one) => text(metaOf(one), "uid"))
    if (uid && uid !== liveUid) {
      const why = `Precondition failed: UID in precondition: ${uid}, UID in object meta: ${liveUid}`
      throw conflict(resource, name, `StorageError: invalid object, Code: 4, ${why}`)
    }
    return recordUpdate(call, live, object)
  }
}

export function patchEdit(call: Call, custom: boolean): Edit {
  const { resource, name, subresource } = call
  const type = contentTypeOf(call)
  if (!patchTypesOf(custom).includes(type)) {
    const message = `the body of the request was in an unknown format - accepted media types include: ${patchTypesOf(custom).join(", ")}`
    throw new ApiError(415, "UnsupportedMediaType", message)
  }
  checkWriteOptions(call, "PatchOptions")
  return (live) => {
    const creates = type === APPLY && (!subresource || resource.rules.createsOnUpdate)
    if (!live && !creates) throw notFound(resource, name)
    const object = live && type !== APPLY ? patched(call, type, live) : applyBody(call, live)
    const uid = text(metaOf(object), "uid")
    if (uid && !live) {
      const why = `uid mismatch: the provided object specified UID ${uid}, and no existing object was found`
      throw conflict(resource, name, why)
    }
    matchUrl(call, object)
    return object
  }
}

function patched(call: Call, type: string, live: Tree): Tree {
  const { body } = call.request
  const { shape, apiVersion, kind, custom } = call.resource
  if (type !== JSON_PATCH && !isRecord(body))
    throw badRequest("error decoding patch: not an object")
  const result =
    type === JSON_PATCH
      ? jsonPatch(live, body)
      : type === MERGE
        ? mergePatch(live, body)
        : strategicPatch(shape, live, body as Tree)
  if (!isRecord(result)) throw invalidPatch("the result is not an object")
  if (!custom && !result["apiVersion"] && call.query["fieldValidation"] !== "Strict") {
    throw badRequest("the patch removes apiVersion")
  }
  if (custom && result["kind"] && !result["apiVersion"]) {
    throw internalError("Object 'apiVersion' is missing")
  }
  const typed = custom ? result : { kind, ...result }
  if (typed["apiVersion"] !== apiVersion || (custom ? !typed["kind"] : typed["kind"] !== kind)) {
    throw invalidPatch("the result has another apiVersion or kind")
  }
  return recordUpdate(call, live, decodeObject(call, typed, invalidPatch))
}

function invalidPatch(why: string): ApiError {
  const problems = new Problems()
  problems.invalid("patch", "", why)
  return invalid({ group: "", kind: "" }, "", problems.all)
}
