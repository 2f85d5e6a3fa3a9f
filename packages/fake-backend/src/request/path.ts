/** What the path of a URL addresses. */
type ApiPath =
  /** Anything outside `/api` and `/apis`, such as `/version`. */
  | { readonly type: "other"; readonly root: string }
  /** `/apis` has no group, and the core group is `""`. */
  | { readonly type: "discovery"; readonly group: string | undefined }
  | ResourcePath

export interface ResourcePath {
  readonly type: "resource"
  readonly group: string
  readonly apiVersion: string
  readonly plural: string
  /** Each of these is empty when the path has none. */
  readonly namespace: string
  readonly name: string
  readonly subresource: string
  /** The older way to ask for a watch is `/watch/` after the version. */
  readonly hasWatchPrefix: boolean
}

const NAMESPACE_SUBRESOURCES = new Set(["status", "finalize"])

/** The gateway and then the server parse the same path, so the last result is cached. */
let last: readonly [path: string, parsed: ApiPath] | undefined

/** `onBadEscape` may throw. Otherwise a segment that cannot be decoded is taken as it is. */
export function parsePath(path: string, onBadEscape?: (segment: string) => void): ApiPath {
  if (path.includes("%")) return parse(path, onBadEscape)
  if (last?.[0] !== path) last = [path, parse(path)]
  return last[1]
}

function parse(path: string, onBadEscape?: (segment: string) => void): ApiPath {
  function decode(segment: string): string {
    try {
      return segment.includes("%") ? decodeURIComponent(segment) : segment
    } catch {
      onBadEscape?.(segment)
      return segment
    }
  }
  const segments = path.split("/").filter(Boolean).map(decode)
  const root = segments.shift() ?? ""
  if (root !== "api" && root !== "apis") return { type: "other", root }

  const group = root === "api" ? "" : segments.shift()
  const version = segments.shift()
  if (group === undefined || segments.length === 0) return { type: "discovery", group }

  const hasWatchPrefix = segments[0] === "watch"
  if (hasWatchPrefix) segments.shift()
  const isScoped =
    segments[0] === "namespaces" &&
    segments.length > 2 &&
    !(group === "" && NAMESPACE_SUBRESOURCES.has(segments[2] ?? ""))
  const namespace = isScoped ? (segments[1] ?? "") : ""
  const [plural = "", name = "", subresource = ""] = isScoped ? segments.slice(2) : segments
  const apiVersion = group ? `${group}/${version}` : `${version}`
  return {
    type: "resource",
    group,
    apiVersion,
    plural,
    namespace,
    name,
    subresource,
    hasWatchPrefix,
  }
}
