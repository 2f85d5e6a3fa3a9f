import { jsonEquals } from "#core"
import type { Check, KindRules, ScalePaths } from "../rest/Call.ts"
import { formatSelector, selects } from "../store/selectors.ts"
import {
  child,
  ensure,
  int,
  isEmpty,
  items,
  metaOf,
  optional,
  specOf,
  text,
  type Tree,
} from "../tree.ts"
import { validateSelector } from "../validation/metadata.ts"
import { dnsLabel } from "../validation/names.ts"
import type { Problems } from "../validation/Problems.ts"
import { fill, keepsMetadata, specChanged } from "./common.ts"
import { defaultTemplateOf } from "./pod/defaults.ts"
import { validateTemplate } from "./pod/validateSpec.ts"
import { claimRules, validateClaimSpec } from "./storage.ts"

const scale: ScalePaths = {
  wanted: ["spec", "replicas"],
  actual: ["status", "replicas"],
  selector: (object) => formatSelector(child(specOf(object), "selector")),
}

export const labelsOf = (object: Tree): Tree => child(metaOf(object), "labels")

/** The checks that all kinds which keep pods running share. */
function validateWorkload(
  problems: Problems,
  spec: Tree,
  kind: string,
  template = child(spec, "template"),
): void {
  const selector = optional(spec, "selector")
  for (const key of ["replicas", "minReadySeconds"]) problems.nonNegative(`spec.${key}`, spec[key])
  const before = problems.all.length
  if (selector) validateSelector(problems, "spec.selector", selector)
  const isMalformed = problems.all.length > before
  if (!selector && kind !== "DaemonSet") problems.required("spec.selector")
  if (selector && isEmpty(selector)) {
    problems.invalid(
      "spec.selector",
      selector,
      `empty selector is invalid for ${kind.toLowerCase()}`,
    )
  }
  if (isMalformed && kind !== "DaemonSet")
    return problems.invalid("spec.selector", selector, "invalid label selector")
  if (!isMalformed && (!selector || !selects(selector, labelsOf(template)))) {
    problems.invalid(
      "spec.template.metadata.labels",
      labelsOf(template),
      "`selector` does not match template `labels`",
    )
  }
  validateTemplate(problems, "spec.template", template)
  problems.oneOf("spec.template.spec.restartPolicy", specOf(template)["restartPolicy"], ["Always"])
  if (specOf(template)["activeDeadlineSeconds"] !== undefined) {
    const detail = `activeDeadlineSeconds in ${kind === "Deployment" ? "ReplicaSet" : kind} is not Supported`
    problems.forbidden("spec.template.spec.activeDeadlineSeconds", detail)
  }
}

function keepSelector(problems: Problems, spec: Tree, old: Tree | undefined): void {
  if (old) problems.immutable("spec.selector", spec["selector"], specOf(old)["selector"])
}

/** Checks a count or percentage, and gives its number. */
export function validateAmount(
  problems: Problems,
  path: string,
  amount: unknown,
  capped: boolean,
): number {
  if (typeof amount !== "string") {
    problems.nonNegative(path, amount)
    return Number(amount ?? 0)
  }
  if (!/^\d+%$/.test(amount)) {
    problems.invalid(
      path,
      amount,
      "a valid percent string must be a numeric string followed by an ending '%'",
    )
    return Number(amount) || 0
  }
  const percent = Number.parseInt(amount, 10)
  if (capped && percent > 100) problems.invalid(path, amount, "must not be greater than 100%")
  return percent
}

/** Each count is at least zero, and at most the count that it is mapped to. */
const validateCounts =
  (bounds: Readonly<Record<string, ReadonlyArray<string>>>): Check =>
  (problems, object, old) => {
    const status = child(object, "status")
    for (const key in status) problems.nonNegative(`status.${key}`, status[key])
    for (const [key, limits] of Object.entries(bounds)) {
      for (const limit of limits.filter((one) => int(status, key) > int(status, one))) {
        problems.invalid(
          `status.${key}`,
          int(status, key),
          `cannot be greater than status.${limit}`,
        )
      }
    }
    if (int(status, "collisionCount") < int(child(old, "status"), "collisionCount")) {
      problems.invalid(
        "status.collisionCount",
        int(status, "collisionCount"),
        "cannot be decremented",
      )
    }
  }

const READINESS = { readyReplicas: ["replicas"], availableReplicas: ["replicas", "readyReplicas"] }

function validateDeploymentStrategy(problems: Problems, strategy: Tree): void {
  const [rolling, path] = [optional(strategy, "rollingUpdate"), "spec.strategy.rollingUpdate"]
  if (strategy["type"] === "RollingUpdate") {
    const unavailable = validateAmount(
      problems,
      `${path}.maxUnavailable`,
      rolling?.["maxUnavailable"],
      true,
    )
    const surge = validateAmount(problems, `${path}.maxSurge`, rolling?.["maxSurge"], false)
    if (unavailable === 0 && surge === 0) {
      problems.invalid(`${path}.maxUnavailable`, unavailable, "may not be 0 when `maxSurge` is 0")
    }
  } else if (strategy["type"] === "Recreate" && rolling) {
    problems.forbidden(path, "may not be specified when strategy `type` is 'Recreate'")
  }
  problems.oneOf("spec.strategy", strategy["type"], ["Recreate", "RollingUpdate"])
}

function defaultStrategy(strategy: Tree, rolling: Tree): void {
  fill(strategy, { type: "RollingUpdate" })
  if (strategy["type"] === "RollingUpdate") fill(ensure(strategy, "rollingUpdate"), rolling)
}

export const deploymentRules: KindRules = {
  defaults: (object) => {
    const spec = ensure(object, "spec")
    fill(spec, { replicas: 1, revisionHistoryLimit: 10, progressDeadlineSeconds: 600 })
    defaultStrategy(ensure(spec, "strategy"), { maxUnavailable: "25%", maxSurge: "25%" })
    defaultTemplateOf(object)
  },
  validate: (problems, object, old) => {
    const spec = specOf(object)
    validateWorkload(problems, spec, "Deployment")
    validateDeploymentStrategy(problems, child(spec, "strategy"))
    problems.nonNegative("spec.revisionHistoryLimit", spec["revisionHistoryLimit"])
    const deadline = int(spec, "progressDeadlineSeconds")
    if (deadline <= int(spec, "minReadySeconds")) {
      problems.invalid(
        "spec.progressDeadlineSeconds",
        deadline,
        "must be greater than minReadySeconds",
      )
    }
    keepSelector(problems, spec, old)
  },
  prepareStatus: keepsMetadata("labels"),
  validateStatus: validateCounts({ ...READINESS, updatedReplicas: ["replicas"] }),
  isNewGeneration: (object, old) =>
    specChanged(object, old) ||
    !jsonEquals(metaOf(object)["annotations"], metaOf(old)["annotations"]),
  ignored: { status: ["spec", "metadata.labels"] },
  scale,
}

export const replicaSetRules: KindRules = {
  defaults: (object) => {
    fill(ensure(object, "spec"), { replicas: 1 })
    defaultTemplateOf(object)
  },
  validate: (problems, object, old) => {
    validateWorkload(problems, specOf(object), "ReplicaSet")
    keepSelector(problems, specOf(object), old)
  },
  validateStatus: validateCounts({ ...READINESS, fullyLabeledReplicas: ["replicas"] }),
  isNewGeneration: specChanged,
  selectable: { "status.replicas": "0" },
  scale,
}

const TEMPLATE_GENERATION = "deprecated.daemonset.template.generation"

const templateGenerationOf = (object: Tree): number =>
  Number(child(metaOf(object), "annotations")[TEMPLATE_GENERATION]) || 0

function setTemplateGeneration(object: Tree, generation: number): void {
  ensure(ensure(object, "metadata"), "annotations")[TEMPLATE_GENERATION] = String(generation)
}

function validateDaemonSetStrategy(problems: Problems, strategy: Tree): void {
  const [rolling, path] = [child(strategy, "rollingUpdate"), "spec.updateStrategy.rollingUpdate"]
  problems.oneOf("spec.updateStrategy", strategy["type"], ["RollingUpdate", "OnDelete"])
  if (strategy["type"] !== "RollingUpdate") return
  const unavailable = validateAmount(
    problems,
    `${path}.maxUnavailable`,
    rolling["maxUnavailable"],
    true,
  )
  const surge = validateAmount(problems, `${path}.maxSurge`, rolling["maxSurge"], true)
  if (unavailable && surge)
    problems.invalid(`${path}.maxSurge`, surge, "may not be set when maxUnavailable is non-zero")
  if (!unavailable && !surge)
    problems.required(`${path}.maxUnavailable`, "cannot be 0 when maxSurge is 0")
}

export const daemonSetRules: KindRules = {
  defaults: (object) => {
    const spec = ensure(object, "spec")
    fill(spec, { revisionHistoryLimit: 10 })
    defaultStrategy(ensure(spec, "updateStrategy"), { maxUnavailable: 1, maxSurge: 0 })
    fill(optional(child(spec, "updateStrategy"), "rollingUpdate"), {
      maxUnavailable: 0,
      maxSurge: 0,
    })
    defaultTemplateOf(object)
    setTemplateGeneration(object, templateGenerationOf(object))
  },
  prepare: (object, old) => {
    if (!old) return setTemplateGeneration(object, Math.max(1, templateGenerationOf(object)))
    const isSame = jsonEquals(specOf(object)["template"], specOf(old)["template"])
    setTemplateGeneration(object, templateGenerationOf(old) + (isSame ? 0 : 1))
  },
  validate: (problems, object, old) => {
    const spec = specOf(object)
    validateWorkload(problems, spec, "DaemonSet")
    validateDaemonSetStrategy(problems, child(spec, "updateStrategy"))
    problems.nonNegative("spec.revisionHistoryLimit", spec["revisionHistoryLimit"])
    keepSelector(problems, spec, old)
  },
  prepareStatus: (object, old) => setTemplateGeneration(object, templateGenerationOf(old)),
  validateStatus: validateCounts({}),
  isNewGeneration: specChanged,
}

const STATEFUL_MUTABLE = [
  "replicas",
  "ordinals",
  "template",
  "updateStrategy",
  "revisionHistoryLimit",
  "persistentVolumeClaimRetentionPolicy",
  "minReadySeconds",
]

function validateStatefulStrategy(problems: Problems, strategy: Tree): void {
  const { type, rollingUpdate } = strategy
  if (type === "RollingUpdate") {
    problems.nonNegative(
      "spec.updateStrategy.rollingUpdate.partition",
      child(strategy, "rollingUpdate")["partition"],
    )
  } else if (type !== "OnDelete") {
    problems.invalid("spec.updateStrategy", strategy, "must be 'RollingUpdate' or 'OnDelete'")
  } else if (rollingUpdate) {
    problems.invalid(
      "spec.updateStrategy.rollingUpdate",
      rollingUpdate,
      "only allowed for updateStrategy 'RollingUpdate'",
    )
  }
}

/** The template with a volume for each claim, as its pods will have. */
function withClaimVolumes(spec: Tree): Tree {
  const template = child(spec, "template")
  const claimed = items(spec, "volumeClaimTemplates").map((claim) => text(metaOf(claim), "name"))
  const volumes = [
    ...[...new Set(claimed)].map((name) => ({ name, persistentVolumeClaim: { claimName: name } })),
    ...items(specOf(template), "volumes").filter(
      (volume) => !claimed.includes(text(volume, "name")),
    ),
  ]
  return { ...template, spec: { ...specOf(template), volumes } }
}

export const statefulSetRules: KindRules = {
  name: dnsLabel,
  defaults: (object) => {
    const spec = ensure(object, "spec")
    fill(spec, { podManagementPolicy: "OrderedReady", replicas: 1, revisionHistoryLimit: 10 })
    const strategy = ensure(spec, "updateStrategy")
    if (!strategy["type"]) defaultStrategy(strategy, {})
    fill(optional(strategy, "rollingUpdate"), { partition: 0 })
    fill(ensure(spec, "persistentVolumeClaimRetentionPolicy"), {
      whenDeleted: "Retain",
      whenScaled: "Retain",
    })
    defaultTemplateOf(object)
    for (const claim of items(spec, "volumeClaimTemplates")) {
      claimRules.defaults?.(
        Object.assign(claim, { kind: "PersistentVolumeClaim", apiVersion: "v1" }),
      )
    }
  },
  // The field is behind a feature gate that is off.
  prepare: (object) => {
    delete optional(child(specOf(object), "updateStrategy"), "rollingUpdate")?.["maxUnavailable"]
  },
  validate: (problems, object, old) => {
    const spec = specOf(object)
    const policy = spec["podManagementPolicy"]
    if (policy !== "OrderedReady" && policy !== "Parallel") {
      problems.invalid("spec.podManagementPolicy", policy, "must be 'OrderedReady' or 'Parallel'")
    }
    validateStatefulStrategy(problems, child(spec, "updateStrategy"))
    for (const [key, value] of Object.entries(
      child(spec, "persistentVolumeClaimRetentionPolicy"),
    )) {
      problems.oneOf(`spec.persistentVolumeClaimRetentionPolicy.${key}`, value, [
        "Retain",
        "Delete",
      ])
    }
    validateWorkload(problems, spec, "StatefulSet", withClaimVolumes(spec))
    if (!old) {
      if (spec["serviceName"])
        problems.check("spec.serviceName", text(spec, "serviceName"), dnsLabel)
      items(spec, "volumeClaimTemplates").forEach((claim, index) =>
        validateClaimSpec(problems, `spec.volumeClaimTemplates[${index}].spec`, specOf(claim)),
      )
      return
    }
    const masked = Object.fromEntries(STATEFUL_MUTABLE.map((key) => [key, 0]))
    if (jsonEquals({ ...spec, ...masked }, { ...specOf(old), ...masked })) return
    problems.forbidden(
      "spec",
      "updates to statefulset spec for fields other than 'replicas', 'ordinals', 'template', 'updateStrategy', 'revisionHistoryLimit', 'persistentVolumeClaimRetentionPolicy' and 'minReadySeconds' are forbidden",
    )
  },
  validateStatus: validateCounts({
    ...READINESS,
    currentReplicas: ["replicas"],
    updatedReplicas: ["replicas"],
  }),
  isNewGeneration: specChanged,
  scale,
}

export const replicationControllerRules: KindRules = {
  defaults: (object) => {
    const spec = ensure(object, "spec")
    const { labels } = metaOf(child(spec, "template"))
    fill(spec, { replicas: 1 })
    if (labels) fill(spec, { selector: labels })
    if (labels) fill(ensure(object, "metadata"), { labels })
    defaultTemplateOf(object)
  },
  validate: (problems, object) => {
    const { selector, ...spec } = specOf(object)
    validateWorkload(
      problems,
      { ...spec, selector: selector && { matchLabels: selector } },
      "ReplicationController",
    )
  },
  isNewGeneration: specChanged,
  orphansByDefault: "",
  selectable: { "status.replicas": "0" },
  scale: {
    ...scale,
    selector: (object) => formatSelector({ matchLabels: specOf(object)["selector"] }),
  },
}
