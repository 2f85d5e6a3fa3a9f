import { InstanceError, ParameterError } from "../errors.ts"
import type { OperatorPackage } from "../package/model.ts"
import { compareVersions } from "../package/version.ts"
import { checkParameters, type Supplied } from "../parameters/values.ts"
import type { InstanceRecord, Occasion } from "./record.ts"

export interface Wish {
  readonly instance: string
  readonly operator: OperatorPackage
  /** The package's `contentDigest`. */
  readonly content: string
  readonly given: Supplied
  readonly plan: string | undefined
  readonly force: boolean
}

type NewRun = Exclude<Occasion, "uninstall">

export type Choice = { readonly plan: string; readonly supplied: Supplied } & (
  | { readonly occasion: NewRun }
  | { readonly occasion: "resume"; readonly record: InstanceRecord }
  | { readonly occasion: "none"; readonly record: InstanceRecord }
)

export const CLEANUP = "cleanup"

const firstPlan = (operator: OperatorPackage, ...names: string[]): string =>
  names.find((name) => operator.plans.has(name)) ?? "deploy"

export const suppliedIn = ({ parameters }: InstanceRecord): Supplied =>
  new Map(parameters.map(({ name, value }) => [name, value]))

/** An immutable default is stored, so that no later version of the package can shift it. */
function atInstall({ operator, given }: Wish): Supplied {
  const pinned = operator.parameters.filter(({ immutable }) => immutable)
  return new Map([...pinned.map(({ name, default: text = "" }) => [name, text] as const), ...given])
}

/** The values to store, and the plans that the changed ones trigger. */
function applyChanges({ operator, given }: Wish, record: InstanceRecord) {
  const stored = suppliedIn(record)
  const supplied = new Map<string, string>()
  const triggers = new Map<string, string>()
  let changed = false
  for (const { name, immutable, trigger } of operator.parameters) {
    const [before, value] = [stored.get(name), given.get(name) ?? stored.get(name)]
    if (immutable && (value === undefined || (before !== undefined && value !== before))) {
      const detail =
        value === undefined
          ? "this version of the package makes it immutable, so it needs an explicit value"
          : "it is immutable, and the instance has another value"
      throw new ParameterError({ parameter: name, detail })
    }
    if (value !== undefined) supplied.set(name, value)
    if (value === before || immutable || !record.declared.includes(name)) continue
    changed = true
    if (trigger !== undefined) triggers.set(trigger, name)
  }
  return { supplied, changed, triggers }
}

function choose(wish: Wish, record: InstanceRecord, refuse: (detail: string) => never): Choice {
  const { operator } = wish
  const { run } = record
  if (record.operator !== operator.name) refuse(`it runs ${record.operator}, not ${operator.name}`)
  const order = compareVersions(operator.operatorVersion, record.operatorVersion)
  if (order < 0) {
    refuse(
      `it is at version ${record.operatorVersion}, and cannot go back to ${operator.operatorVersion}`,
    )
  }
  const { supplied, changed, triggers } = applyChanges(wish, record)
  const choice = (occasion: NewRun, plan: string): Choice => ({ occasion, plan, supplied })
  const isUnfinished = run.status?.state !== "Complete"
  const isEdited = wish.content !== record.content

  if (run.occasion === "uninstall") {
    return wish.force
      ? choice("install", "deploy")
      : refuse("it is being deleted; finish that, or use force to deploy it again")
  }
  if (order === 0 && !changed && !isEdited) {
    if (wish.plan === undefined)
      return { occasion: isUnfinished ? "resume" : "none", plan: run.plan, supplied, record }
    const restarts = isUnfinished && wish.plan === run.plan
    return choice(restarts ? run.occasion : "trigger", wish.plan)
  }
  // Until it has been deployed once, there is nothing that another plan could update.
  if (isUnfinished && run.occasion === "install") return choice("install", "deploy")

  const [trigger, second] = triggers.keys()
  if (second !== undefined) {
    const causes = [...triggers].map(([plan, name]) => `${name} triggers "${plan}"`)
    refuse(`${causes.join(" and ")}; change them in separate runs`)
  }
  const forUpdate = trigger ?? firstPlan(operator, "update")
  if (order > 0) {
    if (changed && forUpdate !== "deploy") {
      refuse(
        `the changed parameters call for the plan "${forUpdate}"; upgrade first, then change them`,
      )
    }
    return choice("upgrade", firstPlan(operator, "upgrade", "update"))
  }
  // A correction must not drop the work that it corrects.
  const corrects = !changed || (run.occasion === "upgrade" && (trigger ?? "deploy") === "deploy")
  if (isUnfinished && corrects && operator.plans.has(run.plan))
    return choice(run.occasion, run.plan)
  return choice("update", forUpdate)
}

/** A plan that stopped on an error may be displaced. One that is only waiting may not. */
const isUnderWay = ({ run: { status } }: InstanceRecord): boolean =>
  status?.state !== "Complete" && !status?.tasks.some(({ error }) => error !== undefined)

/** KUDO's rules for which plan a request calls for. Throws `InstanceError` or `ParameterError`. */
export function choosePlan(wish: Wish, record: InstanceRecord | undefined): Choice {
  const refuse = (detail: string): never => {
    throw new InstanceError({ instance: wish.instance, detail })
  }
  if (wish.plan === CLEANUP) refuse(`the plan "${CLEANUP}" runs only when the instance is deleted`)
  const choice: Choice =
    record === undefined
      ? { occasion: "install", plan: "deploy", supplied: atInstall(wish) }
      : choose(wish, record, refuse)
  checkParameters(wish.operator, choice.supplied)
  if (wish.plan !== undefined && wish.plan !== choice.plan) {
    refuse(
      `this ${choice.occasion} calls for the plan "${choice.plan}"; run "${wish.plan}" after it`,
    )
  }
  if (
    record !== undefined &&
    choice.plan !== record.run.plan &&
    isUnderWay(record) &&
    !wish.force
  ) {
    const remedy = "run again with no change to resume it, or use force to abandon it"
    refuse(`the plan "${record.run.plan}" has not finished; ${remedy}`)
  }
  return choice
}
