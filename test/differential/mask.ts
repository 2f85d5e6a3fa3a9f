// All that the comparison does not see.
import { type ApiRequest, type ApiResponse, errorFromResponse } from "#core"
import type { Json } from "./operations.ts"

const UID = /^[\da-f]{8}(-[\da-f]{4}){3}-[\da-f]{12}$/
/** Times that the tests write are in 2021 or before, and are compared. */
const RECENT_TIME = /^20(2[2-9]|[3-9]\d)-\d\d-\d\dT[\d:]+Z$/
const CLUSTER_ADDRESS = /^(127\.100|10\.96)\.\d+\.\d+$/
const FIRST_ALLOCATED_PORT = 30_086

type Numbering = Record<"uid" | "version", Map<string, number>>

interface Mask {
  (value: Json): Json
  /** A mask that goes on from this one's numbering, and leaves it as it is. */
  readonly fork: () => Mask
}

/**
 * Masks what one server says. UIDs and versions are numbered in order of appearance, so it still
 * shows whether a write changed the version, and whether two UIDs are the same.
 */
export function makeMask(known?: Numbering): Mask {
  const seen = { uid: new Map(known?.uid), version: new Map(known?.version) }
  function numbered(kind: keyof typeof seen, value: string): string {
    if (!seen[kind].has(value)) seen[kind].set(value, seen[kind].size)
    return `<${kind} ${seen[kind].get(value)}>`
  }
  function mask(value: Json, key = ""): Json {
    if (Array.isArray(value)) return value.map((item) => mask(item, key))
    if (typeof value === "object" && value !== null) {
      const masked = Object.keys(value)
        .sort()
        .map((name) => [name, mask(value[name], name)])
      return Object.fromEntries(masked)
    }
    if (/nodePort$/i.test(key) && value >= FIRST_ALLOCATED_PORT) return "<port>"
    if (typeof value !== "string") return value
    if (key === "resourceVersion") return numbered("version", value)
    if (key.startsWith("clusterIP") && CLUSTER_ADDRESS.test(value)) return "<address>"
    return UID.test(value) ? numbered("uid", value) : RECENT_TIME.test(value) ? "<time>" : value
  }
  return Object.assign(mask, { fork: () => makeMask(seen) })
}

const OBJECT_PATH =
  /^\/(?:api|apis\/[^/]+)\/[^/]+(?:\/namespaces\/[^/]+(?=\/(?!status$|finalize$)))?\/([^/]+)(?:\/([^/]+))?/

/** The error that the engine makes of a refusal. It reads the wording, which is otherwise masked. */
function classify(request: ApiRequest, response: ApiResponse): string {
  const [, plural, name] = OBJECT_PATH.exec(request.path) ?? []
  // The engine asks only whether the subject is a Namespace, and what its name is.
  const subject = { apiVersion: "v1", kind: plural === "namespaces" ? "Namespace" : "Object" }
  const error = errorFromResponse(name ? { ...subject, name } : subject, request, response)
  return error._tag
}

/** The code and the body. Of a failure: its reason, details, causes and the engine's error. */
export function outcomeOf(request: ApiRequest, response: ApiResponse): Json {
  const { status, body } = response
  const answer: Json = body
  if (answer?.status === "Failure") {
    const { causes = [], ...details } = answer.details ?? {}
    const lines = causes.map(({ reason, field, message }: Json) =>
      reason === "FieldManagerConflict" ? `${field} ${message}` : `${field} ${reason}`,
    )
    const error = classify(request, response)
    return {
      status,
      reason: answer.reason,
      error,
      details,
      causes: [...new Set<string>(lines)].sort(),
    }
  }
  if (!answer?.items) return { status, body }
  // A list's own version is the whole server's, and a continue token holds it.
  const { resourceVersion, continue: token, ...metadata } = answer.metadata
  return {
    status,
    body: {
      ...answer,
      metadata: { ...metadata, versioned: !!resourceVersion, continues: !!token },
    },
  }
}

/** Where two values differ, as `path: real ... fake ...`. */
export function differences(real: Json, fake: Json, path = ""): Array<string> {
  const isBranch = (value: Json) => typeof value === "object" && value !== null
  const comparable = isBranch(real) && isBranch(fake) && Array.isArray(real) === Array.isArray(fake)
  if (comparable && path !== ".causes") {
    const keys = new Set([...Object.keys(real), ...Object.keys(fake)])
    return [...keys].flatMap((key) => differences(real[key], fake[key], `${path}.${key}`))
  }
  const [left, right] = [real, fake].map((value) => JSON.stringify(value))
  return left === right ? [] : [`${path}: real ${left}, fake ${right}`]
}
