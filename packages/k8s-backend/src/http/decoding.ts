import { promisify } from "node:util"
import { gunzip } from "node:zlib"
import { type ApiResponse, isRecord, type RawWatchEvent, redact } from "#core"
import type { AuthorizedResponse } from "./ApiClient.ts"
import type { HttpResponse } from "./Exchange.ts"
import { redirectOf } from "./redirects.ts"

const KEPT_HEADERS = ["content-type", "etag", "retry-after"]
const EVENT_TYPES = new Set<unknown>(["ADDED", "MODIFIED", "DELETED", "BOOKMARK", "ERROR"])
/** A shorter token is no secret, and may well be a word of the message. */
const MIN_TOKEN_LENGTH = 8

const cutShort = (): Error => new Error("the connection was cut during the response")

function readBytes({ body, isWhole }: HttpResponse): Promise<Buffer> {
  return new Promise((resolve, reject) => {
    if (body.destroyed) return reject(cutShort())
    const chunks: Array<Buffer> = []
    let hasEnded = false
    body.on("data", (chunk: Buffer) => chunks.push(chunk))
    body.on("end", () => {
      hasEnded = isWhole()
      if (hasEnded) resolve(chunks.length === 1 && chunks[0] ? chunks[0] : Buffer.concat(chunks))
    })
    body.on("close", () => hasEnded || reject(cutShort()))
  })
}

/** The content type cannot be trusted: some JSON errors are sent as plain text. */
function parseIfJson(text: string): unknown {
  try {
    return /^\s*[{[]/.test(text) ? JSON.parse(text) : text
  } catch {
    return text
  }
}

function parseWarnings(header: string): ReadonlyArray<string> {
  const matches = Buffer.from(header, "latin1")
    .toString()
    .matchAll(/299 \S+ "((?:[^"\\]|\\.)*)"/g)
  return [...matches].map(([, text = ""]) => text.replace(/\\(.)/g, "$1"))
}

/** Some proxies quote the request's headers when they refuse it. */
function withoutToken(text: string, { credentials }: AuthorizedResponse): string {
  const token = String(credentials.headers["authorization"] ?? "").replace(/^\S+ /, "")
  return token.length < MIN_TOKEN_LENGTH ? text : redact(text, [token])
}

export async function readResponse(response: AuthorizedResponse): Promise<ApiResponse> {
  const { status, headers: received } = response
  const bytes = await readBytes(response)
  const isCompressed = received["content-encoding"] === "gzip" && bytes.length > 0
  const text = (isCompressed ? await promisify(gunzip)(bytes) : bytes).toString()
  const headers: Record<string, string> = {}
  for (const name of KEPT_HEADERS) {
    const value = received[name]
    if (typeof value === "string") headers[name] = value
  }
  // A login page's query may hold a secret.
  const target = response.url && redirectOf(response, response.url)
  if (target) {
    const redirect = `a redirect to ${target.origin}${target.pathname} was not followed`
    return { status, headers, body: withoutToken(redirect, response) }
  }
  const body = parseIfJson(status < 300 ? text : withoutToken(text, response))
  if (!received.warning) return { status, headers, body }
  return { status, headers, body, warnings: parseWarnings(received.warning) }
}

function parseEvent(line: string): RawWatchEvent {
  const event = parseIfJson(line)
  if (isRecord(event) && EVENT_TYPES.has(event["type"])) return event as unknown as RawWatchEvent
  throw new Error("the watch sent something that is not an event")
}

/** A watch's events, in the batches in which they arrive. */
export async function* readEvents(response: HttpResponse): AsyncGenerator<Array<RawWatchEvent>> {
  let unfinished = ""
  for await (const chunk of response.body.setEncoding("utf8") as AsyncIterable<string>) {
    const lines = chunk.split("\n")
    lines[0] = unfinished + lines[0]
    unfinished = lines.pop() ?? ""
    yield lines.filter((line) => line.trim() !== "").map(parseEvent)
  }
  if (!response.isWhole()) throw cutShort()
  if (unfinished.trim() !== "") yield [parseEvent(unfinished)]
}
