import * as Context from "effect/Context"
import type * as Effect from "effect/Effect"
import type { ClusterError } from "../model/errors/cluster.ts"

export interface ExecRequest {
  readonly namespace: string
  readonly pod: string
  readonly container: string
  readonly command: ReadonlyArray<string>
  /** More output than this on either stream fails with `Rejected`. Default: 16 MiB. */
  readonly maxOutputBytes?: number
}

export interface ExecResult {
  readonly exitCode: number
  readonly stdout: Uint8Array
  readonly stderr: Uint8Array
}

/** Runs a command in a pod. A non-zero exit is a result; a dropped connection is `Unavailable`. */
export class PodExec extends Context.Service<
  PodExec,
  { readonly exec: (request: ExecRequest) => Effect.Effect<ExecResult, ClusterError> }
>()("kubeplan/PodExec") {}
