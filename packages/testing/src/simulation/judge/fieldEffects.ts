import { identityOf, versionOf } from "#core"
import { differences, type State } from "../../state/comparison.ts"
import type { SpecRef } from "../cases/Case.ts"
import { ownerRef } from "../play/Person.ts"
import { fieldsOf, specSchemaOf, type Validator, variationsOf } from "../specs/fromSchema.ts"
import type { Judge } from "./Judge.ts"

/** A field may have an effect only together with another, so it is varied in several specs. */
const MOST_BASES = 3
const MOST_VALUES = 3

/** Requires that for each field of the spec, some other value changes some object. */
export async function checkFieldEffects(
  { player, references }: Judge,
  good: ReadonlyArray<SpecRef>,
  validate: Validator,
): Promise<void> {
  const { setup } = player
  const { specs, subject, seed } = setup
  const owner = identityOf(ownerRef(setup, 0))
  const endOf = async (spec: SpecRef): Promise<State> =>
    new Map([...(await references.alone(spec)).state].filter(([identity]) => identity !== owner))
  const sizeOf = (spec: SpecRef): number => JSON.stringify(specs.get(spec)).length
  const bases = good.toSorted((a, b) => sizeOf(b) - sizeOf(a)).slice(0, MOST_BASES)
  const fields = fieldsOf(specSchemaOf(subject.crd, versionOf(subject.kind.apiVersion)), seed)

  // A switch that is off in every spec would hide the fields behind it.
  const switchedOn = fields
    .filter(({ values }) => values[0] === true)
    .reduce(
      (spec, it) => (validate(it.set(spec, true)) ? spec : it.set(spec, true)),
      specs.get(bases[0] ?? ""),
    )
  bases.push(specs.add({ value: switchedOn }))

  async function hasEffect(field: (typeof fields)[number]): Promise<boolean> {
    let isVariable = false
    for (const base of bases) {
      for (const value of [...variationsOf(specs.get(base), field, validate)].slice(
        0,
        MOST_VALUES,
      )) {
        isVariable = true
        if (differences(await endOf(base), await endOf(specs.add({ value }))).length > 0)
          return true
      }
    }
    return !isVariable
  }
  const findings: string[] = []
  for (const field of fields)
    if (!(await hasEffect(field))) findings.push(`spec.${field.path.join(".")} changes no object`)
  if (findings.length === 0) return
  const { run } = await references.alone(bases[0] ?? "")
  throw player.failure(run, { law: "usesEveryField", findings })
}
