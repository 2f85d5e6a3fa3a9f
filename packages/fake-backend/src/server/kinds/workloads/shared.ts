import type { Check, ScalePaths } from "../../rest/Call.ts"
import { formatSelector, selects } from "../../store/selectors.ts"
import { child, ensure, int, isEmpty, metaOf, optional, specOf, type Tree } from "../../tree.ts"
import { validateSelector } from "../../validation/metadata.ts"
import type { Problems } from "../../validation/Problems.ts"
import { fill } from "../common.ts"
import { validateTemplate } from "../pod/validateSpec.ts"

export const scale: ScalePaths = {
  wanted: ["spec", "replicas"],
  actual: ["status", "replicas"],
  selector: (object) => formatSelector(child(specOf(object), "selector")),
}

export const labelsOf = (object: Tree): Tree => child(metaOf(object), "labels")

/** The checks that all kinds which keep pods running share. */
export function validateWorkload(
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

export function keepSelector(problems: Problems, spec: Tree, old: Tree | undefined): void {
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
export const validateCounts =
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

export const READINESS = {
  readyReplicas: ["replicas"],
  availableReplicas: ["replicas", "readyReplicas"],
}

export function defaultStrategy(strategy: Tree, rolling: Tree): void {
  fill(strategy, { type: "RollingUpdate" })
  if (strategy["type"] === "RollingUpdate") fill(ensure(strategy, "rollingUpdate"), rolling)
}
