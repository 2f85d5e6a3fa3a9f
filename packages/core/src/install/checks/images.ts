import type { ClusterError } from "../../model/errors/cluster.ts"
import { arrayAt, stringAt, valueAt } from "../../model/object/json.ts"
import type { KubeObject, Manifest } from "../../model/object/KubeObject.ts"
import { describeRef, refOf } from "../../model/object/ref.ts"
import * as Findings from "../../model/Findings.ts"
import type { Check } from "../model.ts"
import { checkEach } from "./objects.ts"

/** Where a workload, a CronJob and a Pod have their containers. */
const POD_SPECS = [
  ["spec", "template", "spec"],
  ["spec", "jobTemplate", "spec", "template", "spec"],
  ["spec"],
]

function imagesOf(object: KubeObject): ReadonlyMap<string | undefined, string | undefined> {
  const containers = POD_SPECS.map((path) => valueAt(object, ...path)).flatMap((spec) => [
    ...arrayAt(spec, "initContainers"),
    ...arrayAt(spec, "containers"),
  ])
  return new Map(containers.map((it) => [stringAt(it, "name"), stringAt(it, "image")]))
}

/** Warns where a live workload has another image than its manifest. A lost container is an error. */
export const sameImages = (workloads: ReadonlyArray<Manifest>): Check<ClusterError> =>
  checkEach(workloads, ({ wanted, live, error }) => {
    if (!live) return Findings.none
    const running = imagesOf(live)
    const compared = Array.from(imagesOf(wanted), ([name, image]) => {
      if (!running.has(name)) return error(`it has no container "${name}"`)
      if (image === undefined || running.get(name) === image) return Findings.none
      const detail = `the container "${name}" has the image ${running.get(name)}, not ${image}`
      return Findings.warning(`${describeRef(refOf(live))}: ${detail}`)
    })
    return Findings.merge(compared)
  })
