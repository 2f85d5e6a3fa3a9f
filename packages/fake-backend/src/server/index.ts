import { type ApiRequest, type ApiResponse, cloneJson, groupKindOf } from "#core"
import type { ApiServer, ApiServerOptions, StoreEvent } from "./ApiServer.ts"
import { BOOTSTRAP } from "./bootstrap.ts"
import { bundledCatalogue } from "./catalogue/bundled.ts"
import { startControllers } from "./custom/controllers.ts"
import { describeServer } from "./discovery/discovery.ts"
import { Registry } from "./discovery/Registry.ts"
import { ApiError, pageNotFound } from "./rest/ApiError.ts"
import type { Call, Server } from "./rest/Call.ts"
import { route } from "./rest/route.ts"
import { checkVerb, serve } from "./rest/serve.ts"
import { startWatch } from "./rest/watch.ts"
import { formatTime } from "./shape/decode.ts"
import { Allocations } from "./store/Allocations.ts"
import { asKubeObject, Store } from "./store/Store.ts"

export type * from "./ApiServer.ts"
export { buildCatalogue, type CatalogueDocuments } from "./catalogue/buildCatalogue.ts"
export { bundledCatalogue }

function makeServer({ now, random, catalogue, state }: ApiServerOptions): Server {
  const store = new Store(state?.resourceVersion ?? 0)
  const allocations = new Allocations()
  for (const object of state?.objects ?? []) store.load(groupKindOf(object), cloneJson(object))
  for (const service of store.list("Service")) allocations.replace(undefined, service)
  store.subscribe(({ type, object, previous }) => {
    allocations.replace(previous, type === "DELETED" ? undefined : object)
  }, "Service")
  let last = { second: Number.NaN, text: "" }
  function timestamp(secondsAhead = 0): string {
    const second = Math.floor(now() / 1000) + secondsAhead
    if (second !== last.second) last = { second, text: formatTime(second * 1000) }
    return last.text
  }
  return { catalogue: catalogue ?? bundledCatalogue(), store, allocations, timestamp, random }
}

function refusal(error: unknown): ApiResponse {
  if (error instanceof ApiError) return error.response
  throw error
}

export function makeApiServer(options: ApiServerOptions): ApiServer {
  const server = makeServer(options)
  const { store, catalogue } = server
  const registry = new Registry(server)

  function answer(request: ApiRequest): ApiResponse {
    let call: Call | undefined
    let response: ApiResponse
    try {
      call = route(server, registry, request)
      response = call ? serve(call) : describeServer(catalogue, registry, request)
    } catch (error) {
      response = refusal(error)
    }
    return call?.warnings.length ? { ...response, warnings: [...new Set(call.warnings)] } : response
  }

  const runControllers = startControllers(server, answer)
  if (!options.state) BOOTSTRAP.forEach(answer)
  runControllers()

  return {
    handle: (request) => {
      const response = answer(request)
      runControllers()
      return response
    },
    watch: (request, sink) => {
      try {
        const call = route(server, registry, request)
        if (!call) throw pageNotFound()
        checkVerb(call, "watch")
        return { stop: startWatch(call, sink) }
      } catch (error) {
        return refusal(error)
      }
    },
    subscribe: (listener) => store.subscribe((change) => listener(change as StoreEvent)),
    objects: (groupKind, namespace) => store.list(groupKind, namespace).map(asKubeObject),
    compact: () => store.compact(),
    state: () => ({
      resourceVersion: store.revision,
      objects: cloneJson(store.list()).map(asKubeObject),
    }),
  }
}
