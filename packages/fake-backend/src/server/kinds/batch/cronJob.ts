import type { KindRules } from "../../rest/Call.ts"
import { child, ensure, specOf, text, type Tree } from "../../tree.ts"
import type { Field } from "../../validation/Field.ts"
import type { NameRule } from "../../validation/names.ts"
import { checking, fill, specChanged } from "../common.ts"
import { dropDisabledTemplateFields } from "../pod/featureGates.ts"
import { warnOfPodSpec } from "../pod/warnings.ts"
import { scheduleFault } from "./cronSchedule.ts"
import { defaultJobTemplate } from "./job.ts"
import { validateJobSpec } from "./validateSpec.ts"

const LONGEST_NAME = 52

/** The only names of three letters in the database of time zones. */
const SHORT_ZONES = /^(CET|EET|EST|GMT|HST|MET|MST|PRC|ROC|ROK|UCT|UTC|WET)$/

/** JavaScript knows more abbreviations than the server, and ignores the case of a name. */
function isTimeZone(name: string): boolean {
  if (!/^[A-Z][\w+-]{0,13}(\/[A-Z][\w+-]{0,13})*$/.test(name)) return false
  if (name.length === 3) return SHORT_ZONES.test(name)
  try {
    const { timeZone } = new Intl.DateTimeFormat("en", { timeZone: name }).resolvedOptions()
    return timeZone === name || timeZone.toLowerCase() !== name.toLowerCase()
  } catch {
    return false
  }
}

const timeZone: NameRule = (name) => (isTimeZone(name) ? [] : [`unknown time zone ${name}`])

function validateCronJob(cronJob: Field, old: Tree | undefined): void {
  const [spec, name] = [cronJob.at("spec"), cronJob.at("metadata").at("name")]
  const before = old && specOf(old)
  // A zone in the schedule is tolerated where an earlier release has stored one.
  if (!text(before, "schedule").includes("TZ")) spec.at("schedule").requiredAs(scheduleFault)
  if (spec.get("timeZone") !== before?.["timeZone"]) spec.given("timeZone")?.check(timeZone)
  spec.nonNegative(
    "startingDeadlineSeconds",
    "successfulJobsHistoryLimit",
    "failedJobsHistoryLimit",
  )
  spec.at("concurrencyPolicy").oneOf(["Allow", "Forbid", "Replace"])
  const job = spec.at("jobTemplate").at("spec")
  validateJobSpec(job)
  job.given("selector")?.invalid("`selector` will be auto-generated")
  job.given("manualSelector")?.oneOf([false])
  if (!old && name.text.length > LONGEST_NAME)
    name.invalid(`must be no more than ${LONGEST_NAME} characters`)
}

const jobOf = (cronJob: Tree): Tree => child(specOf(cronJob), "jobTemplate")

export const cronJobRules: KindRules = {
  defaults: (cronJob) => {
    fill(ensure(cronJob, "spec"), {
      concurrencyPolicy: "Allow",
      suspend: false,
      successfulJobsHistoryLimit: 3,
      failedJobsHistoryLimit: 1,
    })
    defaultJobTemplate(jobOf(cronJob))
  },
  prepare: (cronJob, old) => dropDisabledTemplateFields(jobOf(cronJob), old && jobOf(old)),
  validate: checking((cronJob, old, call) => {
    validateCronJob(cronJob, old)
    const template = cronJob.at("spec").at("jobTemplate").at("spec").at("template")
    warnOfPodSpec(template.at("spec"), cronJob.tree, old, call)
  }),
  isNewGeneration: specChanged,
}
