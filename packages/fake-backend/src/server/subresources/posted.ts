import { isRecord } from "#core"
import type { Attributes } from "../admission/Attributes.ts"
import { mutatingAdmission, validatingAdmission } from "../admission/chain.ts"
import { matchUrl } from "../rest/admission.ts"
import { decodeBody } from "../rest/bodies.ts"
import { builtInResource } from "../rest/builtInResource.ts"
import type { Call } from "../rest/Call.ts"
import { checkWriteOptions, isDryRun } from "../rest/options.ts"
import type { Tree } from "../tree.ts"

/** The same call, with the subresource's own kind, such as Eviction, as the type of its body. */
export function withBodyKind(call: Call): Call {
  const { resource, server, subresource } = call
  const entry = resource.subresources.get(subresource)
  if (!entry) return call
  const apiVersion = entry.version
    ? [entry.group, entry.version].filter(Boolean).join("/")
    : resource.apiVersion
  return { ...call, resource: builtInResource(server.catalogue, apiVersion, entry) }
}

/** The decoded body of a POST to a subresource. `alias` is an older version with the same fields. */
export function postedBody(call: Call, alias?: string): Tree {
  checkWriteOptions(call, "CreateOptions")
  const typed = withBodyKind(call)
  const { apiVersion } = typed.resource
  const given = call.request.body
  const body =
    alias && isRecord(given) && given["apiVersion"] === alias ? { ...given, apiVersion } : given
  const object = decodeBody({ ...typed, request: { ...call.request, body } })
  // Each subresource checks the name itself, because their error messages differ.
  matchUrl({ ...call, name: "" }, object)
  return object
}

/** Shows the body to admission as a creation. */
export function admitPosted(call: Call, object: Tree): void {
  const type = withBodyKind(call).resource
  const dryRun = isDryRun(call)
  const attributes: Attributes = { call, operation: "CREATE", object, old: undefined, dryRun, type }
  mutatingAdmission(attributes)
  validatingAdmission(attributes)
}

export const created = (): Tree => ({
  kind: "Status",
  apiVersion: "v1",
  metadata: {},
  status: "Success",
  code: 201,
})
