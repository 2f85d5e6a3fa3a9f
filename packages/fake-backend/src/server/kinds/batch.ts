import { jsonEquals } from "#core"
import type { KindRules } from "../rest/Call.ts"
import { selects } from "../store/selectors.ts"
import {
  child,
  ensure,
  int,
  items,
  metaOf,
  optional,
  specOf,
  text,
  type Tree,
  withMeta,
} from "../tree.ts"
import { validateSelector } from "../validation/metadata.ts"
import type { Problems } from "../validation/Problems.ts"
import { fill, specChanged } from "./common.ts"
import { scheduleFault } from "./cronSchedule.ts"
import { defaultTemplateOf } from "./pod/defaults.ts"
import { validateTemplate } from "./pod/validateSpec.ts"
import { labelsOf } from "./workloads/shared.ts"

const PREFIX = "batch.kubernetes.io/"
const COUNTS = [
  "parallelism",
  "completions",
  "activeDeadlineSeconds",
  "backoffLimit",
  "ttlSecondsAfterFinished",
  "backoffLimitPerIndex",
  "maxFailedIndexes",
]
const FIXED = [
  "selector",
  "completionMode",
  "podFailurePolicy",
  "backoffLimitPerIndex",
  "managedBy",
  "successPolicy",
]

const templateOf = (job: Tree): Tree => child(specOf(job), "template")

/** The two share one map, so labels generated for the template show on the Job as well. */
function inheritLabels(job: Tree): void {
  const { labels } = metaOf(templateOf(job))
  if (labels) fill(ensure(job, "metadata"), { labels })
}

function defaultJob(job: Tree): void {
  const spec = ensure(job, "spec")
  if (spec["parallelism"] === undefined) fill(spec, { completions: 1, parallelism: 1 })
  fill(spec, {
    backoffLimit: spec["backoffLimitPerIndex"] === undefined ? 6 : 2 ** 31 - 1,
    completionMode: "NonIndexed",
    suspend: false,
    manualSelector: false,
    podReplacementPolicy: spec["podFailurePolicy"] ? "Failed" : "TerminatingOrFailed",
  })
  for (const rule of items(child(spec, "podFailurePolicy"), "rules")) {
    for (const pattern of items(rule, "onPodConditions")) pattern["status"] ||= "True"
  }
  inheritLabels(job)
  defaultTemplateOf(job)
}

function generatedLabels(job: Tree): Tree {
  const { name, uid } = metaOf(job)
  return {
    "job-name": name,
    [`${PREFIX}job-name`]: name,
    "controller-uid": uid,
    [`${PREFIX}controller-uid`]: uid,
  }
}

function generateSelector(job: Tree): void {
  if (specOf(job)["manualSelector"]) return
  fill(ensure(ensure(templateOf(job), "metadata"), "labels"), generatedLabels(job))
  const matchLabels = ensure(ensure(specOf(job), "selector"), "matchLabels")
  fill(matchLabels, { [`${PREFIX}controller-uid`]: metaOf(job)["uid"] })
}

function validateJobSpec(problems: Problems, path: string, spec: Tree): void {
  for (const key of COUNTS) problems.nonNegative(`${path}.${key}`, spec[key])
  problems.oneOf(`${path}.completionMode`, spec["completionMode"], ["NonIndexed", "Indexed"])
  if (spec["completionMode"] === "Indexed" && spec["completions"] === undefined) {
    problems.required(`${path}.completions`, "when completion mode is Indexed")
  }
  problems.oneOf(`${path}.podReplacementPolicy`, spec["podReplacementPolicy"], [
    "Failed",
    "TerminatingOrFailed",
  ])
  validateTemplate(problems, `${path}.template`, child(spec, "template"))
  const [{ restartPolicy }, at] = [
    specOf(child(spec, "template")),
    `${path}.template.spec.restartPolicy`,
  ]
  if (restartPolicy === "Always") problems.required(at, 'valid values: "OnFailure", "Never"')
  else problems.oneOf(at, restartPolicy, ["OnFailure", "Never"])
}

function validateJobSelector(problems: Problems, job: Tree): void {
  const [selector, labels] = [optional(specOf(job), "selector"), labelsOf(templateOf(job))]
  const path = "spec.template.metadata.labels"
  if (selector) validateSelector(problems, "spec.selector", selector)
  else problems.required("spec.selector")
  if (!selector || !selects(selector, labels)) {
    problems.invalid(path, labels, "`selector` does not match template `labels`")
  }
  if (!selector || specOf(job)["manualSelector"]) return
  const generated = generatedLabels(job)
  for (const key in generated) {
    if (labels[key] === undefined) problems.required(`${path}[${key}]`)
    else if (labels[key] !== generated[key])
      problems.invalid(`${path}[${key}]`, labels, `must be '${text(generated, key)}'`)
  }
  if (!selects(selector, generated))
    problems.invalid("spec.selector", selector, "`selector` not auto-generated")
}

/** The part of its template that is fixed even while a Job has never run. */
const withoutPlacement = (template: Tree): Tree => ({
  metadata: { ...metaOf(template), labels: 0, annotations: 0 },
  spec: { ...specOf(template), nodeSelector: 0, tolerations: 0, affinity: 0, schedulingGates: 0 },
})

function validateJobUpdate(problems: Problems, job: Tree, old: Tree): void {
  const [spec, oldSpec] = [specOf(job), specOf(old)]
  for (const key of FIXED) problems.immutable(`spec.${key}`, spec[key], oldSpec[key])
  if (spec["completionMode"] !== "Indexed")
    problems.immutable("spec.completions", spec["completions"], oldSpec["completions"])
  else if (
    spec["completions"] !== undefined &&
    ![oldSpec["completions"], spec["parallelism"]].includes(spec["completions"])
  ) {
    problems.invalid(
      "spec.completions",
      spec["completions"],
      "can only be modified in tandem with spec.parallelism",
    )
  }
  const waits = oldSpec["suspend"] && !child(old, "status")["startTime"]
  const [template, oldTemplate] = [job, old].map((one) =>
    waits ? withoutPlacement(templateOf(one)) : templateOf(one),
  )
  if (!jsonEquals(template, oldTemplate))
    problems.invalid("spec.template", spec["template"], "field is immutable")
}

export const jobRules: KindRules = {
  defaults: defaultJob,
  prepare: (job, old) => {
    if (!old) generateSelector(job)
  },
  validate: (problems, job, old) => {
    validateJobSpec(problems, "spec", specOf(job))
    validateJobSelector(problems, job)
    if (old) validateJobUpdate(problems, job, old)
  },
  toStorage: (job) =>
    metaOf(job)["labels"] ? job : withMeta(job, { labels: metaOf(templateOf(job))["labels"] }),
  validateStatus: (problems, job, old) => {
    const status = child(job, "status")
    for (const key in status) problems.nonNegative(`status.${key}`, status[key])
    const { completionMode, completions, parallelism } = specOf(job)
    const isElastic = completionMode === "Indexed" && completions === parallelism
    for (const key of isElastic ? ["failed"] : ["failed", "succeeded"]) {
      if (int(status, key) >= int(child(old, "status"), key)) continue
      problems.invalid(`status.${key}`, int(status, key), `cannot decrease the ${key} counter`)
    }
    if (status["ready"] !== undefined && int(status, "ready") > int(status, "active")) {
      problems.invalid("status.ready", status["ready"], "cannot set more ready pods than active")
    }
  },
  isNewGeneration: specChanged,
  orphansByDefault:
    "child pods are preserved by default when jobs are deleted; set propagationPolicy=Background to remove them or set propagationPolicy=Orphan to suppress this warning",
}

const LONGEST_CRON_NAME = 52

export const cronJobRules: KindRules = {
  defaults: (cronJob) => {
    const spec = ensure(cronJob, "spec")
    fill(spec, {
      concurrencyPolicy: "Allow",
      suspend: false,
      successfulJobsHistoryLimit: 3,
      failedJobsHistoryLimit: 1,
    })
    defaultTemplateOf(child(spec, "jobTemplate"))
  },
  validate: (problems, cronJob, old) => {
    const [spec, name] = [specOf(cronJob), text(metaOf(cronJob), "name")]
    problems.requiredAs("spec.schedule", text(spec, "schedule"), scheduleFault)
    for (const key of [
      "startingDeadlineSeconds",
      "successfulJobsHistoryLimit",
      "failedJobsHistoryLimit",
    ]) {
      problems.nonNegative(`spec.${key}`, spec[key])
    }
    problems.oneOf("spec.concurrencyPolicy", spec["concurrencyPolicy"], [
      "Allow",
      "Forbid",
      "Replace",
    ])
    const job = specOf(child(spec, "jobTemplate"))
    validateJobSpec(problems, "spec.jobTemplate.spec", job)
    if (job["selector"])
      problems.invalid(
        "spec.jobTemplate.spec.selector",
        job["selector"],
        "`selector` will be auto-generated",
      )
    problems.oneOf("spec.jobTemplate.spec.manualSelector", job["manualSelector"], [false])
    if (!old && name.length > LONGEST_CRON_NAME) {
      problems.invalid(
        "metadata.name",
        name,
        `must be no more than ${LONGEST_CRON_NAME} characters`,
      )
    }
  },
  isNewGeneration: specChanged,
}
