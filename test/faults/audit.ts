import { isDeepStrictEqual } from "node:util"
import type { KubeObject } from "kubeplan/promise"
import type { Informer } from "./Informer.ts"
import { keysWanted, type Users } from "./Users.ts"

const ownerOf = ({ metadata }: KubeObject) => metadata.ownerReferences?.[0]

/**
 * Objects whose creation was in flight while their WebApp was torn down. Only the garbage collector
 * can take those. The control plane runs none, so that it cannot cover for a faulty teardown.
 */
export const leftToCollector = ({ objects }: Informer, users: Users): KubeObject[] =>
  [...objects.values()].filter((object) => {
    const owner = ownerOf(object)
    const isOwnerGone = owner && objects.get(`WebApp/${owner.name}`)?.metadata.uid !== owner.uid
    return isOwnerGone && !users.dueForTeardown.has(object.metadata.uid)
  })

function appProblem(
  { objects }: Informer,
  name: string,
  spec,
  hasCrd: boolean,
): string | undefined {
  const app = objects.get(`WebApp/${name}`)
  const ready = app?.status?.conditions[0]
  if (
    !isDeepStrictEqual(app?.spec, spec) ||
    ready?.observedGeneration !== app.metadata.generation
  ) {
    return "has not been reconciled"
  }
  const reason = spec.metrics && !hasCrd ? "UnknownKind" : "Complete"
  if (ready.reason !== reason) return `is ${ready.reason}, not ${reason}: ${ready.message}`
  const image = objects.get(`Deployment/${name}`)?.spec.template.spec.containers[0].image
  return image === spec.image ? undefined : `runs ${image}, not ${spec.image}`
}

/** All that keeps the cluster from being exactly what the users asked for. */
export function differences(
  informer: Informer,
  users: Users,
  { hasCrd }: { hasCrd: boolean },
): string[] {
  const problems: string[] = []
  const wanted = new Set(users.bystanders)
  const unpruned = new Set<string>()
  for (const [name, spec] of users.specs) {
    if (!spec) continue
    const problem = appProblem(informer, name, spec, hasCrd)
    if (problem) problems.push(`WebApp/${name} ${problem}`)
    for (const key of [`WebApp/${name}`, ...keysWanted(name, spec)]) {
      if (hasCrd || !key.startsWith("ServiceMonitor/")) wanted.add(key)
    }
    if (spec.metrics && !hasCrd) unpruned.add(name)
  }
  for (const key of wanted) if (!informer.objects.has(key)) problems.push(`${key} is missing`)

  const collected = new Set(leftToCollector(informer, users))
  for (const [key, object] of informer.objects) {
    const owner = ownerOf(object)
    const hasOwner =
      owner && informer.objects.get(`WebApp/${owner.name}`)?.metadata.uid === owner.uid
    const isRecord = object.kind === "Secret" && hasOwner
    const awaitsPrune = object.kind === "Job" && unpruned.has(owner?.name)
    if (wanted.has(key) || isRecord || awaitsPrune || collected.has(object)) continue
    problems.push(`${key} should be gone`)
  }
  return problems
}

/** The operator repairs a wrong deletion, so what shows one is the creation that follows it. */
export const createdTooOften = ({ uidsSeen }: Informer, { creationsAllowed }: Users): string[] =>
  [...uidsSeen].flatMap(([key, { size }]) => {
    const allowed = creationsAllowed.get(key) ?? 0
    const isCounted = !/^(WebApp|Secret)\//.test(key)
    return isCounted && size > allowed ? [`${key} was created ${size} times, not ${allowed}`] : []
  })
