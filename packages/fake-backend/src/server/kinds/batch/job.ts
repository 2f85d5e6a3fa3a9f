import { jsonEquals } from "#core"
import type { KindRules } from "../../rest/Call.ts"
import { selects } from "../../store/selectors.ts"
import { child, ensure, items, metaOf, specOf, text, type Tree, withMeta } from "../../tree.ts"
import type { Field } from "../../validation/Field.ts"
import { checkSelector } from "../../validation/metadata.ts"
import { dnsLabel } from "../../validation/names.ts"
import { checking, fill, specChanged } from "../common.ts"
import { defaultTemplateOf } from "../pod/defaults.ts"
import { dropDisabledTemplateFields } from "../pod/featureGates.ts"
import { podAffinitiesOf } from "../pod/scheduling.ts"
import { warnOfPodSpec } from "../pod/warnings.ts"
import { validateJobSpec } from "./validateSpec.ts"
import { validateJobStatus } from "./validateStatus.ts"

const PREFIX = "batch.kubernetes.io/"
const FIXED = [
  "selector",
  "completionMode",
  "podFailurePolicy",
  "backoffLimitPerIndex",
  "managedBy",
  "successPolicy",
]

const templateOf = (job: Tree): Tree => child(specOf(job), "template")

/** On a real server the Job and its template share this map, so generated labels appear on both. */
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
  inheritLabels(job)
  defaultJobTemplate(job)
}

/** A CronJob's template gets these defaults only. */
export function defaultJobTemplate(job: Tree): void {
  for (const rule of items(child(specOf(job), "podFailurePolicy"), "rules")) {
    for (const pattern of items(rule, "onPodConditions")) pattern["status"] ||= "True"
  }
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

function validateJobSelector(job: Field, old: Tree | undefined): void {
  const spec = job.at("spec")
  const [selector, labels] = [spec.at("selector"), spec.at("template").at("metadata").at("labels")]
  if (!selector.isSet) selector.required()
  const isSound = selector.passes(() => checkSelector(selector))
  if (isSound && !(selector.isSet && selects(selector.tree, labels.tree)))
    labels.invalid("`selector` does not match template `labels`")
  if (!selector.isSet || spec.get("manualSelector")) return
  // A Job that was stored without the prefixed labels need not gain them.
  const had = old && child(metaOf(templateOf(old)), "labels")
  const isLegacy = had && !(had[`${PREFIX}job-name`] && had[`${PREFIX}controller-uid`])
  const generated = Object.fromEntries(
    Object.entries(generatedLabels(job.tree)).filter(
      ([key]) => !(isLegacy && key.startsWith(PREFIX)),
    ),
  )
  for (const key in generated) {
    const [label, detail] = [labels.entry(key), `must be '${text(generated, key)}'`]
    if (!label.isSet) label.required(detail)
    else if (label.value !== generated[key]) label.invalid(detail)
  }
  if (isSound && !selects(selector.tree, generated))
    selector.invalid("`selector` not auto-generated")
}

/** Masks the fields of a template that may change while a suspended Job has never started. */
const withoutPlacement = (template: Tree): Tree => ({
  metadata: { ...metaOf(template), labels: 0, annotations: 0 },
  spec: {
    ...specOf(template),
    nodeSelector: 0,
    tolerations: 0,
    affinity: podAffinitiesOf(specOf(template)),
    schedulingGates: 0,
  },
})

function validateJobUpdate(job: Field, old: Tree): void {
  const [spec, oldSpec] = [job.at("spec"), specOf(old)]
  for (const key of FIXED) spec.at(key).immutable(oldSpec[key])
  const completions = spec.at("completions")
  if (spec.get("completionMode") !== "Indexed") completions.immutable(oldSpec["completions"])
  else if (
    completions.isSet &&
    ![oldSpec["completions"], spec.get("parallelism")].includes(completions.value)
  )
    completions.invalid("can only be modified in tandem with spec.parallelism")
  const waits = oldSpec["suspend"] && !child(old, "status")["startTime"]
  const [template, oldTemplate] = [job.tree, old].map((one) =>
    waits ? withoutPlacement(templateOf(one)) : templateOf(one),
  )
  if (!jsonEquals(template, oldTemplate)) spec.at("template").invalid("field is immutable")
}

export const jobRules: KindRules = {
  defaults: defaultJob,
  prepare: (job, old) => {
    dropDisabledTemplateFields(job, old)
    if (!old) generateSelector(job)
  },
  validate: checking((job, old, call) => {
    const [spec, name] = [job.at("spec"), job.at("metadata").at("name")]
    validateJobSpec(spec)
    validateJobSelector(job, old)
    const lastHost = `${name.text}-${spec.at("completions").int - 1}`
    if (
      spec.get("completionMode") === "Indexed" &&
      spec.at("completions").int > 0 &&
      dnsLabel(lastHost)[0]
    )
      name.invalid(`will not able to create pod with invalid DNS label: ${lastHost}`)
    if (old) validateJobUpdate(job, old)
    warnOfPodSpec(spec.at("template").at("spec"), job.tree, old, call)
  }),
  toStorage: (job) =>
    metaOf(job)["labels"] ? job : withMeta(job, { labels: metaOf(templateOf(job))["labels"] }),
  validateStatus: checking((job, old) => validateJobStatus(job.at("status"), old ?? {})),
  isNewGeneration: specChanged,
  orphansByDefault:
    "child pods are preserved by default when jobs are deleted; set propagationPolicy=Background to remove them or set propagationPolicy=Orphan to suppress this warning",
}
