import { type ApiRequest, type ApiResponse, cloneJson, groupKindOf } from "#core"
import { formatTime } from "../time/duration.ts"
import { Webhooks } from "./admission/Webhooks.ts"
import type { ApiServer, ApiServerOptions, StoreEvent } from "./ApiServer.ts"
import { BOOTSTRAP } from "./bootstrap.ts"
import { bundledCatalogue } from "./catalogue/bundled.ts"
import { startControllers } from "./custom/controllers.ts"
import { describeServer } from "./discovery/discovery.ts"
import { Registry } from "./discovery/Registry.ts"
import { ApiError, pageNotFound } from "./rest/ApiError.ts"
import type { Call, Server } from "./rest/Call.ts"
import { isOfEventsGroup, loadEvent } from "./rest/events.ts"
import { route } from "./rest/route.ts"
import { checkVerb, serve } from "./rest/serve.ts"
import { startWatch } from "./rest/watch.ts"
import { Allocations } from "./store/Allocations.ts"
import { asKubeObject, Store } from "./store/Store.ts"

export type * from "./ApiServer.ts"
export { buildCatalogue, type CatalogueDocuments } from "./catalogue/buildCatalogue.ts"
export { bundledCatalogue }

function makeServer(
  { now, random, catalogue, state }: ApiServerOptions,
  findResource: Server["findResource"],
): Server {
  const store = new Store(state?.resourceVersion ?? 0)
  const allocations = new Allocations()
  for (const object of state?.objects ?? []) {
    if (!isOfEventsGroup(object)) store.load(groupKindOf(object), cloneJson(object))
  }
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
  const webhooks = new Webhooks(random)
  return {
    catalogue: catalogue ?? bundledCatalogue(),
    store,
    allocations,
    timestamp,
    random: webhooks.random,
    webhooks,
    findResource,
  }
}

function refusal(error: unknown): ApiResponse {
  if (error instanceof ApiError) return error.response
  throw error
}

export function makeApiServer(options: ApiServerOptions): ApiServer {
  const server: Server = makeServer(options, (apiVersion, plural) =>
    registry.find(apiVersion, plural),
  )
  const { store } = server
  const registry = new Registry(server)
  for (const event of options.state?.objects.filter(isOfEventsGroup) ?? []) loadEvent(server, event)

  function answer(request: ApiRequest, asOf?: number): ApiResponse {
    let call: Call | undefined
    let response: ApiResponse
    try {
      call = route(server, registry, request)
      if (call && asOf !== undefined)
        call = { ...call, asOf: Math.max(asOf, store.floorOf(call.resource.groupKind)) }
      response = call ? serve(call) : describeServer(server, registry, request)
    } catch (error) {
      response = refusal(error)
    }
    const notice = call?.resource.notice?.()
    if (notice) call?.warnings.push(notice)
    return call?.warnings.length ? { ...response, warnings: [...new Set(call.warnings)] } : response
  }

  const runControllers = startControllers(server, answer)
  if (!options.state) for (const request of BOOTSTRAP) answer(request)
  runControllers()

  return {
    handle: (request) => {
      const response = server.webhooks.during(request, () => answer(request))
      runControllers()
      return response
    },
    handleAsOf: (request, version) =>
      server.webhooks.during(request, () => answer(request, version)),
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
    webhooks: server.webhooks,
    compact: () => store.compact(),
    state: () => ({
      resourceVersion: store.revision,
      objects: cloneJson(store.list()).map(asKubeObject),
    }),
  }
}
