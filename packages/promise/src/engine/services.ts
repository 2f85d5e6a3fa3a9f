import * as Context from "effect/Context"
import * as Effect from "effect/Effect"
import * as Layer from "effect/Layer"
import * as References from "effect/References"
import type * as Scope from "effect/Scope"
import { type Backend, type Cluster, type PodExec, watchCacheLayer } from "kubeplan"
import { Measurements, Warnings } from "#core"
import { HostFieldManager } from "../cluster/makeClusterClient.ts"
import { openTelemetryRecorder } from "../telemetry/metrics.ts"
import { tracingContext } from "../telemetry/spans.ts"
import type { EngineOptions } from "./options.ts"

/** Which cluster and user a host's KubeConfig names at this moment, if it names any. */
function selectionIn({ kubeConfig }: EngineOptions): string | undefined {
  const server = kubeConfig?.getCurrentCluster()?.server
  return server && `${server} ${kubeConfig?.getCurrentContext?.()}`
}

/** The real backend is loaded only by those who use it. */
async function backendFor(options: EngineOptions): Promise<Backend> {
  if (options.cluster) return options.cluster
  const selected = selectionIn(options)
  const k8s = await import("kubeplan/k8s")
  // The host may have switched its KubeConfig to another context during the import, as a loop over
  // contexts does.
  if (selected !== undefined && selected !== selectionIn(options)) {
    const detail = "its context changed after the engine was made; give each engine its own"
    throw new k8s.KubeconfigError({ file: "kubeConfig", detail })
  }
  return k8s.realCluster(options)
}

function settingsOf(
  options: EngineOptions,
  warn: (message: string) => void,
): Context.Context<never> {
  const { openTelemetry: api, fieldManager } = options
  return (api ? tracingContext(api) : Context.make(References.TracerEnabled, false)).pipe(
    // By default, measurements would go to Effect's registry, which the whole process shares.
    Context.add(Measurements, api ? openTelemetryRecorder(api) : () => {}),
    Context.add(HostFieldManager, fieldManager),
    Context.add(Warnings, (message) => Effect.sync(() => warn(message))),
  )
}

/** All that an engine's calls run with. Closing the scope releases it. */
export async function openServices(
  options: EngineOptions,
  warn: (message: string) => void,
  scope: Scope.Scope,
): Promise<Context.Context<Cluster | PodExec>> {
  const { layer } = await backendFor(options)
  const whole = Layer.provideMerge(
    options.watchCache ? Layer.provideMerge(watchCacheLayer, layer) : layer,
    Layer.succeedContext(settingsOf(options, warn)),
  )
  // Both of our backends bring PodExec. On another, the task that asks for it fails.
  const context = await Effect.runPromise(Layer.buildWithScope(whole, scope))
  return context as Context.Context<Cluster | PodExec>
}
