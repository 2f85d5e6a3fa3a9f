import type { KubeObject } from "kubeplan"
import { type FakeCluster, fakeCluster } from "kubeplan/fake"
import { messageOf, tagOf } from "#core"
import { type Internals, partsOf } from "#fake"
import type { State } from "../../state/comparison.ts"
import { copyFixtures, ensureNamespace } from "../../state/fixtures.ts"
import { Normalizer } from "../../state/Normalizer.ts"
import type { Setup } from "../Setup.ts"
import type { Replica } from "../Subject.ts"
import { Journal } from "./Journal.ts"
import { LawBroken, type BrokenLaw } from "./LawBroken.ts"
import { type RequestHook, Link } from "./Link.ts"

/** One fake cluster whose time moves only in `advance`, and the replicas that run against it. */
export class Testbed {
  readonly setup: Setup
  readonly cluster: FakeCluster
  readonly parts: Internals
  readonly journal: Journal
  readonly normalizer: Normalizer
  /** Other people's objects, as they were stored. */
  bystanders: ReadonlyArray<KubeObject>
  /** The UIDs of lookalikes, which the cluster that this one is compared with does not have. */
  readonly planted = new Set<string | undefined>()
  /** Every replica that was started, dead ones too. */
  readonly links: Link[] = []
  readonly #seed: string
  readonly #startVersion: number
  readonly #onRequest: RequestHook
  readonly #replicas = new Map<Link, Replica>()
  /**
   * Starts and crashes of replicas. They may be asked for during a request, and must wait until it
   * is over.
   */
  readonly #deferred: Array<() => void | Promise<void>> = []
  #brokenLaw: BrokenLaw | undefined

  constructor(setup: Setup, seed: string, onRequest: RequestHook) {
    this.setup = setup
    this.#seed = seed
    this.#onRequest = onRequest
    this.cluster = fakeCluster({ ...setup.cluster, seed, logSize: 0 })
    this.parts = partsOf(this.cluster)
    this.parts.timeline.drive()
    const given = setup.bystanders.flatMap((object) => this.cluster.get(object) ?? [])
    this.bystanders = [...given, ...this.#copyFixtures()]

    const { server, world } = this.parts
    this.journal = new Journal(server.objects(), () => this.cluster.now())
    this.#startVersion = this.journal.version
    this.normalizer = new Normalizer(setup.normalize, setup.generated)
    for (const { metadata } of server.objects()) this.normalizer.uids.add(metadata.uid ?? "")
    server.subscribe((event) => {
      this.normalizer.uids.add(event.object.metadata.uid ?? "")
      this.journal.record(event)
    })
    let checked = this.journal.version
    world.whenSettled(() => {
      if (checked === this.journal.version) return
      checked = this.journal.version
      this.#checkInvariants()
    })
  }

  get running(): Link[] {
    return this.links.filter(({ isCut }) => !isCut)
  }

  get effort(): number {
    return this.links.reduce((sum, { effort }) => sum + effort, this.journal.entries.length)
  }

  /** The replica is started once the simulation next waits. */
  start(): Link {
    const { parts, journal, normalizer, cluster } = this
    const link = new Link(`replica-${this.links.length + 1}`, parts, journal, this.#onRequest)
    this.links.push(link)
    const fail = (error: unknown): void => {
      const finding = `${link.name} has stopped with ${tagOf(error)}: ${messageOf(error)}`
      if (!link.isCut) this.#end({ law: "responds", findings: [finding] })
    }
    this.#deferred.push(async () => {
      if (link.isCut) return
      const replica = await this.setup.subject.start({
        cluster,
        name: link.name,
        seed: this.#seed,
        beginPass: (owner, controller) => link.beginPass(owner, controller),
        onApplied: normalizer.onApplied,
        fail,
      })
      this.#replicas.set(link, replica)
    })
    return link
  }

  crash(link: Link): void {
    if (link.isCut) return
    link.cut()
    this.#deferred.push(async () => {
      await this.#replicas.get(link)?.crash()
      this.#replicas.delete(link)
    })
  }

  /** Lets that much time pass, and resolves once nothing is running. It throws if a law was broken. */
  async advance(milliseconds: number): Promise<void> {
    let effort: number
    do {
      await this.#runDeferred()
      await this.parts.timeline.advance(milliseconds)
      milliseconds = 0
      effort = this.effort
      for (const replica of this.#replicas.values()) await replica.idle()
      if (this.#brokenLaw) throw new LawBroken(this.#brokenLaw)
    } while (this.#deferred.length > 0 || effort !== this.effort)
  }

  async close(): Promise<void> {
    for (const link of this.links) this.crash(link)
    await this.#runDeferred()
  }

  /**
   * The objects to compare. A cluster-scoped object that was there at the start counts only once it
   * has changed.
   */
  state(): State {
    const isShown = ({ metadata }: KubeObject): boolean =>
      !this.planted.has(metadata.uid) &&
      (!!metadata.namespace || Number(metadata.resourceVersion) > this.#startVersion)
    return this.normalizer.stateOf([...this.journal.live.values()].filter(isShown))
  }

  isNew({ metadata }: KubeObject): boolean {
    const isIt = (object: KubeObject): boolean => object.metadata.uid === metadata.uid
    return this.journal.changes().some(({ event }) => event.type === "ADDED" && isIt(event.object))
  }

  async #runDeferred(): Promise<void> {
    for (let work = this.#deferred.shift(); work; work = this.#deferred.shift()) await work()
  }

  /**
   * Copies the user's objects from the first owner's Namespace to the others. Returns the
   * bystanders' copies.
   */
  #copyFixtures(): KubeObject[] {
    const { cluster, setup } = this
    const [home, ...others] = new Set(setup.owners.flatMap(({ namespace }) => namespace ?? []))
    if (home === undefined) return []
    ensureNamespace(cluster, home)
    return others.flatMap((to) => {
      const move = { from: home, to, ownerKind: setup.subject.kind.kind }
      const copies = copyFixtures(cluster, setup.bystanders, move)
      copyFixtures(cluster, setup.cluster.objects ?? [], move)
      return copies
    })
  }

  #checkInvariants(): void {
    if (this.#brokenLaw || !this.setup.laws.has("invariants")) return
    const findings = Object.entries(this.setup.invariants).flatMap(([name, holds]) => {
      try {
        const result: unknown = holds(this.cluster)
        if (result instanceof Promise) return [`the invariant "${name}" must not be async`]
        return result ? [] : [`the invariant "${name}" does not hold after the last write`]
      } catch (error) {
        return [`the invariant "${name}" threw ${tagOf(error)}: ${messageOf(error)}`]
      }
    })
    if (findings.length > 0) this.#end({ law: "invariants", findings })
  }

  #end(brokenLaw: BrokenLaw): void {
    this.#brokenLaw ??= brokenLaw
    for (const link of this.links) this.crash(link)
  }
}
