import type { ApiResponse } from "#core"

const REASONS: Readonly<Record<number, string>> = {
  400: "BadRequest",
  401: "Unauthorized",
  403: "Forbidden",
  404: "NotFound",
  405: "MethodNotAllowed",
  406: "NotAcceptable",
  409: "Conflict",
  410: "Expired",
  413: "RequestEntityTooLarge",
  415: "UnsupportedMediaType",
  422: "Invalid",
  429: "TooManyRequests",
  500: "InternalError",
  503: "ServiceUnavailable",
  504: "Timeout",
}

export function failure(code: number, message: string, details: object = {}): ApiResponse {
  const reason = REASONS[code]
  const status = { kind: "Status", apiVersion: "v1", metadata: {}, status: "Failure", message }
  return {
    status: code,
    headers: { "content-type": "application/json" },
    body: { ...status, ...(reason && { reason }), details, code },
  }
}

export const textResponse = (status: number, body: string): ApiResponse => ({
  status,
  headers: { "content-type": "text/plain; charset=utf-8" },
  body,
})

export const withRetryAfter = (response: ApiResponse, seconds: number): ApiResponse => ({
  ...response,
  headers: { ...response.headers, "retry-after": String(seconds) },
})
