import * as Data from "effect/Data"
import { describeRef, type KindRef, type ObjectRef } from "../object/ref.ts"

/** What a request was about: an object, or a kind for lists and discovery. */
export type Subject = ObjectRef | KindRef

export interface RequestFailure {
  readonly subject: Subject
  /** The cause in words. A Secret's values have been removed from it. */
  readonly detail: string
}

/** One entry of a Status's `details.causes`. */
export interface FieldCause {
  readonly reason: string
  readonly field: string
  readonly message: string
}

const about = ({ subject, detail }: RequestFailure): string => `${describeRef(subject)}: ${detail}`

/** A healthy, fresh discovery does not serve this kind at this version. */
export class UnknownKind extends Data.TaggedError("UnknownKind")<{
  readonly subject: Subject
  /** Other `apiVersion`s that serve the kind. Empty when it is not installed. */
  readonly servedVersions: ReadonlyArray<string>
}> {
  override get message(): string {
    const { apiVersion, kind } = this.subject
    const detail =
      this.servedVersions.length === 0
        ? `the kind ${kind} (${apiVersion}) is not installed in the cluster`
        : `${kind} is not served at ${apiVersion}, only at ${this.servedVersions.join(", ")}`
    return about({ subject: this.subject, detail })
  }
}

/** The cluster could not say whether it serves a kind. This never means "not installed". */
export class DiscoveryUnavailable extends Data.TaggedError("DiscoveryUnavailable")<
  RequestFailure & {
    /** The API server is healthy, but cannot reach the service behind this API group. */
    readonly isGroupDown?: boolean | undefined
    /** It is no outage: the credentials, a certificate or the address must be put right. */
    readonly isRefused?: boolean | undefined
  }
> {
  override get message(): string {
    const detail = `could not find out whether the kind is served: ${this.detail}`
    return about({ subject: this.subject, detail })
  }
}

/** The object to patch or update does not exist. */
export class NotFound extends Data.TaggedError("NotFound")<RequestFailure> {
  override get message(): string {
    return about(this)
  }
}

export class NamespaceNotFound extends Data.TaggedError("NamespaceNotFound")<RequestFailure> {
  override get message(): string {
    return about(this)
  }
}

export class AlreadyExists extends Data.TaggedError("AlreadyExists")<RequestFailure> {
  override get message(): string {
    return about(this)
  }
}

/** A `resourceVersion` or `uid` precondition failed: the object changed since it was read. */
export class Conflict extends Data.TaggedError("Conflict")<RequestFailure> {
  override get message(): string {
    return about(this)
  }
}

/** Other field managers own fields that an unforced apply would change. */
export class FieldConflict extends Data.TaggedError("FieldConflict")<{
  readonly subject: Subject
  readonly conflicts: ReadonlyArray<{ readonly field: string; readonly manager: string }>
}> {
  override get message(): string {
    const fields = this.conflicts.map(({ field, manager }) => `${field} belongs to "${manager}"`)
    return about({ subject: this.subject, detail: `field conflict: ${fields.join("; ")}` })
  }
}

/** The object is malformed, and sending it again cannot help. */
export class InvalidObject extends Data.TaggedError("InvalidObject")<
  RequestFailure & { readonly causes: ReadonlyArray<FieldCause> }
> {
  override get message(): string {
    return about(this)
  }
}

/** The server's only objection is that these fields cannot change on an existing object. */
export class ImmutableField extends Data.TaggedError("ImmutableField")<{
  readonly subject: Subject
  readonly fields: ReadonlyArray<string>
}> {
  override get message(): string {
    const detail = `${this.fields.join(", ")} cannot be changed unless the object is recreated`
    return about({ subject: this.subject, detail })
  }
}

/** The object's Namespace or CRD is being deleted, so nothing can be created in it. */
export class Terminating extends Data.TaggedError("Terminating")<RequestFailure> {
  override get message(): string {
    return about(this)
  }
}

/** The server did not accept the credentials, or they could not be obtained. */
export class Unauthorized extends Data.TaggedError("Unauthorized")<RequestFailure> {
  override get message(): string {
    return about(this)
  }
}

export class Forbidden extends Data.TaggedError("Forbidden")<RequestFailure> {
  override get message(): string {
    return about(this)
  }
}

/** Any other refusal that repeating the request cannot overcome. */
export class Rejected extends Data.TaggedError("Rejected")<
  RequestFailure & { readonly status: number }
> {
  override get message(): string {
    return about(this)
  }
}

/** No answer, a 5xx or a 429. A write may or may not have happened. */
export class Unavailable extends Data.TaggedError("Unavailable")<
  RequestFailure & {
    readonly status?: number
    readonly retryAfterMs?: number
    /** It is no outage: one side does not accept the other's certificate. */
    readonly isRefused?: boolean | undefined
  }
> {
  override get message(): string {
    return about(this)
  }
}

export type ClusterError =
  | UnknownKind
  | DiscoveryUnavailable
  | NotFound
  | NamespaceNotFound
  | AlreadyExists
  | Conflict
  | FieldConflict
  | InvalidObject
  | ImmutableField
  | Terminating
  | Unauthorized
  | Forbidden
  | Rejected
  | Unavailable
