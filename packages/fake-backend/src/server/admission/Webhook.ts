import type { KubeObject } from "kubeplan"

/** The `request` of an AdmissionReview. It is the handler's own copy. */
export interface AdmissionRequest {
  readonly uid: string
  readonly operation: "CREATE" | "UPDATE" | "DELETE"
  readonly kind: { readonly group: string; readonly version: string; readonly kind: string }
  readonly resource: { readonly group: string; readonly version: string; readonly resource: string }
  readonly subResource?: string
  /** These differ from `kind` and `resource` when the object was converted for this webhook. */
  readonly requestKind: AdmissionRequest["kind"]
  readonly requestResource: AdmissionRequest["resource"]
  readonly requestSubResource?: string
  readonly name?: string
  readonly namespace?: string
  readonly userInfo: { readonly username: string; readonly groups: ReadonlyArray<string> }
  /** `null` for a deletion. */
  readonly object: KubeObject | null
  /** `null` for a creation. */
  readonly oldObject: KubeObject | null
  readonly dryRun: boolean
  readonly options: Readonly<Record<string, unknown>>
}

/** The `response` of an AdmissionReview. */
export interface AdmissionResponse {
  readonly allowed: boolean
  /** Why the write is denied. */
  readonly status?:
    | { readonly code?: number; readonly reason?: string; readonly message?: string }
    | undefined
  /** A JSON patch, as it is or in base64. Only a mutating webhook may give one. */
  readonly patch?: ReadonlyArray<object> | string | undefined
  readonly warnings?: ReadonlyArray<string> | undefined
}

/**
 * A handler that throws or rejects counts as unreachable, and the webhook's `failurePolicy` then
 * applies.
 */
export type AdmissionWebhook = (
  request: AdmissionRequest,
) => AdmissionResponse | PromiseLike<AdmissionResponse>

/** Gives the object in the wanted version. It gets a copy, which it may change and return. */
export type ConversionWebhook = (object: KubeObject, desiredAPIVersion: string) => KubeObject
