import * as Result from "effect/Result"
import fc, { type Arbitrary } from "fast-check"
import type { Manifest } from "kubeplan"
import { snapshot, kindDefinedBy, stringAt } from "#core"
import { converges } from "../laws/converges.ts"
import { idempotent } from "../laws/idempotent.ts"
import { isolatesOwners } from "../laws/isolatesOwners.ts"
import type { Case, Law } from "../laws/Law.ts"
import { recovers } from "../laws/recovers.ts"
import { sparesBystanders } from "../laws/sparesBystanders.ts"
import { tearsDown } from "../laws/tearsDown.ts"
import { transitions } from "../laws/transitions.ts"
import type { OptionalCrd } from "../rehearsal/OptionalCrds.ts"
import { Rehearsal } from "../rehearsal/Rehearsal.ts"
import type { Situation, Subject } from "../rehearsal/Subject.ts"
import { LAW_NAMES, type LawName } from "../report/lawNames.ts"
import { LawFailure, violationOf } from "../report/LawViolation.ts"
import {
  type CheckOptions,
  type LawOptions,
  optionsProblem,
  type PlanFor,
  seedOf,
} from "./options.ts"

export interface CheckReport {
  readonly seed: number
  /** How many cases of each law were tried. */
  readonly cases: Readonly<Partial<Record<LawName, number>>>
}

interface Draw {
  readonly seed: number
  /** The path by which fast-check finds one case again. */
  readonly path?: string
}

const LAWS: Readonly<Record<LawName, Law>> = {
  converges,
  idempotent,
  transitions,
  recovers,
  tearsDown,
  sparesBystanders,
  isolatesOwners,
}

/** These allow every pair of 12 examples, and for `recovers` every pair of 5. */
const MOST_EXAMPLES = 132
const MOST_CRASHED_EXAMPLES = 25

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
  const { cases, examples, numRuns: usual } = LAWS[law]
  const { input, numRuns } = subject.options
  const withstood = new Set<string>()
  const property = fc.asyncProperty(
    cases(situations(subject)),
    fc.noShrink(fc.nat()),
    (run, clusterSeed) => {
      const secrets = new Set<string>()
      return run(() => new Rehearsal(subject, clusterSeed, secrets), withstood)
    },
  )
  const installed = subject.optionalCrds
  const listed =
    "generate" in input
      ? []
      : examples(input.map((it) => ({ input: it, installed }))).slice(
          0,
          law === "recovers" ? MOST_CRASHED_EXAMPLES : MOST_EXAMPLES,
        )
  // Some random cases always follow the examples, since only they vary the faults and the optional
  // CRDs.
  const total = Math.max(numRuns ?? usual, listed.length + Math.ceil((numRuns ?? usual) / 2))
  const scope = path === undefined ? { numRuns: total } : { path, numRuns: 1, endOnFailure: true }
  const given = listed.map((it, index): [Case<Input>, number] => [it, index])
  const result = await fc.check(property, { seed, examples: given, ...scope })
  if (!result.failed) return result.numRuns
  const { errorInstance: failure, counterexamplePath } = result
  if (!(failure instanceof LawFailure))
    throw failure ?? new Error(`The check of "${law}" was cut short`)
  throw violationOf(failure, { law, replay: `${law}:${seed}:${path ?? counterexamplePath}` })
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
  const seed = seedOf(options)
  const cases: Partial<Record<LawName, number>> = {}
  const usual = LAW_NAMES.filter((law) => law !== "isolatesOwners" || options.owner)
  for (const law of options.laws ?? usual) cases[law] = await checkLaw(law, subject, { seed })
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
  isolatesOwners: only("isolatesOwners"),
}
