import { isRecord } from "../../model/object/json.ts"
import type { KubeObject } from "../../model/object/KubeObject.ts"
import type { KindRef } from "../../model/object/ref.ts"

// A server that cannot leave the rest out may send whole objects.
const metadataAs = (type: string): Readonly<Record<string, string>> => ({
  accept: `application/json;as=${type};g=meta.k8s.io;v=v1,application/json`,
})

export const ACCEPT_METADATA = metadataAs("PartialObjectMetadata")
export const ACCEPT_METADATA_LIST = metadataAs("PartialObjectMetadataList")

export const hasMetadata = (body: unknown): body is KubeObject =>
  isRecord(body) && isRecord(body["metadata"])

/** Items of built-in lists name no kind, and metadata-only objects name the wrong one. */
export function withKind(
  object: KubeObject,
  { apiVersion, kind }: KindRef,
  metadataOnly: boolean | undefined,
): KubeObject {
  if (metadataOnly) return { apiVersion, kind, metadata: object.metadata }
  return object.kind && object.apiVersion ? object : Object.assign({ apiVersion, kind }, object)
}
