import { forbidden, unclassified } from "../../rest/ApiError.ts"
import type { Call, KindRules } from "../../rest/Call.ts"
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
import type { Field } from "../../validation/Field.ts"
import { pathSegment } from "../../validation/names.ts"
import { checking, differsIn, dropsDisabled, fill, keepsMetadata, specChanged } from "../common.ts"
import {
  adoptAppArmorAnnotations,
  validateAnnotationsUpdate,
  validatePodAnnotations,
  validateProfilesMatch,
} from "./annotations.ts"
import { containersOf, defaultPodSpec } from "./defaults.ts"
import { dropDisabledPodFields } from "./featureGates.ts"
import { defaultPodResources, qualityOfService } from "./resources.ts"
import { resolveLabelKeys } from "./scheduling.ts"
import { validatePodSpec, validateTemplate, withoutPadding } from "./validateSpec.ts"
import { validatePodStatus } from "./validateStatus.ts"
import { validatePodUpdate } from "./validateUpdate.ts"
import { warnOfPodSpec } from "./warnings.ts"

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
  defaultPodResources(spec)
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
  // The real plugin fetches the class with a client, which refuses a name that is not a valid path
  // segment.
  const faults = pathSegment(runtime)
  if (faults.length > 0)
    throw unclassified(`invalid resource name ${JSON.stringify(runtime)}: [${faults.join(" ")}]`)
  if (runtime && !store.get("RuntimeClass.node.k8s.io", "", runtime)) {
    refuse(`pod rejected: RuntimeClass "${runtime}" not found`)
  }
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

function validateAnnotations(pod: Field, old: Tree | undefined): void {
  const annotations = pod.at("metadata").at("annotations")
  validatePodAnnotations(annotations, specOf(pod.tree))
  if (old) validateAnnotationsUpdate(annotations, child(metaOf(old), "annotations"))
  else if (annotations.isSet) validateProfilesMatch(annotations.tree, pod.at("spec"))
}

/** Runs the checks that apply to every write of a Pod's spec, through any subresource. */
function validatePod(pod: Field, old: Tree | undefined): void {
  const spec = pod.at("spec")
  validateAnnotations(pod, old)
  validatePodSpec(spec, text(metaOf(pod.tree), "name"))
  for (const list of ["containers", "initContainers"])
    for (const container of spec.items(list)) container.at("image").check(withoutPadding)
}

const dropDisabledStatus = dropsDisabled(
  "status.extendedResourceClaimStatus",
  ...["container", "initContainer", "ephemeralContainer"].map(
    (sort) => `status.${sort}Statuses.allocatedResourcesStatus`,
  ),
)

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
    dropDisabledPodFields(specOf(pod), old && specOf(old))
    if (old) return
    pod["status"] = initialStatus(specOf(pod), server.timestamp())
    resolveLabelKeys(specOf(pod), child(metaOf(pod), "labels"))
    adoptAppArmorAnnotations(pod)
  },
  validate: checking((pod, old, call) => {
    const spec = pod.at("spec")
    validatePod(pod, old)
    if (old) return validatePodUpdate(spec, specOf(old))
    spec.forbid(["ephemeralContainers"], "cannot be set on create")
    if (spec.has("schedulingGates"))
      spec.forbid(["nodeName"], "cannot be set until all schedulingGates have been cleared")
    warnOfPodSpec(spec, pod.tree, old, call)
  }),
  prepareStatus: (pod, old) => {
    keepsMetadata("ownerReferences", "deletionTimestamp")(pod, old)
    dropDisabledStatus(pod, old)
    const [status, before] = [ensure(pod, "status"), child(old, "status")]
    for (const key of ["qosClass", "observedGeneration"])
      put(status, key, status[key] ?? before[key])
  },
  validateStatus: checking((pod, old) => {
    validateAnnotations(pod, old)
    validatePodStatus(pod.at("status"), old ?? {})
  }),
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
  prepare: (object, old) =>
    dropDisabledPodFields(specOf(child(object, "template")), old && specOf(child(old, "template"))),
  validate: checking((object, old, call) => {
    validateTemplate(object.at("template"))
    warnOfPodSpec(object.at("template").at("spec"), object.tree, old, call)
  }),
  isNewGeneration: differsIn("template"),
  returnsDeleted: true,
}
