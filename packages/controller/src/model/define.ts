import * as Effect from "effect/Effect"
import type { KindRef, KubeObject, PlanStatus } from "kubeplan"
import { groupKindOf, millisecondsOf, OptionRules, rightsProblem, Rule, stringAt } from "#core"
import { validatorOf } from "../schema/validators.ts"
import type {
  Cache,
  CommonOptions,
  Controller,
  Definition,
  OwnersPlan,
  PlanSettings,
  UserCall,
} from "./Definition.ts"
import { InvalidController } from "./InvalidController.ts"
import { kindFrom, statusProblem } from "./kind.ts"
import { finalizerOf } from "./marks.ts"
import { millisecondsOr, nested, strictProblem } from "./options.ts"

type UserFunction = (object: KubeObject, context?: unknown) => unknown

interface Options extends CommonOptions<unknown>, PlanSettings {
  readonly plan?: UserFunction
  readonly finalize?: UserFunction
  readonly status?: UserFunction
  readonly reconcile?: UserFunction
  readonly owns?: ReadonlyArray<unknown>
}

/** Turns a call of the user's function into an effect. The Promise and the Effect form differ in this alone. */
export type Adapter = (
  call: (context: object) => unknown,
  context: { readonly plan: PlanStatus } | { readonly cache: Cache } | undefined,
) => UserCall<unknown>

/** The name is part of the finalizer's, which leaves room for 52 characters. */
const NAME = /^(?=.{1,52}$)[a-z0-9]([-a-z0-9]*[a-z0-9])?(\.[a-z0-9]([-a-z0-9]*[a-z0-9])?)*$/
const FINALIZER = /^[a-z0-9]([-a-z0-9.]*[a-z0-9])?\/[A-Za-z0-9]([\w.-]{0,61}[A-Za-z0-9])?$/
const KIND_FORMS = "a CRD object with a served version, or { apiVersion, kind }"

const callback = Rule.rule("a function", (value) => typeof value === "function")

const COMMON: Rule.Rules<CommonOptions<unknown>> = {
  name: Rule.rule(
    'at most 52 lower-case letters, digits, "-" and ".", with a letter or digit at each end',
    (value) => Rule.isText(value) && NAME.test(value),
  ),
  for: Rule.rule(KIND_FORMS, (value) => kindFrom(value) !== undefined),
  workers: Rule.rule("a whole number above 0", (it) => Number.isInteger(it) && Number(it) > 0),
  resync: OptionRules.duration,
  timeout: OptionRules.duration,
  rules: (rules) => {
    const problem = rightsProblem({ rules: rules as Options["rules"] })
    return problem && `is wrong: ${problem}`
  },
}

const FORMS = {
  plan: {
    plan: callback,
    finalize: callback,
    status: callback,
    finalizer: Rule.rule(
      'a name with a domain, such as "example.com/teardown"',
      (value) => Rule.isText(value) && FINALIZER.test(value),
    ),
    teardown: nested({
      pruneData: OptionRules.TEARDOWN.pruneData,
      propagation: OptionRules.TEARDOWN.propagation,
    }),
    readiness: OptionRules.RECONCILE.readiness,
  },
  reconcile: {
    reconcile: callback,
    owns: Rule.rule(
      `a list in which each item is ${KIND_FORMS}`,
      (value) => Array.isArray(value) && value.every(kindFrom),
    ),
  },
}

function problemOf(options: Options): string | undefined {
  const problem = strictProblem(options, { ...COMMON, ...FORMS.plan, ...FORMS.reconcile })
  if (problem) return problem
  for (const key of ["name", "for"] as const)
    if (options[key] === undefined) return `the option "${key}" is missing`
  if (!options.plan === !options.reconcile) return 'it needs either "plan" or "reconcile"'
  const other = options.plan ? "reconcile" : "plan"
  const misplaced = Object.keys(FORMS[other]).find((key) => Reflect.get(options, key) !== undefined)
  return misplaced && `the option "${misplaced}" goes only with "${other}"`
}

function formOf(options: Options, adapt: Adapter): Definition["form"] {
  const { plan, finalize, status, reconcile } = options
  const planning = (build: UserFunction) => (owner: KubeObject) =>
    adapt(() => build(owner), undefined) as UserCall<OwnersPlan>
  if (plan) {
    return {
      _tag: "Plan",
      validateSpec: validatorOf(options.for),
      plan: planning(plan),
      finalize: finalize && planning(finalize),
      status: status && ((owner, plan) => adapt((context) => status(owner, context), { plan })),
      finalizer: options.finalizer ?? finalizerOf(options.name),
      teardown: { ...options.teardown },
      readiness: options.readiness ?? undefined,
    }
  }
  return {
    _tag: "Reconcile",
    owns: (options.owns ?? []).flatMap((it): KindRef | [] => kindFrom(it)?.kind ?? []),
    reconcile: (object, cache) => adapt((context) => reconcile?.(object, context), { cache }),
  }
}

const definitions = new WeakMap<Controller<unknown>, Definition>()

/** @throws `InvalidController` */
export function define(given: unknown, adapt: Adapter): Controller {
  const options = given as Options
  const refuse = (problem: string): InvalidController => {
    const name = stringAt(given, "name")
    return new InvalidController({ message: `controller${name ? ` "${name}"` : ""}: ${problem}` })
  }
  const problem = problemOf(options)
  const target = problem ? undefined : kindFrom(options.for)
  if (!target) throw refuse(problem ?? KIND_FORMS)
  const statusMismatch = options.plan && statusProblem(target)
  if (statusMismatch) throw refuse(statusMismatch)

  const { name, workers = 16, timeout, rules = [] } = options
  const controller = Object.freeze({ name, for: { ...target.kind } })
  definitions.set(controller, {
    ...target,
    name,
    form: formOf(options, adapt),
    workers,
    resyncMs: millisecondsOr(options.resync, 600_000),
    timeoutMs: millisecondsOf(timeout),
    rules,
  })
  return controller
}

export type Controllers<R = unknown> = Controller<R> | ReadonlyArray<Controller<R>>

/** The definitions of controllers that can run side by side, once the call's options are checked. */
export function definitionsOf(
  controllers: Controllers,
  options: unknown,
  rules: Rule.AnyRules,
): Effect.Effect<ReadonlyArray<Definition>, InvalidController> {
  const given = [controllers].flat()
  const found = given.flatMap((controller) => definitions.get(controller) ?? [])
  const repeated = found.find((it, index) => found.findIndex((a) => a.name === it.name) < index)
  const planned = found.filter(({ form }) => form._tag === "Plan")
  const samePlanKind = planned.find(
    (it, index) => planned.findIndex((a) => sameKind(a, it)) < index,
  )
  const message =
    given.length === 0 || found.length < given.length
      ? "expected what Controller.make returns, or a list of one or more such controllers"
      : (strictProblem(options, rules) ??
        (repeated && `two controllers are named "${repeated.name}"`) ??
        (samePlanKind &&
          `two controllers have a plan for ${samePlanKind.kind.kind}, and would undo each other`))
  return message ? Effect.fail(new InvalidController({ message })) : Effect.succeed(found)
}

const sameKind = (left: Definition, right: Definition): boolean =>
  groupKindOf(left.kind) === groupKindOf(right.kind)
