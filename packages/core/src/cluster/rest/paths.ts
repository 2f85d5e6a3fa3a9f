import { segmentProblem } from "../../model/object/segments.ts"
import type { ServedKind } from "../Cluster.ts"
import { groupOf, versionOf } from "../../model/object/ref.ts"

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
