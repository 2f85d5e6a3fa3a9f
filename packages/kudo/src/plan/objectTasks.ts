import * as Effect from "effect/Effect"
import { type ApplyOptions, Cluster, type KubeObject, type KubeplanError, Task } from "kubeplan"
import type { Place } from "../package/model.ts"
import type { ObjectsTask, RenderedPlan } from "../render/renderPlan.ts"
import {
  type Contents,
  type Dependency,
  dependenciesOf,
  dependencyOf,
  withDependencyHash,
} from "./dependencies.ts"
import { labelled, podTemplatePath } from "./labels.ts"

export interface ObjectOptions extends Pick<ApplyOptions, "adopt" | "recreate"> {
  /** Lets a Toggle that is off delete Namespaces, CRDs, claims and volumes. */
  readonly pruneData?: boolean | undefined
}

function runTogether({ operator }: RenderedPlan, one: Place, other: Place): boolean {
  const plan = operator.plans.get(one.plan)
  if (one.phase !== other.phase) return plan?.strategy !== "serial"
  const phase = plan?.phases.find(({ name }) => name === one.phase)
  return one.step === other.step || phase?.strategy !== "serial"
}

/**
 * The ConfigMaps and Secrets that the plan applies before a task or beside it. Reading those from
 * the cluster would race with their own tasks, and would hide a restart from a dry run.
 */
function plannedContents(
  plan: RenderedPlan,
  own: ObjectsTask & { readonly place: Place },
): Contents {
  const position = plan.tasks.indexOf(own)
  const others = plan.tasks.filter(
    ({ place }, index) => index < position || runTogether(plan, own.place, place),
  )
  const contents = new Map<Dependency, KubeObject | undefined>()
  for (const task of [...others, own]) {
    if (!("objects" in task)) continue
    for (const object of task.objects) {
      const name = dependencyOf(object)
      if (name === undefined) continue
      if (task.applies) contents.set(name, labelled(object, plan, task.place))
      else contents.delete(name)
    }
  }
  return contents
}

/** A built-in task, unless a dependency must first be read from the cluster. */
export function objectsTask(
  name: string,
  plan: RenderedPlan,
  task: ObjectsTask & { readonly place: Place },
  { hashKey, adopt, recreate, pruneData }: ObjectOptions & { readonly hashKey: Uint8Array },
): Task.Task<KubeplanError> {
  const objects = task.objects.map((object) => labelled(object, plan, task.place))
  if (task.kind === "Delete") {
    return Task.delete(name, objects, { propagation: "Foreground", skipUnknownKinds: true })
  }
  if (!task.applies) {
    // Foreground deletion of a custom resource stalls until the garbage collector learns of its CRD.
    const propagation = objects.some(podTemplatePath) ? "Foreground" : "Background"
    return Task.toggle(name, false, objects, { propagation, pruneData })
  }

  const needed = new Set(objects.flatMap(dependenciesOf))
  const planned: Contents = needed.size > 0 ? plannedContents(plan, task) : new Map()
  const hashed = (contents: Contents): KubeObject[] =>
    objects.map((object) => withDependencyHash(object, contents, hashKey))
  const live = [...needed].filter((dependency) => !planned.has(dependency))
  if (live.length === 0) {
    return task.kind === "Toggle"
      ? Task.toggle(name, true, hashed(planned), { adopt, recreate })
      : Task.apply(name, hashed(planned), { adopt, recreate })
  }
  return Task.custom(
    name,
    Effect.fnUntraced(function* ({ apply, namespace }) {
      const cluster = yield* Cluster
      const contents = new Map(planned)
      for (const dependency of live) {
        const [kind = "", ...rest] = dependency.split("/")
        contents.set(
          dependency,
          yield* cluster.get({ apiVersion: "v1", kind, namespace, name: rest.join("/") }),
        )
      }
      return yield* apply(hashed(contents), { adopt, recreate })
    }),
    { preview: true },
  )
}
