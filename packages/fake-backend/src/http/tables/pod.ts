import { stringAt } from "#core"
import { child, int, items, optional, text, type Tree } from "../../server/tree.ts"
import {
  type Cell,
  conditionIn,
  holds,
  isTerminating,
  NONE,
  since,
  type Subject,
} from "./Printer.ts"

const stateOf = (container: Tree, state: string): Tree | undefined =>
  optional(child(container, "state"), state)

function whyEnded(ended: Tree): string {
  const signal = int(ended, "signal")
  return (
    text(ended, "reason") || (signal ? `Signal:${signal}` : `ExitCode:${int(ended, "exitCode")}`)
  )
}

/** Why a container is not running, if it says. */
function troubleOf(container: Tree): string {
  const ended = stateOf(container, "terminated")
  return text(stateOf(container, "waiting"), "reason") || (ended ? whyEnded(ended) : "")
}

const isServing = (container: Tree): boolean =>
  container["ready"] === true && stateOf(container, "running") !== undefined

/**
 * The Pod shows the reason of its first container that is not running. "Completed" is not shown
 * while another container is ready.
 */
function summaryOfContainers(status: Tree): string {
  const containers = items(status, "containerStatuses")
  const trouble = containers.map(troubleOf).find(Boolean) ?? ""
  if (trouble !== "Completed" || !containers.some(isServing)) return trouble
  return holds(status, "Ready") ? "Running" : "NotReady"
}

function restartsOf(containers: ReadonlyArray<Tree>, now: number): string {
  const count = containers.reduce((sum, one) => sum + int(one, "restartCount"), 0)
  const ends = containers.map((one) => stringAt(one, "lastState", "terminated", "finishedAt") ?? "")
  const last = ends.sort().at(-1)
  return count > 0 && last ? `${count} (${since(last, now)} ago)` : String(count)
}

export function podRow({ object, name, spec, status, age, now }: Subject): ReadonlyArray<Cell> {
  const declared = items(spec, "initContainers")
  const sidecars = declared
    .filter((one) => one["restartPolicy"] === "Always")
    .map((one) => one["name"])
  const isSidecar = (container: Tree): boolean => sidecars.includes(container["name"])
  const hasSucceeded = (container: Tree): boolean =>
    stateOf(container, "terminated")?.["exitCode"] === 0
  const isStartedSidecar = (container: Tree): boolean =>
    isSidecar(container) && container["started"] === true && !hasSucceeded(container)

  const inits = items(status, "initContainerStatuses")
  const blocking = inits.find(
    (container) => !hasSucceeded(container) && !isStartedSidecar(container),
  )
  const reached = blocking ? inits.slice(0, inits.indexOf(blocking) + 1) : inits
  const isInitialized = !blocking || holds(status, "Initialized")
  const main = isInitialized ? items(status, "containerStatuses") : []
  const ready = [
    ...reached.filter((one) => isStartedSidecar(one) && one["ready"]),
    ...main.filter(isServing),
  ]

  function summary(): string {
    const phase = text(status, "phase")
    if (isTerminating(object) && status["reason"] === "NodeLost") return "Unknown"
    if (isTerminating(object) && phase !== "Succeeded" && phase !== "Failed") return "Terminating"
    const ofContainers = isInitialized && summaryOfContainers(status)
    if (ofContainers) return ofContainers
    if (blocking) {
      const trouble = troubleOf(blocking)
      const progress = `${reached.length - 1}/${declared.length}`
      return `Init:${trouble && trouble !== "PodInitializing" ? trouble : progress}`
    }
    const isGated = conditionIn(status, "PodScheduled")?.["reason"] === "SchedulingGated"
    return isGated ? "SchedulingGated" : text(status, "reason") || phase
  }

  const gates = items(spec, "readinessGates")
  const open = gates.filter((gate) => holds(status, text(gate, "conditionType")))
  return [
    name,
    `${ready.length}/${items(spec, "containers").length + sidecars.length}`,
    summary(),
    restartsOf(isInitialized ? [...reached.filter(isSidecar), ...main] : reached, now),
    age,
    text(items(status, "podIPs")[0], "ip") || NONE,
    text(spec, "nodeName") || NONE,
    text(status, "nominatedNodeName") || NONE,
    gates.length > 0 ? `${open.length}/${gates.length}` : NONE,
  ]
}

const ENDINGS = new Map([
  ["Succeeded", "The pod has completed successfully."],
  ["Failed", "The pod failed."],
])

export function podConditions(pod: Tree): ReadonlyArray<Tree> | undefined {
  const reason = text(child(pod, "status"), "phase")
  const message = ENDINGS.get(reason)
  return message ? [{ type: "Completed", status: "True", reason, message }] : undefined
}
