import type { Backend } from "kubeplan"
import type { RealClusterOptions } from "kubeplan/k8s"
import { isRecord } from "#core"
import type { OpenTelemetry } from "../telemetry/OpenTelemetry.ts"

/** Without `cluster`, the engine connects to a real one, chosen as kubectl would choose it. */
export interface EngineOptions extends RealClusterOptions {
  /** Such as `fakeCluster()`. It brings its own namespace, concurrency and timeouts. */
  readonly cluster?: Backend | undefined
  /** For every call that names none. Default: `kubeplan`. */
  readonly fieldManager?: string | undefined
  /** Keeps the members of all sets current by watches, so that an unchanged pass makes no request. */
  readonly watchCache?: boolean | undefined
  /** The module `@opentelemetry/api`, to receive spans and metrics. */
  readonly openTelemetry?: OpenTelemetry | undefined
  /** Receives warnings, for calls with no `onEvent`. Default: `console.warn`. */
  readonly onWarning?: ((message: string) => void) | undefined
}

const CHOOSES_A_CLUSTER: Readonly<Record<keyof EngineOptions, boolean>> = {
  cluster: false,
  kubeConfig: true,
  kubeconfigPath: true,
  context: true,
  namespace: true,
  fieldManager: false,
  watchCache: false,
  openTelemetry: false,
  onWarning: false,
  concurrency: false,
  requestTimeoutMs: false,
  watchTimeoutMs: false,
  userAgent: false,
}

export const ENGINE_OPTIONS: ReadonlyArray<string> = Object.keys(CHOOSES_A_CLUSTER)

/** A slip here would otherwise send the plan to whichever cluster is the current one. */
export function optionsProblem(options: EngineOptions): string | undefined {
  if (!isRecord(options as unknown)) return "it takes an object of options"
  const { cluster } = options
  for (const [name, value] of Object.entries(options)) {
    if (!Object.hasOwn(CHOOSES_A_CLUSTER, name)) {
      return `there is no option "${name}"; it takes ${ENGINE_OPTIONS.join(", ")}`
    }
    if (cluster && value !== undefined && CHOOSES_A_CLUSTER[name as keyof EngineOptions]) {
      return `${name} is for a real cluster, and cannot be combined with cluster`
    }
  }
  if (cluster !== undefined && !cluster?.layer) {
    return "cluster must be what fakeCluster() or realCluster() returns, or a Backend of your own"
  }
  return undefined
}
