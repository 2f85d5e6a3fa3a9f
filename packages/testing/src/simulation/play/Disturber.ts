import type { FakeRequest } from "kubeplan/fake"
import { describeRequest } from "../../report/Trace.ts"
import type { Caches, CatchUp, Disturbance } from "../cases/Case.ts"
import type { Link, Treatment } from "./Link.ts"
import { BRIEF, rest } from "./rest.ts"
import type { Testbed } from "./Testbed.ts"

const CATCHING_UP: Readonly<Record<CatchUp, string>> = {
  slowly: "catches up, one event at a time",
  atOnce: "gets all that it has missed at once",
  byList: "lists anew, and never hears of what it has missed",
}

/** A disturbance that has begun, and ends once all is at rest after the step of this index. */
interface Lasting {
  readonly until: number
  readonly end: () => void | Promise<void>
}

/** The request at which a disturbance begins. */
export interface Occasion {
  readonly link: Link
  readonly request: FakeRequest
  readonly treatment: Treatment
}

/** Carries out the disturbances of one run. The run decides when each begins and ends. */
export class Disturber {
  /** The journal's length when a second replica first ran, if one has. */
  rivalSince: number | undefined
  /** Whether a replica has died while it may have had work to do. */
  hasCrashed = false
  readonly #testbed: Testbed
  readonly #hurry: (delay: number | "before") => void
  #lasting: Lasting[] = []

  /** `hurry` makes the run take its next step early. */
  constructor(testbed: Testbed, hurry: (delay: number | "before") => void) {
    this.#testbed = testbed
    this.#hurry = hurry
  }

  /** Whether a disturbance has begun and not yet ended. */
  get isActive(): boolean {
    return this.#lasting.length > 0
  }

  /** Without an occasion, it affects the newest replica. */
  begin(it: Disturbance, occasion?: Occasion): void {
    const link = occasion?.link ?? this.#testbed.running.at(-1)
    if (!link) return
    if (it.is === "crash" || it.is === "rewind" || it.is === "lag" || it.is === "replicas") {
      const act = (): void => this.#disturbReplica(it, link)
      if (occasion && it.is !== "lag") occasion.treatment.afterwards.push(act)
      else act()
    } else if (occasion) this.#disturbRequest(it, occasion)
  }

  /** Ends the disturbances that are over, and says whether there were any. */
  async end(isOver: (lasting: Lasting) => boolean): Promise<boolean> {
    const over = this.#lasting.filter(isOver)
    this.#lasting = this.#lasting.filter((it) => !over.includes(it))
    for (const { end } of over) await end()
    return over.length > 0
  }

  #disturbRequest(it: Disturbance, { link, request, treatment }: Occasion): void {
    const { journal } = this.#testbed
    const what = `${link.name}'s ${describeRequest(request)}`
    if (it.is === "error") {
      treatment.fails = true
      // Otherwise a row of failed passes would look like rest.
      journal.activity++
      journal.note(`${what} fails with 500`)
    } else if (it.is === "lostReply") {
      treatment.losesReply = true
      treatment.afterwards.push(() => journal.note(`the reply to ${what} is lost`))
    } else if (it.is === "hurry") {
      if (it.delay === "before") this.#hurry(0)
      else treatment.afterwards.push(() => this.#hurry(it.delay))
    } else if (it.is === "slow" && !treatment.hold) {
      journal.note(`${what} is held up on its way`)
      treatment.hold = (release) => {
        const end = async (): Promise<void> => {
          if (!link.isCut) journal.note(`${what} arrives`)
          release()
          await rest(this.#testbed, BRIEF, () => true)
        }
        this.#lasting.push({ until: it.step + it.steps, end })
        if (it.rival) this.#startRival(it.step + it.steps)
      }
    }
  }

  #disturbReplica(it: Disturbance, link: Link): void {
    const testbed = this.#testbed
    const { journal } = testbed
    if (link.isCut) return
    this.hasCrashed ||= it.is === "crash" || it.is === "rewind"
    if (it.is === "replicas") this.#startRival(it.step + it.steps)
    if (it.is === "lag" && !link.caches.isBehind) {
      journal.note(`${link.name} stops hearing of ${this.#describe(it.caches)}`)
      this.#fallBehind(link, it, it.step + it.steps)
    }
    if (it.is === "crash") {
      testbed.crash(link)
      const restart = (): void => {
        if (testbed.running.length === 0) journal.note(`${testbed.start().name} starts`)
      }
      if (it.steps === undefined)
        return journal.note(`${link.name} crashes, and ${testbed.start().name} starts`)
      journal.note(`${link.name} crashes`)
      this.#lasting.push({ until: it.step + it.steps, end: restart })
    }
    if (it.is === "rewind") {
      const target = journal.entries.filter((entry) => entry.is === "step")[it.toStep]
      if (!target) return
      const version = Math.min(target.version + it.toChange, journal.version)
      testbed.crash(link)
      const next = testbed.start()
      journal.note(
        `${link.name} crashes, and ${next.name} starts with ${this.#describe(it.caches)} ` +
          `as at version ${version}, in step ${it.toStep + 1}`,
      )
      this.#fallBehind(next, { ...it, version }, it.step)
    }
  }

  #startRival(until: number): void {
    const testbed = this.#testbed
    if (testbed.running.length > 1) return
    this.rivalSince ??= testbed.journal.entries.length
    const rival = testbed.start()
    testbed.journal.note(`${rival.name} starts beside it`)
    const end = (): void => {
      // The older one goes on alone, unless it has crashed meanwhile.
      const [, newer] = testbed.running
      if (!newer) return
      if (newer.passes.size > 0 || newer.caches.isBehind) this.hasCrashed = true
      testbed.crash(newer)
      testbed.journal.note(`${newer.name} stops`)
    }
    this.#lasting.push({ until, end })
  }

  #fallBehind(
    link: Link,
    lag: { readonly caches: Caches; readonly catchUp: CatchUp; readonly version?: number },
    until: number,
  ): void {
    const testbed = this.#testbed
    const { caches, catchUp, version } = lag
    const owners = testbed.setup.subject.kind.kind
    const covers = ({ kind }: FakeRequest): boolean =>
      caches === "all" ||
      caches === `kind ${kind}` ||
      caches === (kind === owners ? "owners" : "others")
    testbed.journal.hasLagged = true
    link.caches.fallBehind({ covers, version })
    const end = async (): Promise<void> => {
      if (!link.isCut) testbed.journal.note(`${link.name} ${CATCHING_UP[catchUp]}`)
      await link.caches.catchUp(catchUp, () => testbed.advance(0))
    }
    this.#lasting.push({ until, end })
  }

  #describe(caches: Caches): string {
    const owners = this.#testbed.setup.subject.kind.kind
    if (caches === "all") return "all kinds"
    if (caches === "others") return `all kinds but ${owners}`
    return `the kind ${caches === "owners" ? owners : caches.slice("kind ".length)}`
  }
}
