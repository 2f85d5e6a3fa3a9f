import { posix } from "node:path"
import * as Effect from "effect/Effect"
import * as Option from "effect/Option"
import { type KubeObject, type KubeplanError, PodExec, Task } from "kubeplan"
import { toBase64 } from "#core"
import { PackageTaskError } from "../errors.ts"
import type { PipeEntry, Place } from "../package/model.ts"
import { pathOfEntry, pipeObjectName, WAITER } from "../render/pipe.ts"
import type { RenderedPipe, RenderedPlan } from "../render/renderPlan.ts"
import { parseEnvFile } from "./envFile.ts"
import { labelled } from "./labels.ts"

const LARGEST_FILE = 1024 * 1024
/** Higher codes come from the container's runtime or a signal, not from `head`. */
const HIGHEST_OWN_EXIT_CODE = 125

const failure = (task: string, detail: string, transient = false): PackageTaskError =>
  new PackageTaskError({ task, detail, transient })

export const podExecFor = (task: string): Effect.Effect<PodExec["Service"], PackageTaskError> =>
  Effect.flatMap(Effect.serviceOption(PodExec), (service) =>
    Option.isSome(service)
      ? Effect.succeed(service.value)
      : Effect.fail(failure(task, "a Pipe needs the PodExec service, which this backend lacks")),
  )

/** The fields that hold a file in its Secret or ConfigMap, or what is wrong with the file. */
function contentFields(entry: PipeEntry, bytes: Uint8Array): object | string {
  if (bytes.length > LARGEST_FILE) return "it is larger than 1 MiB"
  const isSecret = entry.kind === "Secret"
  const type = isSecret ? { type: "Opaque" } : {}
  if (entry.file !== undefined) {
    return {
      ...type,
      [isSecret ? "data" : "binaryData"]: { [posix.basename(entry.file)]: toBase64(bytes) },
    }
  }
  const variables = parseEnvFile(bytes)
  if (typeof variables === "string") return variables
  const entries = [...variables].map(([name, value]) => [name, isSecret ? toBase64(value) : value])
  return { ...type, data: Object.fromEntries(entries) }
}

/** Runs a pod, stores the files that it made, and deletes it. */
export function pipeTask(
  name: string,
  plan: RenderedPlan,
  { place, pipe, pod: written }: RenderedPipe & { readonly place: Place },
): Task.Task<KubeplanError | PackageTaskError> {
  const pod = labelled(written, plan, place)

  const artifactOf = Effect.fnUntraced(function* (entry: PipeEntry, namespace: string) {
    const { exec } = yield* podExecFor(name)
    const path = pathOfEntry(entry)
    const { exitCode, stdout } = yield* exec({
      namespace,
      pod: pod.metadata.name,
      container: WAITER,
      command: ["head", "-c", `${LARGEST_FILE + 1}`, path],
    })
    const fields =
      exitCode === 0
        ? contentFields(entry, stdout)
        : `it is missing or unreadable (exit code ${exitCode})`
    if (typeof fields === "string") {
      const detail = `${path} in Pod ${namespace}/${pod.metadata.name}: ${fields}`
      return yield* failure(name, detail, exitCode > HIGHEST_OWN_EXIT_CODE)
    }
    const metadata = { name: pipeObjectName(plan.instance, place, entry.key) }
    const artifact: KubeObject = { apiVersion: "v1", kind: entry.kind ?? "", metadata, ...fields }
    return labelled(artifact, plan, place)
  })

  return Task.custom(
    name,
    Effect.fnUntraced(function* (context) {
      const started = yield* context.apply([pod], { wait: true, recreate: true })
      if (started._tag === "Waiting") return started
      const artifacts = yield* Effect.result(
        Effect.forEach(pipe, (entry) => artifactOf(entry, context.namespace)),
      )
      if (artifacts._tag === "Failure") {
        const error = artifacts.failure
        // The pod will never make better files, so a retry has to start with a new one.
        if (error._tag === "PackageTaskError" && !error.transient)
          yield* context.delete([pod], { wait: false })
        return yield* error
      }
      const stored = yield* context.apply(artifacts.success)
      return stored._tag === "Waiting" ? stored : yield* context.delete([pod], { wait: false })
    }),
  )
}
