import { jsonEquals } from "#core"
import type { KindRules } from "../../rest/Call.ts"
import { child, ensure, items, metaOf, optional, specOf, text, type Tree } from "../../tree.ts"
import type { Field } from "../../validation/Field.ts"
import { dnsLabel } from "../../validation/names.ts"
import { dropsDisabled, fill, specChanged } from "../common.ts"
import { defaultTemplateOf } from "../pod/defaults.ts"
import { dropDisabledTemplateFields } from "../pod/featureGates.ts"
import { claimRules, validateClaimSpec } from "../storage/claim.ts"
import {
  checkingWorkload,
  defaultStrategy,
  READINESS,
  scale,
  validateCounts,
  validateWorkload,
} from "./shared.ts"

const STATEFUL_MUTABLE = [
  "replicas",
  "ordinals",
  "template",
  "updateStrategy",
  "revisionHistoryLimit",
  "persistentVolumeClaimRetentionPolicy",
  "minReadySeconds",
]

function validateStrategy(strategy: Field): void {
  if (strategy.get("type") === "RollingUpdate")
    strategy.at("rollingUpdate").nonNegative("partition")
  else if (strategy.get("type") !== "OnDelete")
    strategy.invalid("must be 'RollingUpdate' or 'OnDelete'")
  else strategy.given("rollingUpdate")?.invalid("only allowed for updateStrategy 'RollingUpdate'")
}

/**
 * Returns the template as validation sees it, with a volume for each claim and without `hostname`
 * and `subdomain`.
 */
function asItsPods(spec: Tree): Tree {
  const template = child(spec, "template")
  const claimed = items(spec, "volumeClaimTemplates").map((claim) => text(metaOf(claim), "name"))
  const volumes = [
    ...[...new Set(claimed)].map((name) => ({ name, persistentVolumeClaim: { claimName: name } })),
    ...items(specOf(template), "volumes").filter(
      (volume) => !claimed.includes(text(volume, "name")),
    ),
  ]
  const podSpec = { ...specOf(template), volumes, hostname: undefined, subdomain: undefined }
  return { ...template, spec: podSpec }
}

function validateSpec(spec: Field, old: Tree | undefined): void {
  const policy = spec.at("podManagementPolicy")
  if (policy.value !== "OrderedReady" && policy.value !== "Parallel")
    policy.invalid("must be 'OrderedReady' or 'Parallel'")
  validateStrategy(spec.at("updateStrategy"))
  for (const key of ["whenDeleted", "whenScaled"])
    spec.at("persistentVolumeClaimRetentionPolicy").at(key).oneOf(["Retain", "Delete"])
  spec.at("ordinals").nonNegative("start")
  validateWorkload(spec, "StatefulSet", spec.at("template").holding(asItsPods(spec.tree)))
  if (!old) {
    spec.filled("serviceName")?.check(dnsLabel)
    for (const claim of spec.items("volumeClaimTemplates")) validateClaimSpec(claim.at("spec"))
    return
  }
  const masked = Object.fromEntries(STATEFUL_MUTABLE.map((key) => [key, 0]))
  if (jsonEquals({ ...spec.tree, ...masked }, { ...old, ...masked })) return
  spec.forbidden(
    "updates to statefulset spec for fields other than 'replicas', 'ordinals', 'template', 'updateStrategy', 'revisionHistoryLimit', 'persistentVolumeClaimRetentionPolicy' and 'minReadySeconds' are forbidden",
  )
}

const dropDisabledFields = dropsDisabled("spec.updateStrategy.rollingUpdate.maxUnavailable")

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
  prepare: (object, old) => {
    dropDisabledFields(object, old)
    dropDisabledTemplateFields(object, old)
  },
  validate: checkingWorkload(validateSpec),
  validateStatus: validateCounts({
    ...READINESS,
    currentReplicas: ["replicas"],
    updatedReplicas: ["replicas"],
  }),
  isNewGeneration: specChanged,
  scale,
}
