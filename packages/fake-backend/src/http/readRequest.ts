import type { IncomingMessage } from "node:http"
import { CORE_SCHEMA, load } from "js-yaml"
import type { ApiRequest, ApiResponse } from "#core"
import { failure } from "../request/status.ts"
import { MAX_BODY_BYTES } from "../server/rest/size.ts"

const METHODS: ReadonlyArray<string> = ["GET", "POST", "PUT", "PATCH", "DELETE"]
const PROTOBUF = "application/vnd.kubernetes.protobuf"

/**
 * Refuses requests from web pages, which can reach loopback directly or through their own DNS name.
 * The Origin or Host header identifies them.
 */
function foreignCaller({ headers, socket }: IncomingMessage): ApiResponse | undefined {
  const hosts = ["127.0.0.1", "localhost"].map((name) => `${name}:${socket.localPort}`)
  if (!hosts.includes(headers.host?.toLowerCase() ?? "")) {
    return failure(403, `the fake answers only to the Host ${hosts.join(" or ")}`)
  }
  const { origin } = headers
  if (origin === undefined || hosts.some((host) => origin === `http://${host}`)) return undefined
  return failure(403, "the fake answers no request from another Origin")
}

/** Resolves with `undefined` when the body is too large, and discards the rest of it. */
function readBody(incoming: IncomingMessage): Promise<Buffer | undefined> {
  return new Promise((resolve, reject) => {
    let chunks: Buffer[] | undefined = []
    let size = 0
    if (Number(incoming.headers["content-length"]) > MAX_BODY_BYTES) resolve((chunks = undefined))
    incoming.on("data", (chunk: Buffer) => {
      size += chunk.length
      if (size > MAX_BODY_BYTES) resolve((chunks = undefined))
      chunks?.push(chunk)
    })
    incoming.on("end", () => resolve(chunks && Buffer.concat(chunks)))
    incoming.on("error", reject)
  })
}

/** YAML aliases are refused, because they can expand a small document into a huge or cyclic one. */
function withoutAliases(document: unknown): unknown {
  const seen = new Set<unknown>()
  for (const pending = [document]; pending.length > 0;) {
    const value = pending.pop()
    if (typeof value !== "object" || value === null) continue
    if (seen.has(value)) throw new SyntaxError("alias")
    seen.add(value)
    for (const child of Object.values(value)) pending.push(child)
  }
  return document
}

function parse(text: string, contentType: string): unknown {
  try {
    return JSON.parse(text)
  } catch (error) {
    if (!contentType.includes("yaml")) throw error
    return withoutAliases(load(text, { schema: CORE_SCHEMA }))
  }
}

const asJson = ({ headers }: ApiRequest): Record<string, string> => ({
  ...headers,
  "content-type": "application/json",
})

async function withProtobufBody(
  request: ApiRequest,
  bytes: Buffer,
): Promise<ApiRequest | ApiResponse> {
  // The library and the descriptors are loaded for the first client that needs them.
  const { decodeProtobuf } = await import("./protobuf/decodeProtobuf.ts")
  try {
    const body = decodeProtobuf(bytes)
    if (body) return { ...request, headers: asJson(request), body }
    return failure(415, "the fake reads protobuf only for the kinds of its own release; send JSON")
  } catch {
    return failure(400, "the request's body is not a Kubernetes object in protobuf")
  }
}

function withTextBody(request: ApiRequest, bytes: Buffer): ApiRequest | ApiResponse {
  const contentType = request.headers?.["content-type"] ?? ""
  try {
    const body = parse(bytes.toString("utf8"), contentType)
    return {
      ...request,
      ...(contentType.startsWith("application/yaml") && { headers: asJson(request) }),
      body,
    }
  } catch {
    // A parser's message quotes the body, which may be a Secret.
    return failure(
      400,
      "the request's body is neither JSON nor, where that is allowed, YAML without aliases",
    )
  }
}

/** Reads and decodes a request, or returns the response that refuses it. */
export async function readRequest(incoming: IncomingMessage): Promise<ApiRequest | ApiResponse> {
  const refusal = foreignCaller(incoming)
  if (refusal) return refusal
  const { method = "", url = "/" } = incoming
  if (!METHODS.includes(method)) return failure(405, `the method ${method} is not supported`)
  const bytes = await readBody(incoming)
  if (!bytes) return failure(413, `Request entity too large: limit is ${MAX_BODY_BYTES}`)

  const cut = url.includes("?") ? url.indexOf("?") : url.length
  const request: ApiRequest = {
    method: method as ApiRequest["method"],
    path: url.slice(0, cut),
    query: Object.fromEntries(new URLSearchParams(url.slice(cut))),
    headers: Object.fromEntries(
      Object.entries(incoming.headers).map(([name, value]) => [name, String(value)]),
    ),
  }
  if (bytes.length === 0) return request
  const isProtobuf = request.headers?.["content-type"]?.startsWith(PROTOBUF)
  return isProtobuf ? withProtobufBody(request, bytes) : withTextBody(request, bytes)
}
