import { posix } from "node:path"
import type { KubeObject } from "kubeplan"
import { arrayAt, isRecord, type JsonRecord, recordAt, stringAt, valueAt } from "#core"
import { type OperatorPackage, type PipeEntry, type Place, placesIn } from "../package/model.ts"

export const WAITER = "waiter"

export const pipeObjectName = (instance: string, place: Place, suffix: string): string =>
  [instance, place.plan, place.phase, place.step, place.task, suffix]
    .map((part) => part.toLowerCase().replace(/[^a-z0-9]/g, ""))
    .join(".")

/** The key and name of every artifact that a plan's Pipe tasks make. */
export const artifactsIn = (
  operator: OperatorPackage,
  instance: string,
  plan: string,
): Array<[key: string, name: string]> =>
  placesIn(operator, plan).flatMap((place) => {
    const task = operator.tasks.get(place.task)
    const entries = task?.kind === "Pipe" ? task.pipe : []
    return entries.map(({ key }): [string, string] => [key, pipeObjectName(instance, place, key)])
  })

export const pathOfEntry = ({ file, envFile }: PipeEntry): string => file ?? envFile ?? ""

export function entryProblem({ file, envFile, kind, key }: PipeEntry): string | undefined {
  if (!/^[\w-]+$/.test(key) || !/[a-z0-9]/i.test(key)) {
    return `the pipe key "${key}" must be letters and digits, with "_" and "-" if need be`
  }
  if ((file === undefined) === (envFile === undefined)) {
    return `the pipe entry "${key}" needs exactly one of file and envFile`
  }
  if (kind === "Secret" || kind === "ConfigMap") return undefined
  return `the kind of the pipe entry "${key}" must be Secret or ConfigMap`
}

/** The template's pod with a container that outlasts the init container, or what is wrong with it. */
export function pipePod(
  documents: ReadonlyArray<JsonRecord>,
  entries: ReadonlyArray<PipeEntry>,
  name: string,
): KubeObject | string {
  const [pod] = documents
  if (documents.length !== 1 || pod?.["kind"] !== "Pod") return "it must hold exactly one Pod"
  const spec = recordAt(pod, "spec")
  const inits = arrayAt(spec, "initContainers")
  const shared = arrayAt(spec, "volumes").filter((volume) => isRecord(valueAt(volume, "emptyDir")))
  if (arrayAt(spec, "containers").length > 0) return "the pod must have no containers"
  if (inits.length !== 1) return "the pod must have exactly one init container"
  if (shared.length !== 1) return "the pod must have exactly one emptyDir volume"
  if ((spec["restartPolicy"] ?? "OnFailure") !== "OnFailure") {
    return "the pod's restartPolicy must be OnFailure"
  }
  const mount = arrayAt(inits[0], "volumeMounts").find(
    (candidate) => stringAt(candidate, "name") === stringAt(shared[0], "name"),
  )
  const mountPath = stringAt(mount, "mountPath")
  if (mountPath === undefined) return "the init container must mount the emptyDir volume"
  const outside = entries
    .map(pathOfEntry)
    .find(
      (path) =>
        !posix.isAbsolute(path) || /^(?:\.\.(?:\/|$)|$)/.test(posix.relative(mountPath, path)),
    )
  if (outside !== undefined) return `${outside} is not under the shared volume's path, ${mountPath}`

  const waiter = {
    name: WAITER,
    image: "busybox",
    // As process 1, a plain `sleep` would ignore the request to stop.
    command: ["/bin/sh", "-c", "trap 'exit 0' TERM; while true; do sleep 1; done"],
    volumeMounts: [mount],
  }
  const annotations = { ...recordAt(pod, "metadata", "annotations"), "kudo.dev/pipepod": "true" }
  return {
    ...pod,
    apiVersion: stringAt(pod, "apiVersion") ?? "v1",
    kind: "Pod",
    metadata: { ...recordAt(pod, "metadata"), name, annotations },
    spec: { ...spec, restartPolicy: "OnFailure", containers: [waiter] },
  }
}
