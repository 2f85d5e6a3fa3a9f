import type { KubeObject } from "kubeplan"
import { objectsOf } from "../state/comparison.ts"
import type { SpecRef } from "./cases/Case.ts"
import type { HistoryInputs } from "./cases/histories.ts"
import type { Judge } from "./judge/Judge.ts"
import type { Reference } from "./judge/References.ts"
import { senderOf } from "./play/Journal.ts"

const UNDELETABLE = ["default", "kube-system", "kube-public"]

/**
 * Whether the input names one of these objects. Two owners with that input would then collide in
 * one Namespace, through no fault of the controller.
 */
function isNamedByInput(input: unknown, shared: ReadonlyArray<KubeObject>): boolean {
  const texts = new Set<unknown>()
  JSON.stringify(
    input,
    (_, value: unknown) => (texts.add(value), typeof value === "bigint" ? 0 : value),
  )
  return shared.some(({ metadata }) => texts.has(metadata.name))
}

/**
 * Installs each spec once, to find out which of them work. When time is short, it stops as soon as
 * two work.
 */
export async function findHistoryInputs(
  { player, references }: Judge,
  isLate: () => boolean,
): Promise<HistoryInputs> {
  const { specs, owners, optionalCrds, laws } = player.setup
  const meant = specs.refs.filter((spec) => !specs.isDeclaredBad(spec))
  const installed: Array<Reference & { readonly spec: SpecRef }> = []
  for (const spec of meant) {
    const hasEnough = installed.filter(({ trouble }) => !trouble).length > 1
    if (hasEnough && !specs.isListed(spec) && isLate()) break
    installed.push({ spec, ...(await references.alone(spec)) })
  }
  const [first] = installed
  if (first?.trouble && installed.every(({ trouble }) => trouble?.isFatal)) {
    const findings = [first.trouble.finding, "no spec works, so there is nothing to check"]
    throw player.failure(first.run, { law: "responds", findings })
  }
  const hasWritten = installed.some(({ run }) => run.testbed.journal.changes().some(senderOf))
  if (first && player.setup.subject.hidesPasses && !hasWritten) {
    const findings = [
      "it changes nothing for any spec: it hangs, hides an error or misses its owner",
    ]
    throw player.failure(first.run, { law: "responds", findings })
  }
  references.acceptsAll = installed.every(({ trouble }) => trouble)
  const working = installed.filter(({ trouble }) => !trouble || references.acceptsAll)
  const good = working.map(({ spec }) => spec)

  const namesObjects = working.some(({ spec, state, run }) => {
    const made = new Set(
      run.testbed.journal.changes().map(({ event }) => event.object.metadata.name),
    )
    return isNamedByInput(
      specs.get(spec),
      objectsOf(state).filter((it) => made.has(it.metadata.name)),
    )
  })
  const otherOwners = [...owners.keys()]
    .slice(1)
    .filter((it) => !namesObjects || owners[it]?.namespace !== owners[0]?.namespace)
  const inDeletableNamespace = owners.findIndex(
    ({ namespace }) => namespace && !UNDELETABLE.includes(namespace),
  )
  return {
    good,
    bad: specs.refs.filter(
      (spec) =>
        specs.isDeclaredBad(spec) ||
        (!good.includes(spec) && installed.some((it) => it.spec === spec)),
    ),
    otherOwners: laws.has("isolatesOwners") ? otherOwners : [],
    inDeletableNamespace: inDeletableNamespace < 0 ? undefined : inDeletableNamespace,
    optionalCrds: [...optionalCrds.keys()],
  }
}
