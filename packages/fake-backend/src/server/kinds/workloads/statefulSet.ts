import { jsonEquals } from "#core"
import type { KindRules } from "../../rest/Call.ts"
import { child, ensure, items, metaOf, optional, specOf, text, type Tree } from "../../tree.ts"
import { dnsLabel } from "../../validation/names.ts"
import type { Problems } from "../../validation/Problems.ts"
import { fill, specChanged } from "../common.ts"
import { defaultTemplateOf } from "../pod/defaults.ts"
import { claimRules, validateClaimSpec } from "../storage.ts"
import { scale, validateWorkload, validateCounts, READINESS, defaultStrategy } from "./shared.ts"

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
