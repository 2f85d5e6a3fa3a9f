import { jsonEquals } from "#core"
import { forbidden } from "../../rest/ApiError.ts"
import type { Call, KindRules } from "../../rest/Call.ts"
import { nanosOf } from "../../shape/quantity.ts"
import {
  child,
  ensure,
  int,
  items,
  metaOf,
  optional,
  put,
  specOf,
  text,
  type Tree,
} from "../../tree.ts"
import type { Problems } from "../../validation/Problems.ts"
import { differsIn, fill, keepsMetadata, specChanged } from "../common.ts"
import { containersOf, defaultPodSpec } from "./defaults.ts"
import { validatePodSpec, validateTemplate } from "./validateSpec.ts"

const PRIORITY_CLASS = "PriorityClass.scheduling.k8s.io"
const NODE_TAINTS = ["node.kubernetes.io/not-ready", "node.kubernetes.io/unreachable"]

function defaults(pod: Tree): void {
  defaultPodSpec(pod)
  const spec = ensure(pod, "spec")
  fill(spec, { enableServiceLinks: true })
  if (int(spec, "terminationGracePeriodSeconds") < 0) spec["terminationGracePeriodSeconds"] = 1
  for (const container of containersOf(spec)) {
    const resources = ensure(container, "resources")
    if (resources["limits"]) fill(ensure(resources, "requests"), child(resources, "limits"))
    for (const port of spec["hostNetwork"] ? items(container, "ports") : []) {
      put(port, "hostPort", port["hostPort"] ?? (port["containerPort"] || undefined))
    }
  }
  const status = child(pod, "status")
  const [first] = items(status, "podIPs")
  if (status["podIP"] && status["podIP"] !== first?.["ip"])
    status["podIPs"] = [{ ip: status["podIP"] }]
  else if (first) status["podIP"] = first["ip"]
}

function tolerateNodeTrouble(spec: Tree): void {
  const given = items(spec, "tolerations")
  const covers = (key: string) => (one: Tree) =>
    (one["key"] ?? key) === key && (one["effect"] ?? "NoExecute") === "NoExecute"
  const added = NODE_TAINTS.filter((key) => !given.some(covers(key))).map((key) => ({
    key,
    operator: "Exists",
    effect: "NoExecute",
    tolerationSeconds: 300,
  }))
  spec["tolerations"] = [...given, ...added]
}

function resolvePriority(pod: Tree, { server: { store }, resource }: Call): void {
  const spec = specOf(pod)
  const refuse = (why: string): never => {
    throw forbidden(resource, text(metaOf(pod), "name") || text(metaOf(pod), "generateName"), why)
  }
  const name = text(spec, "priorityClassName")
  const found = name
    ? (store.get(PRIORITY_CLASS, "", name) ??
      refuse(`no PriorityClass with name ${name} was found`))
    : store.list(PRIORITY_CLASS).find((one) => one["globalDefault"])
  const resolved = {
    priority: int(found, "value"),
    preemptionPolicy: found?.["preemptionPolicy"] ?? "PreemptLowerPriority",
  }
  for (const [key, value] of Object.entries(resolved)) {
    if ((spec[key] ?? value) === value) continue
    refuse(
      `${key} must not be provided in pod spec; priority admission controller computed ${JSON.stringify(value)} from the given PriorityClass name`,
    )
  }
  Object.assign(spec, resolved, found && { priorityClassName: metaOf(found)["name"] })
  const runtime = text(spec, "runtimeClassName")
  if (runtime && !store.get("RuntimeClass.node.k8s.io", "", runtime)) {
    refuse(`pod rejected: RuntimeClass "${runtime}" not found`)
  }
}

function qualityOfService(spec: Tree): string {
  const amounts = containersOf(spec).flatMap((container) =>
    ["cpu", "memory"].map((name) =>
      ["requests", "limits"].map((list) =>
        nanosOf(child(child(container, "resources"), list)[name]),
      ),
    ),
  )
  if (amounts.every(([request, limit]) => !request && !limit)) return "BestEffort"
  return amounts.every(([request, limit]) => limit && request === limit)
    ? "Guaranteed"
    : "Burstable"
}

function initialStatus(spec: Tree, now: string): Tree {
  const gated = {
    type: "PodScheduled",
    status: "False",
    lastProbeTime: null,
    lastTransitionTime: now,
    reason: "SchedulingGated",
    message: "Scheduling is blocked due to non-empty scheduling gates",
  }
  const conditions = spec["schedulingGates"] ? { conditions: [gated] } : {}
  return { phase: "Pending", ...conditions, qosClass: qualityOfService(spec) }
}

/** The spec without what an update may change. */
function fixedPart(spec: Tree, gated: boolean): Tree {
  const withoutImages = (list: string): unknown =>
    items(spec, list).map((one) => ({ ...one, image: "" }))
  return {
    ...spec,
    containers: withoutImages("containers"),
    initContainers: withoutImages("initContainers"),
    activeDeadlineSeconds: 0,
    tolerations: 0,
    schedulingGates: 0,
    ...(gated && { nodeSelector: 0, affinity: 0 }),
  }
}

function validateUpdate(problems: Problems, spec: Tree, old: Tree): void {
  for (const list of ["containers", "initContainers"]) {
    if (items(spec, list).length === items(old, list).length) continue
    return problems.forbidden(`spec.${list}`, "pod updates may not add or remove containers")
  }
  const [deadline, oldDeadline] = [spec, old].map((one) => int(one, "activeDeadlineSeconds"))
  if (oldDeadline && (!deadline || deadline > oldDeadline)) {
    problems.invalid(
      "spec.activeDeadlineSeconds",
      deadline,
      "must be less than or equal to previous value",
    )
    if (deadline) return
  }
  const timeless = (one: Tree): Tree => ({ ...one, tolerationSeconds: 0 })
  const kept = items(spec, "tolerations").map(timeless)
  if (
    !items(old, "tolerations").every((one) =>
      kept.some((other) => jsonEquals(other, timeless(one))),
    )
  ) {
    problems.forbidden(
      "spec.tolerations",
      "existing toleration can not be modified except its tolerationSeconds",
    )
  }
  items(spec, "schedulingGates").forEach(({ name }, index) => {
    if (items(old, "schedulingGates").some((gate) => gate["name"] === name)) return
    problems.forbidden(`spec.schedulingGates[${index}].name`, "only deletion is allowed")
  })
  const gated = old["schedulingGates"] !== undefined
  if (jsonEquals(fixedPart(spec, gated), fixedPart(old, gated))) return
  problems.forbidden(
    "spec",
    "pod updates may not change fields other than `spec.containers[*].image`,`spec.initContainers[*].image`,`spec.activeDeadlineSeconds`,`spec.tolerations` (only additions to existing tolerations),`spec.terminationGracePeriodSeconds` (allow it to be set to 1 if it was previously negative)",
  )
}

const TEXT_FIELDS = [
  "spec.nodeName",
  "spec.restartPolicy",
  "spec.schedulerName",
  "spec.serviceAccountName",
  "status.phase",
  "status.podIP",
  "status.nominatedNodeName",
]

export const podRules: KindRules = {
  defaults,
  admit: (pod, old, call) => {
    const spec = ensure(pod, "spec")
    if (!old) resolvePriority(pod, call)
    else
      fill(spec, {
        priority: specOf(old)["priority"],
        preemptionPolicy: specOf(old)["preemptionPolicy"],
      })
    tolerateNodeTrouble(spec)
  },
  prepare: (pod, old, { server }) => {
    if (!old) pod["status"] = initialStatus(specOf(pod), server.timestamp())
  },
  validate: (problems, pod, old) => {
    validatePodSpec(problems, "spec", specOf(pod))
    if (old) validateUpdate(problems, specOf(pod), specOf(old))
  },
  prepareStatus: (pod, old) => {
    keepsMetadata("ownerReferences", "deletionTimestamp")(pod, old)
    fill(ensure(pod, "status"), { qosClass: child(old, "status")["qosClass"] })
  },
  validateStatus: (problems, pod, old) =>
    problems.immutable(
      "status.qosClass",
      child(pod, "status")["qosClass"],
      child(old, "status")["qosClass"],
    ),
  isNewGeneration: specChanged,
  ignored: { status: ["spec", "metadata.deletionTimestamp", "metadata.ownerReferences"] },
  selectable: {
    ...Object.fromEntries(TEXT_FIELDS.map((field) => [field, ""])),
    "spec.hostNetwork": "false",
  },
  returnsDeleted: true,
  gracePeriod: (pod, requested) => {
    const { phase } = child(pod, "status")
    if (!specOf(pod)["nodeName"] || phase === "Failed" || phase === "Succeeded") return 0
    return requested ?? int(specOf(pod), "terminationGracePeriodSeconds")
  },
}

export const podTemplateRules: KindRules = {
  defaults: (object) => defaultPodSpec(optional(object, "template") ?? {}),
  validate: (problems, object) => validateTemplate(problems, "template", child(object, "template")),
  isNewGeneration: differsIn("template"),
  returnsDeleted: true,
}
