import type { Call, Check, ScalePaths } from "../../rest/Call.ts"
import { formatSelector, selects } from "../../store/selectors.ts"
import { child, ensure, int, isEmpty, specOf, type Tree } from "../../tree.ts"
import type { Field } from "../../validation/Field.ts"
import { checkSelector } from "../../validation/metadata.ts"
import { checking, dropsDisabled, fill } from "../common.ts"
import { validateTemplate } from "../pod/validateSpec.ts"
import { warnOfPodSpec } from "../pod/warnings.ts"

export const scale: ScalePaths = {
  wanted: ["spec", "replicas"],
  actual: ["status", "replicas"],
  selector: (object) => formatSelector(child(specOf(object), "selector")),
}

/** The template of a kind that keeps its pods running. */
export function validateRunningTemplate(template: Field, kind: string): void {
  validateTemplate(template)
  template.at("spec").at("restartPolicy").oneOf(["Always"])
  template
    .at("spec")
    .forbid(["activeDeadlineSeconds"], `activeDeadlineSeconds in ${kind} is not Supported`)
}

export function validateSelected(template: Field, selector: Tree | undefined): void {
  const labels = template.at("metadata").at("labels")
  if (!selector || !selects(selector, labels.tree))
    labels.invalid("`selector` does not match template `labels`")
}

/** The checks that the workloads of the `apps` group share. */
export function validateWorkload(spec: Field, kind: string, template = spec.at("template")): void {
  const selector = spec.at("selector")
  spec.nonNegative("replicas", "minReadySeconds")
  const isSound = selector.passes(() => checkSelector(selector))
  if (!selector.isSet && kind !== "DaemonSet") selector.required()
  if (selector.isSet && isEmpty(selector.tree))
    selector.invalid(`empty selector is invalid for ${kind.toLowerCase()}`)
  if (!isSound && kind !== "DaemonSet") return selector.invalid("invalid label selector")
  if (isSound) validateSelected(template, selector.isSet ? selector.tree : undefined)
  validateRunningTemplate(template, kind === "Deployment" ? "ReplicaSet" : kind)
}

/** Runs the checks of a workload's spec, and then warns of its template. */
export const checkingWorkload = (check: (spec: Field, old: Tree | undefined) => void): Check =>
  checking((object: Field, old: Tree | undefined, call: Call) => {
    check(object.at("spec"), old && specOf(old))
    warnOfPodSpec(object.at("spec").at("template").at("spec"), object.tree, old, call)
  })

export function keepSelector(spec: Field, old: Tree | undefined): void {
  if (old) spec.at("selector").immutable(old["selector"])
}

/** Checks a count or a percentage, and returns its number. */
export function validateIntOrPercent(amount: Field, { capped = true } = {}): number {
  if (typeof amount.value !== "string") {
    if (amount.int < 0) amount.invalid("must be greater than or equal to 0")
    return amount.int
  }
  if (!/^\d+%$/.test(amount.text)) {
    amount.invalid("a valid percent string must be a numeric string followed by an ending '%'")
    return Number(amount.text) || 0
  }
  const percent = Number.parseInt(amount.text, 10)
  if (capped && percent > 100) amount.invalid("must not be greater than 100%")
  return percent
}

/**
 * Checks that no count in the status is negative, or greater than the counts that `bounds` lists
 * for it.
 */
export const validateCounts = (bounds: Readonly<Record<string, ReadonlyArray<string>>>): Check =>
  checking((object, old) => {
    const [status, before] = [object.at("status"), child(old, "status")]
    status.nonNegative(
      ...Object.keys(status.tree).filter((key) => typeof status.get(key) === "number"),
    )
    for (const [key, limits] of Object.entries(bounds)) {
      const count = status.at(key)
      for (const limit of limits.filter((one) => count.int > status.at(one).int))
        count.holding(count.int).invalid(`cannot be greater than status.${limit}`)
    }
    const collisions = status.at("collisionCount")
    const isLower = !collisions.isSet || collisions.int < int(before, "collisionCount")
    if (before["collisionCount"] !== undefined && isLower)
      collisions.invalid("cannot be decremented")
  })

export const READINESS = {
  readyReplicas: ["replicas"],
  availableReplicas: ["replicas", "readyReplicas"],
}

export const dropTerminatingCount = dropsDisabled("status.terminatingReplicas")

export function defaultStrategy(strategy: Tree, rolling: Tree): void {
  fill(strategy, { type: "RollingUpdate" })
  if (strategy["type"] === "RollingUpdate") fill(ensure(strategy, "rollingUpdate"), rolling)
}
