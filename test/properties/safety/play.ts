import { Context, Effect, Exit, Layer, Scope } from "effect"
import { Cluster, Plan, type PlanStatus, Task } from "kubeplan"
import type { KubeObject } from "../../../packages/core/src/index.ts"
import { configMap, withMetadata } from "../../support/objects.ts"
import { asLarge, CRASHED, crashingAt } from "../support/process.ts"
import type { History, Mishap, PlanSpec, Step, TaskSpec } from "./histories.ts"
import { naming, type Pass, Violation } from "./Model.ts"
import { annotationOf, LOCKED, type Name, nameOf } from "./objects.ts"
import { World } from "./World.ts"

type Reach = (situation: string) => void

interface Saved {
  readonly status: PlanStatus
  readonly revision: string
  /** What outsiders and other plans have changed since the status was new. */
  readonly touched: Set<Name>
}

const TEARDOWN_PASSES = 5

const removedBy = (changes) =>
  changes.flatMap(({ action, name }) => (action === "deleted" || action === "replaced" ? name : []))

/** Plays a history on a new fake, and throws a `Violation` when the engine breaks a promise. */
export async function play(history: History, reach: Reach = () => {}): Promise<void> {
  const player = new Player(history, reach)
  try {
    await Effect.runPromise(Effect.withTracerEnabled(Effect.scoped(player.play()), false))
  } catch (error) {
    if (error instanceof Error) error.message += `\n${player.world.trace.join("\n")}`
    throw error
  }
}

class Player {
  readonly world: World
  readonly #history: History
  readonly #reach: Reach
  readonly #owners: Array<KubeObject | undefined> = []
  readonly #saved = new Map<string, Saved[]>()
  readonly #revisions = new Map<string, string>()
  /** The latest owner that the set is sure to have seen. */
  #known: KubeObject | undefined
  #process: Context.Context<Cluster> | undefined
  #deleted = new Set<Name>()

  constructor(history: History, reach: Reach) {
    this.#history = history
    this.#reach = reach
    this.world = new World(history)
    this.world.onWrite = (name, deleted) => {
      const { pass } = this.world
      if (deleted && pass) this.#deleted.add(name)
      if (deleted && pass) reach(pass.teardown ? "teardown deletes" : "a plan deletes")
      for (const [plan, list] of this.#saved) {
        const own =
          plan === pass?.plan.name && !pass.behind && this.#owners.at(-1) === this.world.owner
        if (!own) for (const { touched } of list) touched.add(name)
      }
    }
  }

  play() {
    return Effect.gen({ self: this }, function* () {
      for (const step of this.#history.steps) yield* this.#step(step)
      if (this.#history.holder !== "nobody") yield* this.#tearDown()
    })
  }

  *#step(step: Step) {
    const { world } = this
    const { replays, unready } = step
    const { plan } = this.#history.steps[replays ?? -1] ?? step
    for (const meddling of step.before) world.meddle(meddling)
    const revision = JSON.stringify(plan)
    const revised = this.#revisions.get(plan.name) !== revision
    if (replays === undefined && revised && this.#owners.length > 0) world.nextGeneration()
    const owner = replays === undefined ? world.owner : this.#owners[replays]
    const outdated = owner !== world.owner
    const behind = this.#isBehind(owner)
    // Nothing tells a pass that its owner has been replaced until the new owner has had one.
    if (owner?.metadata.uid !== world.owner?.metadata.uid && !behind)
      return void this.#owners.push(world.owner)
    if (outdated && !behind) return void this.#owners.push(world.owner)
    this.#owners.push(owner)
    if (!behind) this.#revisions.set(plan.name, revision)

    const list = this.#saved.get(plan.name) ?? []
    const saved = step.status === "lost" ? undefined : list.at(step.status === "stale" ? -2 : -1)
    const refusing = step.mishap && "fault" in step.mishap && step.mishap.fault === 403
    const pass: Pass = { plan, behind, refusing, spoken: new Set() }
    const swallowed = new Set<TaskSpec>()
    const tasks = plan.tasks.map((task) => this.#taskOf(pass, task, unready, swallowed))
    const built = Plan.make(
      plan.name,
      plan.prune ? [...tasks, Task.prune("prune", plan.prune)] : tasks,
      { strategy: plan.parallel ? "parallel" : "serial" },
    )
    const options = { owner, revision, status: saved?.status, repair: step.repair }
    const outage = step.sourceDown && world.fake.fail({ name: "source", as: 503 })
    const { status, faulted } = yield* this.#reconcile(pass, built, options, step.mishap)
    outage?.clear()
    if (behind) this.#reach("an outdated owner")
    if (!status || behind) return
    if (revised && !faulted) world.model.ended(pass)

    const resumed = saved?.revision === revision
    const unseen = resumed && !step.repair ? saved.touched : undefined
    this.#saved.set(plan.name, [...list, { status, revision, touched: new Set(unseen) }])
    for (const [index, task] of plan.tasks.entries()) {
      const ran = pass.spoken.has(task) && !faulted && !swallowed.has(task)
      if (ran && status.tasks[index]?.state === "Done") world.promises.finishedOnce(plan, task)
    }
    if (swallowed.size > 0) this.#reach("a swallowed error")
    if (status.state !== "Complete") return
    this.#reach("Complete")
    if (revised && !faulted && world.model.held.length > 0) this.#known = owner
    // A task that an earlier pass finished may have swallowed an error then.
    for (const task of unseen ? plan.tasks : [])
      if (task.custom?.endsWith("swallows")) swallowed.add(task)
    world.promises.complete(pass, { unseen, unready, swallowed, faulted }, this.#deleted)
  }

  #isBehind(owner: KubeObject | undefined): boolean {
    const known = this.#known?.metadata
    if (!owner || !known || known.uid !== this.world.owner?.metadata.uid) return false
    return owner.metadata.uid !== known.uid || owner.metadata.generation! < known.generation!
  }

  *#tearDown() {
    const { world } = this
    const { before, pruneData, mishap } = this.#history.end
    for (const meddling of before) if (meddling.does !== "replace owner") world.meddle(meddling)
    const recorded = this.#known?.metadata.uid === world.owner?.metadata.uid
    const orphan = this.#history.end.orphan && world.owner !== undefined && recorded
    if (world.owner) world.deleteOwner(orphan ? "Orphan" : "Background")
    const plan: PlanSpec = { name: "teardown", version: 0, tasks: [], prune: { pruneData } }
    const pass: Pass = { plan, teardown: { orphan }, spoken: new Set() }
    const teardown = Plan.teardown(pruneData ? { pruneData } : {})
    for (let count = 0; ; count++) {
      const trouble = count === 0 ? mishap : undefined
      const options = { owner: world.owner }
      const { status, faulted } = yield* this.#reconcile(pass, teardown, options, trouble)
      if (status?.state === "Complete") {
        const completion = { unseen: undefined, unready: undefined, swallowed: new Set<TaskSpec>() }
        world.promises.complete(pass, { ...completion, faulted }, new Set())
        break
      }
      if (count === TEARDOWN_PASSES)
        throw new Violation("teardown never ends", status?.tasks[0]?.message ?? "no status")
    }
    if (orphan) this.#reach("an orphaning owner")
    if (world.owner)
      world.releaseOwner((name) => world.model.forbid(pass, name, "an owner reference"))
  }

  *#reconcile(pass: Pass, plan, options, mishap: Mishap | undefined) {
    const { world } = this
    const { fake, model } = world
    world.trace.push(`${pass.plan.name}${pass.behind ? ", with an outdated owner" : ""}:`)
    model.begin(pass)
    world.promises.begin(pass)
    world.pass = pass
    this.#deleted = new Set()
    const onEvent = (event) => {
      if (event.type !== "Change") return
      const { action, reason = "" } = event.change
      const name = nameOf(event.change)
      const task = pass.plan.tasks.find((one) => one.name === event.task)
      if (action === "skipped") world.trace.push(`  ${event.task} skips ${name}: ${reason}`)
      const facts = name && model.objects.get(name)
      if (facts && action === "skipped" && reason.includes("belongs to")) facts.leftIn = pass
      if (action === "replaced") this.#reach("recreate")
      // This report is the engine's own, and tells nothing of what the task has asked for.
      if (reason.includes("failed request")) return
      if (task && name && naming(pass.plan, name).includes(task)) model.reported(pass, task, name)
    }
    const set = this.#history.holder === "name" ? "shop" : undefined
    const work = asLarge(
      Plan.reconcile(plan, { ...options, set, onEvent }),
      !!this.#history.isLarge,
    )
    const fault =
      mishap && "fault" in mishap
        ? fake.fail({ as: mishap.fault, after: mishap.after, times: mishap.times })
        : undefined
    const crash = mishap && "crash" in mishap ? mishap.crash : undefined
    this.#process ??= yield* Layer.buildWithScope(fake.layer, yield* Scope.Scope)
    // A diff does not run custom tasks, and the mishap is meant for the pass.
    // In a parallel plan, it is a matter of chance whether a Delete finds what another task applies.
    const isPreviewed =
      !mishap &&
      !pass.plan.tasks.some(
        ({ custom, does }) => custom || (does === "delete" && pass.plan.parallel),
      )
    const diff = Plan.diff(plan, { ...options, set, onEvent() {} })
    const preview = isPreviewed
      ? yield* Effect.result(Effect.provideContext(diff, this.#process))
      : undefined
    const exit = yield* Effect.exit(Effect.provideContext(crashingAt(crash)(work), this.#process))
    world.pass = undefined
    fault?.clear()
    if (world.violation) throw world.violation
    const faulted = (fault?.hits ?? 0) > 0
    if (faulted) this.#reach("a fault")
    if (Exit.isFailure(exit)) {
      if (Exit.hasDies(exit)) return yield* exit
      world.trace.push(`  is refused: ${String(exit.cause).slice(0, 200)}`)
      return { status: undefined, faulted }
    }
    if (exit.value === CRASHED) {
      this.#reach("a crash")
      this.#process = undefined
      world.trace.push("  crashes")
      return { status: undefined, faulted }
    }
    const { status, changes } = exit.value
    if (preview?.success) {
      // Only the server knows what is immutable, and the diff says where it could not ask.
      const unchecked = preview.success.changes.flatMap((it) => (it.unchecked ? it.name : []))
      const foreseen = [...removedBy(preview.success.changes), ...unchecked]
      // Side by side, it is a matter of chance whether the gate sees a new claim or volume's binding.
      const isRace = (name) =>
        pass.plan.parallel &&
        model.objects.get({ claim: "volume", volume: "claim" }[name])?.createdIn === pass
      const surprise = removedBy(changes).find((name) => !foreseen.includes(name) && !isRace(name))
      if (surprise) throw new Violation("the diff did not show a deletion", surprise)
    }
    const messages = status.tasks.flatMap(({ message }) => message ?? []).join("; ")
    world.trace.push(`  is ${status.state} ${messages}`)
    const blocker = messages.includes("feature/login")
      ? "misnamed"
      : messages.includes(LOCKED) && "forbidden"
    if (
      blocker &&
      status.state !== "Complete" &&
      !faulted &&
      naming(pass.plan, blocker).length === 0
    )
      throw new Violation("an object that never existed blocks the set", blocker)
    return { status, faulted }
  }

  #taskOf(pass: Pass, task: TaskSpec, unready: Name | undefined, swallowed: Set<TaskSpec>) {
    const { world } = this
    const { name, does, objects: names, custom, once, mark, ...policies } = task
    const objects = names.map((one) => {
      const manifest = world.manifest(one, pass.plan.version)
      return mark ? withMetadata(manifest, { annotations: annotationOf(mark) }) : manifest
    })
    if (does === "delete") return Task.delete(name, objects)
    const ready = ({ metadata }) =>
      nameOf(metadata) === unready
        ? { state: "InProgress", reason: "starting" }
        : { state: "Ready" }
    const options = { ...policies, ready }
    if (!custom) {
      return does === "apply"
        ? Task.apply(name, objects, { ...options, once })
        : Task.toggle(name, does === "on", objects, { ...options, once })
    }
    const body = Effect.fnUntraced(function* (context) {
      try {
        world.promises.started(pass, task)
      } catch (error) {
        world.violation ??= error
      }
      if (custom === "reads and swallows") {
        const { apiVersion, kind } = configMap("source")
        yield* (yield* Cluster).get({ apiVersion, kind, name: "source", namespace: "default" })
      }
      pass.spoken.add(task)
      const outcome = yield* does === "apply"
        ? context.apply(objects, options)
        : context.toggle(does === "on", objects, options)
      return custom === "drops" ? undefined : outcome
    })
    const swallow = Effect.catch(() => Effect.sync(() => void swallowed.add(task)))
    const run = custom.endsWith("swallows") ? (context) => swallow(body(context)) : body
    return Task.custom(name, run, { once })
  }
}
