import * as Cause from "effect/Cause"
import * as Effect from "effect/Effect"
import * as Exit from "effect/Exit"
import * as Layer from "effect/Layer"
import { stringify } from "fast-check"
import {
  type Cluster,
  type KubeObject,
  type Manifest,
  Plan,
  type PlanStatus,
  type PodExec,
} from "kubeplan"
import { type FakeCluster, fakeCluster, type LoggedRequest } from "kubeplan/fake"
import {
  digest,
  groupKindOf,
  messageOf,
  namedBy,
  placedTasks,
  policyOf,
  stringAt,
  tagOf,
  wantedBy,
  without,
} from "#core"
import type { AnyPlan, LawOptions, PlanFor } from "../check/options.ts"
import { isSetRecord, type State, stateOf, timeless } from "./comparison.ts"
import { describeRequest, Trace } from "./Trace.ts"

export interface OptionalCrd {
  readonly kind: string
  readonly groupKind: string
  readonly manifest: Manifest
}

export interface Subject<Input> {
  readonly planFor: PlanFor<Input>
  readonly options: LawOptions<Input>
  readonly optionalCrds: ReadonlyArray<OptionalCrd>
}

/** An input, and which of the optional CRDs the cluster has if the input leaves a choice. */
export interface Situation<Input> {
  readonly input: Input
  readonly installed: ReadonlyArray<OptionalCrd>
}

/** Ends a case. It carries the trace of the cluster in which the law was broken. */
export class Breach extends Error {
  readonly findings: ReadonlyArray<string>
  readonly trace: Trace

  constructor(findings: ReadonlyArray<string>, trace: Trace) {
    super("a law was broken")
    this.findings = findings
    this.trace = trace
  }
}

interface Attempt {
  readonly title: string
  /** Runs finished tasks again, as a controller's periodic pass does. */
  readonly repair?: boolean
  /** The process dies once it has sent this many requests. */
  readonly crashAfter?: number
}

/** Long enough for the delayed work of controllers, so that no comparison catches it half done. */
const SETTLING_TIME = "1 hour"

/** One fake cluster, and the process that runs the user's plans on it, restarted for every run. */
export class Rehearsal<Input> {
  readonly cluster: FakeCluster
  readonly trace: Trace
  readonly #subject: Subject<Input>
  readonly #uids = new Set<string>()
  #installed: ReadonlyArray<OptionalCrd> | undefined
  #owner: KubeObject | undefined
  #plan: AnyPlan | undefined
  /** Tells the engine of inputs that only custom tasks see. */
  #revision: string | undefined
  /** What the host has saved. */
  #status: PlanStatus | undefined

  constructor(subject: Subject<Input>, seed: number, secrets: Set<string>) {
    const { cluster, crds, bystanders = [] } = subject.options
    this.#subject = subject
    this.trace = new Trace(secrets)
    const objects = [...(cluster?.objects ?? []), ...bystanders]
    this.cluster = fakeCluster({ ...cluster, crds, objects, seed, logSize: Infinity })
    this.#remember()
  }

  get owner(): KubeObject | undefined {
    return this.#owner
  }

  get installed(): ReadonlyArray<OptionalCrd> {
    return this.#installed ?? []
  }

  /** The user's bystanders, as they are stored now. */
  bystanders(): KubeObject[] {
    return (this.#subject.options.bystanders ?? []).flatMap(
      (object) => this.cluster.get(object) ?? [],
    )
  }

  /** Returns the requests of the run, which must succeed unless it is made to crash. */
  async run({ input, installed }: Situation<Input>, attempt: Attempt): Promise<LoggedRequest[]> {
    const { planFor, options } = this.#subject
    if (options.owner) this.#storeOwner(options.owner(input))
    const plan = await this.#build(planFor, input)
    this.#plan = plan
    this.#revision = digest(stringify(input))
    this.#install([...installed, ...this.#neededBy(plan, input)])
    return this.#execute(plan, { ...attempt, title: `${attempt.title} ${stringify(input)}` })
  }

  async tearDown({ input, installed }: Situation<Input>): Promise<void> {
    this.#install(installed)
    const plan = await this.#build(this.#subject.options.teardown ?? (() => Plan.teardown()), input)
    this.#status = undefined
    await this.#execute(plan, { title: "Tear down" })
    if (!this.#owner) return
    this.trace.step("Delete the owner")
    this.cluster.delete(this.#owner)
    await this.cluster.advance(SETTLING_TIME)
  }

  /** The objects, without whatever the latest plan sets only once or leaves to others. */
  state(): State {
    const { normalize = (object: KubeObject) => object } = this.#subject.options
    const policies = new Map<string, ReturnType<typeof policyOf>>()
    const keyOf = (object: KubeObject): string => `${groupKindOf(object)}/${object.metadata.name}`
    for (const { task } of placedTasks(this.#plan ?? { items: [] })) {
      if (task._tag !== "Apply" && task._tag !== "Toggle") continue
      for (const object of wantedBy(task))
        policies.set(keyOf(object), policyOf(object, task.options))
    }
    const comparable = (object: KubeObject): KubeObject[] => {
      const { createOnly, ignore } = policies.get(keyOf(object)) ?? policyOf(object, {})
      const { apiVersion, kind, metadata } = object
      const kept = createOnly
        ? { apiVersion, kind, metadata }
        : ignore.reduce((rest, path) => without(rest, path), object)
      const normal = normalize(timeless(kept, this.#uids))
      return normal ? [normal] : []
    }
    return stateOf(
      this.cluster
        .objects()
        .filter((object) => !isSetRecord(object))
        .flatMap(comparable),
    )
  }

  require(findings: ReadonlyArray<string>): void {
    if (findings.length > 0) throw new Breach(findings, this.trace)
  }

  #storeOwner(manifest: Manifest): void {
    const name = stringAt(manifest, "metadata", "namespace")
    const namespace = { apiVersion: "v1", kind: "Namespace", metadata: { name } }
    if (name && !this.cluster.get(namespace)) this.cluster.create(namespace)
    this.#owner = this.cluster.apply(manifest, { force: true })
  }

  async #build(planFor: PlanFor<Input>, input: Input): Promise<AnyPlan> {
    try {
      const plan = await planFor(input, { owner: this.#owner })
      if (stringAt(plan, "_tag") !== "Plan") throw new TypeError("the result is not a Plan")
      this.trace.hide(placedTasks(plan).flatMap(({ task }) => namedBy(task)))
      return plan
    } catch (error) {
      this.trace.step(`Make the plan for ${stringify(input)}`)
      throw new Breach([`making the plan threw ${tagOf(error)}: ${messageOf(error)}`], this.trace)
    }
  }

  #neededBy(plan: AnyPlan, input: Input): OptionalCrd[] {
    const toggled = placedTasks(plan).flatMap(({ task }) =>
      task._tag === "Toggle" ? wantedBy(task) : [],
    )
    const needed = new Set([
      ...toggled.map(groupKindOf),
      ...(this.#subject.options.needs?.(input) ?? []),
    ])
    return this.#subject.optionalCrds.filter(
      ({ kind, groupKind }) => needed.has(kind) || needed.has(groupKind),
    )
  }

  #install(wanted: ReadonlyArray<OptionalCrd>): void {
    for (const crd of this.#subject.optionalCrds) {
      const [had, has] = [this.#installed?.includes(crd), wanted.includes(crd)]
      if (had === has) continue
      if (has) this.cluster.installCrd(crd.manifest)
      else this.cluster.uninstallCrd(crd.manifest)
      this.trace.step(
        `The CRD of ${crd.kind} is ${has ? "installed" : had ? "removed" : "not installed"}`,
      )
    }
    this.#installed = wanted
  }

  async #execute(
    plan: AnyPlan,
    { title, repair, crashAfter = Infinity }: Attempt,
  ): Promise<LoggedRequest[]> {
    const { cluster } = this
    const { run, layer = Layer.empty } = this.#subject.options
    const death = new AbortController()
    let sent = 0
    // A dead process sends nothing more, not even from its finalizers.
    const cut = cluster.fail({
      as: "connection-refused",
      when() {
        if (++sent > crashAfter) queueMicrotask(() => death.abort())
        return sent > crashAfter
      },
    })
    const running = Plan.run(plan, {
      set: this.#owner ? undefined : "checked",
      ...run,
      owner: this.#owner,
      status: this.#status,
      revision: this.#revision,
      repair,
      onEvent: () => {},
      onStatus: (status) => Effect.sync(() => sent < crashAfter && (this.#status = status)),
    }) as Effect.Effect<unknown, unknown, Cluster | PodExec>

    this.trace.step(title)
    cluster.clearRequests()
    const exit = await Effect.runPromiseExit(
      Effect.provide(running, Layer.provideMerge(layer, cluster.layer)),
      { signal: death.signal },
    )
    // A process that died is restarted at once.
    await cluster.advance(sent >= crashAfter ? 0 : SETTLING_TIME)
    cut.clear()
    this.#remember()

    const requests = cluster.requests().slice(0, crashAfter)
    this.trace.detail(this.#apartFromRecord(requests))
    const last = requests.at(-1)
    if (last && sent >= crashAfter)
      this.trace.step(`The process dies after: ${describeRequest(last)}`)
    else if (Exit.isFailure(exit)) this.require(this.#explain(Cause.squash(exit.cause)))
    return requests
  }

  #apartFromRecord(requests: ReadonlyArray<LoggedRequest>): LoggedRequest[] {
    return requests.filter(
      ({ kind, name = "", fault }) =>
        fault || kind !== "Secret" || !/^kubeplan-(set|owner)\./.test(name),
    )
  }

  #explain(error: unknown): string[] {
    const finding = `the run failed with ${tagOf(error)}: ${messageOf(error)}`
    const kind = stringAt(error, "subject", "kind")
    const isOptional =
      tagOf(error) === "UnknownKind" && this.#subject.optionalCrds.some((crd) => crd.kind === kind)
    return isOptional
      ? [
          finding,
          `${kind} is optional: put it in a Toggle, or say with "needs" which inputs need it`,
        ]
      : [finding]
  }

  #remember(): void {
    const objects = this.cluster.objects()
    this.trace.hide(objects.filter((object) => !isSetRecord(object)))
    for (const { metadata } of objects) this.#uids.add(metadata.uid ?? "")
  }
}
