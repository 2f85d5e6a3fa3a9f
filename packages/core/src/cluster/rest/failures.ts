import type { ApiRequest, ApiResponse, TransportFailure } from "../Transport.ts"
import {
  AlreadyExists,
  type ClusterError,
  Conflict,
  type FieldCause,
  FieldConflict,
  Forbidden,
  ImmutableField,
  InvalidObject,
  NamespaceNotFound,
  NotFound,
  Rejected,
  type RequestFailure,
  type Subject,
  Terminating,
  Unauthorized,
  Unavailable,
} from "../../model/errors/cluster.ts"
import { arrayAt, stringAt } from "../../model/object/json.ts"
import { isSecret } from "../../model/object/ref.ts"
import { mentionsOf, redact, redactObjectDumps } from "../../model/secret/redact.ts"
import { secretValuesInBody } from "../../model/secret/values.ts"
import { messageOf, presentable, retryAfterMs } from "./response.ts"

// The API gives these cases no reason of their own, so only their wording tells them apart.
export const POLICY_DENIAL =
  /admission webhook "[^"]*" (denied the request|does not support dry run)|ValidatingAdmissionPolicy '.*denied request/
const BUILT_IN_DENIAL = /violates PodSecurity|(exceeded|failed) quota|usage per (Container|Pod)/
const WEBHOOK_OUTAGE = /failed calling webhook|conversion webhook for .* failed/
const BAD_MANIFEST =
  /failed to create typed patch object|failed to convert new object|request is too large|message larger than max/
const BAD_STORED_OBJECT = /failed to create typed live object/
const CRD_TERMINATING = /while custom resource definition is terminating/
const IMMUTABILITY =
  /\bimmutable\b|(may not|cannot) (change|be changed)|updates to .* are forbidden/i
const QUOTED = /"[^"\\]*(?:\\.[^"\\]*)*"/g

/** Makes the server's words about this request safe to show. */
export function scrubberFor(
  subject: Subject,
  body: unknown,
  stored?: unknown,
): (text: string) => string {
  if (!isSecret(subject)) return presentable
  const values = [body, stored].flatMap(secretValuesInBody)
  return (text) => presentable(redact(redactObjectDumps(text), values, () => mentionsOf(subject)))
}

/** A 404 that names no object says that the URL is wrong, and nothing about the object. */
export const isUnknownUrl = (response: ApiResponse): boolean =>
  response.status === 404 &&
  !stringAt(response.body, "details", "name") &&
  !POLICY_DENIAL.test(messageOf(response))

const causesOf = ({ body }: ApiResponse): ReadonlyArray<FieldCause> =>
  arrayAt(body, "details", "causes").map((cause) => ({
    reason: stringAt(cause, "reason") ?? "",
    field: stringAt(cause, "field") ?? "",
    message: stringAt(cause, "message") ?? "",
  }))

// Quoted text is the user's value, which may say anything. A field may be named `immutable` too, and
// both a schema's complaint and that about a patch which cannot be decoded repeat the field's name.
const isAboutImmutability = ({ field, message }: FieldCause): boolean =>
  field !== "patch" &&
  IMMUTABILITY.test(message.replace(QUOTED, "").replace(`${field} in body`, ""))

function notFound(failure: RequestFailure, { body }: ApiResponse): ClusterError {
  const { subject } = failure
  const isNamespace = subject.kind === "Namespace" && subject.apiVersion === "v1"
  const namesNamespace =
    stringAt(body, "details", "kind") === "namespaces" && !stringAt(body, "details", "group")
  if (namesNamespace && !isNamespace) return new NamespaceNotFound(failure)
  const namesSubject = "name" in subject && subject.name === stringAt(body, "details", "name")
  return namesSubject ? new NotFound(failure) : new Rejected({ ...failure, status: 404 })
}

function conflict(
  failure: RequestFailure,
  { body }: ApiResponse,
  causes: ReadonlyArray<FieldCause>,
): ClusterError {
  if (stringAt(body, "reason") === "AlreadyExists") return new AlreadyExists(failure)
  const conflicts = causes
    .filter(({ reason }) => reason === "FieldManagerConflict")
    .map(({ field, message }) => ({
      field,
      manager: /"((?:[^"\\]|\\.)*)"/.exec(message)?.[1]?.replace(/\\(.)/g, "$1") ?? message,
    }))
  if (conflicts.length === 0) return new Conflict(failure)
  return new FieldConflict({ subject: failure.subject, conflicts })
}

/** The error for an answer that is not a success. `stored` is the Secret that it may quote. */
export function errorFromResponse(
  subject: Subject,
  request: Pick<ApiRequest, "method" | "body">,
  response: ApiResponse,
  stored?: unknown,
): ClusterError {
  const { status } = response
  const scrub = scrubberFor(subject, request.body, stored)
  const message = messageOf(response)
  const failure = { subject, detail: scrub(message) }
  const rawCauses = causesOf(response)
  const causes = rawCauses.map(({ reason, field, message }) => ({
    reason: presentable(reason),
    field: scrub(field),
    message: scrub(message),
  }))
  const rejected = (): Rejected => new Rejected({ ...failure, status })
  const invalid = (): InvalidObject => new InvalidObject({ ...failure, causes })

  // A webhook chooses its own status code.
  if (status !== 429 && POLICY_DENIAL.test(message)) return rejected()
  if (CRD_TERMINATING.test(message)) return new Terminating(failure)
  switch (status) {
    case 400:
    case 413:
      return request.method === "GET" || request.method === "DELETE" ? rejected() : invalid()
    case 401:
      return new Unauthorized(failure)
    case 403:
      if (causes.some(({ reason }) => reason === "NamespaceTerminating")) {
        return new Terminating(failure)
      }
      return BUILT_IN_DENIAL.test(message) ? rejected() : new Forbidden(failure)
    case 404:
      return notFound(failure, response)
    case 409:
      return conflict(failure, response, causes)
    case 422: {
      if (causes.length === 0 || !rawCauses.every(isAboutImmutability)) return invalid()
      if (rawCauses.some(({ field }) => field === "metadata.uid")) {
        return new Conflict({ subject, detail: "the object now has another uid" })
      }
      return new ImmutableField({ subject, fields: [...new Set(causes.map(({ field }) => field))] })
    }
    case 500:
      if (WEBHOOK_OUTAGE.test(message)) break
      if (BAD_MANIFEST.test(message)) return invalid()
      if (BAD_STORED_OBJECT.test(message)) return rejected()
      break
    case 408:
    case 410:
    case 429:
      break
    default:
      if (status < 500) return rejected()
  }
  const pause = retryAfterMs(response)
  return new Unavailable({
    ...failure,
    status,
    ...(pause !== undefined && { retryAfterMs: pause }),
  })
}

export function errorFromTransport(subject: Subject, cause: TransportFailure): ClusterError {
  const failure = { subject, detail: presentable(cause.message) }
  if (cause.reason === "credentials") return new Unauthorized(failure)
  return new Unavailable({ ...failure, ...(cause.reason === "tls" && { isRefused: true }) })
}

/** For a success whose body is something else, such as a proxy's login page. */
export const unexpectedBody = (subject: Subject, { status }: ApiResponse): Unavailable =>
  new Unavailable({ subject, status, detail: "the answer is not from the Kubernetes API" })
