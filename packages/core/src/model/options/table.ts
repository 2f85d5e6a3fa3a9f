// The rules for every option of a task, a plan and a run. Layers above extend these tables.
import * as Result from "effect/Result"
import { isRecord } from "../object/json.ts"
import { addressProblem } from "../object/segments.ts"
import type { DiffOptions, ReconcileOptions, RunOptions } from "../options.ts"
import { DURATION_FORMS, millisecondsOf, type Timeout } from "../runtime/duration.ts"
import type {
  ApplyOptions,
  CustomOptions,
  DeleteTaskOptions,
  GenerateOptions,
  PruneOptions,
  RemoveOptions,
  TaskOptions,
  TeardownOptions,
  ToggleOptions,
  WaitOptions,
} from "../task/options.ts"
import { copied } from "../task/model.ts"
import { rightsProblem } from "../task/Rights.ts"
import { isValue } from "../value/nodes.ts"
import { sourceRef } from "../value/Value.ts"
import {
  callback,
  checkedLater,
  flag,
  isText,
  isTextList,
  list,
  oneOf,
  orNull,
  record,
  type Rule,
  rule,
  type Rules,
  text,
} from "./rules.ts"

const isFunction = (value: unknown): boolean => typeof value === "function"

const isReadinessCheck = (value: unknown): boolean =>
  isFunction(value) ||
  (isRecord(value) && isFunction(value["rule"]) && isFunction(value["related"]))

/** A version or a generation is often a number, and serves as a key just as well. */
const isKey = (value: unknown): boolean => isText(value) || Number.isFinite(value)

export const duration = rule(DURATION_FORMS, (it) => millisecondsOf(it as Timeout) !== undefined)

const namespace: Rule = (value) => text(value) ?? (value ? addressProblem(value) : undefined)

const wrong = (problem: string | undefined): string | undefined => problem && `is wrong: ${problem}`

const rights: Rule = (value) => {
  if (!isRecord(value)) return record(value)
  const other = Object.keys(value).find(
    (key) => !["rules", "clusterRules", "applies"].includes(key),
  )
  if (other) return wrong(`it takes rules, clusterRules and applies, not ${JSON.stringify(other)}`)
  return wrong(rightsProblem(value) ?? copied((value["applies"] ?? []) as []).problem)
}

const sources: Rule = (value) => {
  if (!Array.isArray(value)) return list(value)
  const problem = value.map(sourceRef).find(Result.isFailure)?.failure
  return problem && `must be a list of objects or references, and one is wrong: ${problem}`
}

const EXISTING = { onExisting: oneOf("join", "fail") }

export const TASK: Rules<TaskOptions> = {
  timeout: duration,
  once: rule("true, false or a key", (value) => typeof value === "boolean" || isKey(value)),
  rights,
}

export const WAIT: Rules<WaitOptions> = {
  ready: orNull(rule("a function, or { related, rule }", isReadinessCheck)),
}

export const APPLY: Rules<ApplyOptions> = {
  ...WAIT,
  ...EXISTING,
  wait: flag,
  adopt: rule(
    "true, false or { from: [field managers] }",
    (value) => !flag(value) || (isRecord(value) && isTextList(value["from"])),
  ),
  onConflict: orNull(oneOf("force", "fail")),
  keep: flag,
  createOnly: flag,
  ignore: rule('a list of JSON pointers, such as ["/spec/replicas"]', isTextList),
  recreate: orNull(oneOf(true, false, "including-data")),
  lastApplied: flag,
  restartOn: sources,
}

const REMOVE: Rules<RemoveOptions> = {
  wait: flag,
  propagation: oneOf("Background", "Foreground", "Orphan"),
}

export const DELETE: Rules<DeleteTaskOptions> = { ...REMOVE, skipUnknownKinds: flag }
export const TEARDOWN: Rules<TeardownOptions> = { ...REMOVE, pruneData: flag }
export const PRUNE: Rules<PruneOptions> = { ...TEARDOWN, allowEmpty: flag }
export const TOGGLE: Rules<ToggleOptions> = { ...APPLY, ...TEARDOWN }
export const CUSTOM: Rules<CustomOptions> = {
  ...TASK,
  preview: flag,
  input: rule("a Value", isValue),
}
export const GENERATE: Rules<GenerateOptions & TaskOptions> = {
  ...TASK,
  ...EXISTING,
  adopt: APPLY.adopt,
  keep: flag,
  once: () => "has no use here, since the Secret is generated only once anyway",
}

export const RECONCILE: Rules<ReconcileOptions> = {
  ...EXISTING,
  set: text,
  owner: record,
  namespace: orNull(namespace),
  fieldManager: rule(
    "a name of 1 to 128 characters",
    (it) => isText(it) && /^\P{Cc}{1,128}$/u.test(it),
  ),
  onEvent: callback,
  status: checkedLater,
  revision: orNull(rule("text", isKey)),
  repair: flag,
  retryFailed: flag,
  wait: flag,
  readiness: orNull(
    rule(
      "an object with a function, or { related, rule }, for each kind",
      (value) =>
        isRecord(value) &&
        !(value instanceof Map) &&
        Object.values(value).every((it) => it === undefined || isReadinessCheck(it)),
    ),
  ),
  checkOwner: flag,
  alwaysApply: flag,
}

export const RUN: Rules<RunOptions> = {
  ...RECONCILE,
  timeout: duration,
  waitForKinds: flag,
  onStatus: callback,
}

/** For a call that writes nothing. It takes the options of the run that it describes. */
export const READ_ONLY: Rules<DiffOptions & RunOptions & { dryRun: unknown }> = {
  ...RUN,
  dryRun: checkedLater,
}
