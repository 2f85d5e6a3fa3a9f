import { recordAt } from "#core"
import { formatSelector } from "../../server/store/selectors.ts"
import { child, int, items, metaOf, optional, text, type Tree } from "../../server/tree.ts"
import {
  type Cell,
  conditionIn,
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

const sizeOf = (object: Tree, key: string): number => Object.keys(child(object, key)).length

/** Prints an Event of `v1` or of `events.k8s.io`, which name some fields differently. */
function eventRow({ object, name, now }: Subject): ReadonlyArray<Cell> {
  const either = (core: string, events: string): string => (core in object ? core : events)
  const about = child(object, either("involvedObject", "regarding"))
  const source = child(object, either("source", "deprecatedSource"))
  const series = optional(object, "series")
  const first =
    text(object, either("firstTimestamp", "deprecatedFirstTimestamp")) || text(object, "eventTime")
  const last = series
    ? text(series, "lastObservedTime")
    : text(object, either("lastTimestamp", "deprecatedLastTimestamp")) || first
  const reporter = [
    text(source, "component") || text(object, either("reportingComponent", "reportingController")),
    text(source, "host") || text(object, "reportingInstance"),
  ]
  return [
    since(last, now),
    text(object, "type"),
    text(object, "reason"),
    text(about, "kind").toLowerCase() + (about["name"] ? `/${text(about, "name")}` : ""),
    text(about, "fieldPath"),
    reporter[1] ? reporter.join(", ") : (reporter[0] ?? ""),
    text(object, either("message", "note")).trim(),
    since(first, now),
    series ? int(series, "count") : int(object, either("count", "deprecatedCount")) || 1,
    name,
  ]
}

function nodeRow({ object, name, spec, status, age }: Subject): ReadonlyArray<Cell> {
  const ready = conditionIn(status, "Ready")
  const state = !ready ? "Unknown" : ready["status"] === "True" ? "Ready" : "NotReady"
  const labels = child(metaOf(object), "labels")
  const roles = Object.keys(labels).map((key) =>
    key === "kubernetes.io/role"
      ? text(labels, key)
      : /^node-role\.kubernetes\.io\/(.+)/.exec(key)?.[1],
  )
  const address = (type: string): string =>
    text(
      items(status, "addresses").find((one) => one["type"] === type),
      "address",
    ) || NONE
  const info = child(status, "nodeInfo")
  return [
    name,
    spec["unschedulable"] ? `${state},SchedulingDisabled` : state,
    [...new Set(roles.flatMap((role) => role || []))].sort().join(",") || NONE,
    age,
    text(info, "kubeletVersion"),
    address("InternalIP"),
    address("ExternalIP"),
    ...["osImage", "kernelVersion", "containerRuntimeVersion"].map(
      (key) => text(info, key) || UNKNOWN,
    ),
  ]
}

function bindingRow({ object, name, age }: Subject): ReadonlyArray<Cell> {
  const role = child(object, "roleRef")
  const of = (kind: string): ReadonlyArray<Tree> =>
    items(object, "subjects").filter((one) => one["kind"] === kind)
  return [
    name,
    `${text(role, "kind")}/${text(role, "name")}`,
    age,
    pluck(of("User"), "name").join(", "),
    pluck(of("Group"), "name").join(", "),
    of("ServiceAccount")
      .map((one) => `${text(one, "namespace")}/${text(one, "name")}`)
      .join(", "),
  ]
}

function quotaRow({ name, status, age }: Subject): ReadonlyArray<Cell> {
  const [hard, used] = [child(status, "hard"), child(status, "used")]
  const usage = (ofLimits: boolean): string =>
    Object.keys(hard)
      .filter((resource) => resource.startsWith("limits.") === ofLimits)
      .sort()
      .map((resource) => `${resource}: ${orElse(used[resource], "0")}/${text(hard, resource)}`)
      .join(", ")
  return [name, usage(false), usage(true), age]
}

function signingRow({ name, spec, status, age }: Subject): ReadonlyArray<Cell> {
  const has = (type: string): boolean => conditionIn(status, type) !== undefined
  const states = [
    ["Denied", "Approved"].find(has) ?? "Pending",
    has("Failed") && "Failed",
    status["certificate"] && "Issued",
  ]
  const seconds = int(spec, "expirationSeconds")
  return [
    name,
    age,
    text(spec, "signerName") || NONE,
    text(spec, "username"),
    seconds ? humanDuration(seconds * 1000) : NONE,
    states.filter((state) => typeof state === "string").join(","),
  ]
}

function apiServiceRow({ name, spec, status, age }: Subject): ReadonlyArray<Cell> {
  const service = optional(spec, "service")
  const available = conditionIn(status, "Available")
  const [state, reason] = [text(available, "status") || "Unknown", text(available, "reason")]
  return [
    name,
    service ? `${text(service, "namespace")}/${text(service, "name")}` : "Local",
    state === "True" || !reason ? state : `${state} (${reason})`,
    age,
  ]
}

function policyBindingRow({ name, spec, age }: Subject): ReadonlyArray<Cell> {
  const reference = child(spec, "paramRef")
  const byName =
    reference["name"] && `${text(reference, "namespace") || "*"}/${text(reference, "name")}`
  const selector = optional(reference, "selector")
  return [
    name,
    text(spec, "policyName"),
    orElse(byName, selector ? formatSelector(selector) : UNSET),
    age,
  ]
}

function claimRow({ object, name, status, age }: Subject): ReadonlyArray<Cell> {
  const states = [
    isTerminating(object) ? "deleted" : status["allocation"] ? "" : "pending",
    status["allocation"] ? "allocated" : "",
    status["allocation"] && status["reservedFor"] ? "reserved" : "",
  ]
  return [name, states.filter(Boolean).join(","), age]
}

const webhooksRow: Rows[string] = ({ object, name, age }) => [
  name,
  items(object, "webhooks").length,
  age,
]
const ageRow: Rows[string] = ({ name, age }) => [name, age]

export const CLUSTER_ROWS: Rows = {
  namespaces: ({ name, status, age }) => [name, text(status, "phase"), age],
  configmaps: ({ object, name, age }) => [
    name,
    sizeOf(object, "data") + sizeOf(object, "binaryData"),
    age,
  ],
  secrets: ({ object, name, age }) => [name, text(object, "type"), sizeOf(object, "data"), age],
  serviceaccounts: ({ object, name, age }) => [name, items(object, "secrets").length, age],
  events: eventRow,
  nodes: nodeRow,
  resourcequotas: quotaRow,
  rolebindings: bindingRow,
  clusterrolebindings: bindingRow,
  certificatesigningrequests: signingRow,
  apiservices: apiServiceRow,
  leases: ({ name, spec, age }) => [name, text(spec, "holderIdentity"), age],
  runtimeclasses: ({ object, name, age }) => [name, text(object, "handler"), age],
  priorityclasses: ({ object, name, age }) => [
    name,
    int(object, "value"),
    object["globalDefault"] === true,
    age,
    text(object, "preemptionPolicy"),
  ],
  mutatingwebhookconfigurations: webhooksRow,
  validatingwebhookconfigurations: webhooksRow,
  validatingadmissionpolicies: ({ name, spec, age }) => {
    const kind = optional(spec, "paramKind")
    const parameters = kind ? `${text(kind, "apiVersion")}/${text(kind, "kind")}` : UNSET
    return [name, items(spec, "validations").length, parameters, age]
  },
  validatingadmissionpolicybindings: policyBindingRow,
  deviceclasses: ageRow,
  resourceclaimtemplates: ageRow,
  resourceclaims: claimRow,
  resourceslices: ({ name, spec, age }) => [
    name,
    text(spec, "nodeName"),
    text(spec, "driver"),
    text(child(spec, "pool"), "name"),
    age,
  ],
  flowschemas: ({ name, spec, status, age }) => [
    name,
    text(child(spec, "priorityLevelConfiguration"), "name"),
    int(spec, "matchingPrecedence"),
    text(child(spec, "distinguisherMethod"), "type") || NONE,
    age,
    text(conditionIn(status, "Dangling"), "status") || "?",
  ],
  prioritylevelconfigurations: ({ name, spec, age }) => {
    const queuing = recordAt(spec, "limited", "limitResponse", "queuing")
    const numbers = [
      child(spec, "limited")["nominalConcurrencyShares"],
      queuing["queues"],
      queuing["handSize"],
      queuing["queueLengthLimit"],
    ]
    return [
      name,
      text(spec, "type"),
      ...numbers.map((one) => (typeof one === "number" ? one : NONE)),
      age,
    ]
  },
}
