import { groupOf, recordAt } from "#core"
import { formatSelector } from "../../server/store/selectors.ts"
import { child, int, items, metaOf, optional, specOf, text, type Tree } from "../../server/tree.ts"
import {
  type Cell,
  formatLabels,
  holds,
  humanDuration,
  isTerminating,
  NONE,
  orElse,
  pluck,
  type Rows,
  since,
  type Subject,
  UNKNOWN,
  UNSET,
} from "./Printer.ts"

function containerCells(holder: Tree): ReadonlyArray<Cell> {
  const containers = items(specOf(child(holder, "template")), "containers")
  return [pluck(containers, "name").join(","), pluck(containers, "image").join(",")]
}

const wideCells = (spec: Tree): ReadonlyArray<Cell> => [
  ...containerCells(spec),
  formatSelector(child(spec, "selector")) || NONE,
]

const readyOf = ({ spec, status }: Subject): string =>
  `${int(status, "readyReplicas")}/${int(spec, "replicas")}`

const replicaCells = ({ name, spec, status, age }: Subject): ReadonlyArray<Cell> => [
  name,
  int(spec, "replicas"),
  int(status, "replicas"),
  int(status, "readyReplicas"),
  age,
]

/** A kind as `kubectl get -o name` writes it. */
const qualifiedKind = (reference: Tree): string =>
  [text(reference, "kind").toLowerCase(), groupOf(text(reference, "apiVersion"))]
    .filter(Boolean)
    .join(".")

function jobRow({ object, name, spec, status, age, now }: Subject): ReadonlyArray<Cell> {
  const first = (...types: ReadonlyArray<string>): string | undefined =>
    types.find((type) => holds(status, type))
  const state =
    first("Complete", "Failed") ??
    (isTerminating(object)
      ? "Terminating"
      : first("Suspended", "FailureTarget", "SuccessCriteriaMet"))
  const parallelism = int(spec, "parallelism")
  const wanted = orElse(spec["completions"], parallelism > 1 ? `1 of ${parallelism}` : "1")
  const [start, end] = [text(status, "startTime"), text(status, "completionTime")]
  const duration = start && humanDuration((end ? Date.parse(end) : now) - Date.parse(start))
  return [
    name,
    state ?? "Running",
    `${int(status, "succeeded")}/${wanted}`,
    duration,
    age,
    ...wideCells(spec),
  ]
}

const METRIC_SOURCES = ["resource", "containerResource", "pods", "object", "external"]

function metricOf(metric: Tree, observed: Tree | undefined): string {
  const source = METRIC_SOURCES.find((key) => metric[key]) ?? ""
  const target = child(child(metric, source), "target")
  const current = child(child(observed, source), "current")
  const pair = (key: string): string =>
    `${orElse(current[key], UNKNOWN)}/${orElse(target[key], "")}`
  if (source === "pods") return pair("averageValue")
  if (source === "object" || source === "external") {
    return target["averageValue"] ? `${pair("averageValue")} (avg)` : pair("value")
  }
  const percent = (amounts: Tree, standIn: string): string =>
    "averageUtilization" in amounts ? `${int(amounts, "averageUtilization")}%` : standIn
  const usage = target["averageValue"]
    ? pair("averageValue")
    : `${percent(current, UNKNOWN)}/${percent(target, "<auto>")}`
  return `${text(child(metric, source), "name")}: ${usage}`
}

function targetsOf({ object, spec, status }: Subject): string {
  if (object["apiVersion"] === "autoscaling/v1") {
    const current = status["currentCPUUtilizationPercentage"]
    const target = orElse(spec["targetCPUUtilizationPercentage"], "80")
    return `cpu: ${typeof current === "number" ? `${current}%` : UNKNOWN}/${target}%`
  }
  const observed = items(status, "currentMetrics")
  const all = items(spec, "metrics").map((metric, index) => metricOf(metric, observed[index]))
  return (
    (all.slice(0, 2).join(", ") || NONE) + (all.length > 2 ? ` + ${all.length - 2} more...` : "")
  )
}

export const WORKLOAD_ROWS: Rows = {
  deployments: (subject) => {
    const { name, spec, status, age } = subject
    const counts = [int(status, "updatedReplicas"), int(status, "availableReplicas")]
    const selector = formatSelector(child(spec, "selector"))
    return [name, readyOf(subject), ...counts, age, ...containerCells(spec), selector]
  },
  statefulsets: (subject) => [
    subject.name,
    readyOf(subject),
    subject.age,
    ...containerCells(subject.spec),
  ],
  replicasets: (subject) => [...replicaCells(subject), ...wideCells(subject.spec)],
  replicationcontrollers: (subject) => [
    ...replicaCells(subject),
    ...containerCells(subject.spec),
    formatLabels(child(subject.spec, "selector")),
  ],
  daemonsets: ({ name, spec, status, age }) => [
    name,
    int(status, "desiredNumberScheduled"),
    int(status, "currentNumberScheduled"),
    int(status, "numberReady"),
    int(status, "updatedNumberScheduled"),
    int(status, "numberAvailable"),
    formatLabels(recordAt(spec, "template", "spec", "nodeSelector")),
    age,
    ...wideCells(spec),
  ],
  controllerrevisions: ({ object, name, age }) => {
    const owner = items(metaOf(object), "ownerReferences").find((one) => one["controller"])
    const controller = owner ? `${qualifiedKind(owner)}/${text(owner, "name")}` : NONE
    return [name, controller, int(object, "revision"), age]
  },
  podtemplates: ({ object, name }) => [
    name,
    ...containerCells(object),
    formatLabels(recordAt(object, "template", "metadata", "labels")),
  ],
  jobs: jobRow,
  cronjobs: ({ name, spec, status, age, now }) => [
    name,
    text(spec, "schedule"),
    text(spec, "timeZone") || NONE,
    spec["suspend"] ? "True" : "False",
    items(status, "active").length,
    status["lastScheduleTime"] ? since(text(status, "lastScheduleTime"), now) : NONE,
    age,
    ...wideCells(specOf(child(spec, "jobTemplate"))),
  ],
  horizontalpodautoscalers: (subject) => {
    const { name, spec, status, age } = subject
    const target = optional(spec, "scaleTargetRef")
    return [
      name,
      `${text(target, "kind")}/${text(target, "name")}`,
      targetsOf(subject),
      orElse(spec["minReplicas"], UNSET),
      int(spec, "maxReplicas"),
      int(status, "currentReplicas"),
      age,
    ]
  },
  poddisruptionbudgets: ({ name, spec, status, age }) => [
    name,
    orElse(spec["minAvailable"], "N/A"),
    orElse(spec["maxUnavailable"], "N/A"),
    int(status, "disruptionsAllowed"),
    age,
  ],
}
