import type { IncomingMessage } from "node:http"
import { CORE_SCHEMA, load } from "js-yaml"
import type { ApiRequest, ApiResponse } from "#core"
import { failure } from "../gateway/status.ts"
import { decodeProtobuf, PROTOBUF_KINDS } from "./protobuf.ts"

/** The limit of kube-apiserver. */
const MAX_BODY_BYTES = 3 * 1024 * 1024
const METHODS: ReadonlyArray<string> = ["GET", "POST", "PUT", "PATCH", "DELETE"]
const PROTOBUF = "application/vnd.kubernetes.protobuf"

/** A web page can reach loopback, under its own name too. Either header gives it away. */
function foreignCaller({ headers, socket }: IncomingMessage): ApiResponse | undefined {
  const hosts = ["127.0.0.1", "localhost"].map((name) => `${name}:${socket.localPort}`)
  if (!hosts.includes(headers.host?.toLowerCase() ?? "")) {
    return failure(403, `the fake answers only to the Host ${hosts.join(" or ")}`)
  }
  const { origin } = headers
  if (origin === undefined || hosts.some((host) => origin === `http://${host}`)) return undefined
  return failure(403, "the fake answers no request from another Origin")
}

/** `undefined` when it is too large. The rest is then discarded as it comes. */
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

/** Aliases let a small document stand for a huge or an endless one. */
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

function withBody(request: ApiRequest, bytes: Buffer): ApiRequest | ApiResponse {
  const contentType = request.headers?.["content-type"] ?? ""
  const asJson = { ...request.headers, "content-type": "application/json" }
  if (contentType.startsWith(PROTOBUF)) {
    const body = decodeProtobuf(bytes)
    if (body) return { ...request, headers: asJson, body }
    return failure(
      415,
      `the fake reads protobuf only for plain new objects of ${PROTOBUF_KINDS.join(", ")}. Send JSON; with kubectl, add "--dry-run=client -o json | kubectl create -f -"`,
    )
  }
  try {
    const body = parse(bytes.toString("utf8"), contentType)
    return {
      ...request,
      ...(contentType.startsWith("application/yaml") && { headers: asJson }),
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

/** The request, or else the refusal. */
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
  return bytes.length === 0 ? request : withBody(request, bytes)
}
