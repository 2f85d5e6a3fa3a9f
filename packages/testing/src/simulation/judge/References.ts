import { isSecret, recordAt } from "#core"
import type { State } from "../../state/comparison.ts"
import { isCompared, keyIn } from "../../state/Normalizer.ts"
import { calmly, type History, type SpecRef } from "../cases/Case.ts"
import type { Situation } from "../play/Person.ts"
import type { Run } from "../play/Run.ts"
import type { Player } from "./Player.ts"
import { type Trouble, troubleOf } from "./trouble.ts"

/** The result of creating some owners on a new cluster, with no disturbance. */
export interface Reference {
  readonly state: State
  readonly trouble: Trouble | undefined
  readonly run: Run
}

const historyOf = ({ owners, missingCrds }: Omit<Situation, "deletedNamespaces">): History => [
  ...missingCrds.map((crd) => ({ do: "removeCrd", crd }) as const),
  ...owners.map(([owner, spec]) => ({ do: "create", owner, spec }) as const),
]

function secretValuesOf({ testbed }: Run): Map<string, unknown> {
  const secrets = [...testbed.journal.live.values()].filter(
    (object) => isSecret(object) && isCompared(object) && testbed.isNew(object),
  )
  return new Map(
    secrets.flatMap((secret) =>
      Object.entries(recordAt(secret, "data")).map(
        ([key, it]) => [keyIn(secret, key), it] as const,
      ),
    ),
  )
}

/** The first installations that other runs are compared with. Each is made once. */
export class References {
  readonly #player: Player
  readonly #known = new Map<string, Reference>()
  /**
   * The keys of Secrets, each with a value that was the same under two seeds, and so is not
   * generated.
   */
  readonly #steady = new Set<string>()
  /** It is set if every spec has some trouble. Then none is set aside as bad. */
  acceptsAll = false

  constructor(player: Player) {
    this.#player = player
  }

  async of(situation: Omit<Situation, "deletedNamespaces">): Promise<Reference> {
    const history = historyOf(situation)
    const key = JSON.stringify(history)
    const known = this.#known.get(key) ?? (await this.#make(history))
    this.#known.set(key, known)
    return known
  }

  alone(spec: SpecRef, owner = 0, missingCrds: ReadonlyArray<number> = []): Promise<Reference> {
    return this.of({ owners: [[owner, spec]], missingCrds })
  }

  /**
   * Whether an owner has a bad spec. That leaves the cluster in no defined state, so it is not
   * judged.
   */
  async isBad({ owners, missingCrds }: Omit<Situation, "deletedNamespaces">): Promise<boolean> {
    for (const [, spec] of owners) {
      if (this.#player.setup.specs.isDeclaredBad(spec)) return true
      if (!this.acceptsAll && (await this.alone(spec, 0, missingCrds)).trouble) return true
    }
    return false
  }

  async #make(history: History): Promise<Reference> {
    const { setup } = this.#player
    let trouble: Trouble | undefined
    const run = await this.#player.play(calmly(history), async (it) => {
      trouble = troubleOf(it)
    })
    const values = secretValuesOf(run)
    const isKnown = ([key, value]: [string, unknown]): boolean =>
      setup.generated.has(key) || this.#steady.has(JSON.stringify([key, value]))
    if (![...values].every(isKnown)) {
      // A value that differs under another seed is a generated one.
      const again = await this.#player.play(calmly(history), async () => {}, {
        seed: `${setup.seed} again`,
      })
      for (const [key, value] of secretValuesOf(again))
        if (values.get(key) === value) this.#steady.add(JSON.stringify([key, value]))
        else if (values.has(key)) setup.generated.add(key)
    }
    return { state: run.testbed.state(), trouble, run }
  }
}
