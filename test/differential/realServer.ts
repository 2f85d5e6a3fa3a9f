import { readFileSync } from "node:fs"
import type { IncomingMessage } from "node:http"
import { Agent, request as httpsRequest } from "node:https"
import { createInterface } from "node:readline"
import { text } from "node:stream/consumers"
import { setTimeout as sleep } from "node:timers/promises"
import type { ApiRequest, ApiResponse, RawWatchEvent } from "#core"

/** Without queueing, which would only add 429s to a busy run. */
export const COMPARED_SERVER = { flags: ["--enable-priority-and-fairness=false"] }

export interface RealServer {
  readonly send: (request: ApiRequest) => Promise<ApiResponse>
  /** Resolves once the watch is open. Events are appended to `events`. */
  readonly watch: (request: ApiRequest, events: Array<RawWatchEvent>) => Promise<() => void>
  readonly close: () => void
}

interface Address {
  readonly url: string
  readonly caFile: string
  readonly tokens: { readonly admin: string }
}

/** Bare HTTP, so that no client code stands between the two servers that are compared. */
export function connect({ url, caFile, tokens }: Address): RealServer {
  const agent = new Agent({ keepAlive: true, ca: readFileSync(caFile) })

  function open({ method, path, query, headers, body }: ApiRequest): Promise<IncomingMessage> {
    const payload = body === undefined ? "" : JSON.stringify(body)
    const all = {
      accept: "application/json",
      authorization: `Bearer ${tokens.admin}`,
      "content-length": Buffer.byteLength(payload),
      ...(payload && { "content-type": "application/json" }),
      ...headers,
    }
    const target = `${url}${path}?${new URLSearchParams(query).toString()}`
    return new Promise((resolve, reject) => {
      httpsRequest(target, { method, agent, headers: all }, resolve)
        .on("error", reject)
        .end(payload)
    })
  }

  return {
    send: async (request) => {
      const response = await open(request)
      const body = await text(response)
      const warnings = (response.headersDistinct["warning"] ?? []).map((line) =>
        line.slice('299 - "'.length, -1).replace(/\\(.)/g, "$1"),
      )
      const status = response.statusCode ?? 0
      return { status, warnings, body: body.startsWith("{") ? JSON.parse(body) : body }
    },
    watch: async (request, events) => {
      let response = await open(request)
      // The cache of a new CRD is still being filled.
      while (response.statusCode === 429) {
        response.resume()
        await sleep(100)
        response = await open(request)
      }
      if (response.statusCode !== 200) throw new Error(`Watch refused: ${await text(response)}`)
      createInterface({ input: response })
        .on("line", (line) => events.push(JSON.parse(line)))
        .on("error", () => {})
      return () => response.destroy()
    },
    close: () => agent.destroy(),
  }
}

/** What `buildCatalogue` takes. */
export async function catalogueDocuments(
  server: Pick<RealServer, "send">,
): Promise<Record<string, unknown>> {
  const documents: Record<string, unknown> = {}
  const read = async (path: string) =>
    (documents[path] = (await server.send({ method: "GET", path })).body)
  await read("/version")
  const { groups } = (await read("/apis")) as {
    groups: Array<{ versions: Array<{ groupVersion: string }> }>
  }
  const paths = groups.flatMap(({ versions }) => versions.map((v) => `/apis/${v.groupVersion}`))
  for (const path of ["/api/v1", ...paths]) {
    await read(path)
    const isMissing = typeof (await read(`/openapi/v3${path}`)) === "string"
    if (isMissing && !documents["/openapi/v2"]) await read("/openapi/v2")
  }
  return documents
}
