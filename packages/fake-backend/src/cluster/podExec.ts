import * as Effect from "effect/Effect"
import {
  type ExecRequest,
  type ExecResult,
  type KubeObject,
  type PodExec,
  Rejected,
} from "kubeplan"
import {
  type ApiResponse,
  arrayAt,
  errorFromResponse,
  errorFromTransport,
  stringAt,
  utf8Bytes,
} from "#core"
import { pathOf } from "../client/Kinds.ts"
import type { World } from "../controllers/World.ts"
import type { Gateway } from "../gateway/Gateway.ts"
import { failure } from "../request/status.ts"
import { exchange } from "../gateway/transport.ts"

export interface ScriptedExecResult {
  /** Default: 0. */
  readonly exitCode?: number
  readonly stdout?: string | Uint8Array
  readonly stderr?: string | Uint8Array
}

export type ExecScript = (request: ExecRequest) => ScriptedExecResult | Promise<ScriptedExecResult>

const POD = { apiVersion: "v1", kind: "Pod", plural: "pods", namespaced: true }
const DEFAULT_OUTPUT_LIMIT = 16 * 2 ** 20

const bytesOf = (output: string | Uint8Array = ""): Uint8Array =>
  typeof output === "string" ? utf8Bytes(output) : output

function admit(pod: KubeObject | undefined, { container, pod: name }: ExecRequest): ApiResponse {
  if (!pod) return failure(404, `pods "${name}" not found`, { name, kind: "pods" })
  const containers = [
    ...arrayAt(pod, "spec", "containers"),
    ...arrayAt(pod, "spec", "initContainers"),
  ]
  if (!containers.some((candidate) => stringAt(candidate, "name") === container)) {
    return failure(400, `container ${container} is not valid for pod ${name}`)
  }
  if (stringAt(pod, "status", "phase") !== "Running")
    return failure(500, `container not found ("${container}")`)
  return { status: 101, body: undefined }
}

interface ExecParts {
  readonly gateway: Gateway
  readonly world: World
  readonly script: ExecScript | undefined
}

/** Passes an exec through faults and authorization like any request, and then runs the script. */
export const scriptedExec = (
  { gateway, world, script }: ExecParts,
  headers: Readonly<Record<string, string>>,
): PodExec["Service"] => ({
  exec: Effect.fnUntraced(function* (request) {
    const subject = {
      apiVersion: "v1",
      kind: "Pod",
      namespace: request.namespace,
      name: request.pod,
    }
    const path = pathOf(POD, { ...subject, subresource: "exec" })
    const serve = (): ApiResponse =>
      script
        ? admit(world.byRef(subject), request)
        : failure(
            400,
            "the fake runs no containers: give it an `exec` option that says what a command prints",
          )
    const response = yield* exchange(gateway, { method: "POST", path, headers }, { serve }).pipe(
      Effect.mapError((cause) => errorFromTransport(subject, cause)),
    )
    if (response.status !== 101 || !script)
      return yield* errorFromResponse(subject, { method: "GET" }, response)

    const scripted = yield* Effect.promise(async () => script(request))
    const result: ExecResult = {
      exitCode: scripted.exitCode ?? 0,
      stdout: bytesOf(scripted.stdout),
      stderr: bytesOf(scripted.stderr),
    }
    const limit = request.maxOutputBytes ?? DEFAULT_OUTPUT_LIMIT
    if (Math.max(result.stdout.length, result.stderr.length) <= limit) return result
    return yield* new Rejected({
      subject,
      status: 413,
      detail: `the command printed more than ${limit} bytes`,
    })
  }),
})
