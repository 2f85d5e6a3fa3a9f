import type { ServedKind } from "../cluster/Cluster.ts"
import { groupOf, versionOf } from "../object/ref.ts"

/** Why a text cannot be one segment of a URL. An empty name would address the whole collection. */
export function segmentProblem(text: unknown): string | undefined {
  if (typeof text !== "string") return "must be a string"
  if (text === "") return "must not be empty"
  if (text === "." || text === "..") return `must not be "${text}"`
  if (text.includes("/")) return 'must not contain "/"'
  return /\p{Surrogate}/u.test(text) ? "must be valid Unicode" : undefined
}

export const rootPath = (apiVersion: string): "/api" | "/apis" =>
  apiVersion.includes("/") ? "/apis" : "/api"

export const isAddressable = (apiVersion: string): boolean =>
  segmentProblem(versionOf(apiVersion)) === undefined &&
  (!apiVersion.includes("/") || segmentProblem(groupOf(apiVersion)) === undefined)

export const versionPath = (apiVersion: string): string =>
  `${rootPath(apiVersion)}/${encodeURIComponent(apiVersion).replace("%2F", "/")}`

export function collectionPath(kind: ServedKind, namespace: string | undefined): string {
  const scope = namespace ? `/namespaces/${encodeURIComponent(namespace)}` : ""
  return `${versionPath(kind.apiVersion)}${scope}/${encodeURIComponent(kind.plural)}`
}

export const objectPath = (collection: string, name: string, subresource?: string): string =>
  `${collection}/${encodeURIComponent(name)}${subresource ? `/${subresource}` : ""}`
