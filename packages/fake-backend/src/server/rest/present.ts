import { cloneJson } from "#core"
import type { Tree } from "../tree.ts"
import { ApiError } from "./ApiError.ts"
import type { Call } from "./Call.ts"
import type { Page } from "./list.ts"

const PARTIAL = "PartialObjectMetadata"
const META_VERSION = "meta.k8s.io/v1"

/** Whether the first form in `Accept` that the fake can write is the one with metadata only. */
function wantsMetadata({ request }: Call, partialKind: string): boolean {
  const accept = request.headers?.["accept"]
  if (!accept || accept === "application/json") return false
  for (const choice of accept.split(",")) {
    if (!/^\s*(application\/(json|\*)|\*\/\*)/.test(choice)) continue
    const form = /;\s*as=(\w+)/.exec(choice)?.[1]
    if (form === undefined || form === partialKind) return form !== undefined
  }
  const message = `the fake cluster answers in JSON only, whole or as ${partialKind}`
  throw new ApiError(406, "NotAcceptable", message)
}

const partial = (object: Tree): Tree => ({
  kind: PARTIAL,
  apiVersion: META_VERSION,
  metadata: cloneJson(object["metadata"]),
})

/** Gives copies of objects, in the form that the client accepts. */
export function presenterOf(call: Call): (object: Tree) => Tree {
  if (!wantsMetadata(call, PARTIAL)) return cloneJson
  return (object) => (object["kind"] === "Status" ? object : partial(object))
}

export function presentList(call: Call, { metadata, items }: Page): Tree {
  const { listKind, apiVersion, custom } = call.resource
  if (wantsMetadata(call, `${PARTIAL}List`)) {
    return { kind: `${PARTIAL}List`, apiVersion: META_VERSION, metadata, items: items.map(partial) }
  }
  if (custom) {
    return {
      apiVersion,
      kind: listKind,
      metadata: { continue: "", ...metadata },
      items: cloneJson(items),
    }
  }
  const untyped = items.map(({ kind: _kind, apiVersion: _version, ...rest }) => cloneJson(rest))
  return { kind: listKind, apiVersion, metadata, items: untyped }
}
