import * as Effect from "effect/Effect"
import * as Stream from "effect/Stream"
import type { ApiRequest, ApiResponse, Transport, TransportFailure, WatchReply } from "#core"
import { hostOf, portOf } from "../config/proxyChoice.ts"
import type { ApiClient } from "./ApiClient.ts"
import { readEvents, readResponse } from "./decoding.ts"
import { encodeBody, pathWithQuery } from "./encoding.ts"
import { Exchange, type HttpRequest } from "./Exchange.ts"

const ACCEPT = { accept: "application/json" }
const ACCEPT_COMPRESSED = { ...ACCEPT, "accept-encoding": "gzip" }

const toHttp = (request: ApiRequest, defaults: HttpRequest["headers"]): HttpRequest => ({
  method: request.method,
  path: pathWithQuery(request),
  headers: Object.assign({}, defaults, request.headers),
  body: request.body === undefined ? undefined : encodeBody(request.body),
})

export function httpTransport(client: ApiClient): Transport {
  const defaults = client.config.compress ? ACCEPT_COMPRESSED : ACCEPT
  const failureFrom = (error: unknown): TransportFailure => client.failureFrom(error)

  const send = (request: ApiRequest): Effect.Effect<ApiResponse, TransportFailure> =>
    Effect.callback((resume) => {
      let encoded: HttpRequest
      try {
        encoded = toHttp(request, defaults)
      } catch (error) {
        // A BigInt or a cycle is a bad request like any other, and no outage.
        const body = `the object is not JSON: ${(error as Error).message}`
        return resume(Effect.succeed({ status: 400, body }))
      }
      const exchange = new Exchange()
      client
        .send("requests", encoded, exchange)
        .then(readResponse)
        .then(
          (response) => resume(Effect.succeed(response)),
          (error) => resume(Effect.fail(failureFrom(error))),
        )
      return Effect.sync(() => exchange.abandon())
    })

  async function open(request: ApiRequest, exchange: Exchange): Promise<WatchReply> {
    const response = await client.send("watches", toHttp(request, ACCEPT), exchange)
    if (response.status !== 200) return { _tag: "Refused", response: await readResponse(response) }
    // Without a `return`, the stream cannot wait for a read that only `abandon` will end.
    const batches = readEvents(response)
    const iterable = { [Symbol.asyncIterator]: () => ({ next: () => batches.next() }) }
    const events = Stream.flattenIterable(Stream.fromAsyncIterable(iterable, failureFrom))
    return { _tag: "Open", events }
  }

  const watch: Transport["watch"] = (request) =>
    Effect.acquireRelease(
      Effect.sync(() => new Exchange()),
      (exchange) => Effect.sync(() => exchange.abandon()),
    ).pipe(
      Effect.flatMap((exchange) =>
        Effect.tryPromise({ try: () => open(request, exchange), catch: failureFrom }),
      ),
    )

  const { server } = client.config
  return {
    send,
    watch,
    server: { url: server.origin + client.basePath, host: hostOf(server), port: portOf(server) },
    credentialWaitMs: () => client.credentials.waitedMs(),
  }
}
