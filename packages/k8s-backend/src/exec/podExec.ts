import * as Effect from "effect/Effect"
import {
  type ClusterError,
  type ExecRequest,
  type ExecResult,
  InvalidObject,
  type ObjectRef,
  type PodExec,
  Rejected,
} from "kubeplan"
import {
  arrayAt,
  errorFromResponse,
  errorFromTransport,
  numberAt,
  segmentProblem,
  stringAt,
} from "#core"
import type { ApiClient } from "../http/ApiClient.ts"
import { runSession, type SessionEnd } from "./execSession.ts"

const DEFAULT_MAX_OUTPUT_BYTES = 16 << 20
const NO_SUCH_PROGRAM = /executable file.* not found|no such file or directory/i

function exitCodeOf(status: unknown): number | undefined {
  if (stringAt(status, "status") === "Success") return 0
  const causes = arrayAt(status, "details", "causes")
  const cause = causes.find((item) => stringAt(item, "reason") === "ExitCode")
  const code = Number(stringAt(cause, "message"))
  return Number.isInteger(code) ? code : undefined
}

function resultOf(
  subject: ObjectRef,
  end: SessionEnd,
  maxOutputBytes: number,
): Effect.Effect<ExecResult, ClusterError> {
  if (end._tag === "Overflow") {
    const detail = `the command wrote more than ${maxOutputBytes} bytes`
    return Effect.fail(new Rejected({ subject, detail, status: 413 }))
  }
  if (end._tag === "Refused") {
    return Effect.fail(errorFromResponse(subject, { method: "GET" }, end.response))
  }
  const { status: body, stdout, stderr } = end
  const exitCode = exitCodeOf(body)
  if (exitCode !== undefined) return Effect.succeed({ exitCode, stdout, stderr })
  const isLasting = NO_SUCH_PROGRAM.test(stringAt(body, "message") ?? "")
  const status = isLasting ? 400 : (numberAt(body, "code") ?? 500)
  return Effect.fail(errorFromResponse(subject, { method: "GET" }, { status, body }))
}

export function podExec(client: ApiClient): PodExec["Service"] {
  async function run(request: Required<ExecRequest>, signal: AbortSignal): Promise<SessionEnd> {
    const credentials = await client.credentials.get()
    const end = await runSession(client, credentials, request, signal)
    if (end._tag !== "Refused" || end.response.status !== 401) return end
    const next = await client.credentials.replace(credentials)
    return next ? runSession(client, next, request, signal) : end
  }

  return {
    exec: (request) => {
      const { namespace, pod, maxOutputBytes = DEFAULT_MAX_OUTPUT_BYTES } = request
      const subject = { apiVersion: "v1", kind: "Pod", namespace, name: pod }
      const problem = segmentProblem(pod) ?? segmentProblem(namespace)
      if (problem) {
        const detail = `the pod's name and namespace ${problem}`
        return Effect.fail(new InvalidObject({ subject, detail, causes: [] }))
      }
      return Effect.tryPromise({
        try: (signal) => run({ ...request, maxOutputBytes }, signal),
        catch: (error) => errorFromTransport(subject, client.failureFrom(error)),
      }).pipe(Effect.flatMap((end) => resultOf(subject, end, maxOutputBytes)))
    },
  }
}
