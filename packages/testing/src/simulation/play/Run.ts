import { describeRef } from "#core"
import { describeRequest } from "../../report/Trace.ts"
import type { At, Case, Disturbance } from "../cases/Case.ts"
import type { Setup } from "../Setup.ts"
import { Disturber, type Occasion } from "./Disturber.ts"
import { fightOver } from "./fight.ts"
import { senderOf } from "./Journal.ts"
import { LawBroken } from "./LawBroken.ts"
import type { RequestHook, Treatment } from "./Link.ts"
import { ownerRef, Person } from "./Person.ts"
import { BRIEF, type Patience, rest } from "./rest.ts"
import { Testbed } from "./Testbed.ts"

/** A kind that comes or goes is noticed within this time. */
const DISCOVERY_MS = 30_000

/** A run was given up half way, and had broken no law until then. */
export class OutOfTime extends Error {}

export interface RunOptions {
  /** Default: the seed of the check. */
  readonly seed?: string | undefined
  /** Once it holds, the run ends with `OutOfTime`, unless it is being judged. */
  readonly isTimeUp?: (() => boolean) | undefined
}

/** Plays one case: the steps of its history, and its disturbances at their moments. */
export class Run {
  readonly testbed: Testbed
  readonly person: Person
  readonly disturber: Disturber
  readonly case: Case
  /** The index of the latest step that was taken. */
  step = -1
  /** How many reads the controller has sent after each step. */
  readonly reads: number[] = []
  /** The different reads that it has sent after each step, in order. */
  readonly newReads: Array<Set<string>> = []
  readonly #isTimeUp: RunOptions["isTimeUp"]
  #writes = 0
  #changes = 0
  /** The index of a step that is to be taken as soon as it can be. */
  #hurried = -1
  /** While a rest is being judged, more time may pass, but no disturbance or step may begin. */
  #isJudged = false

  constructor(
    setup: Setup,
    played: Case,
    { seed = String(setup.seed), isTimeUp }: RunOptions = {},
  ) {
    this.case = played
    this.#isTimeUp = isTimeUp
    this.testbed = new Testbed(setup, seed, this.#onRequest)
    this.person = new Person(this.testbed)
    this.disturber = new Disturber(this.testbed, (delay) => this.#hurry(delay))
  }

  /** `atRest` is called whenever all is at rest after a step, and no disturbance lasts. */
  async play(atRest: () => Promise<void>): Promise<void> {
    const { testbed, person } = this
    const { history, disturbances } = this.case
    const { resyncMs } = testbed.setup.subject
    try {
      testbed.start()
      await testbed.advance(0)
      for (let next = history[0]; next; next = history[this.step + 1]) {
        if (person.mustWait(next)) await this.#createOnceGone()
        else this.#takeStep()
        const isAboutCrd = "crd" in (history[this.step] ?? {})
        const usual =
          disturbances.length === 0
            ? { spanMs: resyncMs + DISCOVERY_MS, rounds: 3, wakes: 15 }
            : { ...BRIEF, spanMs: isAboutCrd ? DISCOVERY_MS : 0 }
        await this.#settle(usual)
        for (const it of this.#due("rest", this.step)) {
          this.disturber.begin(it)
          await this.#settle(usual)
        }
        if (this.disturber.isActive) continue
        testbed.journal.rested()
        this.#isJudged = true
        await atRest()
        this.#isJudged = false
      }
    } finally {
      await testbed.close()
    }
  }

  /** Waits much longer than usual, so that a controller which is only slow is not blamed. */
  async restPatiently(): Promise<void> {
    const spanMs = this.testbed.setup.subject.resyncMs + DISCOVERY_MS
    await this.#settle({ spanMs, rounds: 20, wakes: 1000 })
  }

  #takeStep(): void {
    const next = this.case.history[this.step + 1]
    if (!next || this.person.mustWait(next)) return
    this.#beginDue("start", this.step + 1)
    this.reads[++this.step] = this.#writes = this.#changes = 0
    this.person.take(next)
    for (const it of this.case.disturbances)
      if (it.is === "hurry" && it.step === this.step && it.at === "start") this.#hurry(it.delay)
  }

  /** Takes the next step after this delay, without waiting for rest. */
  #hurry(delay: number | "before"): void {
    const index = this.step + 1
    const take = (): void => {
      const next = this.case.history[index]
      if (!next || this.step + 1 !== index) return
      this.#hurried = index
      if (this.person.mustWait(next)) return
      this.testbed.journal.note("the next step comes before all is at rest")
      this.#takeStep()
    }
    if (delay === "before" || delay === 0) take()
    else this.testbed.parts.timeline.schedule("background", delay, take)
  }

  /** Waits until the deleted owner is gone, and then takes the step that creates it again. */
  async #createOnceGone(): Promise<void> {
    await this.disturber.end(() => true)
    const index = this.step + 1
    await this.restPatiently()
    const next = this.case.history[index]
    if (this.step >= index || !next || !("owner" in next)) return
    if (!this.person.mustWait(next)) return this.#takeStep()
    const name = describeRef(ownerRef(this.testbed.setup, next.owner))
    throw new LawBroken({ law: "tearsDown", findings: [`${name} never finishes being deleted`] })
  }

  /** Waits until all is at rest, and ends the disturbances whose time is up. */
  async #settle(patience: Patience): Promise<void> {
    const { testbed } = this
    for (;;) {
      if (!this.#isJudged && this.#isTimeUp?.()) throw new OutOfTime()
      await rest(testbed, patience, () => this.disturber.isActive)
      if (testbed.journal.restless) {
        if (!this.disturber.isActive)
          throw new LawBroken({ law: "rests", findings: fightOver(testbed.journal) })
        // A loop counts only if it goes on after the disturbances, so end them and start a new
        // replica.
        for (const link of testbed.running) testbed.crash(link)
        testbed.journal.countAnew()
        await this.disturber.end(() => true)
        if (testbed.running.length === 0) testbed.start()
        continue
      }
      const isLast = this.step === this.case.history.length - 1
      if (!(await this.disturber.end(({ until }) => isLast || until <= this.step))) return
    }
  }

  /** Counts the request, and begins the disturbances that are due at it. */
  readonly #onRequest: RequestHook = (link, request, type) => {
    if (this.#hurried > this.step && !this.#isJudged) this.#hurry(0)
    const { step } = this
    const count =
      type === "write" ? ++this.#writes : (this.reads[step] = (this.reads[step] ?? 0) + 1)
    const at: At = `${type} ${count}`
    const treatment: Treatment = { afterwards: [] }
    const occasion = { link, request, treatment }
    this.#beginDue(at, step, occasion)

    const sent = (this.newReads[step] ??= new Set())
    if (type === "read" && sent.size < sent.add(describeRequest(request)).size)
      this.#beginDue(`new read ${sent.size}`, step, occasion)
    const { journal } = this.testbed
    const since = journal.entries.length
    treatment.afterwards.push(() => {
      const hasChanged = journal.changes(since).some((it) => senderOf(it)?.request === request)
      if (hasChanged && step === this.step)
        this.#beginDue(`change ${++this.#changes}`, step, occasion)
    })
    return { at, treatment }
  }

  #due(at: At, step: number): Disturbance[] {
    if (this.#isJudged) return []
    return this.case.disturbances.filter((it) => it.step === step && it.at === at)
  }

  /** Begins the disturbances of this moment. */
  #beginDue(at: At, step: number, occasion?: Occasion): void {
    for (const it of this.#due(at, step)) this.disturber.begin(it, occasion)
  }
}
