import { Effect, Layer, Stream } from "effect"
import { type ApiRequest, type ApiResponse, type Backend, Cluster } from "kubeplan"
import { restCluster, type Transport, TransportFailure } from "kubeplan"

const noAnswer = (error: unknown) =>
  new TransportFailure({ reason: "network", message: String(error) })

// The server reads an apply as YAML, in which these characters must be escaped.
const encode = (body: unknown) =>
  JSON.stringify(body).replace(
    /[\u007f-\u009f\u2028\u2029\ufeff\ufffe\uffff]/g,
    (character) => `\\u${character.charCodeAt(0).toString(16).padStart(4, "0")}`,
  )

async function decode(response: Response): Promise<ApiResponse> {
  const headers = Object.fromEntries(response.headers)
  const warnings = [...(headers["warning"] ?? "").matchAll(/299 \S+ ("(?:[^"\\]|\\.)*")/g)]
  const text = await response.text()
  return {
    status: response.status,
    headers,
    warnings: warnings.map(([, quoted = ""]): string => JSON.parse(quoted)),
    body: text.startsWith("{") ? JSON.parse(text) : text,
  }
}

/** A backend for a server that `fetch` can reach as it is, such as `kubectl proxy`. */
export function fetchBackend(server: string): Backend {
  const call = ({ method, path, query, headers, body }: ApiRequest, signal: AbortSignal) =>
    fetch(`${server}${path}?${new URLSearchParams(query).toString()}`, {
      method,
      headers: { accept: "application/json", ...headers },
      body: body === undefined ? null : encode(body),
      signal,
    })

  const transport: Transport = {
    send: (request) =>
      Effect.tryPromise({ try: (signal) => call(request, signal).then(decode), catch: noAnswer }),

    watch: Effect.fnUntraced(function* (request) {
      const signal = yield* Effect.abortSignal // It fires when the watch's scope closes.
      const response = yield* Effect.tryPromise({
        try: () => call(request, signal),
        catch: noAnswer,
      })
      const { ok, body } = response
      if (!ok || !body) {
        const refusal = yield* Effect.tryPromise({ try: () => decode(response), catch: noAnswer })
        return { _tag: "Refused", response: refusal }
      }
      const events = Stream.fromReadableStream({ evaluate: () => body, onError: noAnswer }).pipe(
        Stream.decodeText(),
        Stream.splitLines,
        Stream.mapEffect((line) => Effect.try({ try: () => JSON.parse(line), catch: noAnswer })),
      )
      return { _tag: "Open", events }
    }),
  }
  return { layer: Layer.effect(Cluster, restCluster(transport)) }
}
