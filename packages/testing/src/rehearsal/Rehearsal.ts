import * as Cause from "effect/Cause"
import * as Effect from "effect/Effect"
import * as Exit from "effect/Exit"
import * as Layer from "effect/Layer"
import * as Result from "effect/Result"
import { stringify } from "fast-check"
import {
  type Cluster,
  type DiffOptions,
  type KubeObject,
  type Manifest,
  Plan,
  type PlanStatus,
  type PodExec,
} from "kubeplan"
import { type FakeCluster, fakeCluster, type Fault, type LoggedRequest } from "kubeplan/fake"
import {
  digest,
  messageOf,
  namedBy,
  OnApplied,
  placedTasks,
  snapshot,
  stringAt,
  tagOf,
} from "#core"
import type { AnyPlan, LawOptions, PlanFor } from "../check/options.ts"
import { LawFailure } from "../report/LawViolation.ts"
import { describeRequest, isAboutRecord, Trace } from "../report/Trace.ts"
import { isSetRecord, type State } from "../state/comparison.ts"
import { copyFixtures, ELSEWHERE, ensureNamespace } from "../state/fixtures.ts"
import { Normalizer } from "../state/Normalizer.ts"
import { crashAfterRequests } from "./crash.ts"
import { type OptionalCrd, OptionalCrds } from "./OptionalCrds.ts"
import { mentions, movedInput, watchedContext } from "./secondOwner.ts"
import type { Situation, Subject } from "./Subject.ts"

interface Attempt {
  readonly title: string
  /** Runs finished tasks again, as a controller's periodic pass does. */
  readonly repair?: boolean
  /** The process dies once it has sent this many requests. */
  readonly crashAfter?: number
  /** These faults are cleared when the run ends. */
  readonly faults?: ReadonlyArray<Fault>
}

/** Long enough for the delayed work of controllers, so that no comparison catches it half done. */
const SETTLING_TIME = "1 hour"

/** One fake cluster, and the process that runs the user's plans on it, restarted for every run. */
export class Rehearsal<Input> {
  readonly cluster: FakeCluster
  readonly trace: Trace
  readonly #subject: Subject<Input>
  readonly #normalizer: Normalizer
  readonly #crds: OptionalCrds
  #owner: KubeObject | undefined
  /** A digest of the input, so that the engine notices a change that only custom tasks see. */
  #revision: string | undefined
  /** The status that the last run saved, as a host would keep it. */
  #status: PlanStatus | undefined
  /** The first owner's namespace, if there can be a second owner. */
  #home: string | undefined
  #isSecond = false

  constructor(subject: Subject<Input>, seed: number, secrets: Set<string>) {
    const { cluster, crds, bystanders = [] } = subject.options
    this.#subject = subject
    this.trace = new Trace(secrets)
    this.#normalizer = new Normalizer(subject.options.normalize)
    const objects = [...(cluster?.objects ?? []), ...bystanders]
    this.cluster = fakeCluster({ ...cluster, crds, objects, seed, logSize: Infinity })
    this.#crds = new OptionalCrds(subject.optionalCrds, this.cluster, this.trace)
    this.#remember()
  }

  get owner(): KubeObject | undefined {
    return this.#owner
  }

  get installed(): ReadonlyArray<OptionalCrd> {
    return this.#crds.installed
  }

  /** The user's bystanders, as they are stored now. */
  bystanders(): KubeObject[] {
    return (this.#subject.options.bystanders ?? []).flatMap(
      (object) => this.cluster.get(object) ?? [],
    )
  }

  /** Returns the requests of the run, which must succeed unless it is made to crash. */
  async run(situation: Situation<Input>, attempt: Attempt): Promise<LoggedRequest[]> {
    const plan = await this.#prepare(situation)
    // A controller runs its plan again when a kind that it has asked about comes or goes.
    const kinds = this.installed.map(({ groupKind }) => groupKind)
    this.#revision = digest(stringify([situation.input, [...new Set(kinds)].sort()]))
    return this.#execute(plan, {
      ...attempt,
      title: `${attempt.title} ${stringify(situation.input)}`,
    })
  }

  /**
   * Requires that a diff writes nothing. A diff that fails is ignored, since the run will fail too.
   */
  async diff(situation: Situation<Input>): Promise<void> {
    const plan = await this.#prepare(situation)
    const { timeout: _timeout, wait: _wait, readiness: _readiness, ...options } = this.#runOptions()
    this.cluster.clearRequests()
    await this.#perform(Plan.diff(plan, options))
    const writes = this.cluster.requests().filter(({ changed }) => changed)
    if (writes.length === 0) return
    this.#remember()
    this.trace.step(`Diff ${stringify(situation.input)}`)
    this.trace.detail(writes)
    this.require([`the diff wrote: ${[...new Set(writes.map(describeRequest))].join(", ")}`])
  }

  async tearDown(
    { input, installed }: Situation<Input>,
    faults: ReadonlyArray<Fault> = [],
  ): Promise<LoggedRequest[]> {
    this.#crds.installOnly(installed)
    const { teardown = () => Plan.teardown() } = this.#subject.options
    const plan = await this.#build(teardown, this.#own(input))
    this.#status = undefined
    const requests = await this.#execute(plan, { title: "Tear down", faults })
    if (!this.#owner) return requests
    this.trace.step("Delete the owner")
    this.cluster.delete(this.#owner)
    await this.cluster.advance(SETTLING_TIME)
    return requests
  }

  get hasSecondOwner(): boolean {
    return this.#home !== undefined
  }

  /**
   * Prepares another Namespace for an owner of the same name, and installs the CRDs that both need.
   */
  async prepareSecondOwner(first: Situation<Input>, second: Situation<Input>): Promise<void> {
    const { cluster } = this
    const { planFor, options } = this.#subject
    await this.#prepare(first)
    const owner = this.#owner
    const home = owner?.metadata.namespace
    if (!owner || home === undefined || home === ELSEWHERE) return
    const { context, wasRead } = watchedContext(owner)
    const plan = await this.#build(
      (input) => planFor(input, context),
      movedInput(second.input, home),
    )
    // The plan names the first Namespace without reading the owner, so it cannot be moved to
    // another.
    if (!wasRead() && mentions(plan, home)) return
    this.#installFor(plan, { input: second.input, installed: this.installed })
    const fixtures = [...(options.cluster?.objects ?? []), ...(options.bystanders ?? [])]
    copyFixtures(cluster, fixtures, { from: home, to: ELSEWHERE, ownerKind: owner.kind })
    cluster.delete(owner)
    this.#home = home
  }

  /** From now on, runs are those of the second owner. */
  actForSecondOwner(): void {
    this.#isSecond = true
    this.#status = undefined
  }

  /** The objects, without whatever is set only once or left to others. */
  state(): State {
    return this.#normalizer.stateOf(this.cluster.objects())
  }

  require(findings: ReadonlyArray<string>): void {
    if (findings.length > 0) throw new LawFailure(findings, this.trace)
  }

  #own(input: Input): Input {
    return this.#isSecond && this.#home ? movedInput(input, this.#home) : input
  }

  /** Stores the owner, makes the plan and installs the CRDs. */
  async #prepare({ input: given, installed }: Situation<Input>): Promise<AnyPlan> {
    const { planFor, options } = this.#subject
    const input = this.#own(given)
    if (options.owner) this.#storeOwner(options.owner(input))
    const plan = await this.#build(planFor, input)
    this.#installFor(plan, { input, installed })
    return plan
  }

  #storeOwner(given: Manifest): void {
    const object = Result.getOrThrowWith(snapshot(given), (problem) => new TypeError(problem))
    const namespace = this.#isSecond ? ELSEWHERE : object.metadata.namespace
    if (namespace) ensureNamespace(this.cluster, namespace)
    const metadata = { ...object.metadata, namespace }
    this.#owner = this.cluster.apply({ ...object, metadata }, { force: true })
  }

  #runOptions(): NonNullable<LawOptions<Input>["run"]> & DiffOptions {
    const { run } = this.#subject.options
    return {
      set: this.#owner ? undefined : "checked",
      ...run,
      ...(this.#isSecond && run?.namespace !== undefined && { namespace: ELSEWHERE }),
      owner: this.#owner,
      status: this.#status,
      onEvent: () => {},
    }
  }

  /** Runs the work with newly built services, as a new process would. */
  #perform(
    work: Effect.Effect<unknown, unknown, unknown>,
    signal?: AbortSignal,
  ): Promise<Exit.Exit<unknown, unknown>> {
    const { layer = Layer.empty } = this.#subject.options
    const provided = (work as Effect.Effect<unknown, unknown, Cluster | PodExec>).pipe(
      Effect.provideService(OnApplied, this.#normalizer.onApplied),
      Effect.provide(Layer.provideMerge(layer, this.cluster.layer)),
    )
    return Effect.runPromiseExit(provided, { signal })
  }

  async #build(planFor: PlanFor<Input>, input: Input): Promise<AnyPlan> {
    try {
      const plan = await planFor(input, { owner: this.#owner })
      if (stringAt(plan, "_tag") !== "Plan") throw new TypeError("the result is not a Plan")
      this.trace.hide(placedTasks(plan).flatMap(({ task }) => namedBy(task)))
      return plan
    } catch (error) {
      this.trace.step(`Make the plan for ${stringify(input)}`)
      throw new LawFailure(
        [`making the plan threw ${tagOf(error)}: ${messageOf(error)}`],
        this.trace,
      )
    }
  }

  /** Leaves the cluster with the situation's optional CRDs, and with those that the plan needs. */
  #installFor(plan: AnyPlan, { input, installed }: Situation<Input>): void {
    const needed = this.#crds.neededBy(plan, this.#subject.options.needs?.(input) ?? [])
    this.#crds.installOnly([...installed, ...needed])
  }

  async #execute(
    plan: AnyPlan,
    { title, repair, crashAfter = Infinity, faults = [] }: Attempt,
  ): Promise<LoggedRequest[]> {
    const { cluster } = this
    const injected = faults.map((fault) => cluster.fail(fault))
    const crash = crashAfterRequests(cluster, crashAfter)
    const running = Plan.run(plan, {
      ...this.#runOptions(),
      revision: this.#revision,
      repair,
      onStatus: (status) => Effect.sync(() => !crash.hasHappened() && (this.#status = status)),
    })

    this.trace.step(title)
    cluster.clearRequests()
    const exit = await this.#perform(running, crash.signal)
    // A process that died is restarted at once.
    await cluster.advance(crash.hasHappened() ? 0 : SETTLING_TIME)
    for (const fault of [crash, ...injected]) fault.clear()
    this.#remember()

    const requests = cluster.requests().slice(0, crashAfter)
    this.trace.detail(requests.filter((it) => it.fault || !isAboutRecord(it)))
    const last = requests.at(-1)
    if (last && crash.hasHappened())
      this.trace.step(`The process dies after: ${describeRequest(last)}`)
    else if (Exit.isFailure(exit)) this.require(this.#explain(Cause.squash(exit.cause)))
    return requests
  }

  #explain(error: unknown): string[] {
    return [
      `the run failed with ${tagOf(error)}: ${messageOf(error)}`,
      ...this.#crds.hintsFor(error),
    ]
  }

  #remember(): void {
    const objects = this.cluster.objects()
    this.trace.hide(objects.filter((object) => !isSetRecord(object)))
    for (const { metadata } of objects) this.#normalizer.uids.add(metadata.uid ?? "")
  }
}
