import type { ApiResponse } from "#core"
import type { Tree } from "../tree.ts"
import type { Problem } from "../validation/Problems.ts"

/** A refusal, thrown inside the server and answered as a Status. */
export class ApiError extends Error {
  readonly code: number
  readonly reason: string
  readonly details: Tree | undefined

  constructor(code: number, reason: string, message: string, details?: Tree) {
    super(message)
    this.code = code
    this.reason = reason
    this.details = details
  }

  get status(): Tree {
    const { message, reason, details, code } = this
    const head = { kind: "Status", apiVersion: "v1", metadata: {}, status: "Failure", message }
    return { ...head, ...(reason && { reason }), ...(details && { details }), code }
  }

  get response(): ApiResponse {
    return { status: this.code, body: this.status }
  }
}

/** A refusal in plain text, from the router in front of the API. */
export class TextError extends ApiError {
  constructor(code: number, message: string) {
    super(code, "", message)
  }

  override get response(): ApiResponse {
    const headers = { "content-type": "text/plain; charset=utf-8" }
    return { status: this.code, headers, body: `${this.message}\n` }
  }
}

export interface Named {
  readonly group: string
  readonly plural: string
}

const qualified = (name: string, group: string): string => (group ? `${name}.${group}` : name)

export const detailsOf = ({ group, plural }: Named, name: string): Tree => ({
  ...(name && { name }),
  ...(group && { group }),
  ...(plural && { kind: plural }),
})

const subject = ({ group, plural }: Named, name: string): string =>
  `${qualified(plural, group)} ${JSON.stringify(name)}`

export const pageNotFound = (): ApiError => new TextError(404, "404 page not found")

export const noSuchResource = (): ApiError =>
  new ApiError(404, "NotFound", "the server could not find the requested resource", {})

export const notFound = (resource: Named, name: string): ApiError =>
  new ApiError(404, "NotFound", `${subject(resource, name)} not found`, detailsOf(resource, name))

export function alreadyExists(resource: Named, name: string, prefix: string): ApiError {
  const message = `${prefix}${subject(resource, name)} already exists`
  return new ApiError(409, "AlreadyExists", message, detailsOf(resource, name))
}

export function conflict(resource: Named, name: string, why: string): ApiError {
  const message = `Operation cannot be fulfilled on ${subject(resource, name)}: ${why}`
  return new ApiError(409, "Conflict", message, detailsOf(resource, name))
}

export function forbidden(resource: Named, name: string, why: string, more?: Tree): ApiError {
  const message = `${subject(resource, name)} is forbidden: ${why}`
  return new ApiError(403, "Forbidden", message, { ...detailsOf(resource, name), ...more })
}

export const badRequest = (message: string): ApiError => new ApiError(400, "BadRequest", message)

/** What the real server answers to an error that it has no status for. */
export const unclassified = (message: string): ApiError => new ApiError(500, "", message)

export const internalError = (message: string): ApiError =>
  new ApiError(500, "InternalError", `Internal error occurred: ${message}`, {
    causes: [{ message }],
  })

export function methodNotAllowed(): ApiError {
  const message = "the server does not allow this method on the requested resource"
  return new ApiError(405, "MethodNotAllowed", message, {})
}

/** A 400, so that no client retries it or takes it for absence. */
export const notModelled = (what: string): ApiError =>
  badRequest(`the fake cluster does not model ${what}`)

export function invalid(
  { group, kind }: { readonly group: string; readonly kind: string },
  name: string,
  causes: ReadonlyArray<Problem>,
): ApiError {
  const lines = [...new Set(causes.map(({ field, message }) => `${field}: ${message}`))]
  const summary = lines.length === 1 ? lines.join("") : `[${lines.join(", ")}]`
  const message = `${subject({ group, plural: kind }, name)} is invalid: ${summary}`
  return new ApiError(422, "Invalid", message, {
    ...detailsOf({ group, plural: kind }, name),
    causes,
  })
}

export const invalidOptions = (kind: string, causes: ReadonlyArray<Problem>): ApiError =>
  invalid({ group: "meta.k8s.io", kind }, "", causes)
