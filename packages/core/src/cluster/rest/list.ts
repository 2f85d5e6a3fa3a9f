import * as Effect from "effect/Effect"
import type { ListQuery, ObjectList } from "../Cluster.ts"
import type { ClusterError } from "../../model/errors/cluster.ts"
import { arrayAt, stringAt } from "../../model/object/json.ts"
import type { KubeObject } from "../../model/object/KubeObject.ts"
import { unexpectedBody } from "./failures.ts"
import { ACCEPT_METADATA_LIST, hasMetadata, withKind } from "./received.ts"
import type { Resources, Target } from "./Resources.ts"

const PAGE_SIZE = 500

export const collectionOf = ({ apiVersion, kind, namespace }: ListQuery): Target => ({
  address: "collection",
  apiVersion,
  kind,
  namespace,
})

export const selectorsOf = (query: ListQuery): Readonly<Record<string, string>> => ({
  ...(query.labelSelector && { labelSelector: query.labelSelector }),
  ...(query.fieldSelector && { fieldSelector: query.fieldSelector }),
})

export const isExpired = (error: ClusterError): boolean =>
  error._tag === "Unavailable" && error.status === 410

interface ListSettings {
  readonly limit?: number | undefined
  /** Gives what the list holds for an item, as soon as its page has arrived. */
  readonly keep?: (item: KubeObject) => KubeObject
}

const readPages = Effect.fnUntraced(function* (
  resources: Resources,
  query: ListQuery,
  { limit = Infinity, keep = (it) => it }: ListSettings,
  pageSize: number,
): Effect.fn.Return<ObjectList, ClusterError> {
  const items: Array<KubeObject> = []
  let token: string | undefined
  for (;;) {
    const wanted = Math.min(pageSize, limit - items.length)
    const { subject, response } = yield* resources.call(collectionOf(query), {
      method: "GET",
      query: {
        ...selectorsOf(query),
        ...(wanted < Infinity && { limit: String(Math.max(wanted, 1)) }),
        ...(token && { continue: token }),
      },
      ...(query.metadataOnly && { headers: ACCEPT_METADATA_LIST }),
    })
    const { body } = response
    const page = arrayAt(body, "items")
    if (!stringAt(body, "kind")?.endsWith("List") || !page.every(hasMetadata)) {
      return yield* unexpectedBody(subject, response)
    }
    for (const item of page) items.push(keep(withKind(item, query, query.metadataOnly)))
    token = stringAt(body, "metadata", "continue")
    if (!token || items.length >= limit) {
      const resourceVersion = stringAt(body, "metadata", "resourceVersion") ?? ""
      const complete = !token && items.length <= limit
      return { items: complete ? items : items.slice(0, limit), resourceVersion, complete }
    }
  }
})

/**
 * Pages of one snapshot. When the snapshot expires on the way the list starts again, and the
 * second time as a single page, which cannot expire.
 */
export function listObjects(
  resources: Resources,
  query: ListQuery,
  settings: ListSettings = {},
): Effect.Effect<ObjectList, ClusterError> {
  const read = (pageSize: number) => readPages(resources, query, settings, pageSize)
  return read(PAGE_SIZE).pipe(
    Effect.catchIf(isExpired, () => read(PAGE_SIZE)),
    Effect.catchIf(isExpired, () => read(Infinity)),
  )
}
