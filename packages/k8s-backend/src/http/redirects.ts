import type { HttpResponse } from "./Exchange.ts"

export const MAX_REDIRECTS = 10

/** Where a redirect leads, if the response is one. */
export function redirectOf({ status, headers }: HttpResponse, from: string): URL | undefined {
  const { location } = headers
  if (status < 300 || status >= 400 || !location) return undefined
  return URL.canParse(location, from) ? new URL(location, from) : undefined
}

/**
 * The path at which to repeat a request. Only 307 and 308 promise the same request elsewhere; the
 * others usually lead to a login page. Credentials and Secrets never go to another server.
 */
export function pathToFollow(
  response: HttpResponse,
  server: URL,
  path: string,
): string | undefined {
  if (response.status !== 307 && response.status !== 308) return undefined
  const target = redirectOf(response, server.origin + path)
  return target?.origin === server.origin ? target.pathname + target.search : undefined
}
