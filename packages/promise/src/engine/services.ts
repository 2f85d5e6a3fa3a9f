import * as Context from "effect/Context"
import * as Effect from "effect/Effect"
import * as Layer from "effect/Layer"
import * as Metric from "effect/Metric"
import * as References from "effect/References"
import type * as Scope from "effect/Scope"
import { type Backend, type Cluster, type PodExec, watchCacheLayer } from "kubeplan"
import { Warnings } from "#core"
import { HostFieldManager } from "../cluster/makeClusterClient.ts"
import { forwardingRegistry } from "../telemetry/metrics.ts"
import { tracingContext } from "../telemetry/spans.ts"
import type { EngineOptions } from "./options.ts"

/** The real backend is loaded only by those who use it. */
async function backendFor(options: EngineOptions): Promise<Backend> {
  return options.cluster ?? (await import("kubeplan/k8s")).realCluster(options)
}

function settingsOf(
  options: EngineOptions,
  warn: (message: string) => void,
): Context.Context<never> {
  const { openTelemetry: api, fieldManager } = options
  return (api ? tracingContext(api) : Context.make(References.TracerEnabled, false)).pipe(
    // Effect's default registry is shared by the whole process.
    Context.add(Metric.MetricRegistry, api ? forwardingRegistry(api) : new Map()),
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
