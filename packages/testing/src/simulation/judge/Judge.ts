import type { KubeObject } from "kubeplan"
import { describeRef, holdsData } from "#core"
import type { ControllerLawName } from "../../report/lawNames.ts"
import {
  differences,
  isSetRecord,
  isSpared,
  nameOf,
  type State,
  type Tolerance,
} from "../../state/comparison.ts"
import { collisions, leftovers } from "../../state/findings.ts"
import { calmly, type Case, type History } from "../cases/Case.ts"
import type { BrokenLaw } from "../play/LawBroken.ts"
import { ownerRef, type Situation } from "../play/Person.ts"
import type { Run } from "../play/Run.ts"
import type { Setup } from "../Setup.ts"
import { countCreations, type Counts, excess } from "./creations.ts"
import { Player } from "./Player.ts"
import { References } from "./References.ts"
import { neverGone, readyOwners, unreadyOwners } from "./trouble.ts"

/**
 * The state of a calm run after a step. There is none for a step that leaves a bad spec in place.
 */
interface Checkpoint {
  readonly state: State
  readonly fresh: State
  readonly counts: Counts
  readonly ready: ReadonlyArray<string>
}

const only = (state: State, identity: string): State => {
  const found = state.get(identity)
  return new Map(found ? [[identity, found]] : [])
}

const outside = (state: State, namespaces: ReadonlyArray<string>): State =>
  new Map(
    [...state].filter(
      ([, [first]]) => !namespaces.includes(first?.object.metadata.namespace ?? ""),
    ),
  )

/** The owners, records and Namespaces that are still being deleted although all is at rest. */
function stuck({ testbed, person }: Run): string[] {
  const { deletedNamespaces } = person.situation
  const { kind } = testbed.setup.subject.kind
  const mustGo = (object: KubeObject): boolean =>
    object.kind === "Namespace"
      ? deletedNamespaces.includes(object.metadata.name)
      : object.kind === kind || isSetRecord(object)
  return [...testbed.journal.live.values()]
    .filter((it) => it.metadata.deletionTimestamp && mustGo(it))
    .map((object) => neverGone(object))
}

/**
 * The objects of the remaining owners that the latest step deleted, even if they were created
 * again.
 */
function takenAlong({ testbed: { journal, normalizer } }: Run, fresh: State): string[] {
  return journal
    .changes(journal.latestStep)
    .filter(({ event }) => event.type === "DELETED" && !("generateName" in event.object.metadata))
    .filter(({ event }) => fresh.has(normalizer.identityOf(event.object) ?? ""))
    .map(({ event }) => `${nameOf(event.object)} was deleted, although it is still wanted`)
}

/** Compares calm runs with first installations, and disturbed runs with calm ones. */
export class Judge {
  readonly player: Player
  readonly references: References
  readonly #checkpoints = new Map<string, ReadonlyArray<Checkpoint | undefined>>()

  constructor(setup: Setup) {
    this.player = new Player(setup)
    this.references = new References(this.player)
  }

  /** @throws `CaseFailure`, or `OutOfTime` once `isTimeUp` holds. */
  async check(played: Case, isTimeUp?: () => boolean): Promise<void> {
    const key = JSON.stringify(played.history)
    if (!this.#checkpoints.has(key)) await this.calm(played.history)
    if (played.disturbances.length === 0) return
    await this.player.play(
      played,
      async (run) => {
        const checkpoint = this.#checkpoints.get(key)?.[run.step]
        if (checkpoint) await this.#enforce(run, async () => this.#againstCalm(run, checkpoint))
      },
      { isTimeUp },
    )
  }

  /** @throws `CaseFailure` */
  async calm(history: History): Promise<Run> {
    const checkpoints: Array<Checkpoint | undefined> = []
    let wasBad = false
    const run = await this.player.play(calmly(history), async (it) => {
      const { situation } = it.person
      const isCorrection = wasBad
      wasBad = await this.references.isBad(situation)
      if (wasBad) return
      const { state } = await this.references.of(situation)
      const fresh = outside(state, situation.deletedNamespaces)
      await this.#enforce(it, () => this.#againstFresh(it, fresh, isCorrection))
      const [counts, ready] = [countCreations(it.testbed), readyOwners(it)]
      checkpoints[it.step] = { state: it.testbed.state(), fresh, counts, ready }
    })
    // A history that is cut short has the checkpoints of the whole one.
    for (let length = 1; length <= history.length; length++)
      this.#checkpoints.set(JSON.stringify(history.slice(0, length)), checkpoints)
    return run
  }

  /** Before a broken law is reported, the controller gets much more time to put it right. */
  async #enforce(run: Run, look: () => Promise<ReadonlyArray<BrokenLaw>>): Promise<void> {
    const { laws } = this.player.setup
    const isBroken = ({ law, findings }: BrokenLaw): boolean => findings.length > 0 && laws.has(law)
    if (!(await look()).some(isBroken)) return
    await run.restPatiently()
    for (const { law, findings } of await look()) this.player.require(law, findings)
  }

  async #againstFresh(run: Run, fresh: State, isCorrection: boolean): Promise<BrokenLaw[]> {
    const { situation } = run.person
    const state = run.testbed.state()
    const step = run.case.history[run.step]
    const isDeletion = step?.do === "delete" || step?.do === "deleteNamespace"
    // A claim outlives the spec that made it, and cannot shrink.
    const tolerance = { mayRemain: isSpared, mayDiffer: holdsData }
    const law: ControllerLawName = isDeletion
      ? situation.owners.length > 0
        ? "isolatesOwners"
        : "tearsDown"
      : isCorrection
        ? "acceptsCorrections"
        : "transitions"
    return [
      { law: "tearsDown", findings: stuck(run) },
      { law: "tearsDown", findings: isDeletion ? leftovers(fresh, state, []) : [] },
      { law: "isolatesOwners", findings: await this.#collisions(situation, fresh) },
      { law: "isolatesOwners", findings: isDeletion ? takenAlong(run, fresh) : [] },
      { law, findings: differences(fresh, state, tolerance) },
    ]
  }

  async #collisions(
    { owners, missingCrds, deletedNamespaces }: Situation,
    together: State,
  ): Promise<string[]> {
    const { trouble } = await this.references.of({ owners, missingCrds })
    const findings =
      owners.length > 1 && trouble && !this.references.acceptsAll ? [trouble.finding] : []
    for (const [owner, spec] of owners.length > 1 ? owners : []) {
      const { state } = await this.references.alone(spec, owner, missingCrds)
      const name = describeRef(ownerRef(this.player.setup, owner))
      findings.push(...collisions(name, outside(state, deletedNamespaces), together))
    }
    return findings
  }

  #againstCalm(run: Run, { state: calm, fresh, counts, ready }: Checkpoint): BrokenLaw[] {
    const late = this.#unreachable(run)
    const isHistorical = (identity: string): boolean =>
      differences(only(fresh, identity), only(calm, identity)).length > 0
    const tolerance: Tolerance = {
      mayRemain: (_, identity) => late.has(identity),
      // The calm run may have kept an object from an earlier spec. A run that skipped that spec
      // need not have it.
      mayLack: (_, identity) => !fresh.has(identity),
      mayDiffer: (object, identity) =>
        late.has(identity) || (isSpared(object) && isHistorical(identity)),
    }
    const unready = unreadyOwners(run)
    const ends = [
      ...stuck(run),
      ...differences(calm, run.testbed.state(), tolerance),
      ...ready.flatMap((name) => unready.get(name) ?? []),
    ]
    const created = countCreations(run.testbed)
    const extra = excess(counts, created, "usual")
    const isCrash = run.case.disturbances.every(({ is }) => is === "crash")
    return [
      { law: isCrash ? "recovers" : "converges", findings: ends },
      { law: "keepsData", findings: extra.filter((it) => it.isData).map((it) => it.finding) },
      { law: "createsNoMore", findings: extra.map((it) => it.finding) },
      {
        law: "createsStrictly",
        findings: excess(counts, created, "strict").map((it) => it.finding),
      },
    ]
  }

  /**
   * The objects that one replica wrote after the other had let the owner go. They are excused,
   * since no pass follows for an owner that is gone. Only a plan must delete them, and only if its
   * process lived to record the write.
   */
  #unreachable({ testbed, disturber }: Run): ReadonlySet<string | undefined> {
    const { rivalSince, hasCrashed } = disturber
    if (rivalSince === undefined || (testbed.setup.subject.isPlan && !hasCrashed)) return new Set()
    const late = testbed.journal
      .changes(rivalSince)
      .filter(({ timing }) => timing?.isGone && timing.isLate)
    return new Set(late.map(({ event }) => testbed.normalizer.identityOf(event.object)))
  }
}
