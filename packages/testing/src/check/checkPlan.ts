import * as Result from "effect/Result"
import fc, { type Arbitrary } from "fast-check"
import type { Manifest } from "kubeplan"
import { snapshot, kindDefinedBy, stringAt } from "#core"
import { converges } from "../laws/converges.ts"
import { idempotent } from "../laws/idempotent.ts"
import type { Law } from "../laws/Law.ts"
import { recovers } from "../laws/recovers.ts"
import { sparesBystanders } from "../laws/sparesBystanders.ts"
import { tearsDown } from "../laws/tearsDown.ts"
import { transitions } from "../laws/transitions.ts"
import {
  Breach,
  type OptionalCrd,
  Rehearsal,
  type Situation,
  type Subject,
} from "../rehearsal/Rehearsal.ts"
import { LawViolation } from "./LawViolation.ts"
import {
  type CheckOptions,
  LAW_NAMES,
  type LawName,
  type LawOptions,
  optionsProblem,
  type PlanFor,
} from "./options.ts"

export interface CheckReport {
  readonly seed: number
  /** How many cases of each law were tried. */
  readonly cases: Readonly<Partial<Record<LawName, number>>>
}

interface Draw {
  readonly seed: number
  /** Leads to one case. */
  readonly path?: string
}

const LAWS: Readonly<Record<LawName, Law>> = {
  converges,
  idempotent,
  transitions,
  recovers,
  tearsDown,
  sparesBystanders,
}

const REPLAY = new RegExp(`^(${LAW_NAMES.join("|")}):(-?\\d+):(\\d+(?::\\d+)*)$`)

function refuse(problem: string): never {
  throw new TypeError(`The plan cannot be checked: ${problem}`)
}

function optionalCrdOf(given: Manifest): OptionalCrd {
  const copy = snapshot(given)
  if (Result.isFailure(copy)) return refuse(`optionalCrds: ${copy.failure}`)
  const manifest = copy.success
  const kind =
    stringAt(manifest, "spec", "names", "kind") ??
    refuse(`optionalCrds: ${manifest.metadata.name} is not a CustomResourceDefinition`)
  return { kind, groupKind: kindDefinedBy(manifest).groupKind, manifest }
}

function situations<Input>({
  options: { input },
  optionalCrds,
}: Subject<Input>): Arbitrary<Situation<Input>> {
  return fc.record({
    input: "generate" in input ? input : fc.constantFrom(...input),
    installed: fc.subarray([...optionalCrds]),
  })
}

async function checkLaw<Input>(
  law: LawName,
  subject: Subject<Input>,
  { seed, path }: Draw,
): Promise<number> {
  const { statement, cases, numRuns } = LAWS[law]
  const property = fc.asyncProperty(
    cases(situations(subject)),
    fc.noShrink(fc.nat()),
    (run, clusterSeed) => {
      const secrets = new Set<string>()
      return run(() => new Rehearsal(subject, clusterSeed, secrets))
    },
  )
  const scope =
    path === undefined
      ? { numRuns: subject.options.numRuns ?? numRuns }
      : { path, numRuns: 1, endOnFailure: true }
  const result = await fc.check(property, { seed, ...scope })
  if (!result.failed) return result.numRuns
  const { errorInstance: breach, counterexamplePath } = result
  if (!(breach instanceof Breach)) throw breach ?? new Error(`The check of "${law}" was cut short`)
  throw new LawViolation({
    law,
    statement,
    findings: breach.findings.map((finding) => breach.trace.safe(finding)),
    trace: breach.trace.lines(),
    replay: `${law}:${seed}:${path ?? counterexamplePath}`,
  })
}

/**
 * Tries a function from input to plan on fake clusters, over inputs, optional CRDs, faults and
 * crashes. It rejects with a `LawViolation` that tells the smallest failing case.
 */
export async function checkPlan<Input>(
  planFor: PlanFor<Input>,
  options: CheckOptions<Input>,
): Promise<CheckReport> {
  if (typeof planFor !== "function")
    refuse("the first argument must be a function from input to plan")
  const problem = optionsProblem(options ?? {})
  if (problem) refuse(problem)
  const subject = {
    planFor,
    options,
    optionalCrds: (options.optionalCrds ?? []).map(optionalCrdOf),
  }

  if (options.replay !== undefined) {
    const [, law, seed, path = ""] =
      REPLAY.exec(options.replay) ?? refuse("replay must be the text that a failure gave")
    const draw = { seed: Number(seed), path }
    return {
      seed: draw.seed,
      cases: { [law as LawName]: await checkLaw(law as LawName, subject, draw) },
    }
  }
  const seed = options.seed ?? fc.readConfigureGlobal().seed ?? Math.floor(Math.random() * 2 ** 31)
  const cases: Partial<Record<LawName, number>> = {}
  for (const law of options.laws ?? LAW_NAMES) cases[law] = await checkLaw(law, subject, { seed })
  return { seed, cases }
}

export type LawCheck = <Input>(
  planFor: PlanFor<Input>,
  options: LawOptions<Input>,
) => Promise<CheckReport>

const only =
  (law: LawName): LawCheck =>
  (planFor, options) =>
    checkPlan(planFor, { ...options, laws: [law] })

/** Each law by itself, with the arguments of `checkPlan`. */
export const laws: Readonly<Record<LawName, LawCheck>> = {
  converges: only("converges"),
  idempotent: only("idempotent"),
  transitions: only("transitions"),
  recovers: only("recovers"),
  tearsDown: only("tearsDown"),
  sparesBystanders: only("sparesBystanders"),
}
