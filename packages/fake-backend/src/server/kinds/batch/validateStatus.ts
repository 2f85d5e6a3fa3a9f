// Most rules apply only to fields that change, so that an invalid status can be corrected in steps.
import { child, int, items, specOf, type Tree } from "../../tree.ts"
import { type Field, repeats } from "../../validation/Field.ts"
import { countIndexes, INDEX_FORMAT, intervalsIn } from "./indexes.ts"

const trueConditionsOf = (status: Tree): ReadonlySet<unknown> =>
  new Set(
    items(status, "conditions").flatMap(({ type, status }) => (status === "True" ? [type] : [])),
  )

const isFinished = (conditions: ReadonlySet<unknown>): boolean =>
  conditions.has("Complete") || conditions.has("Failed")

/** The two conditions of each pair may not both be true. */
const EXCLUSIVE = [
  ["Complete", "Failed"],
  ["Complete", "FailureTarget"],
  ["SuccessCriteriaMet", "Failed"],
  ["SuccessCriteriaMet", "FailureTarget"],
]

/** Each final condition may be set only if the condition beside it is true as well. */
const PRECEDED_BY = { Complete: "SuccessCriteriaMet", Failed: "FailureTarget" }

function validateConditions(
  field: Field,
  now: ReadonlySet<unknown>,
  before: ReadonlySet<unknown>,
): void {
  for (const pair of EXCLUSIVE) {
    if (pair.every((type) => now.has(type)))
      field.invalid(`cannot set ${pair.join("=True and ")}=true conditions`)
  }
  for (const [type, first] of Object.entries(PRECEDED_BY)) {
    if (now.has(type) && !before.has(type) && !now.has(first))
      field.invalid(`cannot set ${type}=True condition without the ${first}=true condition`)
  }
  for (const type of Object.entries(PRECEDED_BY).flat()) {
    if (before.has(type) && !now.has(type))
      field.invalid(`cannot disable the terminal ${type}=True condition`)
  }
}

function validateCounts(status: Field, before: Tree, spec: Tree): void {
  status.nonNegative("active", "succeeded", "failed", "ready", "terminating")
  const isElastic =
    spec["completionMode"] === "Indexed" && spec["completions"] === spec["parallelism"]
  for (const key of isElastic ? ["failed"] : ["failed", "succeeded"])
    if (status.at(key).int < int(before, key))
      status.at(key).invalid(`cannot decrease the ${key} counter`)
  const isChanged = ["ready", "active"].some((key) => !status.at(key).equals(before[key]))
  if (isChanged && status.at("ready").int > status.at("active").int)
    status.given("ready")?.invalid("cannot set more ready pods than active")
  const uids = ["succeeded", "failed"].flatMap((key) =>
    status.at("uncountedTerminatedPods").items(key),
  )
  for (const uid of uids) if (!uid.text) uid.invalid("must not be empty")
  for (const uid of repeats(uids)) if (uid.text) uid.duplicate()
}

function validateIndexes(status: Field, before: Tree, spec: Tree): void {
  const [completed, failed] = [status.at("completedIndexes"), status.at("failedIndexes")]
  const changed = [completed, failed].filter((field) => !field.equals(before[field.name]))
  const completions = spec["completions"] === undefined ? undefined : int(spec, "completions")
  for (const field of changed.filter(({ isSet }) => isSet)) {
    if (field === completed && spec["completionMode"] !== "Indexed")
      field.invalid("cannot set non-empty completedIndexes when non-indexed completion mode")
    else if (field === failed && spec["backoffLimitPerIndex"] === undefined)
      field.invalid("cannot set non-null failedIndexes when backoffLimitPerIndex is null")
    else if (completions !== undefined && countIndexes(field.text, completions) === undefined)
      field.invalid(INDEX_FORMAT)
  }
  if (changed.length === 0 || completions === undefined) return
  const [done, lost] = [
    intervalsIn(completed.text, completions),
    intervalsIn(failed.text, completions),
  ]
  let place = 0
  for (const [first, last] of lost) {
    while ((done[place]?.[1] ?? Infinity) < first) place++
    if ((done[place]?.[0] ?? Infinity) <= last)
      return failed.invalid("failedIndexes and completedIndexes overlap")
  }
}

export function validateJobStatus(status: Field, old: Tree): void {
  const [before, spec] = [child(old, "status"), specOf(old)]
  const [now, earlier] = [trueConditionsOf(status.tree), trueConditionsOf(before)]
  const isChanged = (field: Field): boolean => !field.equals(before[field.name])
  validateConditions(status.at("conditions"), now, earlier)
  validateCounts(status, before, spec)
  validateIndexes(status, before, spec)

  const [start, end] = [status.at("startTime"), status.at("completionTime")]
  if (isChanged(end) || now.has("Complete") !== earlier.has("Complete")) {
    if (end.isSet && !now.has("Complete"))
      end.invalid("cannot set completionTime when there is no Complete=True condition")
    if (!end.isSet && now.has("Complete"))
      end.required("completionTime is required for Complete jobs")
  }
  if (end.isSet && end.text < start.text && (isChanged(start) || isChanged(end)))
    end.invalid("must be equal to or after `startTime`")
  if (end.isSet && before["completionTime"]) end.immutable(before["completionTime"])
  const resumes = earlier.has("Suspended") && !now.has("Suspended")
  if (before["startTime"] && isChanged(start) && !spec["suspend"] && !resumes)
    start.required("startTime cannot be removed for unsuspended job")

  if (!isFinished(now)) return
  const isDue = (field: Field): boolean => !isFinished(earlier) || isChanged(field)
  const neverStarts = spec["suspend"] && spec["completions"] === 0
  if (isDue(start) && !start.isSet && !neverStarts)
    start.required("startTime is required for finished job")
  for (const count of [status.at("active"), status.at("terminating")])
    if (isDue(count) && count.int > 0) count.invalid(`${count.name}>0 is invalid for finished job`)
  const uncounted = status.at("uncountedTerminatedPods")
  if (isDue(uncounted) && Object.keys(uncounted.tree).length > 0)
    uncounted.invalid("must be empty for finished job")
}
